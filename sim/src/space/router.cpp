#include "space/router.hpp"

#include "map/outline.hpp"
#include "map/sight.hpp"
#include "map/travel.hpp"
#include "map/ways.hpp"
#include "numbers/runs.hpp"
#include "space/bypass.hpp"
#include "space/distance.hpp"
#include "space/firing_places.hpp"
#include "space/following.hpp"
#include "space/outlook.hpp"
#include "space/routes.hpp"

namespace phalanx::sim {
namespace {

/// Serves one team's requests of one tick. The work that it counts follows from the state alone, and never
/// from what happens to be in a cache.
class Router {
 public:
  Router(World& world, Space& space, std::span<const std::uint8_t> walks)
      : world_(&world),
        space_(&space),
        board_(world.board.get()),
        walks_(walks),
        kinds_(world.pool),
        prey_(world.pool) {}

  [[nodiscard]] std::int64_t work() const { return work_; }
  /// What looking for other prey has cost. It is counted last, so that the whole army can use the answer.
  [[nodiscard]] std::int64_t late_work() const {
    return prey_.empty() ? 0 : 4 * std::ssize(prey_) * world_->crowd_for(unit_);
  }

  void serve(const RouteRequest& request) {
    constexpr std::int64_t work_a_request = 20;
    walk_ = request.walk;
    unit_ = walk_->unit;
    from_ = world_->units.position(unit_);
    mover_ = mover_of(*world_, unit_);
    work_ += work_a_request;
    if (request.need == RouteRequest::Need::way_round_crowd) {
      const std::int64_t work = bypass_crowd(*world_, *space_->map, grid(), *walk_, walks_);
      work_ += work;
    } else if (request.need == RouteRequest::Need::way_round_obstacles) {
      const std::int64_t work = bypass_obstacles(*world_, *space_, grid(), *walk_);
      work_ += work;
    } else if (!go_straight() && !join_a_route()) {
      search();
    }
  }

 private:
  struct Prey {
    Mover kind;
    Regions::Id region = 0;
    Fixed reach;
    Row unit = no_row;
  };

  void count_line(std::int64_t length) {
    const std::int64_t quarters_a_cell = board_->on_cells() || board_->has_costs() ? 12 : 1;
    work_ += 10 + quarters_a_cell * length / board_->cell_size.raw / 4;
  }

  const NavGrid& grid() {
    const NavGrid& found = space_->map->grids.of(*board_, mover_);
    if (std::ranges::none_of(kinds_, [&](const Mover& kind) { return found.is_for(kind); })) {
      kinds_.push_back(NavGrid::kind_of(*board_, mover_));
      // With this many kinds of body, graphs may have to be made again and again.
      if (kinds_.size() > NavGrids::most_kept / 4) work_ += board_->height * board_->height / 4;
    }
    return found;
  }

  void store(std::span<const Point> way, bool is_shared) {
    work_ += work_of_storing(*world_, unit_);
    if (set_on_way(*world_, unit_, way, walk_->goal) && is_shared) share_route(*world_, unit_);
  }

  bool go_straight() {
    if (board_->is_among(board_->cell_at(walk_->goal, mover_.facing), mover_.walls)) return false;
    count_line(distance_between(from_, walk_->goal));
    const std::optional<Travel> way = travel(*board_, mover_, from_, walk_->goal);
    if (!way || !is_quickest(*board_, mover_, *way)) return false;
    store(std::array{from_, way->end}, false);
    return true;
  }

  bool join_a_route() {
    constexpr int most_tried = 48;
    const SharedRouteTable& shared = world_->map_tables->shared_routes;
    const auto [first, end] = shared.table().find_rows(std::array{number(world_->route_team(unit_))});
    const Mover kind = NavGrid::kind_of(*board_, mover_);
    int tried = 0;
    for (Row row = end; row-- > first && tried < most_tried; ++work_) {
      const Point goal{shared.goal_x[row], shared.goal_y[row]};
      if (!serves_goal(*world_, *walk_, goal)) continue;
      const Mover theirs = NavGrid::kind_of(
          *board_, board_->mover(world_->rules[shared.type[row]].crosses, shared.radius[row], 1));
      if (theirs.crosses != kind.crosses || theirs.radius != kind.radius) continue;
      ++tried;
      const Row waypoint = find_entry(shared.route[row]);
      if (waypoint == no_row ||
          (goal != walk_->goal && !is_line_clear(*board_, goal, walk_->goal, mover_.walls)))
        continue;
      take_route(*world_, unit_, waypoint, goal);
      return true;
    }
    return false;
  }

  /// The last waypoint of a route whose leg passes near the unit, with nothing in the way. Joining there
  /// costs at most twice that distance.
  Row find_entry(std::int32_t route) {
    const WaypointTable& waypoints = world_->map_tables->waypoints;
    const std::int64_t size = board_->cell_size.raw;
    const std::int64_t near = std::clamp(distance_between(from_, walk_->goal) / 16, size, 10 * size);
    const auto [first, end] = waypoints_of(*world_, world_->route_team(unit_), route);
    // A route that was cut short has no use for a unit that is at its end.
    const Row last = end - (end - first == limits::max_waypoints ? 2 : 1);
    work_ += 8 + end - first;
    for (Row row = last; row > first; --row) {
      const Point before = waypoints.position(row - 1);
      const Point next = waypoints.position(row);
      if (from_.x.raw + near < std::min(before.x, next.x).raw ||
          from_.x.raw - near > std::max(before.x, next.x).raw)
        continue;
      const Point beside =
          aimed_place(*world_, world_->units.team[unit_], nearest_on_line(before, next, from_));
      if (distance_squared(from_, beside) > near * near) continue;
      count_line(distance_between(from_, next));
      if (is_line_clear(*board_, from_, beside, mover_.walls) &&
          can_cut_corner(*board_, mover_, from_, beside, next))
        return row;
    }
    return no_row;
  }

