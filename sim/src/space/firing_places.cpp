#include "space/firing_places.hpp"

#include <tuple>

#include "map/sight.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

bool could_hit(const World& world, const Walk& walk, Point place, Row enemy, Fixed leeway) {
  const Point at = world.units.position(enemy);
  const Fixed touching = touching_distance(world, walk.unit, enemy) + leeway;
  const std::array ends{place, at};
  return is_within(world, place, at, std::max(walk.stop + leeway, touching)) &&
         is_line_clear(*world.board, place, at, obstacles_for(world, walk.unit),
                       std::span(ends).first(is_within(world, place, at, touching) ? 2 : 0));
}

}  // namespace

bool can_hit_from(const World& world, const Walk& walk, Point place) {
  return could_hit(world, walk, place, walk.target, {});
}

std::optional<MapCell> find_firing_place(const World& world, const NavGrid& grid, const Walk& walk,
                                         Regions::Id region, std::int64_t& work) {
  constexpr std::int32_t furthest_cells = 24;
  const Board& board = *world.board;
  const std::int32_t facing = world.facing_of(world.units.team[walk.unit]);
  const Fixed reach = std::min(walk.stop, board.cell_size * furthest_cells);
  const std::int32_t cells = reach.raw / board.row_height().raw + 2;
  const MapCell middle = board.cell_at(walk.goal, facing);
  const auto rank = [&](MapCell node) {
    return std::tuple(distance_squared(world.units.position(walk.unit), grid.position(node)), node.row,
                      -facing * node.column);
  };
  std::optional<MapCell> best;
  CellBox{middle, middle}.grown(cells, board).for_each([&](MapCell node) {
    if (grid.is_open(node) && (!best || rank(node) < rank(*best)) &&
        is_within(world, grid.position(node), walk.goal, reach) && grid.regions().of(node) == region &&
        can_hit_from(world, walk, grid.position(node)))
      best = node;
  });
  work += std::int64_t{8} * cells * cells;
  return best;
}

Row nearest_to_get_at(const World& world, const UnitFinder& targets, const NavGrid& grid, const Walk& walk,
                      Regions::Id region) {
  const Fixed size = world.board->cell_size;
  const Point from = world.units.position(walk.unit);
  // A body that moves freely gets nearer than the node.
  const Fixed leeway = world.on_cells() ? Fixed{} : Fixed{size.raw / 2};
  const auto can_get_at = [&](Row enemy) {
    const Fixed furthest = reach_of(world, walk.unit, enemy, walk.stop) * 2 + size;
    const std::optional<MapCell> node =
        grid.nearest_node({world.units.position(enemy), from, world.facing_of(world.units.team[walk.unit]),
                           region, squared(furthest)});
    return node && could_hit(world, walk, grid.position(*node), enemy, leeway);
  };
  return targets.nearest(world, walk.unit, from, std::nullopt, Side::enemies, std::cref(can_get_at));
}

}  // namespace phalanx::sim
