#include "map/path_search.hpp"

#include <tuple>

namespace phalanx::sim {
namespace {

constexpr std::int64_t straight_step = PathSearch::step_cost / Fixed::scale;
constexpr std::int64_t root_of_two = 141'421;
constexpr std::int64_t work_a_visit = 12;
constexpr unsigned node_bits = 23;
static_assert((limits::max_map_side + 2) * (limits::max_map_side + 2) < 1 << node_bits);

constexpr std::int32_t sign(std::int32_t value) { return std::clamp(value, -1, 1); }

/// The directions in which a shortest path may go on from a node that is no junction.
std::uint32_t onward_directions(const NavGrid& grid, MapCell node, Direction came_by) {
  const auto bit_of = [](std::int32_t across, std::int32_t down) {
    return 1U << direction_of({across, down});
  };
  const auto [across, down] = direction_offsets[came_by];
  if (is_diagonal(came_by)) return 1U << came_by | bit_of(across, 0) | bit_of(0, down);
  std::uint32_t onward = 1U << came_by;
  for (const std::int32_t side : {1, -1}) {
    const MapCell aside{down * side, across * side};
    if (!grid.is_open({node.column - across + aside.column, node.row - down + aside.row}))
      onward |= bit_of(aside.column, aside.row) | bit_of(across + aside.column, down + aside.row);
  }
  return onward;
}

}  // namespace

inline std::int64_t PathSearch::length_left(MapCell node) const {
  const MapCell to = query_->to;
  const std::int64_t rows = std::max(node.row - to.row, to.row - node.row);
  if (grid_->board().is_hex()) {
    const std::int64_t halves = 2 * (node.column - to.column) + (node.row & 1) - (to.row & 1);
    return std::max(rows, (rows + std::max(halves, -halves)) / 2) * straight_step;
  }
  const std::int64_t columns = std::max(node.column - to.column, to.column - node.column);
  return std::max(rows, columns) * straight_step + std::min(rows, columns) * (diagonal_ - straight_step);
}

void PathSearch::reach(MapCell node, std::int64_t cost, Direction by) {
  std::uint32_t& position = visit_of_[grid_->number_of(node)];
  if (position >= visits_.size() || visits_[position].node != node) {
    position = static_cast<std::uint32_t>(visits_.size());
    visits_.push_back({node, cost, current_, by});
  } else if (Visit& visit = visits_[position]; cost < visit.cost && !visit.is_done) {
    visit = {node, cost, current_, by};
  } else {
    return;
  }
  const std::int64_t left = length_left(node);
  const MapCell seen{query_->facing > 0 ? grid_->board().width - 1 - node.column : node.column, node.row};
  const auto steps = static_cast<std::uint64_t>(left / straight_step);
  open_.push_back(
      {cost + left * least_cost_, (steps << node_bits | grid_->number_of(seen)) << node_bits | position});
  std::ranges::push_heap(open_, std::greater());
}

void PathSearch::step_from(const Visit& visit) {
  const Board& board = grid_->board();
  const std::uint32_t edges = grid_->edges(visit.node);
  for (const Direction direction : directions_on(board, query_->facing)) {
    const MapCell next = neighbour(board, visit.node, direction);
    if ((edges >> direction & 1U) == 0 || (query_->is_taken && query_->is_taken(next))) continue;
    const std::int64_t length = is_diagonal(direction) && !board.is_hex() ? diagonal_ : straight_step;
    reach(next, visit.cost + length * grid_->cost(next), direction);
  }
}

// A jump ends at the first change of cost, so all that it enters costs what its end does.
template <std::int32_t across, std::int32_t down>
inline void PathSearch::jump_straight(MapCell from, std::int64_t cost) {
  std::int32_t steps = grid_->jump_from<across, down>(from);
  path_.work += steps / 128;
  const MapCell goal = query_->to;
  if (across != 0 ? goal.row == from.row : goal.column == from.column) {
    const std::int32_t to_goal = across * (goal.column - from.column) + down * (goal.row - from.row);
    if (to_goal > 0) steps = std::min(steps, to_goal);
  }
  const MapCell end{from.column + across * steps, from.row + down * steps};
  constexpr Direction direction = direction_of({across, down});
  if (grid_->is_open(end)) reach(end, cost + steps * straight_step * grid_->cost(end), direction);
}

// What the straight jumps on the way find is reached from the start, so the way itself needs no visits.
template <std::int32_t across, std::int32_t down>
void PathSearch::jump_diagonally(MapCell from, std::int64_t cost) {
  constexpr Direction direction = direction_of({across, down});
  for (MapCell node = from; (grid_->edges(node) >> direction & 1U) != 0;) {
    ++path_.work;
    node = {node.column + across, node.row + down};
    cost += root_of_two * grid_->cost(node);
    if (node == query_->to || grid_->is_junction(node)) {
      reach(node, cost, direction);
      return;
    }
    jump_straight<across, 0>(node, cost);
    jump_straight<0, down>(node, cost);
  }
}

void PathSearch::jump_from(const Visit& visit) {
  static constexpr std::array jumps{
      &PathSearch::jump_straight<1, 0>,    &PathSearch::jump_straight<-1, 0>,
      &PathSearch::jump_straight<0, 1>,    &PathSearch::jump_straight<0, -1>,
      &PathSearch::jump_diagonally<1, 1>,  &PathSearch::jump_diagonally<-1, 1>,
      &PathSearch::jump_diagonally<1, -1>, &PathSearch::jump_diagonally<-1, -1>};
  std::uint32_t onward = grid_->edges(visit.node);
  if (current_ != 0 && !grid_->is_junction(visit.node))
    onward &= onward_directions(*grid_, visit.node, visit.came_by);
  // No two directions reach one node, so their order decides nothing.
  for (; onward != 0; onward &= onward - 1)
    (this->*jumps[static_cast<std::size_t>(std::countr_zero(onward))])(visit.node, visit.cost);
}

void PathSearch::trace_back(std::uint32_t last) {
  std::vector<MapCell>& corners = path_.corners;
  path_.cost = visits_[last].cost;
  corners.assign(1, visits_[last].node);
  for (std::uint32_t position = last; position != 0; position = visits_[position].parent) {
    const Visit& visit = visits_[position];
    const Visit& parent = visits_[visit.parent];
    const std::int32_t across = visit.node.column - parent.node.column;
    const std::int32_t down = visit.node.row - parent.node.row;
    const std::int32_t slant = std::min(across * sign(across), down * sign(down));
    const bool bends = jumps_ && slant > 0 && !is_diagonal(visit.came_by);
    if (bends)
      corners.push_back({parent.node.column + slant * sign(across), parent.node.row + slant * sign(down)});
    if (bends || grid_->has_bends() || visit.parent == 0 || parent.came_by != visit.came_by)
      corners.push_back(parent.node);
  }
  std::ranges::reverse(corners);
}

const PathSearch::Path& PathSearch::find(const NavGrid& grid, const Query& query) {
  grid_ = &grid;
  query_ = &query;
  least_cost_ = grid.least_cost().raw;
  // On cells a diagonal costs a trifle more, so that of two equal paths the straighter wins.
  const std::int64_t on_cells = grid.board().steps == 8 ? straight_step + 1 : 2 * straight_step;
  diagonal_ = grid.has_jumps() ? root_of_two : on_cells;
  jumps_ = grid.has_jumps() && !query.is_taken && !query.is_goal;
  prepare_for(grid);
  visits_.clear();
  open_.clear();
  path_.work = 0;
  path_.outcome = Outcome::no_way;
  current_ = 0;
  reach(query.from, 0, 0);

  std::uint32_t best = 0;
  std::uint64_t fewest_steps = open_.front().tie >> (2 * node_bits);
  while (!open_.empty() && path_.outcome == Outcome::no_way) {
    std::ranges::pop_heap(open_, std::greater());
    const Entry entry = open_.back();
    open_.pop_back();
    current_ = entry.tie & ((1U << node_bits) - 1);
    if (std::exchange(visits_[current_].is_done, true)) continue;
    const Visit visit = visits_[current_];
    path_.work += work_a_visit;
    if (const std::uint64_t steps = entry.tie >> (2 * node_bits); steps < fewest_steps)
      std::tie(best, fewest_steps) = std::pair(current_, steps);
    if (entry.estimate > query.most_cost) {
      path_.outcome = Outcome::too_dear;
    } else if (query.is_goal ? query.is_goal(visit.node) : visit.node == query.to) {
      path_.outcome = Outcome::arrived;
      best = current_;
    } else if (path_.work > query.most_work) {
      path_.outcome = Outcome::too_much_work;
    } else {
      jumps_ ? jump_from(visit) : step_from(visit);
    }
  }
  trace_back(best);
  return path_;
}

}  // namespace phalanx::sim
