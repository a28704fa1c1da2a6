#include "map/sight_window.hpp"

#include <algorithm>

#include "map/outline.hpp"

namespace phalanx::sim {

namespace {

bool passes_a_corner(const Outline& outline, Point from, Point to) {
  const Outline::Offset start = outline.offset_of(from);
  const Outline::Offset way = outline.offset_of(to) - start;
  return std::ranges::any_of(outline.corners(), [&](Outline::Offset corner) {
    const Outline::Offset seen = corner - start;
    return way.cross(seen) == 0 && way.dot(seen) > 0 && way.dot(seen) < way.dot(way);
  });
}

}  // namespace

SightWindow::SightWindow(const Grid& grid, std::int32_t eye_row, std::int32_t reach)
    : grid_(grid),
      eye_row_(eye_row),
      reach_(reach),
      shadows_(bit_of({reach, reach}) + 2),
      bytes_(std::span(shadows_).size_bytes()) {}

SightWindow::Bits SightWindow::disc(std::int64_t radius_squared) const {
  Bits bits(words());
  const Metric metric = grid_.metric();
  CellBox{{-reach_, -reach_}, {reach_, reach_}}.for_each([&](MapCell offset) {
    if (distance_squared(metric, centre_of({}), centre_of(offset)) <= radius_squared)
      bits[bit_of(offset) / 64] |= std::uint64_t{1} << bit_of(offset) % 64;
  });
  return bits;
}

std::vector<SightWindow::Shadow> SightWindow::cast(MapCell obstacle) {
  std::vector<Shadow> shadow;
  const Outline outline(grid_, cell_of(obstacle));
  const Point eye = centre_of({});
  // What it hides lies beyond it, give or take a cell.
  const auto lowest = [&](std::int32_t offset) { return offset > 1 ? offset - 1 : -reach_; };
  const CellBox beyond{{lowest(obstacle.column), lowest(obstacle.row)},
                       {-lowest(-obstacle.column), -lowest(-obstacle.row)}};
  beyond.for_each([&](MapCell offset) {
    const bool is_hidden = outline.is_cut_by(eye, centre_of(offset));
    if (offset == obstacle || (!is_hidden && !passes_a_corner(outline, eye, centre_of(offset)))) return;
    const std::size_t bit = bit_of(offset);
    if (shadow.empty() || shadow.back().word != bit / 64) shadow.push_back({bit / 64});
    (is_hidden ? shadow.back().hidden : shadow.back().grazed) |= std::uint64_t{1} << bit % 64;
  });
  bytes_ += shadow.capacity() * sizeof(Shadow);
  return shadow;
}

}  // namespace phalanx::sim
