#include "match/simulation.hpp"

#include <algorithm>
#include <cmath>

#include "match/salt.hpp"
#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::server {

namespace {

/// A streamed recording may lack any column.
sim::Cell cell_or_zero(std::span<const sim::Cell> column, std::size_t row) {
  return row < column.size() ? column[row] : 0;
}

}  // namespace

sim::Row row_with_id(std::span<const sim::Cell> ids, sim::Cell id) {
  const auto found = std::ranges::lower_bound(ids, id);
  return found != ids.end() && *found == id ? static_cast<sim::Row>(found - ids.begin()) : sim::no_row;
}

Simulation::Simulation(MatchSpec& spec, Journal& journal, proto::Recovery* recovery)
    : spec_(&spec),
      journal_(&journal),
      source_(spec.foregone && spec.foregone->streamed
                  ? stream_recording(spec.foregone->streamed, spec.scenario.rules)
                  : run_battle(spec, recovery)),
      deltas_(source_->shown()),
      tick_{cell_or_zero(column("clock", "tick"), 0)},
      hash_(source_->hash()) {}

void Simulation::restart_from(content::Scenario scenario) {
  MatchSpec placed{.scenario = std::move(scenario), .revision = spec_->revision};
  source_ = run_battle(placed, nullptr);
  source_->use_executor(*executor_);
  deltas_ = proto::DeltaEncoder(source_->shown());
  hash_ = source_->hash();
  views_.clear();
  spec_->scenario = std::move(placed.scenario);
}

std::vector<sim::Team> Simulation::find_viewers() const {
  // A streamed recording of another revision may have tables of which this build can make no view.
  if (!has_fog() || !sim::TeamView::can_show(rules().catalog, state())) return {};
  std::vector<sim::Team> teams;
  for (const sim::Cell team : column("teams", "id")) teams.push_back(sim::Team{team});
  return teams;
}

bool Simulation::keeps_secrets() const {
  return has_fog() && !spec_->foregone && std::ranges::any_of(seats(), [](const sim::SeatSetup& seat) {
           return seat.player != sim::Player::computer;
         });
}

const sim::TeamView& Simulation::view_of(sim::Team team) const {
  auto found = views_.find(team);
  if (found == views_.end())
    found = views_.emplace(team, KeptView{sim::TeamView(rules().catalog, state(), team), tick_}).first;
  KeptView& kept = found->second;
  if (std::exchange(kept.tick, tick_) != tick_) kept.view.follow(state());
  return kept.view;
}

void Simulation::use_executor(const sim::Executor& executor) {
  executor_ = &executor;
  source_->use_executor(executor);
}

bool Simulation::record_tick_zero() {
  content::Scenario& scenario = spec_->scenario;
  if (!scenario.rules) return false;
  source_->record_tick_zero(*spec_, *journal_);
  scenario = {.name = std::move(scenario.name),
              .setup = {.seed = scenario.setup.seed},
              .script = std::move(scenario.script),
              .player_commands = scenario.player_commands};
  return true;
}

std::vector<sim::Command> Simulation::next_scripted_commands() const {
  std::vector<sim::Command> commands = spec_->scenario.commands_at(tick_ + 1);
  if (!spec_->chance_key.empty()) commands.push_back(salt_for(spec_->chance_key, tick_ + 1));
  if (is_turn_overdue()) commands.push_back({.kind = sim::CommandKind::end_turn});
  return commands;
}

sim::Facts Simulation::facts() const {
  sim::Facts facts = sim::facts_of(rules(), spec_->scenario.player_commands);
  if (facts.turn_ticks == 0) facts.turn_ticks = policy_turn_ticks();
  return facts;
}

sim::OptionsAnswer Simulation::list_options(sim::SeatId seat, sim::Team view, sim::UnitId unit) {
  sim::Battle* battle = source_->battle();
  if (battle == nullptr) return {{.unit = unit, .tick = tick_, .verdict = sim::Verdict::not_for_players}};
  return sim::list_unit_options(*battle, {seat, unit, spec_->scenario.player_commands,
                                          view != sim::Team::none ? &view_of(view) : nullptr});
}

std::int32_t Simulation::policy_turn_ticks() const {
  const MatchPolicy& policy = spec_->policy;
  if (!rules().catalog.turns || rules().settings.turn_ticks > 0) return 0;
  const double ticks =
      std::chrono::duration<double>(policy.turn_time).count() * rules().catalog.tick_rate * policy.speed;
  return static_cast<std::int32_t>(std::min<double>(std::ceil(ticks), sim::limits::max_ticks + 1));
}

// Otherwise a player who is ahead could keep the turn until the battle's time was up.
bool Simulation::is_turn_overdue() const {
  const std::int32_t allowed = policy_turn_ticks();
  return allowed > 0 && tick_.count + 1 - cell_or_zero(column("clock", "turn_began_tick"), 0) >= allowed &&
         turn_waits_for_human();
}

// The computer ends its turns by itself, and a large army of its own may need longer than a player has.
bool Simulation::turn_waits_for_human() const {
  const sim::Team team{cell_or_zero(column("clock", "active_team"), 0)};
  const sim::Cell unit = cell_or_zero(column("clock", "active_unit"), 0);
  return std::ranges::any_of(seats(), [&](const sim::SeatSetup& seat) {
    const sim::Cell id = number(seat.id);
    const bool has_the_turn = unit != 0 ? cell("units", unit, "seat") == id : seat.team == team;
    return has_the_turn && seat.player == sim::Player::human && cell("seats", id, "conceded") == 0 &&
           cell("seats", id, "ended_turn") == 0;
  });
}

