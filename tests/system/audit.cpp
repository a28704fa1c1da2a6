#include "system/audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "phalanx/proto/playback.hpp"
#include "phalanx/proto/seat_messages.hpp"

namespace phalanx::testing {
namespace {

struct Judged {
  sim::Tick tick;
  proto::RecordedCommand recorded;
};

class Auditor {
 public:
  explicit Auditor(ClaimedEnd end) : end_(std::move(end)) {}

  void read(proto::Source& recording) {
    const proto::Verification proof = proto::verify(recording, {});
    if (proof.fault) find("the recording does not verify: {}", proof.fault->message);
    if (!proof.complete) find("the recording is not complete");
    if (proof.last_tick != end_.tick || proof.hash != end_.hash)
      find("the result is not the recording's end");

    proto::Playback playback(recording);
    while (playback.step()) {
      if (hashes_.empty()) first_state_ = playback.state();
      hashes_.push_back(playback.hash());
      for (const proto::RecordedCommand& recorded : playback.commands()) {
        keep({playback.tick(), recorded});
        check_authority(recorded, playback.state());
      }
    }
    messages_ = proto::read_seat_messages(recording);
  }

  void check(const Ledger& ledger) {
    check_end(ledger);
    check_messages(ledger);
    for (const auto& [tick, hash] : ledger.hashes) {
      if (std::cmp_less(tick.count, hashes_.size()) && hashes_[tick.count] == hash) continue;
      find("{} saw a tick {} that is not the recording's", ledger.name, tick.count);
      break;
    }
    if (ledger.found_desyncs != ledger.planted_desyncs) {
      find("{} found {} desyncs, which are not the {} planted", ledger.name, ledger.found_desyncs.size(),
           ledger.planted_desyncs.size());
    }
    for (const client::PlacedUnit& placed : ledger.placements) {
      if (!stands_at_first(placed))
        find("{}'s placement of unit {} was lost", ledger.name, number(placed.unit));
    }
    for (const auto& [sequence, sent] : ledger.commands) {
      const std::string name = fmt::format("{}'s command {}", ledger.name, sequence);
      if (sent.fates.size() != 1) find("{} has {} fates", name, sent.fates.size());
      if (sent.promised_ticks.size() > 1) find("{} was acknowledged more than once", name);
      if (const auto judged = unclaimed_.extract({ledger.seat, sequence})) {
        check_judged(name, sent, judged.mapped());
      } else {
        check_unjudged(name, sent);
      }
    }
  }

  std::vector<std::string> finish() && {
    for (const auto& [key, judged] : unclaimed_)
      find("nobody sent seat {}'s command {} of tick {}", number(key.first), key.second, judged.tick.count);
    return std::move(findings_);
  }

 private:
  template <class... Values>
  void find(fmt::format_string<Values...> text, Values&&... values) {
    findings_.push_back(fmt::format(text, std::forward<Values>(values)...));
  }

  void keep(const Judged& judged) {
    if (judged.recorded.origin.seat == 0) return;
    const sim::SeatId seat = judged.recorded.command.from_seat();
    const std::uint64_t sequence = judged.recorded.origin.sequence;
    if (std::exchange(last_sequences_[seat], sequence) >= sequence)
      find("seat {}'s command {} ran twice or out of order", number(seat), sequence);
    unclaimed_.try_emplace({seat, sequence}, judged);
  }

  /// A group's dead members are skipped, so a unit counts only if it is still alive after the tick.
  void check_authority(const proto::RecordedCommand& recorded, const sim::State& after) {
    const sim::Command& command = recorded.command;
    if (command.kind == sim::CommandKind::stand_in && !stood_in_for_.insert(command.subject).second)
      find("seat {} was stood in for twice", command.subject);
    if (command.kind == sim::CommandKind::hand_back && stood_in_for_.erase(command.subject) == 0)
      find("seat {} was handed back to a player who had it", command.subject);
    if (recorded.origin.seat == 0 || recorded.verdict != sim::Verdict::done) return;
    const auto ids = after.column("units", "id");
    for (std::size_t row = 0; row < ids.size(); ++row) {
      const sim::UnitId unit{ids[row]};
      const bool is_named = command.unit == unit || std::ranges::count(command.units, unit) > 0;
      if (is_named && std::cmp_not_equal(after.column("units", "seat")[row], recorded.origin.seat))
        find("seat {} commanded unit {}, which is not its own", recorded.origin.seat, ids[row]);
    }
  }

