#include "tick/steering.hpp"

#include <array>

#include "arithmetic.hpp"
#include "chunks.hpp"

namespace phalanx::sim {
namespace {

/// Reads the state, and writes only the rows of the units that it is given, so chunks can run at once.
class Steering {
 public:
  explicit Steering(World& world)
      : world_(&world),
        units_(&world.units),
        attack_(world.units.value(AttributeId::attack)),
        attack_speed_(world.units.value(AttributeId::attack_speed)),
        range_(world.units.value(AttributeId::range)),
        vision_(world.units.value(AttributeId::vision)),
        move_speed_(world.units.value(AttributeId::move_speed)),
        now_(world.now()),
        tick_rate_(world.rules.catalog.tick_rate) {}

  /// Drops the targets that are gone or out of sight. True if some unit now seeks one.
  bool review_targets(Row first, Row last) {
    bool any_seeks = false;
    for (Row unit = first; unit < last; ++unit) {
      if (world_->intents.has(unit, Conduct::aimed)) continue;
      const Row target = world_->row_of(units_->target[unit]);
      const Order order = units_->order[unit];
      const bool is_there =
          target != no_row && order != Order::move && !units_->is_blocked(target, Control::targeting);
      if (is_there && (order == Order::attack || is_within(unit, target, sight(unit)))) continue;
      if (order == Order::attack) units_->order.set(unit, Order::none);
      units_->target.set(unit, UnitId::none);
      any_seeks = any_seeks || seeks(unit);
    }
    return any_seeks;
  }

  /// The finder is there if any unit seeks a target.
  void act(Row first, Row last, const UnitFinder* finder, std::vector<Strike>& strikes) {
    const Intents& intents = world_->intents;
    for (Row unit = first; unit < last; ++unit) {
      Row target = world_->row_of(units_->target[unit]);
      if (target == no_row && seeks(unit) && !intents.has(unit, Conduct::aimed)) {
        target = finder->nearest(*world_, unit, units_->position(unit), sight(unit), Side::enemies);
        if (target != no_row) units_->target.set(unit, units_->id[target]);
      }
      if (intents.has(unit, Conduct::casting)) continue;
      if (target == no_row) {
        march(unit);
        continue;
      }
      const bool may_walk = units_->order[unit] != Order::hold || intents.has(unit, Conduct::forced);
      if (!is_within(unit, target, range_[unit])) {
        if (may_walk) approach(unit, units_->position(target), range_[unit]);
        continue;
      }
      if (world_->rules.keeps_distances && may_walk) back_away(unit, target);
      if (wind_up(unit)) strikes.push_back({unit, target});
    }
  }

 private:
  [[nodiscard]] bool is_within(Row unit, Row other, Fixed distance) const {
    return distance_squared(units_->position(unit), units_->position(other)) <= squared(distance);
  }

  [[nodiscard]] Fixed sight(Row unit) const {
    return units_->order[unit] == Order::hold ? std::min(vision_[unit], range_[unit]) : vision_[unit];
  }

  [[nodiscard]] bool seeks(Row unit) const {
    return units_->order[unit] != Order::move && (attack_[unit] > Fixed{} || move_speed_[unit] > Fixed{});
  }

  void march(Row unit) {
    const Order order = units_->order[unit];
    if (order == Order::move) {
      const Point goal{units_->order_x[unit], units_->order_y[unit]};
      approach(unit, goal, {});
      if (world_->intents.destinations[unit] == goal) give_order(*units_, unit, Order::none);
    } else if (order == Order::none && move_speed_[unit] > Fixed{}) {
      if (const auto centre = enemy_centre(units_->team[unit])) approach(unit, *centre, {});
    }
  }

  [[nodiscard]] std::optional<Point> enemy_centre(Team own) const {
    Census enemies;
    for (Row steps = 1; steps < world_->teams.rows(); ++steps) {
      const Census& team = world_->census[world_->team_after(own, steps)];
      enemies = {enemies.living + team.living, enemies.x + team.x, enemies.y + team.y};
    }
    if (enemies.living == 0) return std::nullopt;
    return within_field(divide_down(enemies.x, enemies.living), divide_down(enemies.y, enemies.living));
  }

