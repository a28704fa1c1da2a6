#include "space/stands.hpp"

#include <array>

#include "map/flood.hpp"
#include "map/travel.hpp"
#include "map/ways.hpp"
#include "numbers/heading.hpp"
#include "space/distance.hpp"
#include "space/turn_moves.hpp"

namespace phalanx::sim {
namespace {

constexpr std::int64_t no_way = wide_max / 4;
constexpr std::int64_t work_a_stand = 64;

/// What a heading's rounding may add to a length.
std::int64_t less_rounding(std::int64_t length) { return length - 4 - length / 2000; }

class StandLister {
 public:
  StandLister(const World& world, Space& space, const StandQuery& query)
      : world_(&world),
        space_(&space),
        query_(&query),
        from_(world.units.position(query.unit)),
        facing_(world.facing_of(world.units.team[query.unit])),
        most_cost_(query.stops.empty() ? 0 : query.stops.front()),
        stands_(1, {from_}, world.pool) {}

  List<Stand> run() && {
    if (most_cost_ <= 0) return std::move(stands_);
    if (world_->board) add_nodes();
    if (!world_->on_cells()) add_free_places();
    for (Stand& stand : stands_) stand.way_left = query_->goal ? way_left(stand.at, *query_->goal) : 0;
    world_->spend(work_a_stand * std::ssize(stands_));
    return std::move(stands_);
  }

 private:
  [[nodiscard]] Row body_on(MapCell cell) const {
    return world_->on_cells() && has_body(*world_, query_->unit) ? space_->map->occupancy[cell] : no_row;
  }

  [[nodiscard]] bool is_barred(MapCell cell) const {
    const Row other = body_on(cell);
    return (other != no_row && !world_->units.are_allies(other, query_->unit)) ||
           (world_->on_cells() && grid_->cost(cell) > query_->dearest_step);
  }

  void add(Point at, std::int64_t cost) {
    if (at == from_ || cost > most_cost_) return;
    const Fixed radius = world_->units.value(AttributeId::radius)[query_->unit];
    if (!world_->on_cells() && radius > Fixed{} &&
        space_->finder_for(*world_, false)
                .nearest_body(*world_, query_->unit, at, radius - Fixed{1}, Side::all) != no_row)
      return;
    stands_.push_back({at, cost});
  }

  void add_nodes() {
    const Board& board = *world_->board;
    mover_ = mover_of(*world_, query_->unit);
    grid_ = &space_->map->grids.of(board, mover_);
    const std::optional<MapCell> start = grid_->node_at(from_, mover_);
    if (!start) return;
    if (board.on_cells()) note_who_stands_where(*world_, *space_);
    const auto barred = [&](MapCell cell) { return is_barred(cell); };
    const std::int64_t to_start =
        board.on_cells() ? 0 : cost_of_line(board, mover_, from_, grid_->position(*start));
    const Flood near(*grid_,
                     {*start, facing_, most_cost_ - to_start, limits::cells_in_mind, std::cref(barred)},
                     world_->pool);
    for (const auto& [node, cost] : near.nodes()) {
      if (body_on(node) == no_row) add(grid_->position(node), to_start + cost);
    }
    if (query_->goal) find_way(near, *query_->goal);
  }

  /// Follows the path to the goal until it leaves the nodes that are in reach, and measures back from there.
  void find_way(const Flood& near, Point goal) {
    const std::optional<Destination> end = find_destination(*grid_, mover_, from_, goal);
    if (!end) return;
    const auto barred = [&](MapCell cell) { return cell != end->node && is_barred(cell); };
    PathSearch::Query search{
        .from = end->start, .to = end->node, .facing = facing_, .most_work = limits::thinking_search_work};
    if (world_->on_cells()) search.is_taken = std::cref(barred);
    const PathSearch::Path& path = space_->map->search.find(*grid_, search);
    world_->spend(path.work);
    MapCell exit = end->start;
    for (const MapCell corner : path.corners) {
      while (exit != corner && near.cost_of(exit)) exit = step_toward(exit, corner);
    }
    if (!grid_->is_open(exit)) return;
    ends_at_goal_ = exit == end->node;
    beyond_.emplace(
        *grid_, Flood::Query{exit, facing_, no_way, 3 * near.nodes().size() + 16, std::cref(barred), true},
        world_->pool);
    world_->spend(work_cost::candidate * std::ssize(beyond_->nodes()));
  }