  void check_messages(const Ledger& ledger) {
    auto next = messages_.begin();
    for (const client::Said& said : ledger.heard) {
      next = std::find(next, messages_.end(),
                       proto::SeatMessage{said.seat, said.tick, said.payload, said.to_all});
      if (next == messages_.end()) {
        find("{} heard a message of seat {} that the recording lacks, or has earlier", ledger.name,
             number(said.seat));
        return;
      }
      ++next;
      const auto seats = first_state_.column("seats", "id");
      const std::size_t row = std::ranges::find(seats, number(said.seat)) - seats.begin();
      if (!said.to_all &&
          (row == seats.size() || first_state_.column("seats", "team")[row] != number(ledger.team)))
        find("{} overheard seat {}", ledger.name, number(said.seat));
    }
  }

  void check_end(const Ledger& ledger) {
    if (!ledger.ended) {
      find("{} did not see the end: {}", ledger.name,
           ledger.failed ? ledger.failed->reason + ": " + ledger.failed->message : "it is still waiting");
      return;
    }
    const client::Ended& ended = *ledger.ended;
    if (ended.reason != end_.reason || ended.tick != end_.tick || ended.hash != end_.hash)
      find("{} was told of another end: {} on tick {}", ledger.name, ended.reason, ended.tick.count);
    // A match that is over waits for its players alone, so anyone else may come too late for the state.
    const bool is_awaited = ledger.team != sim::Team::none && !ledger.hashes.empty();
    const bool has_last_state =
        !ledger.hashes.empty() && ledger.hashes.back() == std::pair(end_.tick, end_.hash);
    if ((is_awaited || ended.verified) && !(ended.verified && has_last_state))
      find("{} did not end on the server's hash", ledger.name);
  }

  void check_judged(const std::string& name, const SentCommand& sent, const Judged& judged) {
    if (judged.recorded.command != sent.command) find("{} is another in the recording", name);
    for (const sim::Tick promised : sent.promised_ticks) {
      if (promised != judged.tick)
        find("{} was promised for tick {} and ran on {}", name, promised.count, judged.tick.count);
    }
    const std::string_view verdict = sim::verdict_names.at(sim::index(judged.recorded.verdict));
    for (const client::Fate& fate : sent.fates) {
      if (fate.tick == judged.tick && fate.verdict == verdict) continue;
      find("{} was {} on tick {}, but its fate is {} on {}", name, verdict, judged.tick.count, fate.verdict,
           fate.tick.count);
    }
  }

  void check_unjudged(const std::string& name, const SentCommand& sent) {
    if (!sent.promised_ticks.empty())
      find("{} was acknowledged for tick {} and never ran", name, sent.promised_ticks.front().count);
    for (const client::Fate& fate : sent.fates) {
      if (std::ranges::count(sim::verdict_names, fate.verdict) > 0 || fate.verdict == "unknown")
        find("{} never ran, but its fate is {}", name, fate.verdict);
    }
  }

  [[nodiscard]] bool stands_at_first(const client::PlacedUnit& placed) const {
    const auto ids = first_state_.column("units", "id");
    const std::size_t row = std::ranges::find(ids, number(placed.unit)) - ids.begin();
    return row < ids.size() && first_state_.column("units", "x")[row] == placed.at.x.raw &&
           first_state_.column("units", "y")[row] == placed.at.y.raw;
  }

  ClaimedEnd end_;
  sim::State first_state_;
  std::vector<std::uint64_t> hashes_;
  /// The players' commands in the recording that no ledger has accounted for yet.
  std::map<std::pair<sim::SeatId, std::uint64_t>, Judged> unclaimed_;
  std::map<sim::SeatId, std::uint64_t> last_sequences_;
  std::vector<proto::SeatMessage> messages_;
  std::set<std::int32_t> stood_in_for_;
  std::vector<std::string> findings_;
};

}  // namespace

std::vector<std::string> audit(proto::Source& recording, const ClaimedEnd& end,
                               std::span<const Ledger> ledgers) {
  Auditor auditor(end);
  auditor.read(recording);
  for (const Ledger& ledger : ledgers) auditor.check(ledger);
  return std::move(auditor).finish();
}

}  // namespace phalanx::testing
