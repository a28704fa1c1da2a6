#include "phases/steering.hpp"

#include <array>
#include <numeric>

#include "numbers/chunks.hpp"
#include "phases/orders.hpp"
#include "phases/pursuit.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

/// What a unit has to spare toward an attack, in thousandths of its attack speed's tick. It is ready from 0
/// on.
std::int64_t spare_windup(Fixed attack_speed, std::int32_t ticks, Fixed windup) {
  return attack_speed.wide() * ticks - windup.raw;
}

/// What the units that need a new target search with.
struct SteeringIndexes {
  const UnitFinder* targets = nullptr;
  /// Only on a tick when a unit may have stalled short of its goal.
  const UnitFinder* all = nullptr;
  /// By row of `teams`.
  std::span<const std::optional<EnemyArea>> enemy_areas;
};

/// Decides for one chunk of units. It writes only their destinations and findings, so chunks can run at once.
class Steering {
 public:
  Steering(const World& world, const SteeringModes& modes, Space& space, std::size_t chunk,
           SteeringFindings& findings)
      : world_(&world),
        modes_(&modes),
        moves_(&space.moves),
        walks_(&space.walks[chunk]),
        units_(&world.units),
        findings_(&findings),
        places_(world.units.places()),
        target_(world.units.target.view()),
        order_(world.units.order.view()),
        blocked_(world.units.blocked.view()),
        flags_(world.units.flags.view()),
        windup_tick_(world.units.windup_tick.view()),
        windup_(world.units.windup.view()),
        attack_(world.units.value(AttributeId::attack).view()),
        attack_speed_(world.units.value(AttributeId::attack_speed).view()),
        range_(world.units.value(AttributeId::range).view()),
        vision_(world.units.value(AttributeId::vision).view()),
        move_speed_(world.units.value(AttributeId::move_speed).view()),
        now_(world.now()),
        on_map_(world.board != nullptr),
        watches_all_walks_(watches_all_walks(world, space)) {}

  /// Steers those that are content with their targets, and lists the rest.
  void keep_targets(Row first, Row last) {
    walks_->clear();
    const bool is_plain = !world_->rules.keeps_distances && !world_->some_cannot_be_targeted() &&
                          modes_->bits.empty() && !on_map_;
    std::array<Row, chunk_rows> busy;
    if (!is_plain) std::iota(busy.begin(), busy.begin() + (last - first), first);
    for (const Row unit : std::span(busy).first(is_plain ? list_the_busy(first, last, busy) : last - first)) {
      const Row target = world_->row_of(target_[unit]);
      if (is_plain && target != no_row && follows_plainly(unit, target)) continue;
      if (modes_->has(unit, SteeringMode::driven)) {
        drive(unit);
        continue;
      }
      const bool is_content =
          modes_->has(unit, SteeringMode::aimed)
              ? target != no_row
              : keeps_on_map(unit, target) || (keeps(unit, target) && !cannot_close(unit, target));
      if (is_content) {
        act(unit, target);
      } else {
        findings_->undecided.push_back(unit);
        findings_->any_seeks = findings_->any_seeks || seeks(unit);
        findings_->any_stalled_short = findings_->any_stalled_short || has_stalled_short(unit);
      }
    }
  }

  void find_targets(const SteeringIndexes& searches) {
    searches_ = searches;
    const std::size_t strikes = findings_->strikes.size();
    for (const Row unit : findings_->undecided) {
      if (order_[unit] == Order::move && !modes_->has(unit, SteeringMode::aimed)) {
        go_to_goal(unit);
      } else {
        act(unit, modes_->has(unit, SteeringMode::aimed) ? no_row : choose_target(unit));
      }
    }
    if (findings_->strikes.size() > strikes) std::ranges::sort(findings_->strikes, {}, &Attack::attacker);
  }

