#include <algorithm>

#include "numbers/arithmetic.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

/// How many units some teams start with, and the sum of their x.
struct Centroid {
  std::int64_t units = 0;
  std::int64_t x = 0;
};

Point formation_place(const Spawn& spawn, std::int32_t nth) {
  return within_field(spawn.at.x.wide() + spawn.spacing.x.wide() * (nth % spawn.columns),
                      spawn.at.y.wide() + spawn.spacing.y.wide() * (nth / spawn.columns));
}

std::string describe(MapCell cell) {
  return "cell [" + std::to_string(cell.column) + ", " + std::to_string(cell.row) + "]";
}

/// Why a unit cannot start on a cell, or nothing. It marks the cell in `taken`, unless that is empty.
std::string fault_of_cell(const Rules& rules, const Spawn& spawn, MapCell cell, std::vector<bool>& taken) {
  const TerrainMap& map = *rules.catalog.map;
  if (!map.contains(cell)) return "is outside the map";
  if (!map.admits(cell, rules[spawn.type].crosses))
    return "is " + quote(rules.catalog.terrains.name(number(map.at(cell))));
  if (taken.empty() || !spawn.is_there_at_start() || starting_radius(rules, spawn) == Fixed{}) return {};
  if (taken[map.index_of(cell)]) return "another unit has taken";
  taken[map.index_of(cell)] = true;
  return {};
}

}  // namespace

Fixed starting_radius(const Rules& rules, const Spawn& spawn) {
  Fixed radius = rules[AttributeId::radius].initial.value_or(Fixed{});
  for (const auto* overrides : {&rules[spawn.type].overrides, &spawn.overrides}) {
    for (const auto& [attribute, value] : *overrides)
      radius = attribute == AttributeId::radius ? value : radius;
  }
  return radius;
}

std::array<std::int32_t, limits::max_teams + 1> find_facings(const Setup& setup, const Rules& rules) {
  std::array<Centroid, limits::max_teams + 1> teams{};
  Centroid all;
  for (const Spawn& spawn : setup.spawns) {
    // Under fog a facing must not tell where the enemy starts.
    if (rules[spawn.type].is_prop || rules.catalog.fog) continue;
    std::int64_t x = 0;
    for (std::int32_t i = 0; i < spawn.count; ++i) x += formation_place(spawn, i).x.wide() - rules.axis.raw;
    for (Centroid* sum : {&teams[index(spawn.team)], &all}) *sum = {sum->units + spawn.count, sum->x + x};
  }
  std::array<std::int32_t, limits::max_teams + 1> facings{};
  for (std::size_t team = 0; team < teams.size(); ++team) {
    const Centroid& own = teams[team];
    const std::int64_t enemies = all.units - own.units;
    const std::int64_t ahead = enemies == 0 || own.units == 0
                                   ? 0
                                   : divide_down(all.x - own.x, enemies) - divide_down(own.x, own.units);
    facings[team] = ahead > 0 || (ahead == 0 && team % 2 == 1) ? 1 : -1;
  }
  return facings;
}

Point starting_place(const Spawn& spawn, std::int32_t nth, std::int32_t facing, const Rules& rules) {
  const Point at = formation_place(spawn, nth);
  const TerrainMap* map = rules.catalog.map.get();
  return map != nullptr && map->movement == Movement::cells ? map->centre(map->cell_at(at, facing)) : at;
}

void check_starting_places(const Setup& setup, const Rules& rules, std::span<const Field> entries) {
  const TerrainMap& map = *rules.catalog.map;
  const auto facings = find_facings(setup, rules);
  std::vector<bool> taken(map.movement == Movement::cells ? map.cells.size() : 0);
  for (std::size_t position = 0; position < entries.size(); ++position) {
    const Spawn& spawn = setup.spawns[position];
    for (std::int32_t i = 0; i < spawn.count; ++i) {
      const Point at = formation_place(spawn, i);
      const MapCell cell = map.cell_at(at, facings[index(spawn.team)]);
      const std::string fault = fault_of_cell(rules, spawn, cell, taken);
      if (fault.empty()) continue;
      entries[position].error("puts " + quote(rules.catalog.unit_types.name(number(spawn.type))) + " at [" +
                              to_string(at.x) + ", " + to_string(at.y) + "] on " + describe(cell) +
                              ", which " + fault);
      break;
    }
  }
}

}  // namespace phalanx::sim