  [[nodiscard]] MapCell step_toward(MapCell from, MapCell to) const {
    const Board& board = *world_->board;
    const auto remoteness_after = [&](Direction direction) {
      return distance_squared(board.centre(neighbour(board, from, direction)), board.centre(to));
    };
    return neighbour(board, from, std::ranges::min(directions_on(board, facing_), {}, remoteness_after));
  }

  /// Where a body that moves freely goes next from a point, and what is left of its way from that point.
  [[nodiscard]] std::pair<Point, std::int64_t> next_on_way(Point at, Point goal) const {
    std::pair best(goal, no_way);
    const std::optional<MapCell> node = beyond_ ? grid_->node_at(at, mover_) : std::nullopt;
    if (!node) return best;
    const auto consider = [&](MapCell each) {
      const std::optional<std::int64_t> rest = beyond_->cost_of(each);
      const std::optional<Travel> way =
          rest ? travel(*world_->board, mover_, at, grid_->position(each)) : std::nullopt;
      // The small extra on the rest makes a node further on win over one on the straight way to it.
      if (way && way->cost + *rest + *rest / 64 < best.second)
        best = {grid_->position(each), way->cost + *rest + *rest / 64};
    };
    consider(*node);
    for (const Direction direction : directions_on(*world_->board, facing_))
      consider(neighbour(*world_->board, *node, direction));
    return best;
  }

  [[nodiscard]] std::int64_t way_left(Point at, Point goal) const {
    if (!world_->board) return distance_between(at, goal);
    if (world_->on_cells())
      return beyond_ ? beyond_->cost_of(world_->board->cell_at(at)).value_or(no_way) : no_way;
    const std::optional<Travel> straight =
        ends_at_goal_ ? travel(*world_->board, mover_, at, goal) : std::nullopt;
    if (straight) return straight->cost;
    return next_on_way(at, goal).second + (ends_at_goal_ ? world_->board->cell_size.raw : 0);
  }

  void add_straight(Point at) {
    if (!world_->board) {
      add(at, distance_rounded_up(from_, at));
    } else if (const std::optional<Travel> way = travel(*world_->board, mover_, from_, at)) {
      add(at, way->cost);
    }
  }

  void add_along(Heading heading, std::int64_t longest) {
    const std::int64_t ground = world_->board ? world_->board->cost_at(from_, mover_).raw : Fixed::scale;
    for (const std::int64_t stop : query_->stops)
      add_straight(heading.moved(from_, std::min(less_rounding(stop * Fixed::scale / ground), longest)));
  }

  void add_free_places() {
    // Each is a cosine and a sine, and turning goes by the facing so that a mirrored unit lists the mirrored
    // places.
    static constexpr std::array<std::pair<std::int64_t, std::int64_t>, 8> turns{
        {{1, 0}, {1, 1}, {1, -1}, {0, 1}, {0, -1}, {-1, 1}, {-1, -1}, {-1, 0}}};
    for (const Approach& approach : query_->approaches) {
      const Heading back = Heading::between(approach.to, from_);
      for (const auto& [cosine, sine] : std::span(turns).first(turns.size() - 1))
        add_straight(
            back.turned(cosine, sine * facing_).moved(approach.to, less_rounding(approach.reach.raw)));
    }
    const Point goal = query_->goal.value_or(from_);
    const Heading ahead = goal != from_ ? Heading::between(from_, goal) : Heading::of(facing_, 0);
    for (const auto& [cosine, sine] : turns) add_along(ahead.turned(cosine, sine * facing_), no_way);
    add_straight(goal);
    if (const Point next = next_on_way(from_, goal).first; next != goal)
      add_along(Heading::between(from_, next), distance_between(from_, next));
  }

  const World* world_;
  Space* space_;
  const StandQuery* query_;
  Point from_;
  std::int32_t facing_;
  std::int64_t most_cost_;
  List<Stand> stands_;
  /// These are only for a map.
  Mover mover_;
  const NavGrid* grid_ = nullptr;
  std::optional<Flood> beyond_;
  bool ends_at_goal_ = false;
};

}  // namespace

List<Stand> list_stands(const World& world, Space& space, const StandQuery& query) {
  return StandLister(world, space, query).run();
}

bool is_connected(const World& world, Space& space, Row unit, Row other) {
  if (!world.board) return true;
  const Mover mover = mover_of(world, unit);
  const NavGrid& grid = space.map->grids.of(*world.board, mover);
  const std::optional<MapCell> start = grid.node_at(world.units.position(unit), mover);
  const std::optional<MapCell> end = grid.node_at(world.units.position(other), mover);
  return start && end && grid.regions().of(*start) == grid.regions().of(*end);
}

}  // namespace phalanx::sim
