#include "space/separation.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "numbers/chunks.hpp"
#include "numbers/geometry.hpp"
#include "world/world.hpp"

namespace phalanx::sim {
namespace {

/// The way out for a unit on the very spot of another: the opposite of the other's.
Point way_out(const World& world, Row unit, Row other) {
  static constexpr std::array<std::array<std::int32_t, 2>, 8> half_compass{
      {{0, 1000}, {383, 924}, {707, 707}, {924, 383}, {1000, 0}, {924, -383}, {707, -707}, {383, -924}}};
  const UnitTable& units = world.units;
  const std::int32_t facing = world.facing_of(units.team[unit]);
  if (facing != world.facing_of(units.team[other])) return {Fixed::whole(-facing), {}};

  const auto standing = [&](Row row) {
    return std::pair(world.roster.place[world.roster_row(units.id[row])], units.team[row]);
  };
  const std::int32_t sign = standing(unit) < standing(other) ? 1 : -1;
  const auto places = static_cast<std::uint64_t>(std::int64_t{standing(unit).first} + standing(other).first);
  const auto [x, y] = half_compass[mix(0, places) % half_compass.size()];
  return {Fixed{x * sign * facing}, Fixed{y * sign}};
}

struct BodyCircle {
  Point at;
  Fixed radius;
  Row row = no_row;
};

BodyCircle disc_at(const BodyGrid& grid, const Radii& radii, Row position) {
  const Row row = grid.bodies[position].row;
  return {{{grid.x[position]}, {grid.y[position]}}, radii[row], row};
}

bool overlap(const BodyCircle& a, const BodyCircle& b) {
  return distance_squared(a.at, b.at) < squared(a.radius + b.radius);
}

/// Nothing unless they overlap, and the opposite of the push on the other.
inline Separation::Push push_on(const World& world, const BodyCircle& disc, const BodyCircle& pusher) {
  const std::int64_t apart = square_root(distance_squared(disc.at, pusher.at));
  const std::int64_t depth = std::max<std::int64_t>((disc.radius + pusher.radius).raw - apart, 0);
  std::int64_t x = disc.at.x.wide() - pusher.at.x.wide();
  std::int64_t y = disc.at.y.wide() - pusher.at.y.wide();
  std::int64_t length = apart;
  if (apart == 0) {
    const Point way = way_out(world, disc.row, pusher.row);
    std::tie(x, y, length) = std::tuple(way.x.raw, way.y.raw, Fixed::scale);
  }
  return {divide_up(x * depth, push_divisor * length), divide_up(y * depth, push_divisor * length)};
}

std::pair<Fixed, Fixed> extremes(const Column<Fixed>& column) {
  const std::span<const Cell> cells = column.cells().first(column.is_even() ? 1 : column.cells().size());
  Cell low = cells[0];
  Cell high = cells[0];
  for (const Cell cell : cells) {
    low = std::min(low, cell);
    high = std::max(high, cell);
  }
  return {{low}, {high}};
}

}  // namespace

inline bool Separation::slip_past(const World& world, Row unit, Row other) const {
  if (passages_.empty()) return false;
  const Passage& a = passages_[unit];
  const Passage& b = passages_[other];
  const bool a_stands = a.step == Point{};
  if (a_stands == (b.step == Point{}) && a.step.x.wide() * b.step.x.raw + a.step.y.wide() * b.step.y.raw >= 0)
    return false;
  const UnitTable& units = world.units;
  const Fixed touching = radii_[unit] + radii_[other];
  const bool are_friends = units.team[unit] == units.team[other];
  if (a_stands || b.step == Point{}) {
    // A friend that stands in a corner cannot be pushed out of the way.
    const Passage& walker = a_stands ? b : a;
    const Row idle = a_stands ? unit : other;
    if (!are_friends || (!walker.is_ordered && units.target[idle] != UnitId::none) ||
        (!is_obstacle_.empty() && is_obstacle_[idle] != 0) ||
        distance_squared(walker.goal, units.position(idle)) < squared(touching))
      return false;
  } else if (distance_squared(a.goal, b.goal) <= squared(touching * 2) ||
             !(are_friends || (a.is_ordered && b.is_ordered))) {
    return false;
  }
  // Two that overlap by more than walking into each other explains have begun to pass, and must finish.
  const auto pace = [](Point step) { return std::max({step.x, -step.x, step.y, -step.y}); };
  const Fixed passing = std::max(touching - (pace(a.step) + pace(b.step)) * 5, Fixed{touching.raw / 2});
  return a.is_held_up || b.is_held_up ||
         distance_squared(units.position(unit), units.position(other)) < squared(passing);
}

inline void Separation::add(Row unit, Row pusher, Push push) {
  if (!is_obstacle_.empty()) {
    if (is_obstacle_[unit] != 0) return;
    // The unit gives way by the obstacle's share too.
    if (is_obstacle_[pusher] != 0) push = {2 * push.x, 2 * push.y};
  }
  pushes_[unit] = {pushes_[unit].x + push.x, pushes_[unit].y + push.y};
  marks_[unit] = -1;
}

void Separation::push_pair_by_pair(const World& world, const BodyGrid& grid) {
  passed_on_.resize(std::max(passed_on_.size(), chunks_in(grid.count)));
  for_each_chunk(*world.executor, grid.count, [&](std::size_t chunk, Row first, Row last) {
    const auto push_apart = [&](std::span<const Row> earlier, std::span<const Row> later) {
      for (std::size_t i = 0; i < earlier.size(); ++i) {
        const BodyCircle disc = disc_at(grid, radii_, earlier[i]);
        const BodyCircle other = disc_at(grid, radii_, later[i]);
        if (slip_past(world, disc.row, other.row)) continue;
        const Push push = push_on(world, disc, other);
        add(disc.row, other.row, push);
        if (later[i] < last) {
          add(other.row, disc.row, -push);
        } else {
          passed_on_[chunk].emplace_back(other.row, disc.row, -push);
        }
      }
    };
    world.executor->kernels().find_pairs(grid, first, last, std::cref(push_apart));
  });
  for (auto& passed : passed_on_) {
    for (const auto& [row, pusher, push] : passed) add(row, pusher, push);
    passed.clear();
  }
}

Kernels::PushSummer Separation::push_summer(const World& world, const BodyGrid& grid) const {
  return passages_.empty() && is_obstacle_.empty() ? world.executor->kernels().push_summer(grid) : nullptr;
}

template <class Visit>
void Separation::for_each_push(const World& world, const BodyGrid& grid, const Neighbours& around, Row unit,
                               Visit visit) const {
  const BodyCircle disc{world.units.position(unit), radii_[unit], unit};
  for (const BodyRun run : around) {
    for (Row position = run.first; position < run.last; ++position) {
      const BodyCircle pusher = disc_at(grid, radii_, position);
      if (overlap(disc, pusher) && pusher.row != unit && !slip_past(world, unit, pusher.row))
        visit(pusher.row, push_on(world, disc, pusher));
    }
  }
}

void Separation::push_one_by_one(const World& world, const BodySizeLayer& layer, std::span<const Body> bodies,
                                 bool are_pushers) {
  const BodyGrid& grid = layer.pushers();
  const Kernels::PushSummer sum_pushes = push_summer(world, grid);
  const auto push_body = [&](const Body& body, const Neighbours& around) {
    if (sum_pushes != nullptr) {
      // A pusher finds itself on its spot. Any other that stands there needs a way out, which the sum lacks.
      const PushSum sum = sum_pushes(grid, around, world.units.position(body.row), radii_[body.row]);
      if (sum.on_the_spot == (are_pushers ? 1 : 0)) {
        add(body.row, body.row, {sum.x, sum.y});
        return;
      }
    }
    for_each_push(world, grid, around, body.row, [&](Row pusher, Push push) { add(body.row, pusher, push); });
  };
  for_each_chunk(*world.executor, bodies.size(), [&](std::size_t /*chunk*/, Row first, Row last) {
    layer.for_each_with_neighbours(bodies.subspan(first, last - first), push_body);
  });
}

void Separation::push_within(const World& world, const BodySizeLayer& layer) {
  // Summing for each body meets every pair twice, which pays only in a crowd and with vector code.
  const BodyGrid& grid = layer.pushers();
  if (push_summer(world, grid) != nullptr && layer.is_crowded()) {
    push_one_by_one(world, layer, {grid.bodies, grid.count}, /*are_pushers=*/true);
  } else {
    push_pair_by_pair(world, grid);
  }
  push_one_by_one(world, layer, layer.bystanders(), /*are_pushers=*/false);
}

// The smaller body finds the pair and both are pushed, so a giant need not search a thousand cells.
void Separation::push_between(const World& world, const BodySizeLayer& small, const BodySizeLayer& large) {
  for (const auto bodies : {std::span(small.pushers().bodies, small.pushers().count), small.bystanders()}) {
    for (const Body& body : bodies) {
      const Neighbours around = large.pushers_around(world.units.position(body.row));
      for_each_push(world, large.pushers(), around, body.row, [&](Row pusher, Push push) {
        add(body.row, pusher, push);
        add(pusher, body.row, -push);
      });
    }
  }
}

void Separation::note_bodies(const World& world) {
  const Column<Fixed>& radii = world.units.value(AttributeId::radius);
  radii_.largest = world.units.rows() > 1 ? world.largest_radius : Fixed{};
  radii_.each.clear();
  if (!radii.is_even()) radii_.each.assign(radii.cells().begin(), radii.cells().end());

  obstacles_.clear();
  is_obstacle_.clear();
  const UnitTable& units = world.units;
  const Column<Fixed>& speeds = units.value(AttributeId::move_speed);
  if (units.rows() == 0) return;
  if (speeds.is_even() && speeds[0] > Fixed{} && units.blocked.is_all(0)) return;
  for (Row unit = 0; unit < units.rows(); ++unit) {
    if (!units.can_walk(unit) && radii[unit] > Fixed{}) obstacles_.push_back(unit);
  }
  if (!obstacles_.empty()) is_obstacle_.resize(units.rows());
  for (const Row unit : obstacles_) is_obstacle_[unit] = 1;
}

void Separation::measure(const World& world) {
  const UnitTable& units = world.units;
  // A unit of radius 0 has no body.
  Fixed largest = radii_.largest;
  if (largest <= Fixed{}) return;
  pushes_.resize(units.rows());
  marks_.resize(units.rows());
  const auto [left, right] = extremes(units.x);
  const auto [bottom, top] = extremes(units.y);
  for (std::size_t i = 0; largest > Fixed{}; ++i) {
    layers_.resize(std::max(layers_.size(), i + 1));
    largest = layers_[i].fill(world, radii_, largest, {left, bottom}, {right, top});
    push_within(world, layers_[i]);
    for (std::size_t larger = 0; larger < i; ++larger) push_between(world, layers_[i], layers_[larger]);
  }
}

void Separation::separate(const World& world, Moves& moves) {
  if (radii_.largest <= Fixed{}) return;
  for_each_chunk(*world.executor, world.units.rows(), [&](std::size_t /*chunk*/, Row first, Row last) {
    for_each_at_most(*world.executor, std::span(marks_).subspan(first, last - first), -1, [&](Row offset) {
      const Row row = first + offset;
      marks_[row] = 0;
      const std::int64_t most = radii_[row].raw;
      const Push push = std::exchange(pushes_[row], {});
      moves.set(row, within_field(moves[row].x.wide() + clamped(push.x, most),
                                  moves[row].y.wide() + clamped(push.y, most)));
    });
  });
}

}  // namespace phalanx::sim
