#include "map/sight.hpp"

#include "map/outline.hpp"
#include "numbers/heading.hpp"

namespace phalanx::sim {
namespace {

class LineOfSight {
 public:
  LineOfSight(const Board& board, Point from, Point to, TerrainSet obstacles, std::span<const Point> spared)
      : board_(&board), from_(from), to_(to), obstacles_(obstacles), spared_(spared) {}

  [[nodiscard]] bool is_stopped_at(MapCell cell) const {
    if (!is_obstacle(cell)) return false;
    const Outline outline(*board_, cell);
    if (outline.is_cut_by(from_, to_)) return true;
    const Outline::Offset start = outline.offset_of(from_);
    const Outline::Offset way = outline.offset_of(to_) - start;
    return std::ranges::any_of(outline.corners(), [&](Outline::Offset corner) {
      const Outline::Offset seen = corner - start;
      return way.cross(seen) == 0 && way.dot(seen) > 0 && way.dot(seen) < way.dot(way) &&
             meets_an_obstacle_across(cell, seen, way.cross(start) > 0);
    });
  }

 private:
  [[nodiscard]] bool is_obstacle(MapCell cell) const {
    return board_->is_among(cell, obstacles_) &&
           std::ranges::none_of(spared_, [&](Point point) { return Outline(*board_, cell).contains(point); });
  }

  /// Whether a corner, as seen from the line's start, also belongs to an obstacle on the line's other side.
  [[nodiscard]] bool meets_an_obstacle_across(MapCell cell, Outline::Offset corner, bool side) const {
    bool meets = false;
    CellBox{{cell.column - 1, cell.row - 1}, {cell.column + 1, cell.row + 1}}.for_each([&](MapCell other) {
      if (meets || !is_obstacle(other)) return;
      const Outline outline(*board_, other);
      const Outline::Offset start = outline.offset_of(from_);
      meets = ((outline.offset_of(to_) - start).cross(start) > 0) != side &&
              std::ranges::any_of(outline.corners(),
                                  [&](Outline::Offset each) { return each - start == corner; });
    });
    return meets;
  }

  const Board* board_;
  Point from_;
  Point to_;
  TerrainSet obstacles_;
  std::span<const Point> spared_;
};

}  // namespace

bool is_line_clear(const Board& board, Point from, Point to, TerrainSet obstacles,
                   std::span<const Point> spared) {
  if (!board.is_near(from) || !board.is_near(to)) return false;
  if (board.is_open_between(from, to, 1)) return true;
  const LineOfSight line(board, from, to, obstacles, spared);
  return !board.any_along(from, to, 0, [&](MapCell cell) { return line.is_stopped_at(cell); });
}

bool is_flight_clear(const Board& board, Point from, Point to, Point goal, std::span<const Point> spared) {
  const TerrainSet obstacles = board.blocking(Blocks::projectile);

  if (is_line_clear(board, from, to, obstacles, spared)) return true;
  const Heading sideways = Heading::between(from, goal).turned(0, 1);
  const std::int64_t drift = std::max(board.cell_size.raw / 100, 2);
  return std::ranges::any_of(std::array{drift, -drift}, [&](std::int64_t shift) {
    return is_line_clear(board, sideways.moved(from, shift), sideways.moved(to, shift), obstacles, spared);
  });
}

}  // namespace phalanx::sim
