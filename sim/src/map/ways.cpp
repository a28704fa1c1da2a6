#include "map/ways.hpp"

#include "map/collision.hpp"

namespace phalanx::sim {
namespace {

/// Nodes lie a cell apart, and a body that moves freely can get nearer than that.
Point approach(const NavGrid& grid, const Mover& mover, MapCell node, Point goal) {
  const Point from = grid.position(node);
  if (grid.board().on_cells()) return from;
  const Point end = slide(grid.board(), mover, from, goal);
  return distance_squared(end, goal) < distance_squared(from, goal) ? end : from;
}

}  // namespace

std::optional<Destination> find_destination(const NavGrid& grid, const Mover& mover, Point from, Point goal) {
  const std::optional<MapCell> start = grid.node_at(from, mover);
  if (!start) return std::nullopt;
  const Regions::Id region = grid.regions().of(*start);
  if (const std::optional<MapCell> node = grid.node_at(goal, mover);
      node && grid.regions().of(*node) == region && fits(grid.board(), mover, goal))
    return Destination{*start, *node, grid.board().on_cells() ? grid.position(*node) : goal};
  const MapCell node = grid.nearest_node({goal, from, mover.facing, region}).value_or(*start);
  return Destination{*start, node, approach(grid, mover, node, goal)};
}

std::optional<Point> nearest_place(const NavGrid& grid, const Mover& mover, Point to) {
  const std::optional<MapCell> node = grid.nearest_node({to, to, mover.facing});
  return node ? std::optional(approach(grid, mover, *node, to)) : std::nullopt;
}

void list_points(const NavGrid& grid, const Mover& mover, Point from, std::span<const MapCell> corners,
                 Point end, std::vector<Point>& way) {
  way.assign(1, from);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Point next = grid.position(corners[i]);
    if (i > 0 && grid.has_bends() && !can_sweep(grid.board(), mover, way.back(), next))
      way.push_back(grid.bend_between(corners[i - 1], corners[i], mover.facing).value_or(next));
    way.push_back(next);
  }
  way.push_back(end);
  way.erase(std::ranges::unique(way).begin(), way.end());
}

}  // namespace phalanx::sim
