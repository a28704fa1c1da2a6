#include "replay/local_proof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "phalanx/proto/playback.hpp"
#include "phalanx/proto/recovery.hpp"
#include "phalanx/server/compiled_scenario.hpp"
#include "phalanx/server/match.hpp"
#include "phalanx/v1/match.pb.h"

namespace phalanx::tools {
namespace {

sim::Result<sim::SeatSetup> recorded_player(const sim::State& start, const sim::Setup& setup) {
  const auto players = start.column("seats", "player");
  std::vector<sim::SeatSetup> humans;
  for (std::size_t row = 0; row < players.size(); ++row) {
    if (players[row] == number(sim::Player::computer)) continue;
    humans.push_back(
        {sim::SeatId{start.column("seats", "id")[row]}, sim::Team{start.column("seats", "team")[row]}});
  }
  if (humans.size() > 1)
    return sim::Error{fmt::format("it has {} humans' seats, and a local battle has one", humans.size())};
  if (!humans.empty()) return humans.front();
  if (!server::human_seats(setup).empty()) return sim::Error{"the computer played the player's seat"};
  return sim::SeatSetup{};
}

/// A match of the true scenario, which is given the recording's placements and judges them by its own rules.
class Rehearsal {
 public:
  Rehearsal(server::Match match, sim::SeatId seat) : match_(std::move(match)) {
    if (seat != sim::SeatId::none) match_.join(player, {.seat = seat}, now_);
    store();
  }

  /// A match notes only the placements that it takes and that change something.
  bool takes(const v1::Placement& placement) {
    v1::ClientMessage message;
    *message.mutable_placement() = placement;
    std::string frame;
    proto::append_frame(frame, message.SerializeAsString());
    // No limit on a client's rate is to hold it back. The deployment's time does not run without `advance`.
    now_ += std::chrono::minutes(1);
    match_.receive(player, frame, now_);
    return store();
  }

  /// Gives a recording that has tick 0.
  std::string finish() && {
    match_.control(server::Control::end, now_);
    store();
    return std::move(recording_);
  }

 private:
  static constexpr server::ClientId player{1};

  bool store() {
    const server::Outbox outbox = match_.take_outbox();
    recording_ += outbox.journal;
    match_.stored(outbox.journal.size(), now_);
    for (const server::Send& send : outbox.sends) match_.sent(player, send.bytes->size(), now_);
    return !outbox.journal.empty();
  }

  server::Match match_;
  server::Time now_;
  std::string recording_;
};

sim::Result<> check_same_start(const proto::RecordingHeader& found, const proto::RecordingHeader& expected) {
  if (found.rules != expected.rules) {
    return sim::Error{fmt::format("its rules have the hash {}, and the scenario's {}",
                                  sim::hash_text(found.rules_hash), sim::hash_text(expected.rules_hash))};
  }
  if (found.seed != expected.seed)
    return sim::Error{fmt::format("its seed is {}, and the scenario's {}", found.seed, expected.seed)};
  if (found.team_seeds != expected.team_seeds) return sim::Error{"its teams have other seeds"};
  if (found.last_tick != expected.last_tick) {
    return sim::Error{fmt::format("it may last {} ticks, and the scenario {}", found.last_tick.count,
                                  expected.last_tick.count)};
  }
  if (found.setup != expected.setup) return sim::Error{"it begins with other units, places or seats"};
  return {};
}

sim::Result<> check_start(const proto::RecordingHeader& header, std::span<const proto::RecordedNote> notes,
                          const content::Scenario& scenario, sim::SeatId seat) {
  sim::Result<server::MatchSpec> spec = server::local_spec(scenario, seat);
  if (!spec) return spec.error();
  sim::Result<server::Match> match = server::Match::create(*std::move(spec), {}, {});
  if (!match) return match.error();
  Rehearsal rehearsal(*std::move(match), seat);
  std::size_t placements = 0;
  for (const proto::RecordedNote& recorded : notes) {
    v1::MatchNote note;
    if (!note.ParseFromString(recorded.bytes) || !note.has_placement()) continue;
    ++placements;
    if (!rehearsal.takes(note.placement().placement()))
      return sim::Error{fmt::format("the scenario does not allow its placement number {}", placements)};
  }
  const std::string rehearsed = std::move(rehearsal).finish();
  proto::MemorySource source(rehearsed);
  const proto::Playback expected(source);
  if (expected.header() == nullptr) return sim::Error{"its placements begin no battle"};
  return check_same_start(header, *expected.header());
}

sim::Result<> check_commands(const proto::Playback& playback, const content::Scenario& scenario,
                             sim::SeatSetup player) {
  const auto on_tick = [&](const std::string& what) {
    return sim::Error{fmt::format("tick {} has {}", playback.tick().count, what)};
  };
  const std::vector<sim::Command> script = scenario.commands_at(playback.tick());
  const std::span<const proto::RecordedCommand> all = playback.commands();
  if (all.size() < script.size() ||
      !std::ranges::equal(all.first(script.size()), script, {}, &proto::RecordedCommand::command))
    return on_tick("other commands than the script's");
  const std::span<const proto::RecordedCommand> sent = all.subspan(script.size());
  if (sent.size() > server::Limits{}.max_commands_per_tick)
    return on_tick("more commands than a player can send");
  for (const proto::RecordedCommand& recorded : sent) {
    const sim::Command& command = recorded.command;
    if (player.id == sim::SeatId::none || command.from_seat() != player.id || command.sender != player.team)
      return on_tick("a command that is neither the script's nor the player's");
    if (index(command.kind) >= sim::command_kind_names.size() || !sim::is_for_players(command.kind) ||
        (scenario.player_commands & sim::bit(command.kind)) == 0)
      return on_tick("a kind of command that the player may not send");
  }
  return {};
}

/// `proto::verify` takes any word for a reason, and lets a match that was ended from outside go to anyone.
sim::Result<> check_ending(const proto::RecordedEnding& ending) {
  const sim::Outcome outcome = ending.outcome;
  const bool is_possible = outcome.ending != sim::Ending::running
                               ? ending.reason == sim::ending_names.at(sim::index(outcome.ending))
                               : ending.reason == "surrender" || (ending.reason == "broken_invariant" &&
                                                                  outcome.winner == sim::Team::none);
  if (is_possible) return {};
  return sim::Error{"its ending, " + sim::quote(ending.reason) +
                    ", is neither the battle's own nor a surrender"};
}

}  // namespace

sim::Result<sim::SeatSetup> check_local_recording(proto::Source& recording, const content::Scenario& scenario,
                                                  const sim::Registry& registry) {
  const proto::Recovery recovery = proto::recover(recording, registry);
  if (recovery.fault) return sim::Error{recovery.fault->message};
  proto::Playback playback(recording, registry);
  if (!playback.step()) return sim::Error{"it has no tick 0"};
  sim::Result<sim::SeatSetup> player = recorded_player(playback.state(), scenario.setup);
  if (!player) return player;

  sim::Result<> checked = check_start(*playback.header(), recovery.notes, scenario, player->id);
  while (checked && playback.step()) checked = check_commands(playback, scenario, *player);
  if (!checked) return checked.error();
  if (const auto& fault = playback.fault(); fault && fault->kind != proto::FaultKind::cut)
    return sim::Error{fault->message};
  if (const auto& ending = playback.ending()) checked = check_ending(*ending);
  if (!checked) return checked.error();
  return player;
}

}  // namespace phalanx::tools