  /// Moves one tick's worth toward `goal`, but no nearer than `keep`.
  void approach(Row unit, Point goal, Fixed keep) {
    if (move_speed_[unit] == Fixed{} || units_->is_blocked(unit, Control::move)) return;
    const Point from = units_->position(unit);
    const std::int64_t apart_squared = distance_squared(from, goal);
    if (apart_squared == 0) return;
    const std::int64_t apart = square_root(apart_squared - 1) + 1;
    const std::int64_t step = rate_share(move_speed_[unit], Duration::ticks(1), now_.count, tick_rate_).raw;
    const std::int64_t dx = goal.x.wide() - from.x.wide();
    const std::int64_t dy = goal.y.wide() - from.y.wide();
    // The last step is measured back from the goal, so that rounding never leaves it just out of range.
    world_->intents.destinations[unit] = step >= apart - keep.raw
                                             ? within_field(goal.x.wide() - divide_down(dx * keep.raw, apart),
                                                            goal.y.wide() - divide_down(dy * keep.raw, apart))
                                             : within_field(from.x.wide() + divide_nearest(dx * step, apart),
                                                            from.y.wide() + divide_nearest(dy * step, apart));
  }

  void back_away(Row unit, Row target) {
    const std::int64_t keep = std::min(world_->rules[units_->type[unit]].keep_distance, range_[unit]).raw;
    const Point from = units_->position(unit);
    const Point threat = units_->position(target);
    const std::int64_t apart = square_root(distance_squared(from, threat));
    if (apart >= keep) return;
    const std::int64_t dx = apart > 0 ? from.x.wide() - threat.x.raw : -world_->facing_of(units_->team[unit]);
    const std::int64_t dy = from.y.wide() - threat.y.raw;
    // The true distance lies between `apart` and one more, so this never takes it out of its own range.
    const std::int64_t length =
        apart + (apart * apart < distance_squared(from, threat) || apart == 0 ? 1 : 0);
    approach(unit,
             within_field(threat.x.raw + multiply_divide(dx, keep, length),
                          threat.y.raw + multiply_divide(dy, keep, length)),
             {});
  }

  /// True if the unit attacks now. What it had to spare within this tick counts toward the next attack,
  /// so that no rate loses to rounding; time spent waiting does not.
  bool wind_up(Row unit) {
    const std::int64_t speed = attack_speed_[unit].raw;
    const std::int64_t spare = speed * (now_ - units_->windup_tick[unit]) - units_->windup[unit].raw;
    if (spare < 0 || speed == 0 || attack_[unit] == Fixed{} || units_->is_blocked(unit, Control::act))
      return false;
    const std::int64_t whole = Fixed::whole(tick_rate_).raw;
    units_->windup.set(unit,
                       Fixed::thousandths(std::max<std::int64_t>(0, whole - (spare < speed ? spare : 0))));
    units_->windup_tick.set(unit, now_);
    return true;
  }

  World* world_;
  UnitTable* units_;
  Column<Fixed> attack_;
  Column<Fixed> attack_speed_;
  Column<Fixed> range_;
  Column<Fixed> vision_;
  Column<Fixed> move_speed_;
  Tick now_;
  std::int32_t tick_rate_;
};

}  // namespace

void give_order(UnitTable& units, Row unit, Order order, UnitId target, Point goal) {
  units.order.set(unit, order);
  units.target.set(unit, target);
  units.order_x.set(unit, goal.x);
  units.order_y.set(unit, goal.y);
}

void steer(World& world) {
  const Row rows = world.units.rows();
  std::vector<SteeredChunk>& chunks = world.intents.steered;
  chunks.resize(chunks_in(rows));
  Steering steering(world);
  for_each_chunk(*world.executor, rows, [&](std::size_t chunk, Row first, Row last) {
    chunks[chunk].any_seeks = steering.review_targets(first, last);
  });
  const UnitFinder* finder =
      std::ranges::any_of(chunks, &SteeredChunk::any_seeks) ? &world.finder_for(true) : nullptr;
  for_each_chunk(*world.executor, rows, [&](std::size_t chunk, Row first, Row last) {
    chunks[chunk].strikes.clear();
    steering.act(first, last, finder, chunks[chunk].strikes);
  });
  for (const SteeredChunk& chunk : chunks) {
    world.intents.strikes.insert(world.intents.strikes.end(), chunk.strikes.begin(), chunk.strikes.end());
  }
}

}  // namespace phalanx::sim