 private:
  /// Leaves out those that only wait to strike a target in range. They are most of a battle, but which they
  /// are cannot be guessed, so this takes no branch on it.
  [[nodiscard]] std::size_t list_the_busy(Row first, Row last, std::span<Row> busy) const {
    const Places places = places_;
    const Row last_row = units_->rows() - 1;
    std::size_t count = 0;
    for (Row unit = first; unit < last; ++unit) {
      const Row target = world_->row_of(target_[unit]);
      // Each of these is negative if the unit has something to do.
      const std::int64_t lacks_target = static_cast<Cell>(target);
      const std::int64_t in_range = slack(places[unit], places[std::min(target, last_row)],
                                          {std::min(range_[unit].raw, vision_[unit].raw)});
      const std::int64_t has_other_orders = order_[unit] == Order::move ? -1 : 0;
      const std::int64_t has_walked = -std::int64_t{flags_[unit] & walk_flags};
      busy[count] = unit;
      count += static_cast<std::uint64_t>(lacks_target | in_range | has_other_orders | has_walked |
                                          ~spare(unit)) >>
               63U;
    }
    return count;
  }

  /// A short cut for the two things that most busy units do: strike a target in range, or walk straight at
  /// one in sight. False if this unit's case is not that simple.
  bool follows_plainly(Row unit, Row target) {
    const Fixed range = range_[unit];
    if (order_[unit] != Order::none || (flags_[unit] & walk_flags) != 0 || !spans_any_two(*world_, range) ||
        !is_near(unit, target, vision_[unit]) || !can_walk(unit))
      return false;
    if (!is_near(unit, target, range)) {
      walk({.unit = unit,
            .target = target,
            .goal = places_[target],
            .stop = range,
            .acts_next = spare(unit, 1) >= 0});
    } else if (can_strike(unit)) {
      findings_->strikes.push_back({unit, target});
    }
    return true;
  }

  [[nodiscard]] bool has(Row unit, UnitFlag flag) const { return (flags_[unit] & bit(flag)) != 0; }

  [[nodiscard]] bool is_blocked(Row unit, Control control) const {
    return (blocked_[unit] & bit(control)) != 0;
  }

  [[nodiscard]] bool can_walk(Row unit) const {
    return move_speed_[unit] > Fixed{} && !is_blocked(unit, Control::move);
  }

  [[nodiscard]] bool is_near(Row unit, Row other, Fixed distance) const {
    return is_within(*world_, places_[unit], places_[other], distance);
  }

  [[nodiscard]] Fixed sight(Row unit) const {
    return order_[unit] == Order::hold ? shooting_sight(unit) : vision_[unit];
  }
  [[nodiscard]] Fixed shooting_sight(Row unit) const { return std::min(vision_[unit], range_[unit]); }

  [[nodiscard]] bool may_attack(Row unit, Row target) const {
    // A unit that had no attack a moment ago may have been following a friend.
    const bool is_friend = target != no_row && !modes_->bits.empty() && units_->are_allies(target, unit);
    return target != no_row && order_[unit] != Order::move && !is_friend &&
           !is_blocked(target, Control::targeting);
  }

  [[nodiscard]] bool keeps(Row unit, Row target) const {
    return may_attack(unit, target) &&
           (order_[unit] == Order::attack || (reaches(*world_, unit, target, sight(unit)) &&
                                              !(on_map_ && has_lost_sight(*world_, unit, target))));
  }

  [[nodiscard]] bool keeps_on_map(Row unit, Row target) const {
    return on_map_ && order_[unit] == Order::none && may_attack(unit, target) &&
           is_going_round(*world_, unit) && can_walk(unit) && !looks_for_nearer(*world_, unit);
  }

  [[nodiscard]] bool cannot_close(Row unit, Row target) const {
    // A unit under orders looks for something to hit whenever it could, and others think again when they
    // stall.
    const bool is_stuck =
        !can_walk(unit) ||
        (has(unit, UnitFlag::stalled) && (order_[unit] == Order::attack || has_just_stalled(*world_, unit)));
    return is_stuck && attack_[unit] > Fixed{} && !reaches(*world_, unit, target, range_[unit]);
  }