  void search() {
    const NavGrid& graph = grid();
    std::optional<Destination> place = find_destination(graph, mover_, from_, walk_->goal);
    bool is_shared = true;
    if (place && place->end != walk_->goal) {
      work_ +=
          100 + 4 * std::min<std::int64_t>(distance_between(place->end, walk_->goal) / board_->cell_size.raw,
                                           board_->height);
      if (walk_->target != no_row && !can_hit_from(*world_, *walk_, place->end)) {
        const Regions::Id region = graph.regions().of(place->start);
        const std::optional<MapCell> node = find_firing_place(*world_, graph, *walk_, region, work_);
        if (!node && turns_to_other_prey(graph, region)) return;
        if (node) place = {place->start, *node, graph.position(*node)};
        // Friends with another range would have no use for the way to a firing place.
        is_shared = !node;
      }
    }
    if (!place || place->end == from_) {
      forget_route(*world_, unit_);
      world_->map_tables->walkers.set(unit_, WalkerFlag::waiting, true);
      return;
    }
    const PathSearch::Path& path =
        space_->map->search.find(graph, {place->start, place->node, mover_.facing});
    work_ += path.work;
    std::vector<Point>& way = space_->map->way;
    list_points(graph, mover_, from_, path.corners, place->end, way);
    way.resize(std::min<std::size_t>(way.size(), std::size_t{64} * limits::max_waypoints));
    count_line(pull_taut(*board_, mover_, way));
    store(way, is_shared);
  }

  /// A unit that cannot get at the enemy that it chose takes the nearest that it can, such as a gate.
  bool turns_to_other_prey(const NavGrid& graph, Regions::Id region) {
    if (!walk_->may_switch) return false;
    auto known = std::ranges::find_if(prey_, [&](const Prey& prey) {
      return graph.is_for(prey.kind) && prey.region == region && prey.reach == walk_->stop;
    });
    if (known == prey_.end()) {
      const Row nearest =
          nearest_to_get_at(*world_, space_->finder_for(*world_, true), graph, *walk_, region);
      known = prey_.insert(known, {NavGrid::kind_of(*board_, mover_), region, walk_->stop, nearest});
    }
    if (known->unit == no_row || known->unit == walk_->target) return false;
    world_->units.target.set(unit_, world_->units.id[known->unit]);
    world_->units.set(unit_, UnitFlag::pursuing, true);
    forget_route(*world_, unit_);
    return true;
  }

  World* world_;
  Space* space_;
  const Board* board_;
  std::span<const std::uint8_t> walks_;
  List<Mover> kinds_;
  List<Prey> prey_;
  std::int64_t work_ = 0;

  const Walk* walk_ = nullptr;
  Row unit_ = no_row;
  Point from_;
  Mover mover_;
};

/// The requests are by need and then by place. Each tick begins with another unit, so that none waits for
/// ever.
void serve_team(World& world, Space& space, Row team, std::span<const RouteRequest> requests,
                std::span<const std::uint8_t> walks) {
  SearchDebtTable& debts = world.map_tables->search_debts;
  const std::int64_t usual = limits::search_work + limits::search_work_per_unit * world.living[team];
  const std::int64_t times =
      std::min<std::int64_t>(1 + debts.behind_ticks[team] / 4, limits::most_search_allowances);
  const std::int64_t left = usual * times - debts.work[team];
  Router router(world, space, walks);
  const auto serve_until = [&](std::span<const RouteRequest> run, std::int64_t most_work) {
    const std::uint64_t start = mix(0, static_cast<std::uint64_t>(world.now().count)) % run.size();
    std::size_t served = 0;
    for (; served < run.size() && router.work() < most_work; ++served)
      router.serve(run[static_cast<std::size_t>((start + served) % run.size())]);
    return served == run.size();
  };
  bool is_behind = false;
  std::int64_t work = 0;
  for_each_run(requests, &RouteRequest::need, [&](std::span<const RouteRequest> run) {
    // A jam asks for ways round the crowd without end, so those have an allowance of their own, which never
    // grows.
    if (run.front().need == RouteRequest::Need::way_round_crowd) {
      serve_until(run, router.work() + 2 * usual);
      return;
    }
    is_behind = !serve_until(run, left) || is_behind;
    work = router.work() + router.late_work();
  });
  debts.work.set(team, static_cast<std::int32_t>(std::clamp<std::int64_t>(work - left, 0, Fixed::max_raw)));
  debts.behind_ticks.set(team, is_behind ? debts.behind_ticks[team] + 1 : 0);
}

}  // namespace

void plan_routes(World& world, Space& space, std::span<RouteRequest> requests,
                 std::span<const std::uint8_t> walks) {
  const auto team_of = [&](const RouteRequest& request) { return world.route_team(request.walk->unit); };
  const auto order = [&](const RouteRequest& each) {
    const Row unit = each.walk->unit;
    return std::tuple(team_of(each), each.need,
                      world.has_fog() && world.rules.converts ? world.foreignness(unit) : 0, unit);
  };
  if (!std::ranges::is_sorted(requests, {}, order)) std::ranges::sort(requests, {}, order);
  for (Row team = 0; team < world.teams.rows(); ++team) {
    const auto own = std::ranges::equal_range(requests, world.teams.id[team], {}, team_of);
    const Outlook outlook(world, space, world.teams.id[team]);
    serve_team(world, space, team, {own.begin(), own.end()}, walks);
  }
}

}  // namespace phalanx::sim
