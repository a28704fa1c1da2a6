#include "space/body_layer.hpp"

#include <algorithm>
#include <array>

#include "numbers/chunks.hpp"
#include "numbers/radix_sort.hpp"
#include "world/world.hpp"

namespace phalanx::sim {
namespace {

/// More than fit in a cell without overlapping.
constexpr Row pushers_a_team = 16;
constexpr std::int64_t layer_size_ratio = 3;

}  // namespace

Fixed BodySizeLayer::fill(const World& world, const Radii& radii, Fixed largest, Point low, Point high) {
  grid_.reach = 2 * largest.wide();
  constexpr std::int64_t one_cell = std::int64_t{1} << 32;
  cells_.reciprocal = one_cell / grid_.reach;
  cells_.half = largest.raw * cells_.reciprocal;
  cells_.mirrored_half = one_cell - 1 - cells_.half;
  // A margin of one cell all round keeps the keys of neighbours in range.
  cells_.axis = world.rules.axis;
  cells_.first_column = cells_.along_axis(low.x.wide() - cells_.axis.raw) - 1;
  cells_.first_line = cells_.along_axis(low.y.raw) - 1;
  cells_.columns = cells_.along_axis(high.x.wide() - cells_.axis.raw) - cells_.first_column + 2;
  grid_.cells_a_line = magnitude(cells_.columns);

  const Fixed too_small = gather_bodies(world, radii, largest);
  radix_sort(std::span(bodies_).first(grid_.count), spare_, cells_.key(high), *world.executor);
  set_bystanders_aside(world);
  gather_positions(world, cells_.key(high));
  return too_small;
}

Fixed BodySizeLayer::gather_bodies(const World& world, const Radii& radii, Fixed largest) {
  const Row rows = world.units.rows();
  const Places places = world.units.places();
  const Cells cells = cells_;
  if (bodies_.size() < rows + BodyGrid::padding) bodies_.resize(rows + BodyGrid::padding);
  auto next = bodies_.begin();
  Fixed too_small;
  if (radii.each.empty()) {
    for (Row row = 0; row < rows; ++row) *next++ = {cells.key(places[row]), row, largest.raw};
  } else {
    for (Row row = 0; row < rows; ++row) {
      const Fixed radius = radii[row];
      if (radius.wide() * layer_size_ratio <= largest.wide()) {
        too_small = std::max(too_small, radius);
      } else if (radius <= largest) {
        *next++ = {cells.key(places[row]), row, radius.raw};
      }
    }
  }
  grid_.count = static_cast<Row>(next - bodies_.begin());
  return too_small;
}

void BodySizeLayer::set_bystanders_aside(const World& world) {
  bystanders_.clear();
  const Row count = grid_.count;
  // A cell with too many spans a whole stride, wherever it begins.
  constexpr Row stride = pushers_a_team / 2;
  Row next = 0;
  while (next + stride < count && bodies_[next].key != bodies_[next + stride].key) next += stride;
  if (next + stride >= count) return;
  while (next > 0 && bodies_[next - 1].key == bodies_[next].key) --next;

  std::array<Row, limits::max_teams + 1> seen{};
  Row kept = next;
  for (std::uint64_t cell = bodies_[next].key; next < count; ++next) {
    const Body body = bodies_[next];
    if (std::exchange(cell, body.key) != body.key) std::fill_n(seen.begin(), world.teams.rows(), 0);
    if (seen[world.team_row(world.units.team[body.row])]++ < pushers_a_team) {
      bodies_[kept++] = body;
    } else {
      bystanders_.push_back(body);
    }
  }
  grid_.count = kept;
}

void BodySizeLayer::gather_positions(const World& world, std::uint64_t largest_key) {
  std::fill_n(bodies_.begin() + grid_.count, BodyGrid::padding, Body{.key = wide_max});
  x_.resize(bodies_.size());
  y_.resize(bodies_.size());
  keys_.resize(bodies_.size());
  std::fill_n(keys_.begin() + grid_.count, BodyGrid::padding, Fixed::max_raw);
  for_each_chunk(*world.executor, grid_.count, [&](std::size_t /*chunk*/, Row first, Row last) {
    const Places places = world.units.places();
    for (Row i = first; i < last; ++i) {
      const Point at = places[bodies_[i].row];
      x_[i] = at.x.raw;
      y_[i] = at.y.raw;
      keys_[i] = static_cast<Cell>(bodies_[i].key);
    }
  });
  grid_.bodies = bodies_.data();
  grid_.x = x_.data();
  grid_.y = y_.data();
  grid_.keys = largest_key + grid_.cells_a_line + 2 < Fixed::max_raw ? keys_.data() : nullptr;
}

}  // namespace phalanx::sim
