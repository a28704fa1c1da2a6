#include "match/deployment_phase.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "match/overlap.hpp"
#include "match/words.hpp"
#include "phalanx/content/computer.hpp"

namespace phalanx::server {
namespace {

constexpr std::int64_t moves_per_unit = 16;
/// Even an empty placement is answered with all of its team's units. This is many times what one costs.
constexpr std::chrono::microseconds charge_per_unit{4};

sim::Point position_of(const v1::PlacedUnit& placed) { return {{placed.x()}, {placed.y()}}; }

/// Whatever else a client puts into its frame has no place on our disk.
v1::Placement without_extras(const v1::Placement& placement) {
  v1::Placement plain;
  plain.set_ready(placement.ready());
  for (const v1::PlacedUnit& placed : placement.units()) {
    v1::PlacedUnit& unit = *plain.add_units();
    unit.set_unit(placed.unit());
    unit.set_x(placed.x());
    unit.set_y(placed.y());
  }
  return plain;
}

/// A single table stands for a list of one.
std::vector<sim::Node> spawn_entries(const sim::Node& document) {
  const sim::Node* spawns = document.find("spawn");
  if (spawns == nullptr) return {};
  return spawns->kind == sim::Node::Kind::list ? spawns->children : std::vector{*spawns};
}

}  // namespace

DeploymentPhase::DeploymentPhase(Context& context, Journal& journal, const Lifecycle& lifecycle,
                                 Clients& clients, const content::Deployment& deployment,
                                 const Simulation& draft)
    : context_(&context),
      journal_(&journal),
      lifecycle_(&lifecycle),
      clients_(&clients),
      time_limit_(lifecycle.clock().length_of(deployment.ticks)),
      has_fog_(draft.has_fog()) {
  for (const sim::Cell team : draft.column("teams", "id")) teams_.try_emplace(sim::Team{team});
  for (const sim::SeatSetup& seat : draft.seats())
    seats_[seat.id] = {.team = seat.team, .moves_left = context.limits.max_placements};
  note_units(draft);
  for (const content::DeploymentZone& zone : deployment.zones) {
    const auto found = teams_.find(zone.team);
    if (found != teams_.end() && !found->second.units.empty()) found->second.zone = zone;
  }
  for (const Unit& unit : units_) {
    if (unit.placer == sim::SeatId::none) continue;
    seats_.at(unit.placer).moves_left += moves_per_unit;
    seats_.at(unit.placer).is_ready = !teams_.at(unit.team).zone;
  }
  // The computer's units were lined up when the match was created.
  for (const sim::SeatSetup& seat : draft.seats()) {
    if (seat.player == sim::Player::computer) make_ready(seat.id);
  }
  if (draft.rules().catalog.map) note_ground(draft);
}

std::size_t DeploymentPhase::position_in_units(sim::Team team, std::int32_t id) const {
  const std::vector<std::size_t>& own = teams_.at(team).units;
  if (id < 1 || std::cmp_greater(id, has_fog_ ? own.size() : units_.size())) return units_.size();
  return has_fog_ ? own[id - 1] : static_cast<std::size_t>(id - 1);
}

std::int32_t DeploymentPhase::id_of(const TeamState& team, std::size_t nth) const {
  return static_cast<std::int32_t>((has_fog_ ? nth : team.units[nth]) + 1);
}

void DeploymentPhase::note_units(const Simulation& draft) {
  const auto owners = draft.column("units", "seat");
  const auto x = draft.column("units", "x");
  const auto y = draft.column("units", "y");
  const auto radii =
      draft.column("units", sim::value_column(draft.rules().catalog, sim::AttributeId::radius));
  for (const sim::Spawn& spawn : draft.spec().scenario.setup.spawns) {
    for (std::int32_t nth = 0; spawn.is_there_at_start() && nth < spawn.count; ++nth) {
      const std::size_t row = units_.size();
      sim::ensure(row < owners.size(), "tick 0 has every unit that is there at the start");
      units_.push_back({spawn.team,
                        spawn.type,
                        {{x[row]}, {y[row]}},
                        {radii[row]},
                        spawn.comes_later() ? sim::SeatId::none : sim::SeatId{owners[row]}});
      teams_.at(spawn.team).units.push_back(row);
    }
  }
}

void DeploymentPhase::note_ground(const Simulation& draft) {
  DeploymentGround& ground = ground_.emplace(draft.rules());
  const auto facings = draft.column("teams", "facing");
  std::size_t team_row = 0;
  for (auto& [team, state] : teams_) {
    state.facing = facings[team_row++];
    if (state.zone) ground.add_zone(*state.zone);
  }
  if (!ground.has_cells()) return;
  // A set-up counts a body by its radius before any modifier, and a battle by the one after.
  const auto bases = draft.column("units", sim::base_column(draft.rules().catalog, sim::AttributeId::radius));
  for (std::size_t row = 0; row < units_.size(); ++row) {
    Unit& unit = units_[row];
    unit.radius = {unit.radius.raw != 0 || bases[row] != 0 ? 1 : 0};
    if (unit.radius.raw > 0) ground.add_start(unit.team, unit.at);
  }
}

void DeploymentPhase::snap(sim::Team team, v1::Placement& placement) const {
  if (!ground_ || !teams_.contains(team)) return;
  for (v1::PlacedUnit& placed : *placement.mutable_units()) {
    const sim::Point at = ground_->snapped(position_of(placed), teams_.at(team).facing);
    placed.set_x(at.x.raw);
    placed.set_y(at.y.raw);
  }
}

std::optional<std::string> DeploymentPhase::check(sim::SeatId seat, const v1::PlacedUnit& placed) const {
  const std::int32_t id = placed.unit();
  const sim::Team team = seats_.at(seat).team;
  const std::size_t position = position_in_units(team, id);
  if (position == units_.size() || units_[position].placer != seat) {
    return fill_in("unit {} is not yours", id);
  }
  const std::optional<content::DeploymentZone>& zone = teams_.at(team).zone;
  if (!zone) return "your team has no zone to deploy in";
  const sim::Point at = position_of(placed);
  const auto refusal = [&](std::string_view where) {
    return fill_in("unit {} would be at {}, {}, {}", id, to_string(at.x), to_string(at.y), where);
  };
  const Unit& unit = units_[position];
  if (const auto obstacle = ground_ ? ground_->obstacle(unit.type, at) : std::nullopt)
    return refusal(*obstacle);
  if (!zone->contains(at)) return refusal("outside your zone");
  if (ground_ && unit.radius > sim::Fixed{} && ground_->is_contested(team, at))
    return refusal("on a cell that is not your team's alone");
  return std::nullopt;
}

std::optional<std::string> DeploymentPhase::check(sim::SeatId seat, const v1::Placement& placement) const {
  if (seat == sim::SeatId::none) return "a spectator has no units";
  for (const v1::PlacedUnit& placed : placement.units()) {
    if (auto why = check(seat, placed)) return why;
  }
  const SeatState& state = seats_.at(seat);
  // A client that has lost an answer sends its placement again.
  if (!moves_anything(state.team, placement)) return std::nullopt;
  if (state.is_ready) return "your seat is ready, so its units stay where they are";
  if (placement.units_size() > state.moves_left) return "your seat has moved its units too many times";
  return check_overlap(state.team, placement);
}

std::optional<std::string> DeploymentPhase::check_overlap(sim::Team placer,
                                                          const v1::Placement& placement) const {
  const TeamState& team = teams_.at(placer);
  std::vector<Body> bodies;
  bodies.reserve(team.units.size());
  for (const std::size_t unit : team.units) bodies.push_back({units_[unit].at, units_[unit].radius});
  for (const v1::PlacedUnit& placed : placement.units()) {
    const std::size_t unit = position_in_units(placer, placed.unit());
    Body& body = bodies[std::ranges::lower_bound(team.units, unit) - team.units.begin()];
    body.at = position_of(placed);
    body.has_moved = body.at != units_[unit].at;
  }
  const auto pair = find_overlap(bodies);
  if (!pair) return std::nullopt;
  return fill_in("units {} and {} would {}", id_of(team, pair->first), id_of(team, pair->second),
                 ground_ && ground_->has_cells() ? "be on one cell" : "overlap");
}

bool DeploymentPhase::moves_anything(sim::Team team, const v1::Placement& placement) const {
  return std::ranges::any_of(placement.units(), [&](const v1::PlacedUnit& placed) {
    return units_.at(position_in_units(team, placed.unit())).at != position_of(placed);
  });
}

bool DeploymentPhase::place(sim::SeatId seat, const v1::Placement& placement) {
  SeatState& state = seats_.at(seat);
  const bool moves = moves_anything(state.team, placement);
  const bool gets_ready = placement.ready() && !state.is_ready;
  if (moves) {
    for (const v1::PlacedUnit& placed : placement.units())
      units_.at(position_in_units(state.team, placed.unit())).at = position_of(placed);
    state.moves_left -= placement.units_size();
    has_moved_ = true;
  }
  if (gets_ready) state.is_ready = true;
  return moves || gets_ready;
}

void DeploymentPhase::on_placement(Client& client, v1::Placement placement) {
  snap(client.team, placement);
  const bool was_ready = is_ready(client.seat);
  const std::optional<std::string> refusal = check(client.seat, placement);
  const bool has_changed = !refusal && place(client.seat, placement);
  if (refusal) context_->outbox.counts.refusals.emplace_back("bad_placement");
  if (has_changed) {
    v1::MatchNote note;
    note_seat(*note.mutable_placement(), client.seat, client.team);
    *note.mutable_placement()->mutable_placement() = without_extras(placement);
    journal_->note(note);
  }

  v1::ServerMessage answer = seen_by(client);
  v1::Deployment& seen = *answer.mutable_deployment();
  seen.set_is_answer(true);
  seen.set_refusal(refusal.value_or(""));
  clients_->send(client, clients_->frames_for(client, answer));
  clients_->charge(client, charge_per_unit * (seen.units_size() + seen.allied_units_size()));
  if (!was_ready && is_ready(client.seat)) {
    send_to_all(&client);
  } else if (has_changed) {
    send_to_allies(client);
  }
}

void DeploymentPhase::send_to_allies(Client& sender) {
  for (Client& ally : clients_->all()) {
    // An ally that is behind learns of the move with the next one, and cannot be flooded out of the match.
    if (&ally == &sender || ally.team != sender.team || ally.queue.is_full()) continue;
    clients_->send(ally, frames_for(ally));
    clients_->charge(sender, charge_per_unit * std::ssize(teams_.at(sender.team).units));
  }
}

void DeploymentPhase::send_to_all(const Client* except) {
  for (Client& client : clients_->all()) {
    if (&client != except) clients_->send(client, frames_for(client));
  }
}

Time DeploymentPhase::finishes_at() const {
  if (std::ranges::all_of(std::views::values(seats_), &SeatState::is_ready)) return context_->now;
  return lifecycle_->clock().when(lifecycle_->started_at() + time_limit_);
}

v1::ServerMessage DeploymentPhase::seen_by(const Client& client) const {
  v1::ServerMessage message;
  v1::Deployment& seen = *message.mutable_deployment();
  const PlayTime left = lifecycle_->started_at() + time_limit_ - lifecycle_->play_time();
  seen.set_time_left_ms(to_wire(std::chrono::floor<std::chrono::milliseconds>(left)));
  std::set<sim::Team> still_placing;
  for (const auto& [seat, state] : seats_) {
    if (state.is_ready) {
      seen.add_ready_seats(number(seat));
    } else {
      still_placing.insert(state.team);
    }
  }
  for (const sim::Team team : std::views::keys(teams_)) {
    if (!still_placing.contains(team)) seen.add_ready_teams(number(team));
  }
  if (client.seat == sim::SeatId::none) return message;

  const TeamState& team = teams_.at(client.team);
  if (const std::optional<content::DeploymentZone>& zone = team.zone) {
    seen.set_min_x(zone->low.x.raw);
    seen.set_min_y(zone->low.y.raw);
    seen.set_max_x(zone->high.x.raw);
    seen.set_max_y(zone->high.y.raw);
  }
  for (std::size_t nth = 0; nth < team.units.size(); ++nth) {
    const std::size_t i = team.units[nth];
    v1::PlacedUnit& placed = units_[i].placer == client.seat ? *seen.add_units() : *seen.add_allied_units();
    placed.set_unit(id_of(team, nth));
    placed.set_x(units_[i].at.x.raw);
    placed.set_y(units_[i].at.y.raw);
    placed.set_type(number(units_[i].type));
  }
  return message;
}

content::Scenario DeploymentPhase::applied_to(content::Scenario scenario) const {
  if (!has_moved_) return scenario;
  const std::vector<sim::Node> entries = spawn_entries(scenario.setup_document);
  sim::ensure(entries.size() == scenario.setup.spawns.size(), "a set-up is read from its document");

  // Jitter turns with a team's facing, which a move may change. So even units that were not moved are
  // pinned to where their player saw them.
  sim::Node spawns = sim::Node::make_list();
  std::size_t first = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const sim::Spawn& spawn = scenario.setup.spawns[i];
    const std::size_t count = spawn.is_there_at_start() ? spawn.count : 0;
    const bool stays_whole = count == 0 || spawn.comes_later();
    if (stays_whole) spawns.children.push_back(entries[i]);
    for (std::size_t unit = first; !stays_whole && unit < first + count; ++unit) {
      const Unit& placed = units_.at(unit);
      spawns.children.push_back(content::single_spawn(
          entries[i], ground_ ? ground_->off_the_edge(placed.type, placed.at) : placed.at));
    }
    first += count;
  }

  sim::Node document = scenario.setup_document;
  document.set("spawn", std::move(spawns));
  sim::Diagnostics diagnostics;
  sim::Setup setup = sim::read_setup(document, *scenario.rules, diagnostics);
  if (diagnostics.errors() > 0) throw std::runtime_error(diagnostics.error_text());
  scenario.setup.spawns = std::move(setup.spawns);
  scenario.setup_document = std::move(document);
  return scenario;
}

}  // namespace phalanx::server
