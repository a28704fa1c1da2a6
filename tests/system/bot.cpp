#include "system/bot.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace phalanx::testing {
namespace {

template <class... Kinds>
bool is_one_of(const client::Notice& notice) {
  return (std::holds_alternative<Kinds>(notice) || ...);
}

}  // namespace

client::Fault Bot::planted_desync(sim::Tick tick) {
  return {tick, [this](sim::State& state) {
            sim::Table& clock = state.tables.front();
            clock.edit(clock.find_column("last_uid").value_or(0)).front() += 1000;
            // At a lower rate that may be a later tick.
            ledger_.planted_desyncs.insert({state.column("clock", "tick").front()});
          }};
}

void Bot::hear(const client::Notice& notice, const client::Session& session) {
  const client::Status& status = session.status();
  ledger_.team = status.team;
  ledger_.seat = status.seat;
  if (status.joined && !status.resyncing &&
      is_one_of<client::Joined, client::Rejoined, client::Ticked, client::SkippedAhead, client::Desync>(
          notice))
    ledger_.hashes.emplace_back(status.tick, sim::hash(session.state()));
  if (const auto* promise = std::get_if<client::Acknowledged>(&notice)) {
    ledger_.commands.at(promise->sequence).promised_ticks.push_back(promise->tick);
  } else if (const auto* fate = std::get_if<client::Fate>(&notice)) {
    ledger_.commands.at(fate->sequence).fates.push_back(*fate);
  } else if (const auto* desync = std::get_if<client::Desync>(&notice)) {
    ledger_.found_desyncs.insert(desync->tick);
  } else if (const auto* deploying = std::get_if<client::Deploying>(&notice)) {
    hear_deployment(*deploying);
  } else if (const auto* said = std::get_if<client::Said>(&notice)) {
    if (said->refusal.empty()) ledger_.heard.push_back(*said);
  } else if (const auto* ended = std::get_if<client::Ended>(&notice)) {
    ledger_.ended = *ended;
  } else if (const auto* failed = std::get_if<client::Failed>(&notice)) {
    ledger_.failed = *failed;
  }
}

void Bot::hear_deployment(const client::Deploying& deploying) {
  if (!deploying_) deploying_ = deploying;
  if (!deploying.is_answer) return;
  sim::ensure(!unanswered_.empty(), "a placement has one answer");
  const std::optional<client::PlacedUnit> placed = unanswered_.front();
  unanswered_.pop_front();
  if (placed && deploying.refusal.empty()) ledger_.placements.push_back(*placed);
}

void Bot::act(client::Session& session) {
  const client::Status& status = session.status();
  if (status.finished || status.team == sim::Team::none) return;
  // One that cannot be sent is simply not said.
  if (chance_.one_in(6)) std::ignore = session.say(std::to_string(++messages_), chance_.one_in(2));
  if (!status.joined) {
    if (deploying_) deploy(session, *deploying_);
    return;
  }
  for (int left = chance_.one_in(8) ? 6 : 1; left > 0; --left) {
    const sim::Command command = random_command(session);
    const sim::Result<std::uint64_t> sequence = session.send(command);
    if (!sequence) return;
    sim::ensure(ledger_.commands.try_emplace(*sequence, SentCommand{command}).second,
                "each command has a number of its own");
  }
}

void Bot::deploy(client::Session& session, client::Deploying& deploying) {
  if (deploying.units.empty()) {
    if (is_ready_ || !chance_.one_in(8)) return;
    is_ready_ = true;
    if (session.ready()) unanswered_.emplace_back();
    return;
  }
  client::PlacedUnit unit = deploying.units.back();
  deploying.units.pop_back();
  unit.at.x.raw = chance_.between(deploying.zone_min.x.raw, deploying.zone_max.x.raw);
  unit.at.y.raw = chance_.between(deploying.zone_min.y.raw, deploying.zone_max.y.raw);
  if (session.place({&unit, 1})) unanswered_.emplace_back(unit);
}

/// About half are for the enemy's units. The point tells any two moves apart.
sim::Command Bot::random_command(const client::Session& session) {
  using Kind = sim::CommandKind;
  constexpr std::array kinds{Kind::move,   Kind::attack_move, Kind::attack,
                             Kind::attack, Kind::stop,        Kind::end_turn};
  const int units = std::max(1, static_cast<int>(session.state().column("roster", "id").size()));
  sim::Command command;
  command.kind = kinds.at(chance_.bits() % kinds.size());
  command.sender = session.status().team;
  // A recording leaves out a seat that is numbered as its team.
  if (number(session.status().seat) != number(command.sender)) command.seat = session.status().seat;
  command.unit = sim::UnitId{chance_.between(1, units)};
  if (command.kind != Kind::end_turn) {
    command.queue = chance_.one_in(4);
    if (chance_.one_in(3)) draw_group(session, units, command);
  }
  if (command.kind == Kind::attack) command.target = sim::UnitId{chance_.between(1, units)};
  if (sim::is_a_move(command.kind))
    command.point = {{chance_.between(-3000, 3000)}, {static_cast<std::int32_t>(ledger_.commands.size())}};
  return command;
}

/// The group is the seat's own units, and half of the time one of anybody's as well.
void Bot::draw_group(const client::Session& session, int units, sim::Command& command) {
  command.unit = sim::UnitId::none;
  command.units = client::units_of(session.state(), session.status().seat);
  if (command.units.empty() || chance_.one_in(2))
    command.units.push_back(sim::UnitId{chance_.between(1, units)});
}

}  // namespace phalanx::testing
