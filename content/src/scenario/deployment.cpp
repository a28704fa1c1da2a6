#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "phalanx/content/computer.hpp"
#include "phalanx/sim/battle.hpp"
#include "scenario/ranks.hpp"

namespace phalanx::content {
namespace {

using Placements = std::map<sim::UnitId, sim::Point>;

/// Whether the computer places the unit in each row of a battle's first state.
std::vector<bool> find_movable(const sim::Setup& setup, const sim::UnitTable& units) {
  const std::vector<sim::SeatSetup> seats = sim::seats_of(setup);
  std::vector<bool> movable;
  for (const sim::Spawn& spawn : setup.spawns) {
    if (!spawn.is_there_at_start()) continue;
    const auto owner = std::ranges::find(seats, sim::owner_of(spawn, seats), &sim::SeatSetup::id);
    const bool is_computers = owner != seats.end() && owner->player == sim::Player::computer;
    movable.insert(movable.end(), static_cast<std::size_t>(spawn.count),
                   is_computers && !spawn.comes_later());
  }
  std::vector<bool> by_row(units.rows());
  for (sim::Row row = 0; row < units.rows(); ++row)
    by_row[row] =
        movable.at(index(units.id[row]) - 1) && units.can_walk(row) && !units.has(row, sim::UnitFlag::prop);
  return by_row;
}

StartingUnit starting_unit(const sim::Battle& draft, sim::Row row) {
  const sim::UnitTable& units = draft.tables().units;
  return {units.id[row], units.position(row), units.value(sim::AttributeId::radius)[row],
          draft.rules()[units.type[row]].crosses};
}

LineUp line_up(const sim::Battle& draft, std::vector<sim::Row> rows) {
  using enum sim::AttributeId;
  const sim::UnitTable& units = draft.tables().units;
  const auto toughness = [&](sim::Row row) {
    const std::int64_t defence = (units.value(armor)[row].wide() + units.value(resist)[row].raw) / 1000;
    return units.base(hp)[row].wide() * std::clamp<std::int64_t>(200 + defence, 1, 2000);
  };
  const auto attacks = [&](sim::Row row) { return units.value(attack)[row] > sim::Fixed{}; };
  sim::Fixed shortest = sim::Fixed::highest();
  std::int64_t total_toughness = 0;
  for (const sim::Row row : rows) {
    if (attacks(row)) shortest = std::min(shortest, units.value(range)[row]);
    total_toughness += toughness(row);
  }
  const std::int64_t mean_toughness = total_toughness / std::ssize(rows);
  const auto stands_behind = [&](sim::Row row) {
    const bool is_frail_caster =
        !draft.rules()[units.type[row]].abilities.empty() && 4 * toughness(row) < 3 * mean_toughness;
    return !attacks(row) || is_frail_caster || 2 * units.value(range)[row].wide() > 3 * shortest.wide();
  };
  std::ranges::stable_sort(rows, {}, [&](sim::Row row) {
    const bool behind = stands_behind(row);
    return std::tuple(behind, behind ? units.value(range)[row] : sim::Fixed{}, -toughness(row));
  });
  LineUp army;
  for (const sim::Row row : rows) {
    army.units.push_back(starting_unit(draft, row));
    if (!stands_behind(row)) ++army.in_front;
  }
  return army;
}

/// The middle of the other teams. A zone stands for its team's units, whose places are a secret.
sim::Point find_enemy(const Scenario& scenario, std::span<const DeploymentZone> zones,
                      const DeploymentZone& own, std::int32_t facing) {
  // Sums are taken from the zone's own rear corner, so that a mirrored side rounds the mirrored way.
  const sim::Point corner{facing > 0 ? own.low.x : own.high.x, own.low.y};
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t points = 0;
  for (const sim::Spawn& spawn : scenario.setup.spawns) {
    if (spawn.team == own.team) continue;
    const auto zone = std::ranges::find(zones, spawn.team, &DeploymentZone::team);
    const bool has_zone = zone != zones.end();
    for (const sim::Point at : {has_zone ? zone->low : spawn.at, has_zone ? zone->high : spawn.at}) {
      x += (at.x.wide() - corner.x.raw) * spawn.count;
      y += (at.y.wide() - corner.y.raw) * spawn.count;
      points += spawn.count;
    }
  }
  points = std::max<std::int64_t>(points, 1);
  return {sim::Fixed::thousandths(corner.x.raw + x / points),
          sim::Fixed::thousandths(corner.y.raw + y / points)};
}

Placements choose_places(const Scenario& scenario, std::span<const DeploymentZone> zones) {
  const sim::Battle draft(scenario.rules, scenario.setup);
  const sim::UnitTable& units = draft.tables().units;
  const std::vector<bool> movable = find_movable(scenario.setup, units);
  const auto facings = sim::find_facings(scenario.setup, *scenario.rules);
  Placements placements;
  for (const DeploymentZone& zone : zones) {
    std::vector<sim::Row> rows;
    std::vector<StartingUnit> staying;
    for (sim::Row row = 0; row < units.rows(); ++row) {
      if (movable[row] && units.team[row] == zone.team) {
        rows.push_back(row);
      } else {
        staying.push_back(starting_unit(draft, row));
      }
    }
    if (rows.empty()) continue;
    const std::int32_t facing = facings[index(zone.team)];
    DeploymentSite site(scenario, zone, facing, std::move(staying));
    const LineUp army = line_up(draft, std::move(rows));
    const std::vector<sim::Point> places =
        form_ranks(army, site, find_enemy(scenario, zones, zone, facing), facing);
    for (std::size_t i = 0; i < places.size(); ++i) placements[army.units[i].id] = places[i];
  }
  return placements;
}

/// The set-up document with an entry for each unit of a formation that has moved.
sim::Node with_places(const Scenario& scenario, const Placements& placements) {
  sim::Node document = scenario.setup_document;
  const sim::Node& written = *document.find("spawn");
  // A single table stands for a list of one.
  const std::span<const sim::Node> entries =
      written.kind == sim::Node::Kind::list ? std::span(written.children) : std::span(&written, 1);
  const auto facings = sim::find_facings(scenario.setup, *scenario.rules);
  sim::Node spawns = sim::Node::make_list(written.origin);
  std::int32_t next_id = 1;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const sim::Spawn& spawn = scenario.setup.spawns.at(i);
    const std::int32_t count = spawn.is_there_at_start() ? spawn.count : 0;
    const std::int32_t first = std::exchange(next_id, next_id + count);
    if (placements.lower_bound(sim::UnitId{first}) == placements.lower_bound(sim::UnitId{next_id})) {
      spawns.children.push_back(entries[i]);
      continue;
    }
    for (std::int32_t nth = 0; nth < count; ++nth) {
      const auto placed = placements.find(sim::UnitId{first + nth});
      spawns.children.push_back(single_spawn(
          entries[i], placed != placements.end()
                          ? placed->second
                          : sim::starting_place(spawn, nth, facings[index(spawn.team)], *scenario.rules)));
    }
  }
  document.set("spawn", std::move(spawns));
  return document;
}

}  // namespace

sim::Node single_spawn(sim::Node formation, sim::Point at) {
  std::erase_if(formation.children, [](const sim::Node& member) {
    return member.key == "count" || member.key == "columns" || member.key == "spacing" ||
           member.key == "jitter";
  });
  sim::Node point = sim::Node::make_list();
  point.children = {sim::Node::make_decimal(at.x.raw), sim::Node::make_decimal(at.y.raw)};
  formation.set("at", std::move(point));
  formation.key.clear();
  return formation;
}

void deploy_computers(Scenario& scenario) {
  if (!scenario.deployment ||
      std::ranges::count(scenario.setup.seats, sim::Player::computer, &sim::SeatSetup::player) == 0)
    return;
  const Placements placements = choose_places(scenario, scenario.deployment->zones);
  if (placements.empty()) return;
  sim::Node document = with_places(scenario, placements);
  sim::Diagnostics diagnostics;
  sim::Setup setup = sim::read_setup(document, *scenario.rules, diagnostics);
  // The new places can turn a team round, and so tip a unit on the edge of its cell into a wall.
  if (diagnostics.errors() > 0) return;
  scenario.setup.spawns = std::move(setup.spawns);
  scenario.setup_document = std::move(document);
}

}  // namespace phalanx::content
