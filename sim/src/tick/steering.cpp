#include "tick/steering.hpp"

#include <array>
#include <numeric>

#include "arithmetic.hpp"
#include "chunks.hpp"

namespace phalanx::sim {
namespace {

/// What a unit has to spare toward an attack, in thousandths of its attack speed's tick. It is ready from 0
/// on.
std::int64_t spare_windup(Fixed attack_speed, std::int32_t ticks, Fixed windup) {
  return attack_speed.wide() * ticks - windup.raw;
}

/// Decides for one chunk of units. It writes only their destinations and findings, so chunks can run at once.
class Steering {
 public:
  Steering(World& world, SteeredChunk& findings)
      : world_(&world),
        units_(&world.units),
        findings_(&findings),
        places_(world.units.places()),
        target_(world.units.target.view()),
        order_(world.units.order.view()),
        blocked_(world.units.blocked.view()),
        windup_tick_(world.units.windup_tick.view()),
        windup_(world.units.windup.view()),
        attack_(world.units.value(AttributeId::attack).view()),
        attack_speed_(world.units.value(AttributeId::attack_speed).view()),
        range_(world.units.value(AttributeId::range).view()),
        vision_(world.units.value(AttributeId::vision).view()),
        move_speed_(world.units.value(AttributeId::move_speed).view()),
        now_(world.now()) {}

  /// Steers those that keep their targets, and lists the rest.
  void keep_targets(Row first, Row last) {
    std::array<Row, chunk_rows> busy;
    for (const Row unit : std::span(busy).first(list_the_busy(first, last, busy))) {
      const Row target = world_->row_of(target_[unit]);
      if (world_->intents.has(unit, Conduct::aimed) || keeps(unit, target)) {
        act(unit, target, order_[unit]);
      } else {
        findings_->at_a_loss.push_back(unit);
        findings_->any_seeks = findings_->any_seeks || seeks(unit);
      }
    }
  }

  /// The finder is there if any unit seeks a target.
  void find_targets(const UnitFinder* finder) {
    const std::size_t strikes = findings_->strikes.size();
    for (const Row unit : findings_->at_a_loss) {
      const Row target =
          seeks(unit) ? finder->nearest(*world_, unit, places_[unit], sight(unit), Side::enemies) : no_row;
      const Order order = order_[unit];
      if (target != no_row || target_[unit] != UnitId::none || order == Order::attack)
        findings_->retargeted.emplace_back(unit, target);
      act(unit, target, order == Order::attack ? Order::none : order);
    }
    if (findings_->strikes.size() > strikes) std::ranges::sort(findings_->strikes, {}, &Strike::attacker);
  }

 private:
  /// Leaves out those that only wait to strike a target in range. They are most of a battle, but which they
  /// are cannot be guessed, so this takes no branch on it.
  [[nodiscard]] std::size_t list_the_busy(Row first, Row last, std::span<Row> busy) const {
    const bool may_hide = (world_->rules.blocks & bit(Control::targeting)) != 0 && !units_->blocked.is_all(0);
    if (world_->rules.keeps_distances || may_hide) {
      std::iota(busy.begin(), busy.begin() + (last - first), first);
      return last - first;
    }
    const Row* rows = world_->unit_rows.data();
    const Places places = places_;
    const Row last_row = units_->rows() - 1;
    std::size_t count = 0;
    for (Row unit = first; unit < last; ++unit) {
      const Row target = rows[index(target_[unit])];
      // Each of these is negative if the unit has something to do.
      const std::int64_t lacks_target = static_cast<Cell>(target);
      const std::int64_t slack = squared({std::min(range_[unit].raw, vision_[unit].raw)}) -
                                 distance_squared(places[unit], places[std::min(target, last_row)]);
      const std::int64_t has_other_orders = order_[unit] == Order::move ? -1 : 0;
      busy[count] = unit;
      count += static_cast<std::uint64_t>(lacks_target | slack | has_other_orders | ~spare(unit)) >> 63U;
    }
    return count;
  }

  [[nodiscard]] bool is_blocked(Row unit, Control control) const {
    return (blocked_[unit] & bit(control)) != 0;
  }

  [[nodiscard]] bool is_within(Row unit, Row other, Fixed distance) const {
    return distance_squared(places_[unit], places_[other]) <= squared(distance);
  }

  [[nodiscard]] Fixed sight(Row unit) const {
    return order_[unit] == Order::hold ? std::min(vision_[unit], range_[unit]) : vision_[unit];
  }

  [[nodiscard]] bool keeps(Row unit, Row target) const {
    return target != no_row && order_[unit] != Order::move && !is_blocked(target, Control::targeting) &&
           (order_[unit] == Order::attack || is_within(unit, target, sight(unit)));
  }

  [[nodiscard]] bool seeks(Row unit) const {
    return order_[unit] != Order::move && (attack_[unit] > Fixed{} || move_speed_[unit] > Fixed{});
  }

  [[nodiscard]] std::int64_t spare(Row unit) const {
    return spare_windup(attack_speed_[unit], now_ - windup_tick_[unit], windup_[unit]);
  }