  [[nodiscard]] bool has_stalled_short(Row unit) const {
    return !on_map_ && order_[unit] == Order::move && has_just_stalled(*world_, unit);
  }

  [[nodiscard]] bool is_kept_from_goal(Row unit) const {
    return !can_walk(unit) ||
           (has(unit, UnitFlag::stalled) && (has(unit, UnitFlag::detouring) || world_->on_cells()));
  }

  [[nodiscard]] bool seeks(Row unit) const {
    if (order_[unit] == Order::move) return attack_[unit] > Fixed{} && is_kept_from_goal(unit);
    return attack_[unit] > Fixed{} || move_speed_[unit] > Fixed{};
  }

  [[nodiscard]] std::int64_t spare(Row unit, std::int32_t ticks_ahead = 0) const {
    return spare_windup(attack_speed_[unit], now_ - windup_tick_[unit] + ticks_ahead, windup_[unit]);
  }

  [[nodiscard]] bool can_strike(Row unit) const {
    return spare(unit) >= 0 && attack_speed_[unit] != Fixed{} && attack_[unit] != Fixed{} &&
           !is_blocked(unit, Control::act) && !modes_->has(unit, SteeringMode::casting);
  }

  [[nodiscard]] Row nearest_to_hit(Row unit) const {
    return nearest_in_reach(*world_, *searches_.targets, unit, shooting_sight(unit));
  }

  [[nodiscard]] Row nearest_but(Row unit, Row left_out) const {
    if (on_map_) return nearest_in_the_open(*world_, *searches_.targets, unit, left_out);
    const auto counts = [&](Row other) { return other != left_out; };
    return searches_.targets->nearest(*world_, unit, places_[unit], sight(unit), Side::enemies,
                                      std::cref(counts));
  }

  /// For a unit that cannot do as it was told just now.
  void strike_whoever_is_near(Row unit) {
    if (const Row near = can_strike(unit) ? nearest_to_hit(unit) : no_row; near != no_row)
      findings_->strikes.push_back({unit, near});
  }

  Row choose_target(Row unit) {
    const Row old = world_->row_of(target_[unit]);
    TargetChange choice{unit};
    if (!keeps(unit, old)) {
      if (seeks(unit)) choice = seek(unit, old);
    } else if (order_[unit] == Order::attack) {
      if (!has(unit, UnitFlag::caught_up)) strike_whoever_is_near(unit);
      return old;
    } else {
      choice.target = nearest_to_hit(unit);
      // A unit that only waits its turn in a crowd would gain nothing by turning to another.
      if (choice.target == no_row && can_walk(unit) && !has(unit, UnitFlag::veering))
        choice.target = nearest_but(unit, old);
      if (choice.target == no_row) return old;
    }
    if (choice.target != no_row || target_[unit] != UnitId::none || order_[unit] == Order::attack)
      findings_->retargeted.push_back(choice);
    return choice.target;
  }

  [[nodiscard]] TargetChange seek(Row unit, Row old) const {
    if (on_map_)
      return choose_on_map(*world_, *searches_.targets, unit, may_attack(unit, old) ? old : no_row);
    Row target = can_walk(unit) ? no_row : nearest_to_hit(unit);
    if (target == no_row) target = nearest_in_reach(*world_, *searches_.targets, unit, sight(unit));
    return target != no_row ? TargetChange{unit, target} : answer_attacker(unit, old);
  }

  /// A unit that sees no enemy stays with one attacker, or two on opposite sides would turn it back and
  /// forth.
  [[nodiscard]] TargetChange answer_attacker(Row unit, Row old) const {
    const auto can_get_at = [&](Row enemy) {
      return enemy != no_row && (may_close_in(*units_, unit) || reaches(*world_, unit, enemy, range_[unit]));
    };
    if (has(unit, UnitFlag::pursuing) && can_get_at(old) && !is_blocked(old, Control::targeting) &&
        !units_->are_allies(old, unit) && !has_just_stalled(*world_, unit))
      return {unit, old, true};
    const Row attacker = last_attacker(*world_, unit);
    return can_get_at(attacker) ? TargetChange{unit, attacker, true} : TargetChange{unit};
  }

