#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "map/jump_lines.hpp"
#include "map/regions.hpp"
#include "map/steps.hpp"

namespace phalanx::sim {

/// The graph that paths are sought in, for one kind of mover. It follows from the board alone.
///
/// It has a node for each cell. Nodes lie at the centres, but for a body that is an even number of squares
/// wide they lie at the corners, since that is where such a body fits through a gap.
class NavGrid {
 public:
  /// `mover` must come from `kind_of`.
  NavGrid(const Board& board, const Mover& mover);

  /// What is left of a mover once all that makes no difference to its graph is gone.
  static Mover kind_of(const Board& board, Mover mover);
  [[nodiscard]] bool is_for(const Mover& kind) const {
    return kind.crosses == mover_.crosses && kind.radius == mover_.radius;
  }

  /// Follows a change of terrain. After the last of them, call `label_regions`.
  void refresh(CellBox changed);
  void label_regions() { regions_.label(*this); }

  [[nodiscard]] const Board& board() const { return *board_; }
  [[nodiscard]] Point position(MapCell node) const {
    const Point centre = board_->centre(node);
    return {centre.x + shift_, centre.y + shift_};
  }
  /// Nodes are numbered row by row, with a closed one all round the map.
  [[nodiscard]] std::size_t nodes() const { return terrains_.size(); }
  [[nodiscard]] std::size_t number_of(MapCell node) const {
    const std::int32_t number = (node.row + 1) * (board_->width + 2) + node.column + 1;
    return static_cast<std::size_t>(number);
  }
  [[nodiscard]] bool is_open(MapCell node) const { return terrains_[number_of(node)] != closed; }
  /// A bit for each direction in which an edge leaves a node.
  [[nodiscard]] std::uint32_t edges(MapCell node) const { return edges_[number_of(node)] & 0xFFU; }
  /// Of entering an open node, in thousandths.
  [[nodiscard]] std::int64_t cost(MapCell node) const { return costs_[terrains_[number_of(node)]]; }
  [[nodiscard]] Fixed least_cost() const { return board_->least_cost(mover_); }

  /// Whether edges may bend: on hexes, for a body that is too wide to go straight between any two neighbours.
  [[nodiscard]] bool has_bends() const {
    return board_->is_hex() && mover_.radius > kind_of(*board_, {}).radius;
  }
  /// The corner of two neighbouring hexes by way of which a body gets from one to the other.
  [[nodiscard]] std::optional<Point> bend_between(MapCell from, MapCell to, std::int32_t facing) const;

  /// Whether a search may jump over nodes: with free movement on squares.
  [[nodiscard]] bool has_jumps() const { return !board_->is_hex() && !board_->on_cells(); }
  /// Whether a path may turn any way at a node, since the cost changes there or it has a narrow diagonal.
  [[nodiscard]] bool is_junction(MapCell node) const { return (edges_[number_of(node)] & junction) != 0; }
  /// The steps along an axis to the next node that is closed, is a junction, or has just passed a corner.
  template <std::int32_t across, std::int32_t down>
  [[nodiscard]] std::int32_t jump_from(MapCell node) const {
    if (across > 0) return jumps_[0].steps_up(node.row + 1, node.column + 1);
    if (across < 0) return jumps_[1].steps_down(node.row + 1, node.column + 1);
    return down > 0 ? jumps_[2].steps_up(node.column + 1, node.row + 1)
                    : jumps_[3].steps_down(node.column + 1, node.row + 1);
  }

  [[nodiscard]] const Regions& regions() const { return regions_; }
  /// The node by which a body that stands at a point enters or leaves the graph.
  [[nodiscard]] std::optional<MapCell> node_at(Point point, const Mover& mover) const;

  struct Nearness {
    Point to;
    /// Of two nodes that are equally near, the one nearer to this point wins.
    Point rather;
    std::int32_t facing = 1;
    std::optional<Regions::Id> region;
    std::int64_t most_squared = wide_max;
  };
  [[nodiscard]] std::optional<MapCell> nearest_node(const Nearness& wanted) const;

 private:
  static constexpr std::uint8_t closed = 0xFF;
  static constexpr std::uint16_t junction = 0x100;

  [[nodiscard]] std::uint8_t find_terrain(MapCell node) const;
  [[nodiscard]] std::uint16_t find_edges(MapCell node) const;
  void mark_jumps(MapCell node, bool is_plain);

  const Board* board_;
  Mover mover_;
  Fixed shift_;
  std::array<std::int64_t, limits::max_terrains> costs_{};
  /// By node: the dearest terrain under it.
  std::vector<std::uint8_t> terrains_;
  std::vector<std::uint16_t> edges_;
  /// By direction along an axis.
  std::array<JumpLines, 4> jumps_;
  Regions regions_;
};

/// The graphs of the kinds of mover that a battle has lately had. One that is dropped is made again.
class NavGrids {
 public:
  static constexpr std::size_t most_kept = 16;

  /// It holds until the next call.
  const NavGrid& of(const Board& board, const Mover& mover);
  void refresh(CellBox changed);
  void label_regions();

 private:
  /// The last used comes first.
  std::vector<std::unique_ptr<NavGrid>> grids_;
};

}  // namespace phalanx::sim
