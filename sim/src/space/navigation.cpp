#include "space/navigation.hpp"

#include "map/collision.hpp"
#include "map/travel.hpp"
#include "space/cell_steps.hpp"
#include "space/distance.hpp"
#include "space/router.hpp"
#include "space/routes.hpp"
#include "space/walking.hpp"

namespace phalanx::sim {
namespace {

/// Within this many cells a unit looks for itself whether it can go straight, or cut a corner.
constexpr std::int32_t near_cells = 16;

class Navigator {
 public:
  Navigator(World& world, Space& space)
      : world_(&world),
        space_(&space),
        board_(world.board.get()),
        units_(&world.units),
        walkers_(&world.map_tables->walkers),
        near_squared_(squared(board_->cell_size * near_cells)),
        ticks_a_look_(world.ticks_a_look()),
        walks_(world.units.rows(), 0, world.pool),
        requests_(world.pool),
        arrived_(world.pool) {}

  List<Row> run() && {
    if (board_->on_cells())
      space_->map->occupancy.fill(*world_, [&](Row unit) { return units_->position(unit); });
    for_each_walk(*space_, [&](const Walk& walk) { review(walk); });
    rest_the_others();
    plan_routes(*world_, *space_, requests_, walks_);
    if (board_->on_cells()) {
      step_on_cells(*world_, *space_, walks_);
    } else {
      space_->separation.passages().assign(units_->rows(), {});
      for_each_walk(*space_, [&](Walk& walk) { step_freely(walk); });
    }

    if (world_->now().count % (2 * ticks_a_look_) == 0) erase_unused_routes(*world_);
    return std::move(arrived_);
  }

 private:
  [[nodiscard]] Point waypoint(Row unit) const { return {walkers_->x[unit], walkers_->y[unit]}; }
  [[nodiscard]] Point routes_goal(Row unit) const { return {walkers_->goal_x[unit], walkers_->goal_y[unit]}; }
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

  /// Leaves a unit with a route, with none since it can go straight, or in need of one.
  void review(const Walk& walk) {
    const Row unit = walk.unit;
    const bool looks = world_->is_due(unit, ticks_a_look_);
    const bool is_on_detour = board_->on_cells() && units_->has(unit, UnitFlag::detouring);
    if (walkers_->route[unit] != 0 && !walk.retreats) follow(walk, looks && !is_on_detour);
    const bool may_go_straight = walkers_->route[unit] == 0 || (looks && !is_on_detour);
    if (walk.retreats || (may_go_straight && can_go_straight(walk))) {
      forget_route(*world_, unit);
      // On cells a unit that can go straight may still be waiting for a body to make way.
      if (walkers_->has(unit, WalkerFlag::needs_route)) walkers_->flags.set(unit, 0);
    } else if (walkers_->route[unit] == 0 && !walkers_->has(unit, WalkerFlag::needs_route)) {
      walkers_->flags.set(unit, bit(WalkerFlag::needs_route));
    }
    if (walk.target == no_row && !walk.retreats && (is_stranded(unit) || finds_no_room_nearer(walk))) {
      arrived_.push_back(unit);
      return;
    }
    walks_[unit] = 1;
    if (walk.retreats || (walkers_->has(unit, WalkerFlag::waiting) && !looks)) return;
    using enum RouteRequest::Need;
    if (walkers_->has(unit, WalkerFlag::needs_route)) {
      requests_.push_back({&walk, walkers_->route[unit] == 0 ? first_route : better_route});
    } else if (board_->on_cells() && units_->has(unit, UnitFlag::stalled)) {
      requests_.push_back({&walk, way_round_bodies});
    }
  }

  [[nodiscard]] bool can_go_straight(const Walk& walk) const {
    const Point from = units_->position(walk.unit);
    if (distance_squared(from, walk.goal) > near_squared_) return false;
    const Mover mover = mover_of(*world_, walk.unit);
    // Where the target cannot be seen from the edge of the range, the unit needs the whole way to it.
    if (const std::optional<Travel> way = travel(*board_, mover, from, walk.goal, walk.stop);
        way && way->length > 0) {
      if (!is_quickest(*board_, mover, *way) && way->length > board_->cell_size.raw) return false;
      const Fixed speed = world_->rules[units_->type[walk.unit]].projectile_speed;
      return walk.target == no_row ||
             has_line_to(*world_, way->end, walk.goal, obstacles_to_aim(*world_, speed));
    }
    return false;
  }