  void drive(Row unit) {
    const Walk& way = modes_->forced_walks[unit];
    const std::size_t walks = walks_->size();
    if (way.unit != no_row && !modes_->has(unit, SteeringMode::casting)) walk(Walk(way));
    if (walks_->size() == walks && (flags_[unit] & walk_flags) != 0) findings_->halted.push_back(unit);
  }

  void act(Row unit, Row target) {
    const std::size_t walks = walks_->size();
    if (!modes_->has(unit, SteeringMode::casting)) target != no_row ? engage(unit, target) : march(unit);
    if (walks_->size() == walks && (flags_[unit] & walk_flags) != 0) findings_->halted.push_back(unit);
  }

  void engage(Row unit, Row target) {
    const bool may_walk = order_[unit] != Order::hold || modes_->has(unit, SteeringMode::forced);
    const bool supports = modes_->has(unit, SteeringMode::supporting);
    const bool searches = modes_->has(unit, SteeringMode::searching);
    const bool is_own_choice = order_[unit] == Order::none && !modes_->has(unit, SteeringMode::aimed);
    Fixed own_range = searches ? Fixed{} : range_[unit];
    // On a map a unit also goes for enemies beyond its vision, and may hit one there only in answer.
    if (on_map_ && is_own_choice && units_->last_hurt_by[unit] != units_->id[target])
      own_range = shooting_sight(unit);
    const Fixed range = supports ? modes_->stand_offs[unit] : own_range;
    const Fixed reach = reach_of(*world_, unit, target, range);
    if (!is_near(unit, target, reach) || !sees(*world_, unit, target)) {
      if (!may_walk) return;
      const bool has_caught_up = has(unit, UnitFlag::caught_up) && units_->id[target] == target_[unit] &&
                                 is_near(unit, target, range_on_the_move(*world_, unit, range)) &&
                                 sees(*world_, unit, target);
      const bool strikes = has_caught_up && can_strike(unit);
      if (strikes) findings_->strikes.push_back({unit, target});
      const bool strikes_next =
          strikes ? attack_speed_[unit].raw > Fixed::scale * world_->rules.catalog.tick_rate / 2
                  : spare(unit, 1) >= 0;
      walk({.unit = unit,
            .target = target,
            .goal = places_[target],
            .stop = reach,
            .acts_next = supports || strikes_next,
            .may_switch = is_own_choice || modes_->has(unit, SteeringMode::any_enemy)});
      return;
    }
    if (world_->rules.keeps_distances && may_walk && !units_->are_allies(target, unit)) {
      const Fixed keep = std::min(world_->rules[units_->type[unit]].keep_distance, range);
      if (const std::optional<Point> goal = retreat_point(*world_, unit, places_[target], keep))
        walk({.unit = unit, .goal = *goal, .retreats = true});
    }
    if (can_strike(unit) && !searches) findings_->strikes.push_back({unit, target});
  }

  void go_to_goal(Row unit) {
    const Point goal{units_->order_x[unit], units_->order_y[unit]};
    if (places_[unit] == goal ||
        (has_stalled_short(unit) &&
         has_no_room_nearer(*world_, *searches_.all, unit, std::array{places_[unit], goal}))) {
      findings_->arrived.push_back(unit);
      return;
    }
    if (is_kept_from_goal(unit)) strike_whoever_is_near(unit);
    if (!modes_->has(unit, SteeringMode::casting) && walk({.unit = unit, .goal = goal}))
      findings_->arrived.push_back(unit);
  }

