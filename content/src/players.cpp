#include <algorithm>

#include "phalanx/sim/duration.hpp"
#include "phalanx/sim/keys.hpp"
#include "phalanx/sim/limits.hpp"
#include "script.hpp"

namespace phalanx::content {
namespace {

DeploymentZone read_deployment_zone(const sim::Field& entry, const sim::Catalog& catalog) {
  sim::Keys keys(entry, "a deployment zone");
  const sim::Team team{
      keys.required("team", "The team that places its units here.").integer(1, sim::limits::max_teams, 0)};
  const sim::Field from = keys.required("from", "One corner of the rectangle.");
  const auto [low, high] = sim::read_rectangle(from, keys.required("to", "The opposite corner."), catalog);
  keys.reject_unknown();
  return {team, low, high};
}

Deployment read_deployment(const sim::Field& table, const sim::Catalog& catalog) {
  sim::Keys keys(table, "[deployment]");
  const sim::Field time = keys.required("time", "How long the phase may last.");
  const sim::Duration one_tick = sim::Duration::ticks(1);
  const sim::Duration duration = sim::read_duration(time, catalog, one_tick, one_tick);
  if (duration.unit != sim::Duration::Unit::ticks) time.error(R"(must be a time such as "30s")");

  Deployment deployment{.ticks = duration.count};
  const sim::Field zones =
      keys.required("zones", "At most one rectangle a team. A team with none places nothing.");
  if (zones.is(sim::Node::Kind::list) && zones.node()->children.empty()) zones.error("must have a zone");
  for (const sim::Field& entry : zones.list(sim::limits::max_teams)) {
    const DeploymentZone zone = read_deployment_zone(entry, catalog);
    if (zone.team != sim::Team::none &&
        std::ranges::count(deployment.zones, zone.team, &DeploymentZone::team) > 0) {
      entry.error("has a second zone for team " + std::to_string(sim::number(zone.team)));
    }
    deployment.zones.push_back(zone);
  }
  keys.reject_unknown();
  return deployment;
}

/// Whether a formation stays inside a zone, however its jitter falls.
bool zone_holds(const DeploymentZone& zone, const sim::Spawn& spawn) {
  const auto holds = [&](sim::Fixed sim::Point::* axis, std::int32_t steps) {
    const sim::Fixed first = spawn.at.*axis;
    const sim::Fixed last = first + (spawn.spacing.*axis) * steps;
    return std::min(first, last) - spawn.jitter >= zone.low.*axis &&
           std::max(first, last) + spawn.jitter <= zone.high.*axis;
  };
  return holds(&sim::Point::x, std::min(spawn.count, spawn.columns) - 1) &&
         holds(&sim::Point::y, (spawn.count - 1) / spawn.columns);
}

bool has_cells(const sim::Catalog& catalog) {
  return catalog.map && catalog.map->movement == sim::Movement::cells;
}

bool zone_holds_cells(const DeploymentZone& zone, const sim::Spawn& spawn, std::int32_t facing,
                      const sim::Rules& rules) {
  for (std::int32_t nth = 0; nth < spawn.count; ++nth) {
    if (!zone.contains(sim::starting_place(spawn, nth, facing, rules))) return false;
  }
  return true;
}

bool share_a_cell(const DeploymentZone& a, const DeploymentZone& b, const sim::Grid& grid) {
  const DeploymentZone both{{},
                            {std::max(a.low.x, b.low.x), std::max(a.low.y, b.low.y)},
                            {std::min(a.high.x, b.high.x), std::min(a.high.y, b.high.y)}};
  // If any centre lies in it, then one near its first corner does.
  const sim::MapCell corner = grid.cell_at(both.low);
  for (std::int32_t i = 0; i < 16; ++i) {
    const sim::MapCell cell{std::max(corner.column - 1, 0) + i % 4, std::max(corner.row - 1, 0) + i / 4};
    if (grid.contains(cell) && both.contains(grid.centre(cell))) return true;
  }
  return false;
}

void warn_of_shared_cells(const Scenario& scenario, std::span<const DeploymentZone> zones,
                          sim::Diagnostics& diagnostics) {
  for (std::size_t i = 0; i < zones.size(); ++i) {
    for (const DeploymentZone& other : zones.subspan(i + 1)) {
      if (!share_a_cell(zones[i], other, *scenario.rules->catalog.map)) continue;
      diagnostics.warn(scenario.setup_document.origin, "the deployment zones of teams " +
                                                           std::to_string(sim::number(zones[i].team)) +
                                                           " and " + std::to_string(sim::number(other.team)) +
                                                           " share cells, on which neither may place a unit");
    }
  }
}

}  // namespace

void read_players(const sim::Node& document, Scenario& scenario, sim::Diagnostics& diagnostics) {
  if (const sim::Field list(document.find("player_commands"), "player_commands", diagnostics); list) {
    scenario.player_commands = sim::read_command_kinds(list);
  }
  if (const sim::Field table(document.find("deployment"), "deployment", diagnostics); table) {
    scenario.deployment = read_deployment(table, scenario.rules->catalog);
  }
}

void warn_of_misplaced_units(const Scenario& scenario, sim::Diagnostics& diagnostics) {
  if (!scenario.deployment) return;
  const std::vector<sim::Spawn>& spawns = scenario.setup.spawns;
  const std::vector<sim::Node>& written = scenario.setup_document.find("spawn")->children;
  const sim::Rules& rules = *scenario.rules;
  const auto facings = sim::find_facings(scenario.setup, rules);
  const auto holds = [&](const DeploymentZone& zone, const sim::Spawn& spawn) {
    return has_cells(rules.catalog) ? zone_holds_cells(zone, spawn, facings[sim::index(spawn.team)], rules)
                                    : zone_holds(zone, spawn);
  };
  const std::vector<sim::SeatSetup> seats = sim::seats_of(scenario.setup);
  // Nobody places a tower that has no owner, or a wave, so these may stand anywhere.
  const auto can_be_placed = [&](const sim::Spawn& spawn) {
    return spawn.count > 0 && !spawn.comes_later() && sim::owner_of(spawn, seats) != sim::SeatId::none;
  };
  if (has_cells(rules.catalog)) warn_of_shared_cells(scenario, scenario.deployment->zones, diagnostics);
  for (const DeploymentZone& zone : scenario.deployment->zones) {
    const std::string team = "team " + std::to_string(sim::number(zone.team));
    if (std::ranges::count(spawns, zone.team, &sim::Spawn::team) == 0) {
      diagnostics.warn(scenario.setup_document.origin, team + " has a deployment zone, but no units");
    }
    for (std::size_t i = 0; i < spawns.size(); ++i) {
      if (spawns[i].team != zone.team || !can_be_placed(spawns[i]) || holds(zone, spawns[i])) continue;
      diagnostics.warn(written[i].origin, "this spawn reaches outside the deployment zone of " + team);
    }
  }
}

}  // namespace phalanx::content
