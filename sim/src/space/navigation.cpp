#include "space/navigation.hpp"

#include "map/travel.hpp"
#include "numbers/heading.hpp"
#include "space/bypass.hpp"
#include "space/cell_steps.hpp"
#include "space/distance.hpp"
#include "space/following.hpp"
#include "space/outlook.hpp"
#include "space/router.hpp"
#include "space/walking.hpp"

namespace phalanx::sim {
namespace {

class Navigator {
 public:
  Navigator(World& world, Space& space)
      : world_(&world),
        space_(&space),
        units_(&world.units),
        walkers_(&world.map_tables->walkers),
        near_squared_(squared(world.board->cell_size * near_cells)),
        ticks_a_look_(world.ticks_a_look()),
        walks_(world.units.rows(), 0, world.pool),
        requests_(world.pool),
        arrived_(world.pool) {}

  List<Row> run() && {
    if (world_->board->on_cells())
      space_->map->occupancy.fill(*world_, [&](Row unit) { return units_->position(unit); });
    if (!space_->separation.obstacles().empty())
      space_->obstacles.index(*world_, space_->separation.obstacles());
    // A walk arrives early where there is no room nearer. That reads other units' routes, so it comes before
    // any is written.
    for_each_walk(*space_, [&](Walk& walk) {
      const Outlook outlook(*world_, *space_, units_->allegiance[walk.unit]);
      walk.arrives = !walk.retreats && finds_no_room_nearer(walk);
    });
    for_each_walk(*space_, [&](const Walk& walk) {
      const Outlook outlook(*world_, *space_, units_->allegiance[walk.unit]);
      review(walk);
    });
    rest_the_others();
    plan_routes(*world_, *space_, requests_, walks_);
    if (world_->board->on_cells()) {
      step_on_cells(*world_, *space_, walks_);
    } else {
      space_->separation.passages().assign(units_->rows(), {});
      for_each_walk(*space_, [&](Walk& walk) { step_freely(walk); });
    }

    if (world_->now().count % (2 * ticks_a_look_) == 0) erase_unused_routes(*world_);
    return std::move(arrived_);
  }

 private:
  [[nodiscard]] bool is_stranded(Row unit) const {
    return walkers_->route[unit] == 0 && walkers_->has(unit, WalkerFlag::needs_route) &&
           walkers_->has(unit, WalkerFlag::waiting);
  }

  void rest_the_others() {
    const View<std::int32_t> routes = walkers_->route.view();
    const View<std::uint32_t> flags = walkers_->flags.view();
    const View<Fixed> strides = walkers_->stride.view();
    for (Row unit = 0; unit < walks_.size(); ++unit) {
      if (walks_[unit] != 0 || (routes[unit] == 0 && flags[unit] == 0 && strides[unit] == Fixed{})) continue;
      forget_route(*world_, unit);
      walkers_->flags.set(unit, 0);
      walkers_->stride.set(unit, {});
    }
  }

  /// Between its looks, a unit that moves freely mostly has nothing to think about.
  [[nodiscard]] bool is_settled(const Walk& walk, bool looks) const {
    const Row unit = walk.unit;
    if (looks || world_->board->on_cells() || walk.retreats) return false;
    if (walkers_->route[unit] == 0)
      return walkers_->flags[unit] == bit(WalkerFlag::straight) || is_stranded(unit);
    return distance_squared(units_->position(unit), aim_of(*world_, unit)) > squared(walk.step);
  }

  /// Leaves a unit with a route, with none since it can go straight, or in need of one.
  void choose_way(const Walk& walk, bool looks) {
    const Row unit = walk.unit;
    const bool reconsiders = looks && !walkers_->has(unit, WalkerFlag::bypassing);
    if (walkers_->route[unit] != 0 && !walk.retreats)
      follow_route(*world_, space_->map->occupancy, walk, looks);
    const bool needs_route = walkers_->has(unit, WalkerFlag::needs_route);
    if (walk.retreats || ((walkers_->route[unit] == 0 || reconsiders) && can_go_straight(walk))) {
      forget_route(*world_, unit);
      // On cells a unit that can go straight may still be waiting for a body to make way.
      const std::uint32_t kept = needs_route ? 0 : walkers_->flags[unit] & bit(WalkerFlag::waiting);
      walkers_->flags.set(unit, walk.retreats ? 0 : kept | bit(WalkerFlag::straight));
    } else if (walkers_->route[unit] == 0 && !needs_route) {
      walkers_->flags.set(unit, bit(WalkerFlag::needs_route));
    }
  }

  void review(const Walk& walk) {
    const Row unit = walk.unit;
    const bool looks = world_->is_due(unit, ticks_a_look_);
    if (walk.arrives) {
      forget_route(*world_, unit);
      walkers_->flags.set(unit, bit(WalkerFlag::needs_route) | bit(WalkerFlag::waiting));
    } else if (!is_settled(walk, looks)) {
      choose_way(walk, looks);
    }
    if (walk.target == no_row && !walk.retreats && is_stranded(unit)) {
      arrived_.push_back(unit);
      return;
    }
    walks_[unit] = 1;
    if (!walk.retreats) ask_for_route(walk, looks);
  }

  /// Of those that can get no nearer, only the ones in front look again, or the crowd would never come to
  /// rest.
  [[nodiscard]] bool stands_in_a_queue(const Walk& walk) const {
    if (world_->board->on_cells()) return false;
    const Point from = units_->position(walk.unit);
    const Fixed margin = touch_margin(*world_, walk.unit);
    const Point ahead = Heading::between(from, walk.goal).moved(from, 2 * margin.wide());
    return space_->finder_for(*world_, false).nearest_body(*world_, walk.unit, ahead, margin, Side::allies) !=
           no_row;
  }

