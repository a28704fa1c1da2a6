#include "space/body_layer.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "numbers/chunks.hpp"
#include "numbers/radix_sort.hpp"
#include "numbers/runs.hpp"
#include "world/world.hpp"

namespace phalanx::sim {
namespace {

/// More than fit in a cell without overlapping. With fewer, a dense crowd is slow to spread.
constexpr Row pushers_a_team = 16;

}  // namespace

Fixed BodySizeLayer::fill(const World& world, const Radii& radii, Fixed largest, Point low, Point high) {
  const Sizes sizes{largest};
  std::size_t members = radii.each.empty() ? world.units.rows() : 0;
  Fixed too_small;
  for (const Cell radius : radii.each) {
    members += sizes.has({radius}) ? 1 : 0;
    if (sizes.is_too_small({radius})) too_small = std::max(too_small, {radius});
  }

  const bool keeps_order = lay_out_cells(world, largest, low, high);
  if (keeps_order) find_movers(world, radii, sizes);
  // A unit that has risen, or grown into this layer, is found only by looking at all.
  if (!keeps_order || grid_.count + movers_.size() != members) {
    grid_.count = 0;
    movers_.clear();
    list_rows(world, radii, sizes, 0);
  }
  newest_ = world.units.id[world.units.rows() - 1];
  merge_movers(world);
  set_bystanders_aside(world);
  gather_positions(world, radii);
  return too_small;
}

Neighbours BodySizeLayer::pushers_around(std::uint64_t key) const {
  Neighbours around;
  for (std::uint64_t left = key - grid_.cells_a_line - 1; auto& [first, last] : around) {
    first = last = grid_.first_from(left);
    while (bodies_[last].key <= left + 2) ++last;
    left += grid_.cells_a_line;
  }
  return around;
}

bool BodySizeLayer::lay_out_cells(const World& world, Fixed largest, Point low, Point high) {
  const bool keeps_size = std::exchange(grid_.reach, 2 * largest.wide()) == 2 * largest.wide();
  constexpr std::int64_t one_cell = std::int64_t{1} << 32;
  cells_.reciprocal = one_cell / grid_.reach;
  cells_.half = largest.raw * cells_.reciprocal;
  cells_.mirrored_half = one_cell - 1 - cells_.half;
  cells_.axis = world.rules.axis;

  // A margin of one cell all round keeps the keys of neighbours in range.
  const std::int64_t left = cells_.along_axis(low.x.wide() - cells_.axis.raw) - 1;
  const std::int64_t right = cells_.along_axis(high.x.wide() - cells_.axis.raw) + 1;
  const std::int64_t bottom = cells_.along_axis(low.y.raw) - 1;
  const std::int64_t top = cells_.along_axis(high.y.raw) + 1;
  if (keeps_size && left >= cells_.first_column && right < cells_.first_column + cells_.columns &&
      bottom >= cells_.first_line && top < cells_.first_line + cells_.lines)
    return true;

  constexpr std::int64_t room_to_spread = 8;
  cells_.first_column = left - room_to_spread;
  cells_.first_line = bottom - room_to_spread;
  cells_.columns = right + room_to_spread + 1 - cells_.first_column;
  cells_.lines = top + room_to_spread + 1 - cells_.first_line;
  grid_.cells_a_line = magnitude(cells_.columns);
  return false;
}

void BodySizeLayer::find_movers(const World& world, const Radii& radii, Sizes sizes) {
  const Places places = world.units.places();
  const Cells cells = cells_;
  const bool takes_all = radii.each.empty();
  movers_.clear();
  const auto follow = [&](UnitId unit) {
    const Row row = world.row_of(unit);
    const bool stays = row != no_row && (takes_all || sizes.has({radii.each[row]}));
    return stays ? Body{cells.key(places[row]), row, unit} : Body{};
  };
  auto kept = bodies_.begin();
  for (const Body& before : std::span(bodies_).first(grid_.count)) {
    if (const Body now = follow(before.unit); now.key == before.key) {
      *kept++ = now;
    } else if (now.unit != UnitId::none) {
      movers_.push_back(now);
    }
  }
  grid_.count = static_cast<Row>(kept - bodies_.begin());
  for (const Body& before : bystanders_) {
    if (const Body now = follow(before.unit); now.unit != UnitId::none) movers_.push_back(now);
  }
  list_rows(world, radii, sizes, world.first_row_after(newest_));
}

void BodySizeLayer::list_rows(const World& world, const Radii& radii, Sizes sizes, Row first) {
  const Places places = world.units.places();
  const View<UnitId> ids = world.units.id.view();
  const Cells cells = cells_;
  for (Row row = first, rows = world.units.rows(); row < rows; ++row) {
    if (sizes.has(radii[row])) movers_.push_back({cells.key(places[row]), row, ids[row]});
  }
}

void BodySizeLayer::merge_movers(const World& world) {
  radix_sort(std::span(movers_), spare_, cells_.count(), *world.executor);
  const std::size_t count = grid_.count + movers_.size();
  if (bodies_.size() < count + BodyGrid::padding) bodies_.resize(count + BodyGrid::padding);
  // From the end, so that no body is written over before it has moved.
  const auto first = bodies_.begin();
  auto from = first + grid_.count;
  auto to = from + std::ssize(movers_);
  for (const Body& mover : std::views::reverse(movers_)) {
    while (from != first && (from - 1)->key > mover.key) *--to = *--from;
    *--to = mover;
  }
  grid_.count = static_cast<Row>(count);
}

void BodySizeLayer::set_bystanders_aside(const World& world) {
  bystanders_.clear();
  const std::span<Body> bodies = std::span(bodies_).first(grid_.count);
  // A cell with too many spans a whole stride, wherever it begins.
  constexpr Row stride = pushers_a_team / 2;
  Row next = 0;
  while (next + stride < bodies.size() && bodies[next].key != bodies[next + stride].key) next += stride;
  if (next + stride >= bodies.size()) return;
  while (next > 0 && bodies[next - 1].key == bodies[next].key) --next;

  std::array<Row, limits::max_teams + 1> seen{};
  Row kept = next;
  const std::span<Body> rest = bodies.subspan(next);
  for_each_run(rest, &Body::key, [&](std::span<Body> cell) {
    if (cell.size() > pushers_a_team) std::ranges::sort(cell, {}, &Body::row);
    std::fill_n(seen.begin(), world.teams.rows(), 0);
    for (const Body& body : cell) {
      if (seen[world.team_row(world.units.team[body.row])]++ < pushers_a_team) {
        bodies[kept++] = body;
      } else {
        bystanders_.push_back(body);
      }
    }
  });
  grid_.count = kept;
}

bool BodySizeLayer::is_crowded() const {
  // A sample will do, since the answer changes only how long the work takes.
  constexpr Row stride = 7;
  Row sharing = 0;
  for (Row i = 0; i < grid_.count; i += stride) sharing += keys_[i] == keys_[i + 1] ? stride : 0;
  return sharing > grid_.count / 3;
}

void BodySizeLayer::gather_positions(const World& world, const Radii& radii) {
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
  radii_.resize(radii.each.empty() ? 0 : bodies_.size());
  for (Row i = 0; i < grid_.count && !radii_.empty(); ++i) radii_[i] = radii.each[bodies_[i].row];
  grid_.radii = radii_.empty() ? nullptr : radii_.data();
  grid_.bodies = bodies_.data();
  grid_.x = x_.data();
  grid_.y = y_.data();
  grid_.keys = cells_.count() + grid_.cells_a_line + 2 < Fixed::max_raw ? keys_.data() : nullptr;
}

}  // namespace phalanx::sim
