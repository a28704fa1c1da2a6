#include "pending_commands.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "phalanx/proto/convert.hpp"
#include "wire_messages.hpp"

namespace phalanx::client {

std::uint64_t PendingCommands::last_judged_sequence() const {
  return open_.empty() ? last_given_ : open_.begin()->first - 1;
}

std::uint64_t PendingCommands::add(const sim::Command& command) {
  open_.emplace_hint(open_.end(), ++last_given_, Entry{command});
  return last_given_;
}

// The server counts commands that wait for their tick, so those without a fate are an upper bound.
void PendingCommands::write_to(ConnectionState& connection, sim::Tick now) {
  if (now >= inherited_until_) inherited_ = 0;
  while (has_unwritten() && written_ + inherited_ < max_written_ && connection.take_allowance()) {
    auto& [sequence, entry] = *open_.upper_bound(last_written_);
    v1::ClientMessage message;
    message.mutable_command()->set_sequence(sequence);
    *message.mutable_command()->mutable_command() = proto::to_proto(entry.command);
    connection.write(message);
    entry.was_sent = true;
    last_written_ = sequence;
    ++written_;
  }
}

void PendingCommands::on_welcome(const v1::Welcome& welcome) {
  seat_ = seat_of(welcome);
  welcome_fates_ = welcome.fates();
  welcome_last_sequence_ = welcome.last_sequence();
  last_given_ = std::max(last_given_, welcome.last_sequence());
  max_written_ = std::max(1U, std::min(welcome.max_commands_per_tick(), welcome.max_unjudged_commands()));
}

void PendingCommands::on_joined(sim::Tick now) {
  last_written_ = welcome_last_sequence_;
  written_ = static_cast<std::size_t>(std::distance(open_.begin(), open_.upper_bound(last_written_)));
  const Fates fates = std::exchange(welcome_fates_, {});
  learn(fates);

  inherited_ = 0;
  std::set<std::uint64_t> waiting;
  for (const v1::CommandFate& fate : fates) {
    if (fate.verdict() != v1::VERDICT_UNSPECIFIED) continue;
    const auto entry = open_.find(fate.sequence());
    if (entry != open_.end() && entry->second.was_sent) {
      waiting.insert(fate.sequence());
    } else {
      ++inherited_;
      inherited_until_ = std::max(inherited_until_, sim::Tick{fate.tick()});
    }
  }
  for (auto entry = open_.begin(); entry != open_.end() && entry->first <= last_written_;) {
    if (waiting.contains(entry->first)) {
      ++entry;
    } else if (!entry->second.was_sent) {
      entry = settle(entry, now, name_of(v1::REASON_STALE_SEQUENCE));
    } else {
      entry = settle(entry, now, entry->second.runs_on ? "unknown" : "refused");
    }
  }
}

void PendingCommands::on_acknowledgement(const v1::Acknowledgement& acknowledgement, sim::Tick now) {
  if (acknowledgement.has_tick()) acknowledge(acknowledgement.sequence(), {acknowledgement.tick()});
  if (!acknowledgement.has_refusal() || acknowledgement.sequence() > last_written_) return;
  if (const auto entry = open_.find(acknowledgement.sequence()); entry != open_.end()) {
    settle(entry, now, name_of(acknowledgement.refusal()));
  }
}

void PendingCommands::on_tick(const v1::Tick& tick, sim::Tick now) {
  for (const v1::JudgedCommand& judged : tick.commands()) {
    if (judged.command().sender() != number(seat_)) continue;
    judge(judged.sequence(), judged.tick() != 0 ? sim::Tick{judged.tick()} : now, judged.verdict());
  }
}

void PendingCommands::on_skip(const v1::Snapshot& snapshot, sim::Tick now) {
  learn(snapshot.fates());
  for (auto entry = open_.begin(); entry != open_.end() && entry->first <= last_written_;) {
    const bool was_passed = entry->second.runs_on.value_or(sim::Tick::never()) <= now;
    entry = was_passed ? settle(entry, now, "unknown") : std::next(entry);
  }
}

void PendingCommands::on_end(const Ended& ended, sim::Tick now) {
  for (auto entry = open_.begin(); entry != open_.end();) {
    const bool may_have_run =
        !ended.verified && entry->second.was_sent && entry->second.runs_on.value_or(ended.tick) <= ended.tick;
    entry = settle(entry, now, may_have_run ? "unknown" : name_of(v1::REASON_MATCH_OVER));
  }
}

void PendingCommands::on_failure(sim::Tick now) {
  for (auto entry = open_.begin(); entry != open_.end();) {
    entry = settle(entry, now, entry->second.was_sent ? "unknown" : "not_sent");
  }
}

void PendingCommands::learn(const Fates& fates) {
  for (const v1::CommandFate& fate : fates) {
    if (fate.verdict() == v1::VERDICT_UNSPECIFIED) {
      acknowledge(fate.sequence(), {fate.tick()});
    } else {
      judge(fate.sequence(), {fate.tick()}, fate.verdict());
    }
  }
}

bool PendingCommands::acknowledge(std::uint64_t sequence, sim::Tick tick) {
  const auto entry = open_.find(sequence);
  if (entry == open_.end() || !entry->second.was_sent) return false;
  if (std::exchange(entry->second.runs_on, tick) != tick) notices_.emplace_back(Acknowledged{sequence, tick});
  return true;
}

void PendingCommands::judge(std::uint64_t sequence, sim::Tick tick, v1::Verdict verdict) {
  if (!acknowledge(sequence, tick)) return;
  settle(open_.find(sequence), tick, std::string(sim::verdict_names.at(index(proto::from_proto(verdict)))));
}

PendingCommands::Entries::iterator PendingCommands::settle(Entries::iterator entry, sim::Tick tick,
                                                           std::string verdict) {
  notices_.emplace_back(Fate{entry->first, tick, std::move(verdict), entry->second.runs_on.has_value()});
  if (entry->first <= last_written_) --written_;
  return open_.erase(entry);
}

}  // namespace phalanx::client
