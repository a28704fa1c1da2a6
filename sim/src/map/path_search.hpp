#pragma once

#include <functional>
#include <vector>

#include "map/nav_grid.hpp"

namespace phalanx::sim {

/// A* over a NavGrid. Where the grid allows, it is jump point search (Harabor and Grastien), which also stops
/// wherever the cost changes. Every tie goes by the seeker's facing, so a mirrored search finds the mirrored
/// path with the same work. It keeps only memory from one search to the next.
class PathSearch {
 public:
  /// What a straight step on floor costs.
  static constexpr std::int64_t step_cost = 100'000'000;

  struct Query {
    /// Both must be open.
    MapCell from;
    MapCell to;
    std::int32_t facing = 1;
    /// With either of these it makes no jumps. `is_goal` takes the place of reaching `to`.
    std::function<bool(MapCell)> is_taken;
    std::function<bool(MapCell)> is_goal;
    /// It gives up at either of these.
    std::int64_t most_cost = wide_max;
    std::int64_t most_work = wide_max;
  };

  enum class Outcome : std::uint8_t { arrived, no_way, too_dear, too_much_work };

  struct Path {
    Outcome outcome = Outcome::no_way;
    /// The start, each node where it turns or an edge may bend, and the end. If it did not arrive, that is
    /// the nearest it came.
    std::vector<MapCell> corners;
    std::int64_t cost = 0;
    /// In about the time of one step of a jump.
    std::int64_t work = 0;
  };

  /// Takes the memory for searching a grid now, and not in the first search.
  void prepare_for(const NavGrid& grid) { visit_of_.resize(grid.nodes()); }

  /// The path holds until the next call.
  const Path& find(const NavGrid& grid, const Query& query);

 private:
  struct Visit {
    MapCell node;
    std::int64_t cost = 0;
    std::uint32_t parent = 0;
    Direction came_by = 0;
    bool is_done = false;
  };
  struct Entry {
    std::int64_t estimate = 0;
    /// From the top: the steps that are left, the node as the seeker sees it, and the visit.
    std::uint64_t tie = 0;

    friend constexpr bool operator>(const Entry& a, const Entry& b) {
      return a.estimate != b.estimate ? a.estimate > b.estimate : a.tie > b.tie;
    }
  };

  /// From a node to the goal on an empty map, in the units that a terrain's cost multiplies.
  [[nodiscard]] std::int64_t length_left(MapCell node) const;
  void reach(MapCell node, std::int64_t cost, Direction by);
  void step_from(const Visit& visit);
  void jump_from(const Visit& visit);
  template <std::int32_t across, std::int32_t down>
  void jump_straight(MapCell from, std::int64_t cost);
  template <std::int32_t across, std::int32_t down>
  void jump_diagonally(MapCell from, std::int64_t cost);
  void trace_back(std::uint32_t last);

  const NavGrid* grid_ = nullptr;
  const Query* query_ = nullptr;
  std::int64_t least_cost_ = 0;
  std::int64_t diagonal_ = 0;
  std::uint32_t current_ = 0;
  bool jumps_ = false;
  std::vector<Visit> visits_;
  /// By node. It is never cleared: an entry counts only if its visit is of that node.
  std::vector<std::uint32_t> visit_of_;
  std::vector<Entry> open_;
  Path path_;
};

}  // namespace phalanx::sim