sim::Cell Simulation::cell(std::string_view table, sim::Cell id, std::string_view name) const {
  return cell_or_zero(column(table, name), row_with_id(column(table, "id"), id));
}

sim::Player Simulation::player_of(sim::SeatId seat) const {
  const sim::Cell player = cell("seats", number(seat), "player");
  // A streamed recording may be of a revision that has other players.
  return static_cast<std::size_t>(player) < sim::player_names.size() ? sim::Player{player}
                                                                     : sim::Player::computer;
}

std::vector<sim::SeatSetup> Simulation::seats() const {
  // A streamed recording may be from before seats, when each team had one.
  const bool has_seats = source_->whole().find("seats") != nullptr;
  std::vector<sim::SeatSetup> seats;
  for (const sim::Cell id : column(has_seats ? "seats" : "teams", "id"))
    seats.push_back(
        {sim::SeatId{id}, sim::Team{has_seats ? cell("seats", id, "team") : id}, player_of(sim::SeatId{id})});
  return seats;
}

bool Simulation::has_played_out() const {
  const std::optional<Foregone>& recorded = spec_->foregone;
  return is_over() || (recorded && tick_ >= recorded->tick);
}

TickContent Simulation::step(const TickInput& input) {
  const TickContent content = source_->step(input, deltas_);
  tick_ = tick_ + 1;
  hash_ = source_->hash();
  source_->record(content, *journal_);
  return content;
}

std::int32_t Simulation::dropped_reactions() const {
  const sim::Battle* battle = source_->shared_battle();
  return battle != nullptr ? battle->tables().clock.dropped_reactions[0]
                           : cell_or_zero(column("clock", "dropped_reactions"), 0);
}

std::set<sim::Team> Simulation::teams_with_units() const {
  std::set<sim::Team> teams;
  const auto own_teams = column("units", "team");
  const auto sides = column("units", "allegiance");
  const auto flags = column("units", "flags");
  for (std::size_t row = 0; row < own_teams.size(); ++row) {
    const auto bits = static_cast<std::uint32_t>(cell_or_zero(flags, row));
    if ((bits & bit(sim::UnitFlag::prop)) != 0) continue;
    teams.insert(
        sim::Team{cell_or_zero((bits & bit(sim::UnitFlag::defected)) != 0 ? sides : own_teams, row)});
  }
  for (const sim::Cell team : column("spawns", "team")) teams.insert(sim::Team{team});
  const auto dead = column("corpses", "unit");
  const auto rising_hp = column("corpses", "hp");
  for (std::size_t row = 0; row < dead.size(); ++row) {
    if (cell_or_zero(rising_hp, row) == 0) continue;
    const auto type = static_cast<std::size_t>(cell("roster", dead[row], "type"));
    if (type >= rules().unit_types.size() || !rules().unit_types[type].is_prop)
      teams.insert(sim::Team{cell("roster", dead[row], "team")});
  }
  return teams;
}

std::size_t Simulation::starting_units() const {
  std::size_t units = 0;
  for (const sim::Cell count : state().column("teams", "starting_units")) units += count;
  return units;
}

std::vector<UnitResult> Simulation::unit_results() const {
  const std::vector<std::string>& references = spec_->references;
  const sim::Catalog& catalog = rules().catalog;
  const auto ids = state().column("roster", "id");
  const auto types = state().column("roster", "type");
  const auto teams = state().column("roster", "team");
  const auto owners = column("roster", "seat");
  const auto summoners = column("roster", "summoner");
  const auto dealt = state().column("roster", "dealt");
  const auto dealt_millions = column("roster", "dealt_millions");
  std::vector<UnitResult> units;
  units.reserve(ids.size());
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const std::size_t nth = static_cast<std::size_t>(ids[row]) - 1;
    units.push_back({.id = sim::UnitId{ids[row]},
                     .reference = nth < references.size() ? references[nth] : std::string(),
                     .type = std::string(catalog.unit_types.name(cell_or_zero(types, row))),
                     .team = sim::Team{cell_or_zero(teams, row)},
                     .seat = sim::SeatId{cell_or_zero(owners.empty() ? teams : owners, row)},
                     .summoner = sim::UnitId{cell_or_zero(summoners, row)}});
    units.back().set_total_dealt(
        sim::RosterTable::total_dealt(cell_or_zero(dealt, row), cell_or_zero(dealt_millions, row)));
  }

  const auto living = state().column("units", "id");
  const auto hp = state().column("units", sim::value_column(catalog, sim::AttributeId::hp));
  const auto x = state().column("units", "x");
  const auto y = state().column("units", "y");
  const auto sides = column("units", "allegiance");
  for (std::size_t row = 0; row < living.size(); ++row) {
    UnitResult& unit = units.at(row_with_id(ids, living[row]));
    unit.alive = true;
    unit.hp = {cell_or_zero(hp, row)};
    unit.at = {{cell_or_zero(x, row)}, {cell_or_zero(y, row)}};
    if (const sim::Team side{cell_or_zero(sides, row)}; side != unit.team) unit.converted_to = side;
  }
  return units;
}

std::vector<ForgottenUnits> Simulation::forgotten_units() const {
  std::vector<ForgottenUnits> all(state().column("forgotten", "team").size());
  for (std::size_t row = 0; row < all.size(); ++row) {
    const auto read = [&](std::string_view name) {
      return cell_or_zero(state().column("forgotten", name), row);
    };
    all[row] = {std::string(rules().catalog.unit_types.name(read("type"))), sim::Team{read("team")},
                sim::SeatId{read("seat")}, read("count"),
                sim::RosterTable::total_dealt(read("dealt"), read("dealt_millions"))};
  }
  return all;
}

}  // namespace phalanx::server
