#include "space/distance.hpp"

#include "map/sight.hpp"

namespace phalanx::sim {

bool has_line_to(const World& world, Row unit, Row other, TerrainSet obstacles) {
  if (obstacles == 0) return true;
  const std::array ends{world.units.position(unit), world.units.position(other)};
  if (is_line_clear(*world.board, ends[0], ends[1], obstacles)) return true;
  if (!is_within(world, ends[0], ends[1], touching_distance(world, unit, other))) return false;
  return (world.on_cells() && are_rivals(world, unit, other)) ||
         is_line_clear(*world.board, ends[0], ends[1], obstacles, ends);
}

bool has_line_to(const World& world, Point from, Point to, TerrainSet obstacles) {
  return obstacles == 0 || is_line_clear(*world.board, from, to, obstacles);
}

Row nearest_that(const World& world, const UnitFinder& finder, Row unit, Fixed within,
                 const PointTree::Filter& passes) {
  constexpr std::uint64_t most_tried = 24;
  const auto nearest = [&](const PointTree::Filter& filter) {
    return finder.nearest(world, unit, world.units.position(unit), within, Side::enemies, filter);
  };
  const Row first = nearest({});
  if (first == no_row || passes(first)) return first;
  std::uint64_t enemies = 0;
  const auto count = [&](Row /*other*/) { return ++enemies == 0; };
  nearest(std::cref(count));
  const std::uint64_t one_in = 1 + (enemies - 1) / most_tried;
  const Team own = world.units.team[unit];
  const std::uint64_t turn =
      mix(world.source_rank(own, world.units.id[unit]), static_cast<std::uint64_t>(world.now().count));
  const auto is_tried = [&](Row other) {
    return other != first &&
           (one_in == 1 || mix(turn, world.source_rank(own, world.units.id[other])) % one_in == 0) &&
           passes(other);
  };
  return nearest(std::cref(is_tried));
}

Row nearest_in_reach(const World& world, const UnitFinder& finder, Row unit, Fixed range) {
  const Point from = world.units.position(unit);
  const auto counts = [&](Row other) {
    return reaches(world, unit, other, range) && sees(world, unit, other);
  };
  if (world.on_cells())
    return nearest_that(world, finder, unit, std::max(range, world.metric.cell_size * 2), std::cref(counts));
  const PointTree::Filter filter = world.board ? PointTree::Filter(std::cref(counts)) : PointTree::Filter();
  const Row near = filter ? nearest_that(world, finder, unit, range, filter)
                          : finder.nearest(world, unit, from, range, Side::enemies);
  if (near != no_row || spans_any_two(world, range)) return near;
  return finder.nearest_body(world, unit, from, touch_margin(world, unit), Side::enemies, filter);
}

List<Row> touched_by(const World& world, const UnitFinder& finder, Team own, Row unit, Point from,
                     Side side) {
  if (!world.on_cells()) return finder.bodies_within(world, own, from, touch_margin(world, unit), side);
  List<Row> rows = finder.all_within(world, own, from, world.metric.cell_size * 2, side);
  std::erase_if(rows, [&](Row other) {
    return !is_within(world, from, world.units.position(other), touching_distance(world, unit, other));
  });
  return rows;
}

}  // namespace phalanx::sim