  void follow(const Walk& walk, bool looks) {
    const Row unit = walk.unit;
    const Point from = units_->position(unit);
    const Point corner = waypoint(unit);
    if (!serves_goal(*world_, walk, routes_goal(unit))) walkers_->set(unit, WalkerFlag::needs_route, true);
    if (from == corner) {
      pass_waypoint(walk);
      return;
    }
    if (board_->on_cells()) {
      const bool is_stalled = units_->has(unit, UnitFlag::stalled);
      if (is_stalled && units_->has(unit, UnitFlag::detouring)) {
        forget_route(*world_, unit);
        walkers_->flags.set(unit, 0);
      }
      if (is_stalled && looks) cut_corner(unit);
      return;
    }
    const std::int64_t left = distance_squared(from, corner);
    if (left <= squared(walk.step) ||
        (looks && (left <= near_squared_ || world_->is_due(unit, 8 * ticks_a_look_))))
      cut_corner(unit);
    // The crowd, or a blow, may have put a wall between the unit and its waypoint.
    if (looks && units_->has(unit, UnitFlag::stalled) && !can_walk_to(unit, waypoint(unit)) &&
        !(change_leg(*world_, unit, -1) && can_walk_to(unit, waypoint(unit))))
      walkers_->set(unit, WalkerFlag::needs_route, true);
  }

  [[nodiscard]] bool can_walk_to(Row unit, Point to) const {
    return can_sweep(*board_, mover_of(*world_, unit), units_->position(unit), to);
  }

  void cut_corner(Row unit) {
    const WaypointTable& waypoints = world_->map_tables->waypoints;
    const auto [next, end] = waypoints.table().find_rows(
        std::array{number(units_->team[unit]), walkers_->route[unit], walkers_->leg[unit] + 1});
    if (next != end && can_cut_corner(*board_, mover_of(*world_, unit), units_->position(unit),
                                      waypoint(unit), waypoints.position(next)))
      change_leg(*world_, unit, 1);
  }

  /// At the end of a whole route that is still good, a unit is as near as it can get.
  void pass_waypoint(const Walk& walk) {
    const Row unit = walk.unit;
    if (change_leg(*world_, unit, 1)) return;
    const Fixed leeway = walk.target != no_row ? board_->cell_size : Fixed{1};
    const bool is_whole = walkers_->leg[unit] + 1 < limits::max_waypoints &&
                          !(board_->on_cells() && units_->has(unit, UnitFlag::detouring));
    const bool is_nearest = is_whole && !walkers_->has(unit, WalkerFlag::needs_route) &&
                            distance_squared(walk.goal, routes_goal(unit)) < squared(leeway);
    forget_route(*world_, unit);
    walkers_->flags.set(unit, bit(WalkerFlag::needs_route) | (is_nearest ? bit(WalkerFlag::waiting) : 0));
  }

  /// Whether bodies that have stopped fill all the rest of a stalled unit's way.
  [[nodiscard]] bool finds_no_room_nearer(const Walk& walk) const {
    const Row unit = walk.unit;
    const bool is_held_up =
        board_->on_cells() ? units_->has(unit, UnitFlag::stalled) && walkers_->has(unit, WalkerFlag::waiting)
                           : has_just_stalled(*world_, unit);
    if (!is_held_up || walkers_->has(unit, WalkerFlag::needs_route)) return false;
    std::vector<Point>& way = space_->map->way;
    way.assign(1, units_->position(unit));
    if (walkers_->route[unit] == 0) {
      way.push_back(walk.goal);
    } else {
      const auto [first, end] = waypoints_of(*world_, units_->team[unit], walkers_->route[unit]);
      for (Row row = first + static_cast<Row>(walkers_->leg[unit]); row < end; ++row)
        way.push_back(world_->map_tables->waypoints.position(row));
    }
    return board_->on_cells() ? are_cells_taken(*world_, space_->map->occupancy, unit, way)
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
    if (board_->has_costs()) {
      const Fixed cost = board_->cost_at(from, mover_of(*world_, unit));
      const std::int64_t speed =
          units_->value(AttributeId::move_speed)[unit].wide() * Fixed::scale / cost.raw;
      walk.step = step_length(*world_, Fixed::thousandths(std::max<std::int64_t>(speed, 1)));
    }
    const Walk whole = walk;
    if (has_route) walk = {.unit = unit, .goal = waypoint(unit), .step = walk.step};
    const Point to = take_step(*world_, walk);
    space_->moves.set(unit, to);
    const bool is_ordered = whole.target == no_row && !whole.retreats;
    const bool is_held_up = (units_->flags[unit] & (bit(UnitFlag::stalled) | bit(UnitFlag::veering))) != 0;
    space_->separation.passages()[unit] = {
        {to.x - from.x, to.y - from.y}, whole.goal, is_held_up, is_ordered};
    if (!walk.arrives) return;
    if (has_route) pass_waypoint(whole);
    if (is_ordered && (to == whole.goal || is_stranded(unit))) arrived_.push_back(unit);
  }

  World* world_;
  Space* space_;
  const Board* board_;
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