  /// From afar it makes for the enemies' centre. Among them that may be empty ground, so it makes for the
  /// nearest.
  void march(Row unit) {
    if (on_map_ || order_[unit] == Order::hold || !can_walk(unit) ||
        modes_->has(unit, SteeringMode::supporting))
      return;
    const std::optional<EnemyArea>& area = searches_.enemy_areas[world_->team_row(units_->allegiance[unit])];
    if (!area) return;
    if (!area->contains(places_[unit])) {
      walk({.unit = unit, .goal = area->centre});
      return;
    }
    const Row nearest = searches_.targets->nearest(*world_, unit, places_[unit], std::nullopt, Side::enemies);
    walk({.unit = unit,
          .target = nearest,
          .goal = places_[nearest],
          .stop = touching_distance(*world_, unit, nearest)});
  }

  /// True if the step takes it all the way. On a map it only lists the walk, for `navigate`.
  bool walk(Walk&& way) {
    if (!can_walk(way.unit)) return false;
    // Neighbouring rows mostly share their speed.
    if (std::exchange(last_speed_, move_speed_[way.unit]) != move_speed_[way.unit])
      last_step_ = step_length(*world_, last_speed_);
    way.step = last_step_;
    if (!on_map_) moves_->set(way.unit, take_step(*world_, way));
    if (way.arrives || watches_all_walks_ || (flags_[way.unit] & walk_flags) != 0) walks_->push_back(way);
    return way.arrives;
  }

  const World* world_;
  const SteeringModes* modes_;
  Moves* moves_;
  std::vector<Walk>* walks_;
  const UnitTable* units_;
  SteeringFindings* findings_;
  SteeringIndexes searches_;
  Places places_;
  View<UnitId> target_;
  View<Order> order_;
  View<std::uint32_t> blocked_;
  View<std::uint32_t> flags_;
  View<Tick> windup_tick_;
  View<Fixed> windup_;
  View<Fixed> attack_;
  View<Fixed> attack_speed_;
  View<Fixed> range_;
  View<Fixed> vision_;
  View<Fixed> move_speed_;
  Tick now_;
  bool on_map_;
  bool watches_all_walks_;
  Fixed last_speed_;
  Fixed last_step_;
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

}  // namespace

void plan_steering(const World& world, const SteeringModes& modes, Space& space,
                   std::vector<SteeringFindings>& findings) {
  const Row rows = world.units.rows();
  findings.resize(chunks_in(rows));
  space.walks.resize(findings.size());
  for_each_chunk(*world.executor, rows, [&](std::size_t chunk, Row first, Row last) {
    Steering(world, modes, space, chunk, findings[chunk]).keep_targets(first, last);
  });
  SteeringIndexes searches;
  List<std::optional<EnemyArea>> enemy_areas(world.pool);
  if (std::ranges::any_of(findings, &SteeringFindings::any_seeks)) {
    searches.targets = &space.finder_for(world, true);
    if (!world.board) enemy_areas = searches.targets->enemy_areas(world);
    searches.enemy_areas = enemy_areas;
  }
  if (std::ranges::any_of(findings, &SteeringFindings::any_stalled_short))
    searches.all = &space.finder_for(world, false);
  for_each_chunk(*world.executor, rows, [&](std::size_t chunk, Row /*first*/, Row /*last*/) {
    Steering(world, modes, space, chunk, findings[chunk]).find_targets(searches);
  });
}

void write_steering(World& world, std::span<SteeringFindings> findings, std::vector<Attack>& attacks) {
  UnitTable& units = world.units;
  for (SteeringFindings& chunk : findings) {
    for (const TargetChange& choice : chunk.retargeted) set_target(world, choice);
    for (const Row unit : chunk.arrived) give_order(world, unit, Order::none);
    for (const Row unit : chunk.halted) units.flags.set(unit, units.flags[unit] & ~walk_flags);
    for (const Attack& strike : chunk.strikes) {
      wind_up_again(world, strike.attacker);
      attacks.push_back(strike);
    }
    chunk.undecided.clear();
    chunk.any_seeks = false;
    chunk.any_stalled_short = false;
    chunk.retargeted.clear();
    chunk.arrived.clear();
    chunk.halted.clear();
    chunk.strikes.clear();
  }
}

}  // namespace phalanx::sim