  void act(Row unit, Row target, Order order) {
    const Intents& intents = world_->intents;
    if (intents.has(unit, Conduct::casting)) return;
    if (target == no_row) {
      march(unit, order);
      return;
    }
    const bool may_walk = order != Order::hold || intents.has(unit, Conduct::forced);
    if (!is_within(unit, target, range_[unit])) {
      if (may_walk) approach(unit, places_[target], range_[unit]);
      return;
    }
    if (world_->rules.keeps_distances && may_walk) back_away(unit, target);
    if (spare(unit) >= 0 && attack_speed_[unit] != Fixed{} && attack_[unit] != Fixed{} &&
        !is_blocked(unit, Control::act))
      findings_->strikes.push_back({unit, target});
  }

  void march(Row unit, Order order) {
    if (order == Order::move) {
      const Point goal{units_->order_x[unit], units_->order_y[unit]};
      approach(unit, goal, {});
      if (world_->intents.destinations[unit] == goal) findings_->arrived.push_back(unit);
    } else if (order == Order::none && move_speed_[unit] > Fixed{}) {
      const Team team = units_->team[unit];
      if (std::exchange(marching_team_, team) != team) march_goal_ = enemy_centre(team);
      if (march_goal_) approach(unit, *march_goal_, {});
    }
  }

  std::int64_t step_at(Fixed speed) {
    if (std::exchange(last_speed_, speed) != speed)
      last_step_ = rate_share(speed, Duration::ticks(1), now_.count, world_->rules.catalog.tick_rate);
    return last_step_.raw;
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
    if (move_speed_[unit] == Fixed{} || is_blocked(unit, Control::move)) return;
    const Point from = places_[unit];
    const std::int64_t apart_squared = distance_squared(from, goal);
    if (apart_squared == 0) return;
    const std::int64_t apart = square_root(apart_squared - 1) + 1;
    const std::int64_t step = step_at(move_speed_[unit]);
    const std::int64_t dx = goal.x.wide() - from.x.wide();
    const std::int64_t dy = goal.y.wide() - from.y.wide();
    // The last step is measured back from the goal, so that rounding never leaves it just out of range.
    const bool arrives = step >= apart - keep.raw;
    const Point origin = arrives ? goal : from;
    const std::int64_t length = arrives ? -keep.wide() : step;
    const std::uint64_t rounding = arrives ? 0 : magnitude(apart) / 2;
    const auto along = [&](std::int64_t offset) {
      return with_sign(offset * length < 0,
                       quotient(magnitude(offset * length) + rounding, magnitude(apart)));
    };
    world_->intents.destinations[unit] =
        within_field(origin.x.wide() + along(dx), origin.y.wide() + along(dy));
  }

  void back_away(Row unit, Row target) {
    const std::int64_t keep = std::min(world_->rules[units_->type[unit]].keep_distance, range_[unit]).raw;
    const Point from = places_[unit];
    const Point threat = places_[target];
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

  World* world_;
  const UnitTable* units_;
  SteeredChunk* findings_;
  Places places_;
  View<UnitId> target_;
  View<Order> order_;
  View<std::uint32_t> blocked_;
  View<Tick> windup_tick_;
  View<Fixed> windup_;
  View<Fixed> attack_;
  View<Fixed> attack_speed_;
  View<Fixed> range_;
  View<Fixed> vision_;
  View<Fixed> move_speed_;
  Tick now_;
  // Neighbouring rows mostly share these.
  Fixed last_speed_;
  Fixed last_step_;
  Team marching_team_ = Team::none;
  std::optional<Point> march_goal_;
};

/// What a unit had to spare within this tick counts toward its next attack, so that no rate loses to
/// rounding; time spent waiting does not.
void wind_up_again(World& world, Row unit) {
  UnitTable& units = world.units;
  const Fixed speed = units.value(AttributeId::attack_speed)[unit];
  const std::int64_t spare = spare_windup(speed, world.now() - units.windup_tick[unit], units.windup[unit]);
  const std::int64_t whole = Fixed::whole(world.rules.catalog.tick_rate).raw;
  units.windup.set(unit,
                   Fixed::thousandths(std::max<std::int64_t>(0, whole - (spare < speed.raw ? spare : 0))));
  units.windup_tick.set(unit, world.now());
}

void write_findings(World& world) {
  UnitTable& units = world.units;
  for (SteeredChunk& chunk : world.intents.steered) {
    for (const auto& [unit, target] : chunk.retargeted) {
      if (units.order[unit] == Order::attack) units.order.set(unit, Order::none);
      units.target.set(unit, target != no_row ? units.id[target] : UnitId::none);
    }
    for (const Row unit : chunk.arrived) give_order(units, unit, Order::none);
    for (const Strike& strike : chunk.strikes) {
      wind_up_again(world, strike.attacker);
      world.intents.strikes.push_back(strike);
    }
    chunk.at_a_loss.clear();
    chunk.any_seeks = false;
    chunk.retargeted.clear();
    chunk.arrived.clear();
    chunk.strikes.clear();
  }
}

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
  for_each_chunk(*world.executor, rows, [&](std::size_t chunk, Row first, Row last) {
    Steering(world, chunks[chunk]).keep_targets(first, last);
  });
  const UnitFinder* finder =
      std::ranges::any_of(chunks, &SteeredChunk::any_seeks) ? &world.finder_for(true) : nullptr;
  for_each_chunk(*world.executor, rows, [&](std::size_t chunk, Row /*first*/, Row /*last*/) {
    Steering(world, chunks[chunk]).find_targets(finder);
  });
  write_findings(world);
}

}  // namespace phalanx::sim
