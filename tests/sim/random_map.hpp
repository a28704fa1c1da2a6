#pragma once

#include <string>
#include <vector>

#include "phalanx/sim/map.hpp"
#include "sim/dice.hpp"

namespace phalanx::sim::testing {

/// A map of any grid and movement, with every kind of terrain. Mud and roads change the cost, water stops
/// walking, smoke sight, and glass projectiles.
class RandomMap {
 public:
  struct Options {
    /// It is its own mirror image about x = `middle`.
    bool is_symmetric = false;
    std::int32_t middle = 0;
    std::int32_t most_cells_a_side = 16;
    /// With these, walls are all that it has besides floor, mud and roads.
    bool has_only_walls = false;
  };

  RandomMap(Dice& dice, const Options& options);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// The `[map]` and `[terrain]` tables. Reflected, every x is negated.
  [[nodiscard]] std::string text(bool reflected = false) const;
  /// The centre of a cell of floor that it has not given before, left of the middle if the map is symmetric.
  Point take_place(Dice& dice);

 private:
  Grid grid_;
  Options options_;
  std::vector<std::string> rows_;
  std::vector<MapCell> taken_;
};

/// "[x, y]".
std::string point_text(Point point);

}  // namespace phalanx::sim::testing
