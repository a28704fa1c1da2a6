#include "space/navigation.hpp"

#include "map/collision.hpp"
#include "map/outline.hpp"
#include "map/sight.hpp"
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

  [[nodiscard]] bool is_held_up(Row unit) const {
    return (units_->flags[unit] & (bit(UnitFlag::stalled) | bit(UnitFlag::veering))) != 0;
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
    if (looks || board_->on_cells() || walk.retreats) return false;
    if (walkers_->route[unit] == 0) return walkers_->flags[unit] == bit(WalkerFlag::straight);
    return distance_squared(units_->position(unit), waypoint(unit)) > squared(walk.step);
  }

  /// Leaves a unit with a route, with none since it can go straight, or in need of one.
  void choose_way(const Walk& walk, bool looks) {
    const Row unit = walk.unit;
    const bool reconsiders = looks && !(board_->on_cells() && units_->has(unit, UnitFlag::detouring));
    if (walkers_->route[unit] != 0 && !walk.retreats) follow(walk, reconsiders);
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
    if (!is_settled(walk, looks)) choose_way(walk, looks);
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
      if (is_hemmed_in(*world_, space_->map->occupancy, unit)) {
        walkers_->set(unit, WalkerFlag::waiting, true);
      } else {
        requests_.push_back({&walk, way_round_bodies});
      }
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
      }
      if (is_stalled && looks) cut_corner(unit);
      return;
    }
    const std::int64_t left = distance_squared(from, corner);
    if (left <= squared(walk.step) ||
        (looks && (left <= near_squared_ || world_->is_due(unit, 8 * ticks_a_look_))))
      cut_corner(unit);
    if (looks && units_->has(unit, UnitFlag::stalled) && has_lost_its_way(unit))
      walkers_->set(unit, WalkerFlag::needs_route, true);
  }

  /// Within this distance of a point that it sees, a unit gets there by sliding round what is in its way.
  [[nodiscard]] bool is_beside(const Mover& mover, Point from, Point to) const {
    const std::int64_t near = 3 * mover.radius + board_->cell_size.raw / 2;
    return distance_squared(from, to) <= near * near && is_line_clear(*board_, from, to, mover.walls);
  }

  /// The crowd, or a blow, may have put a wall between a unit and its aim. Going back a little may mend that.
  bool has_lost_its_way(Row unit) {
    const Mover mover = mover_of(*world_, unit);
    const Point from = units_->position(unit);
    if (is_beside(mover, from, waypoint(unit)) || can_sweep(*board_, mover, from, waypoint(unit)))
      return false;
    const WaypointTable& waypoints = world_->map_tables->waypoints;
    const Row present = waypoints_of(*world_, units_->team[unit], walkers_->route[unit]).first +
                        static_cast<Row>(walkers_->leg[unit]);
    if (walkers_->leg[unit] == 0) return true;
    const Point back = nearest_on_line(waypoints.position(present - 1), waypoints.position(present), from);
    if (!is_beside(mover, from, back) && !can_sweep(*board_, mover, from, back)) return true;
    make_for(*world_, unit, present, back);
    return false;
  }

  /// Aims as far along the next leg as the unit can go straight, so that a crowd does not gather on one
  /// point.
  void cut_corner(Row unit) {
    const Row row = next_waypoint(*world_, unit);
    if (row == no_row) return;
    const Mover mover = mover_of(*world_, unit);
    const Point from = units_->position(unit);
    const Point corner = waypoint(unit);
    const Point next = world_->map_tables->waypoints.position(row);
    if (can_cut_corner(*board_, mover, from, corner, next)) {
      make_for(*world_, unit, row, next);
      return;
    }
    if (board_->on_cells()) return;
    const std::int64_t length = distance_between(corner, next);
    std::int64_t ahead = 0;
    for (std::int64_t further = board_->cell_size.raw; further < length; further *= 4) {
      if (!can_cut_corner(*board_, mover, from, corner, part_way(corner, next, further, length))) break;
      ahead = further;
    }
    // Those that jostle at the mouth of a gap would each keep the others off the point before it.
    if (ahead == 0 && is_held_up(unit) &&
        is_beside(mover, from, part_way(corner, next, mover.radius, length)))
      ahead = mover.radius;
    if (ahead > 0) make_for(*world_, unit, row, part_way(corner, next, ahead, length));
  }

  /// At the end of a whole route that is still good, a unit is as near as it can get.
  void pass_waypoint(const Walk& walk) {
    const Row unit = walk.unit;
    if (const Row next = next_waypoint(*world_, unit); next != no_row) {
      make_for(*world_, unit, next, world_->map_tables->waypoints.position(next));
      return;
    }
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
    const bool is_stuck =
        board_->on_cells() ? units_->has(unit, UnitFlag::stalled) && walkers_->has(unit, WalkerFlag::waiting)
                           : has_just_stalled(*world_, unit);
    if (!is_stuck || walkers_->has(unit, WalkerFlag::needs_route)) return false;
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

    space_->separation.passages()[unit] = {
        {to.x - from.x, to.y - from.y}, whole.goal, is_held_up(unit), is_ordered};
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
