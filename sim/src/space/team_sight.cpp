#include "space/team_sight.hpp"

#include "space/distance.hpp"
#include "space/space.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {

void TeamSight::Watchers::gather(const World& world, Team team, AttributeId reach) {
  const UnitTable& units = world.units;
  tree.entries().clear();
  furthest = {};
  for (Row unit = 0; reach != AttributeId::none && unit < units.rows(); ++unit) {
    if (units.allegiance[unit] != team || units.value(reach)[unit] <= Fixed{}) continue;
    tree.entries().push_back({units.position(unit), unit});
    furthest = std::max(furthest, units.value(reach)[unit]);
  }
  tree.build();
}

bool TeamSight::Watchers::reach(const World& world, AttributeId attribute, Point point,
                                TerrainSet obstacles) const {
  if (tree.entries().empty()) return false;
  const auto reaches_it = [&](Row unit) {
    const Point eye = world.units.position(unit);
    return is_within(world, eye, point, world.units.value(attribute)[unit]) &&
           has_line_to(world, eye, point, obstacles);
  };
  PointTree::Nearest nearest{squared(furthest)};
  tree.find_nearest(world.metric, point, no_row, nearest, std::cref(reaches_it));
  return nearest.row != no_row;
}

void TeamSight::note_cells(World& world, bool afresh) {
  SeenCellTable& table = world.fog_tables->seen_cells;
  LitCells& cells = lookouts_.cells();
  const std::span<const LitCells::Word> changed = cells.settle();
  auto [row, end] = table.table().find_rows(std::array{number(team_)});
  for (Row each = row; afresh && each < end; ++each)
    table.now.set(each, cells.bits({table.row[each], table.word[each]}));
  const std::span<const Cell> lines = table.row.cells().first(end);
  List<std::array<Cell, 5>> added(world.pool);
  for (const LitCells::Word at : changed) {
    if (row < end && lines[row] < at.row)
      row = static_cast<Row>(std::lower_bound(lines.begin() + row, lines.end(), at.row) - lines.begin());
    while (row < end && lines[row] == at.row && table.word[row] < at.word) ++row;
    const std::uint32_t bits = cells.bits(at);
    if (row < end && lines[row] == at.row && table.word[row] == at.word) {
      table.now.set(row, bits);
      table.ever.set(row, table.ever[row] | bits);
    } else {
      added.push_back({number(team_), at.row, at.word, std::bit_cast<Cell>(bits), std::bit_cast<Cell>(bits)});
    }
  }
  insert_keys(world.pool, table.table(), added);
}

void TeamSight::note_bounds(const World& world) {
  const UnitTable& units = world.units;
  const Places places = units.places();
  const View<Team> sides = units.allegiance.view();
  const View<Fixed> visions = units.value(AttributeId::vision).view();
  Point low{Fixed::highest(), Fixed::highest()};
  Point high{Fixed::lowest(), Fixed::lowest()};
  Fixed shortest = Fixed::highest();
  Fixed furthest;
  for (Row unit = 0, rows = units.rows(); unit < rows; ++unit) {
    if (sides[unit] != team_) continue;
    low = {std::min(low.x, places.x[unit]), std::min(low.y, places.y[unit])};
    high = {std::max(high.x, places.x[unit]), std::max(high.y, places.y[unit])};
    shortest = std::min(shortest, visions[unit]);
    furthest = std::max(furthest, visions[unit]);
  }
  const Fixed cells = world.board ? world.board->cell_size * 2 : Fixed{};
  const Fixed margin = furthest + world.largest_radius * 2 + cells * 2 + touch_tolerance;
  low_ = {low.x - margin, low.y - margin};
  high_ = {high.x + margin, high.y + margin};
  is_short_sighted_ = !spans_any_two(world, shortest - cells);
}

void TeamSight::look(World& world, Space& space, Team team) {
  team_ = team;
  if (world.board) {
    note_cells(world, lookouts_.look(world, space.map->fields_of_view, team));
  } else {
    by_vision_.gather(world, team, AttributeId::vision);
  }
  by_true_sight_.gather(
      world, team,
      (world.rules.blocks & bit(Control::sight)) != 0 ? world.rules.true_sight : AttributeId::none);
  note_bounds(world);
}

bool TeamSight::sees(const World& world, Point point, std::int32_t facing) const {
  if (!world.board) return by_vision_.reach(world, AttributeId::vision, point, 0);
  const MapCell cell = world.board->cell_at(point, facing);
  return !world.board->is_among(cell, world.board->blocking(Blocks::sight)) && sees(cell);
}

bool TeamSight::sees_unit(const World& world, const Space& space, Row unit) const {
  const UnitTable& units = world.units;
  const Point at = units.position(unit);
  const std::int32_t facing = world.facing_of(units.team[unit]);
  const bool is_in_view = sees(world, at, facing);
  const TerrainSet obstacles = world.board ? world.board->blocking(Blocks::sight) : 0;
  if (is_in_view && (!units.is_blocked(unit, Control::sight) ||
                     by_true_sight_.reach(world, world.rules.true_sight, at, obstacles)))
    return true;
  // Nothing hides a unit from one that it touches, since they would push each other.
  const auto could_touch = [&] {
    if (is_in_view || is_short_sighted_) return true;
    if (!world.board) return false;
    const MapCell cell = world.board->cell_at(at, facing);
    const bool is_large = world.largest_radius.wide() * 2 > world.board->cell_size.raw;
    return (world.board->contains(cell) && sees(cell)) ||
           (world.on_cells() ? world.map_tables->walkers.rival[unit] != UnitId::none
                             : is_large || world.board->openness(cell) <= 2);
  };
  return could_touch() &&
         !touched_by(world, space.finder_for(world, false), team_, unit, at, Side::allies).empty();
}

}  // namespace phalanx::sim
