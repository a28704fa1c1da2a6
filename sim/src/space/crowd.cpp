#include "space/crowd.hpp"

#include <algorithm>
#include <array>

#include "arithmetic.hpp"
#include "chunks.hpp"
#include "space/radix_sort.hpp"
#include "world.hpp"

namespace phalanx::sim {
namespace {

/// More than fit in a cell without overlapping.
constexpr std::size_t pushers_a_team = 16;
/// A layer's smallest body is more than a third as wide as its largest.
constexpr std::int64_t layer_size_ratio = 3;
/// Each of two units gives way by this part of their overlap in a tick.
constexpr std::int64_t push_divisor = 4;

/// The way out for a unit on the very spot of another: the opposite of the other's.
Point way_out(const World& world, Row unit, Row other) {
  static constexpr std::array<std::array<std::int32_t, 2>, 8> half_compass{
      {{0, 1000}, {383, 924}, {707, 707}, {924, 383}, {1000, 0}, {924, -383}, {707, -707}, {383, -924}}};
  const UnitTable& units = world.units;
  const std::int32_t facing = world.facing_of(units.team[unit]);
  if (facing != world.facing_of(units.team[other])) return {Fixed::whole(-facing), {}};

  const auto standing = [&](Row row) {
    return std::pair(world.roster.place[World::roster_row(units.id[row])], units.team[row]);
  };
  const std::int32_t sign = standing(unit) < standing(other) ? 1 : -1;
  const auto places = static_cast<std::uint64_t>(std::int64_t{standing(unit).first} + standing(other).first);
  const auto [x, y] = half_compass[mix(0, places) % half_compass.size()];
  return {Fixed{x * sign * facing}, Fixed{y * sign}};
}

}  // namespace

// Multiplying by a reciprocal that is rounded down makes cells a little wider, never narrower.
std::int64_t Crowd::Layer::cell(Fixed coordinate) const {
  return with_sign(coordinate.raw < 0,
                   ((magnitude(coordinate.raw) + magnitude(cell_size) / 2) * reciprocal) >> 32U);
}

std::uint64_t Crowd::Layer::key(Point at) const {
  return static_cast<std::uint64_t>((cell(at.y) - first_line) * columns + cell(at.x) - first_column);
}

const Crowd::Body* Crowd::Layer::first_pusher_from(std::uint64_t cell_key) const {
  return &*std::ranges::lower_bound(pushers, cell_key, {}, &Body::key);
}

void Crowd::fill_layers(const World& world) {
  const UnitTable& units = world.units;
  const Column<Fixed>& radii = units.value(AttributeId::radius);
  const Row rows = units.rows();
  Fixed largest;
  low_ = high_ = units.position(0);
  for (Row row = 0; row < rows; ++row) {
    largest = std::max(largest, radii[row]);
    low_ = {std::min(low_.x, units.x[row]), std::min(low_.y, units.y[row])};
    high_ = {std::max(high_.x, units.x[row]), std::max(high_.y, units.y[row])};
  }
  // A unit of radius 0 has no body.
  for (layers_used_ = 0; largest > Fixed{}; ++layers_used_) {
    layers_.resize(std::max(layers_.size(), layers_used_ + 1));
    Layer& layer = layers_[layers_used_];
    layer.cell_size = 2 * largest.wide();
    layer.bodies.clear();
    Fixed largest_left;
    for (Row row = 0; row < rows; ++row) {
      const Fixed radius = radii[row];
      if (radius.wide() * layer_size_ratio <= largest.wide()) {
        largest_left = std::max(largest_left, radius);
      } else if (radius <= largest) {
        layer.bodies.push_back({0, units.position(row), radius, row});
      }
    }
    largest = largest_left;
    sort_into_cells(world, layer);
  }
}

void Crowd::sort_into_cells(const World& world, Layer& layer) {
  // A margin of one cell all round keeps the keys of neighbours in range.
  layer.reciprocal = (std::uint64_t{1} << 32U) / magnitude(layer.cell_size);
  layer.first_column = layer.cell(low_.x) - 1;
  layer.first_line = layer.cell(low_.y) - 1;
  layer.columns = layer.cell(high_.x) - layer.first_column + 2;
  for (Body& body : layer.bodies) body.key = layer.key(body.at);
  radix_sort(layer.bodies, spare_, layer.key(high_));

  const std::vector<Body>& bodies = layer.bodies;
  layer.pushers.clear();
  auto copied = bodies.begin();
  for (auto heap = bodies.begin(); bodies.end() - heap > std::ptrdiff_t{pushers_a_team}; ++heap) {
    if (heap->key != heap[pushers_a_team].key) continue;
    layer.pushers.insert(layer.pushers.end(), copied, heap);
    std::array<std::size_t, limits::max_teams + 1> seen{};
    for (copied = heap; copied != bodies.end() && copied->key == heap->key; ++copied) {
      if (seen[index(world.units.team[copied->row])]++ < pushers_a_team) layer.pushers.push_back(*copied);
    }
    heap = copied - 1;
  }
  layer.pushers.insert(layer.pushers.end(), copied, bodies.end());
  layer.pushers.push_back({.key = std::numeric_limits<std::uint64_t>::max()});
}

inline bool Crowd::Body::overlaps(const Body& other) const {
  return distance_squared(at, other.at) < squared(radius + other.radius) && row != other.row;
}

Crowd::Push Crowd::push_on(const World& world, const Body& body, const Body& pusher) {
  const std::int64_t touching = (body.radius + pusher.radius).raw;
  const std::int64_t apart = square_root(distance_squared(body.at, pusher.at));
  const Point way = apart > 0 ? Point{body.at.x - pusher.at.x, body.at.y - pusher.at.y}
                              : way_out(world, body.row, pusher.row);
  const std::int64_t divisor = push_divisor * (apart > 0 ? apart : Fixed::scale);
  return {divide_up(way.x.wide() * (touching - apart), divisor),
          divide_up(way.y.wide() * (touching - apart), divisor)};
}

void Crowd::push_within(const World& world, const Layer& layer, std::size_t first, std::size_t last) {
  const auto columns = static_cast<std::uint64_t>(layer.columns);
  std::array<const Body*, 3> runs{};
  runs.fill(layer.first_pusher_from(layer.bodies[first].key - columns - 1));
  for (std::size_t i = first; i < last; ++i) {
    const Body& body = layer.bodies[i];
    Push total;
    std::uint64_t left_cell = body.key - columns - 1;
    for (const Body*& run : runs) {
      while (run->key < left_cell) ++run;
      for (const Body* pusher = run; pusher->key <= left_cell + 2; ++pusher) {
        if (!body.overlaps(*pusher)) continue;
        const Push push = push_on(world, body, *pusher);
        total = {total.x + push.x, total.y + push.y};
      }
      left_cell += columns;
    }
    pushes_[body.row] = total;
  }
}

// The smaller body finds the pair and both are pushed, so a giant need not search a thousand cells.
void Crowd::push_between(const World& world, const Layer& small, const Layer& large) {
  const auto columns = static_cast<std::uint64_t>(large.columns);
  for (const Body& body : small.bodies) {
    const std::uint64_t corner = large.key(body.at) - columns - 1;
    for (const std::uint64_t left_cell : {corner, corner + columns, corner + 2 * columns}) {
      for (const Body* pusher = large.first_pusher_from(left_cell); pusher->key <= left_cell + 2; ++pusher) {
        if (!body.overlaps(*pusher)) continue;
        const Push push = push_on(world, body, *pusher);
        pushes_[body.row] = {pushes_[body.row].x + push.x, pushes_[body.row].y + push.y};
        pushes_[pusher->row] = {pushes_[pusher->row].x - push.x, pushes_[pusher->row].y - push.y};
      }
    }
  }
}

void Crowd::separate(World& world) {
  if (world.units.rows() < 2) return;
  fill_layers(world);
  pushes_.assign(world.units.rows(), {});
  for (std::size_t i = 0; i < layers_used_; ++i) {
    const Layer& layer = layers_[i];
    for_each_chunk(*world.executor, layer.bodies.size(), [&](std::size_t /*chunk*/, Row first, Row last) {
      push_within(world, layer, first, last);
    });
    for (std::size_t larger = 0; larger < i; ++larger) push_between(world, layer, layers_[larger]);
  }

  const Column<Fixed>& radii = world.units.value(AttributeId::radius);
  for (Row row = 0, rows = world.units.rows(); row < rows; ++row) {
    const std::int64_t most = radii[row].raw;
    Point& destination = world.intents.destinations[row];
    destination = within_field(destination.x.wide() + std::clamp(pushes_[row].x, -most, most),
                               destination.y.wide() + std::clamp(pushes_[row].y, -most, most));
  }
}

}  // namespace phalanx::sim