  void ask_for_route(const Walk& walk, bool looks) {
    using enum RouteRequest::Need;
    const Row unit = walk.unit;
    const auto tries_again = [&] { return looks && world_->is_due(unit, std::int64_t{8} * ticks_a_look_); };
    if (walkers_->has(unit, WalkerFlag::needs_route)) {
      if (!is_stranded(unit) || (looks && !stands_in_a_queue(walk)))
        requests_.push_back({&walk, walkers_->route[unit] == 0 ? first_route : better_route});
      return;
    }
    if (!units_->has(unit, UnitFlag::stalled)) return;
    const bool waits = walkers_->has(unit, WalkerFlag::waiting);
    if ((waits || !world_->board->on_cells()) && tries_again() &&
        has_met_an_obstacle(*world_, *space_, walk)) {
      requests_.push_back({&walk, way_round_obstacles});
    } else if (world_->board->on_cells() && !walkers_->has(unit, WalkerFlag::bypassing) &&
               (looks || !waits)) {
      if (is_hemmed_in(*world_, space_->map->occupancy, walk)) {
        walkers_->set(unit, WalkerFlag::waiting, true);
      } else {
        requests_.push_back({&walk, way_round_crowd});
      }
    }
  }

  [[nodiscard]] bool can_go_straight(const Walk& walk) const {
    const Point from = units_->position(walk.unit);
    if (distance_squared(from, walk.goal) > near_squared_) return false;
    const Mover mover = mover_of(*world_, walk.unit);

    // Where the target cannot be seen from the edge of the range, the unit needs the whole way to it.
    if (const std::optional<Travel> way = travel(*world_->board, mover, from, walk.goal, walk.stop);
        way && way->length > 0) {
      if (!is_quickest(*world_->board, mover, *way) && way->length > world_->board->cell_size.raw)
        return false;

      return walk.target == no_row ||
             has_line_to(*world_, way->end, walk.goal, obstacles_for(*world_, walk.unit));
    }
    return false;
  }

  /// Whether bodies that have stopped fill all the rest of a stalled unit's way. One that is after a target
  /// heeds that only if its route ends short, since it would otherwise press its friends against a wall.
  [[nodiscard]] bool finds_no_room_nearer(const Walk& walk) const {
    const Row unit = walk.unit;
    const bool is_stuck = world_->board->on_cells() ? units_->has(unit, UnitFlag::stalled) &&
                                                          walkers_->has(unit, WalkerFlag::waiting)
                                                    : has_just_stalled(*world_, unit);
    if (!is_stuck || walkers_->has(unit, WalkerFlag::needs_route) ||
        (walk.target != no_row && (world_->board->on_cells() || walkers_->route[unit] == 0)))
      return false;
    std::vector<Point>& way = space_->map->way;
    way.assign(1, units_->position(unit));
    if (walkers_->route[unit] == 0) {
      way.push_back(walk.goal);
    } else {
      const auto [first, end] = waypoints_of(*world_, world_->route_team(unit), walkers_->route[unit]);
      for (Row row = first + static_cast<Row>(walkers_->leg[unit]); row < end; ++row)
        way.push_back(world_->map_tables->waypoints.position(row));
    }
    if (walk.target != no_row && way.back() == Point{walkers_->goal_x[unit], walkers_->goal_y[unit]})
      return false;
    return world_->board->on_cells()
               ? are_cells_taken(*world_, space_->map->occupancy, unit, way)
               : has_no_room_nearer(*world_, space_->finder_for(*world_, false), unit, way);
  }

  void step_freely(Walk& walk) {
    const Row unit = walk.unit;
    const Point from = units_->position(unit);
    const bool has_route = walkers_->route[unit] != 0;
    if (walks_[unit] == 0 || (!has_route && walkers_->has(unit, WalkerFlag::needs_route))) {
      walk = {.unit = unit, .target = walk.target, .goal = from, .arrives = true};
      return;
    }
    if (world_->board->has_costs()) {
      const Fixed cost = world_->board->cost_at(from, mover_of(*world_, unit));
      const std::int64_t speed =
          units_->value(AttributeId::move_speed)[unit].wide() * Fixed::scale / cost.raw;
      walk.step = step_length(*world_, Fixed::thousandths(std::max<std::int64_t>(speed, 1)));
    }
    const Walk whole = walk;
    if (has_route) walk = {.unit = unit, .goal = aim_of(*world_, unit), .step = walk.step};
    const Point to = take_step(*world_, walk);
    space_->moves.set(unit, to);
    const bool is_ordered = whole.target == no_row && !whole.retreats;

    space_->separation.passages()[unit] = {
        {to.x - from.x, to.y - from.y}, whole.goal, is_held_up(*world_, unit), is_ordered};
    if (!walk.arrives) return;
    if (has_route) pass_waypoint(*world_, whole);
    if (is_ordered && (to == whole.goal || is_stranded(unit))) arrived_.push_back(unit);
  }

  World* world_;
  Space* space_;
  UnitTable* units_;
  WalkerTable* walkers_;
  std::int64_t near_squared_;
  std::int32_t ticks_a_look_;
  /// By row of `units`.
  List<std::uint8_t> walks_;
  List<RouteRequest> requests_;
  List<Row> arrived_;
};

}  // namespace

List<Row> navigate(World& world, Space& space) { return Navigator(world, space).run(); }

}  // namespace phalanx::sim
