#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "numbers/geometry.hpp"
#include "phalanx/sim/context.hpp"
#include "phalanx/sim/kernels.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

/// The units' radii, as they were before the tick's waves.
struct Radii {
  Fixed largest;
  /// By row of `units`, or empty if all are the largest.
  std::vector<Cell> each;

  Fixed operator[](Row unit) const { return each.empty() ? largest : Fixed{each[unit]}; }
};

/// The units of about one size, in square cells as wide as the largest, so that all who overlap one lie in
/// three short runs.
///
/// To bound the work in a dense crowd only the first few of each team in a cell push; all are pushed. The
/// cells are symmetric about the rules' axis and "first" goes by place, so a reflected battle makes the same
/// choice.
class BodySizeLayer {
 public:
  /// Takes the units whose radius is at most `largest` and over a third of it, all of which stand between
  /// `low` and `high`. Gives the largest radius that is too small.
  Fixed fill(const World& world, const Radii& radii, Fixed largest, Point low, Point high);

  [[nodiscard]] const BodyGrid& pushers() const { return grid_; }
  /// The bodies that are pushed and do not push, since their cell was full.
  [[nodiscard]] std::span<const Body> bystanders() const { return bystanders_; }

  /// Visits the positions in `pushers` of those in the nine cells around a point.
  template <class Visit>
  void for_each_pusher_near(Point at, Visit visit) const {
    const std::uint64_t line = grid_.cells_a_line;
    const std::uint64_t middle = cells_.key(at) - 1;
    for (const std::uint64_t left : {middle - line, middle, middle + line}) {
      for (Row pusher = grid_.first_from(left); bodies_[pusher].key <= left + 2; ++pusher) visit(pusher);
    }
  }

 private:
  struct Cells {
    /// The reciprocal and both halves are in 32-bit fractions of a cell.
    std::int64_t reciprocal = 0;
    std::int64_t half = 0;
    std::int64_t mirrored_half = 0;
    std::int64_t first_column = 0;
    std::int64_t first_line = 0;
    std::int64_t columns = 0;
    Fixed axis;

    // Multiplying by a reciprocal that is rounded down makes cells a little wider, never narrower.
    [[nodiscard]] std::int64_t along_axis(std::int64_t coordinate) const {
      return (coordinate * reciprocal + half + ((coordinate >> 63) & (mirrored_half - half))) >> 32;
    }
    [[nodiscard]] std::uint64_t key(Point at) const {
      return static_cast<std::uint64_t>((along_axis(at.y.raw) - first_line) * columns +
                                        along_axis(at.x.wide() - axis.raw) - first_column);
    }
  };

  Fixed gather_bodies(const World& world, const Radii& radii, Fixed largest);
  void set_bystanders_aside(const World& world);
  void gather_positions(const World& world, std::uint64_t largest_key);

  Cells cells_;
  BodyGrid grid_;
  std::vector<Body> bodies_;
  std::vector<Cell> x_;
  std::vector<Cell> y_;
  std::vector<Cell> keys_;
  std::vector<Body> bystanders_;
  std::vector<Body> spare_;
};

}  // namespace phalanx::sim
