#include "map/nav_grid.hpp"

#include <tuple>

#include "map/collision.hpp"
#include "map/sight.hpp"

namespace phalanx::sim {

Mover NavGrid::kind_of(const Board& board, Mover mover) {
  // Up to these sizes a body passes between any two neighbours' centres.
  const std::int64_t small = board.is_hex() ? board.cell_size.raw / 4 : board.cell_size.raw / 2;
  mover.radius = std::max(mover.radius, small);
  mover.facing = 1;
  return mover;
}

NavGrid::NavGrid(const Board& board, const Mover& mover)
    : board_(&board),
      mover_(mover),
      terrains_(number_of({board.width, board.height}) + 1, closed),
      edges_(terrains_.size()) {
  for (std::size_t id = 0; id < board.map().terrains.size(); ++id)
    costs_[id] = board.cost(static_cast<TerrainId>(id), mover).raw;
  if (has_jumps()) {
    if (divide_up(2 * mover.radius, board.cell_size.raw) % 2 == 0) shift_ = {board.cell_size.raw / 2};
    jumps_[0] = jumps_[1] = JumpLines(board.height + 2, board.width + 2);
    jumps_[2] = jumps_[3] = JumpLines(board.width + 2, board.height + 2);
  }
  refresh(board.whole());
  label_regions();
}

std::uint8_t NavGrid::find_terrain(MapCell node) const {
  const Board& board = *board_;
  if (board.is_among(node, mover_.walls)) return closed;
  if (2 * mover_.radius > board.cell_size.raw && !fits(board, mover_, position(node))) return closed;
  TerrainId dearest = board.at(node);
  for (std::int32_t corner = 1; shift_ != Fixed{} && corner < 4; ++corner) {
    const TerrainId other = board.at({node.column + corner % 2, node.row + corner / 2});
    if (costs_[index(other)] > costs_[index(dearest)]) dearest = other;
  }
  return static_cast<std::uint8_t>(dearest);
}

std::uint16_t NavGrid::find_edges(MapCell node) const {
  if (!is_open(node)) return 0;
  const Board& board = *board_;
  const bool is_wide = mover_.radius > kind_of(board, {}).radius;
  std::uint16_t edges = 0;
  for (const Direction direction : directions_on(board, 1)) {
    const MapCell next = neighbour(board, node, direction);
    if (!is_open(next)) continue;
    if (cost(next) != cost(node)) edges |= junction;
    const auto sweeps = [&] { return can_sweep(board, mover_, position(node), position(next)); };
    if (board.is_hex()) {
      if (is_wide && !sweeps() && !bend_between(node, next, 1)) continue;
    } else if (is_diagonal(direction)) {
      const bool has_one_side = is_open({node.column, next.row});
      // A round body may pass between two corners although it fits beside neither.
      if (has_one_side != is_open({next.column, node.row}) || (!has_one_side && !(is_wide && sweeps())))
        continue;
      if (!has_one_side) edges |= junction;
    }
    edges |= static_cast<std::uint16_t>(1U << direction);
  }
  return edges;
}

std::optional<Point> NavGrid::bend_between(MapCell from, MapCell to, std::int32_t facing) const {
  const Board& board = *board_;
  const Point start = position(from);
  const Point end = position(to);
  for (const Direction direction : directions_on(board, facing)) {
    const Point third = position(neighbour(board, from, direction));
    if (third == end || distance_squared(third, end) > 2 * squared(board.cell_size)) continue;
    const Point corner = within_field((start.x.wide() + end.x.raw + third.x.raw) / 3,
                                      divide_floor(start.y.wide() + end.y.raw + third.y.raw + 1, 3));
    if (can_sweep(board, mover_, start, corner) && can_sweep(board, mover_, end, corner)) return corner;
  }
  return std::nullopt;
}

void NavGrid::mark_jumps(MapCell node, bool is_plain) {
  const auto [column, row] = node;
  const bool always = !is_open(node) || is_junction(node);
  for (Direction direction = 0; direction < 4; ++direction) {
    const auto [across, down] = direction_offsets[direction];
    const auto has_passed_corner = [&](std::int32_t side) {
      const MapCell beside{node.column + direction_offsets[direction].row * side,
                           node.row + direction_offsets[direction].column * side};
      return is_open(beside) && !is_open(neighbour(*board_, beside, direction ^ 1U));
    };
    jumps_[direction].mark(down == 0 ? row + 1 : column + 1, across != 0 ? column + 1 : row + 1,
                           always || (!is_plain && (has_passed_corner(1) || has_passed_corner(-1))));
  }
}

void NavGrid::refresh(CellBox changed) {
  const Board& board = *board_;
  const auto reach = static_cast<std::int32_t>(mover_.radius / board.row_height().raw) + 2;
  changed.grown(reach, board).for_each([&](MapCell node) {
    terrains_[number_of(node)] = find_terrain(node);
  });
  // All nodes in open country are alike, which spares most of the work.
  std::uint16_t all_edges = 0;
  for (const Direction direction : directions_on(board, 1))
    all_edges |= static_cast<std::uint16_t>(1U << direction);
  changed.grown(reach + 1, board).for_each([&](MapCell node) {
    const bool is_plain = board.openness(node) > reach + 1;
    edges_[number_of(node)] = is_plain ? all_edges : find_edges(node);
    if (has_jumps()) mark_jumps(node, is_plain);
  });
}

std::optional<MapCell> NavGrid::node_at(Point point, const Mover& mover) const {
  const Board& board = *board_;
  const MapCell cell = board.cell_at(point, mover.facing);
  if (!board.contains(cell)) return std::nullopt;
  if (mover_.radius == kind_of(board, {}).radius) return is_open(cell) ? std::optional(cell) : std::nullopt;

  std::optional<MapCell> best;
  std::tuple best_rank(true, wide_max, 0, 0);
  CellBox{cell, cell}.grown(3, board).for_each([&](MapCell node) {
    const std::int64_t distance = distance_squared(point, position(node));
    if (!is_open(node) || distance > 4 * squared(board.cell_size)) return;
    // A body that has no straight way to any node slides to one.
    const std::tuple rank(!can_sweep(board, mover, point, position(node)), distance, node.row,
                          -mover.facing * node.column);
    if (rank >= best_rank || !is_line_clear(board, point, position(node), mover.walls)) return;
    best = node;
    best_rank = rank;
  });
  return best;
}

std::optional<MapCell> NavGrid::nearest_node(const Nearness& wanted) const {
  const Board& board = *board_;
  std::optional<MapCell> best;
  std::tuple best_rank(wanted.most_squared, wide_max, 0, 0);
  const auto look_in = [&](std::int32_t row) {
    const Point start = position({0, row});
    const auto column =
        static_cast<std::int32_t>(divide_floor(wanted.to.x.wide() - start.x.raw, board.cell_size.raw));
    for (const Regions::Run& run : regions_.runs_in(row)) {
      if (wanted.region && run.region != *wanted.region) continue;
      for (const std::int32_t near : {column, column + 1}) {
        const MapCell node{std::clamp(near, run.first, run.last), row};
        const std::tuple rank(distance_squared(wanted.to, position(node)),
                              distance_squared(wanted.rather, position(node)), row,
                              -wanted.facing * node.column);
        if (rank < best_rank) std::tie(best, best_rank) = std::pair(node, rank);
      }
    }
  };
  const auto is_worth_a_look = [&](std::int32_t row) {
    return row >= 0 && row < board.height &&
           squared(position({0, row}).y - wanted.to.y) <= std::get<0>(best_rank);
  };
  const auto middle = static_cast<std::int32_t>(std::clamp<std::int64_t>(
      divide_floor(wanted.to.y.wide() - position({}).y.raw, board.row_height().raw), -1, board.height - 1));
  for (std::int32_t away = 0; is_worth_a_look(middle - away) || is_worth_a_look(middle + 1 + away); ++away) {
    for (const std::int32_t row : {middle - away, middle + 1 + away}) {
      if (is_worth_a_look(row)) look_in(row);
    }
  }
  return best;
}

const NavGrid& NavGrids::of(const Board& board, const Mover& mover) {
  const Mover kind = NavGrid::kind_of(board, mover);
  auto found = std::ranges::find_if(grids_, [&](const auto& grid) { return grid->is_for(kind); });
  if (found == grids_.end()) {
    if (grids_.size() == most_kept) grids_.pop_back();
    found = grids_.insert(grids_.end(), std::make_unique<NavGrid>(board, kind));
  }
  std::rotate(grids_.begin(), found, found + 1);
  return *grids_.front();
}

void NavGrids::label_regions() {
  for (const std::unique_ptr<NavGrid>& grid : grids_) grid->label_regions();
}

void NavGrids::refresh(CellBox changed) {
  for (const std::unique_ptr<NavGrid>& grid : grids_) grid->refresh(changed);
}

}  // namespace phalanx::sim
