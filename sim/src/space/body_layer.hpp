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
///
/// Few units change cells in a tick, so the layer keeps its order and sorts only those. Their order within a
/// cell changes nothing.
class BodySizeLayer {
 public:
  /// Takes the units whose radius is at most `largest` and over a third of it, all of which stand between
  /// `low` and `high`. Gives the largest radius that is too small.
  Fixed fill(const World& world, const Radii& radii, Fixed largest, Point low, Point high);

  [[nodiscard]] const BodyGrid& pushers() const { return grid_; }
  /// The bodies that are pushed and do not push, since their cell was full.
  [[nodiscard]] std::span<const Body> bystanders() const { return bystanders_; }

  /// Whether many of the pushers share their cell with another.
  [[nodiscard]] bool is_crowded() const;

  /// Visits some of this layer's bodies, which are in the order of their keys, each with the pushers around
  /// it.
  template <class Visit>
  void for_each_with_neighbours(std::span<const Body> bodies, Visit visit) const {
    const std::uint64_t line = grid_.cells_a_line;
    Neighbours around = pushers_around(bodies.front().key);
    for (const Body& body : bodies) {
      for (std::uint64_t left = body.key - line - 1; auto& [first, last] : around) {
        while (bodies_[first].key < left) ++first;
        while (bodies_[last].key <= left + 2) ++last;
        left += line;
      }
      visit(body, around);
    }
  }

  [[nodiscard]] Neighbours pushers_around(Point at) const { return pushers_around(cells_.key(at)); }

 private:
  struct Cells {
    /// The reciprocal and both halves are in 32-bit fractions of a cell.
    std::int64_t reciprocal = 0;
    std::int64_t half = 0;
    std::int64_t mirrored_half = 0;
    std::int64_t first_column = 0;
    std::int64_t first_line = 0;
    std::int64_t columns = 0;
    std::int64_t lines = 0;
    Fixed axis;

    // Multiplying by a reciprocal that is rounded down makes cells a little wider, never narrower.
    [[nodiscard]] std::int64_t along_axis(std::int64_t coordinate) const {
      return (coordinate * reciprocal + half + ((coordinate >> 63) & (mirrored_half - half))) >> 32;
    }
    [[nodiscard]] std::uint64_t key(Point at) const {
      return static_cast<std::uint64_t>((along_axis(at.y.raw) - first_line) * columns +
                                        along_axis(at.x.wide() - axis.raw) - first_column);
    }
    [[nodiscard]] std::uint64_t count() const { return magnitude(lines) * magnitude(columns); }
  };

  /// The radii that a layer takes.
  struct Sizes {
    Fixed largest;

    [[nodiscard]] bool is_too_small(Fixed radius) const { return radius.wide() * 3 <= largest.wide(); }
    [[nodiscard]] bool has(Fixed radius) const { return radius <= largest && !is_too_small(radius); }
  };

  [[nodiscard]] Neighbours pushers_around(std::uint64_t key) const;
  /// True if the cells are those of the last call, so that the bodies' keys still hold.
  bool lay_out_cells(const World& world, Fixed largest, Point low, Point high);
  /// Keeps the bodies that are in the cells where they were, and lists the other members in `movers_`.
  void find_movers(const World& world, const Radii& radii, Sizes sizes);
  void list_rows(const World& world, const Radii& radii, Sizes sizes, Row first);
  void merge_movers(const World& world);
  void set_bystanders_aside(const World& world);
  void gather_positions(const World& world, const Radii& radii);

  Cells cells_;
  BodyGrid grid_;
  std::vector<Body> bodies_;
  std::vector<Cell> x_;
  std::vector<Cell> y_;
  std::vector<Cell> keys_;
  std::vector<Cell> radii_;
  std::vector<Body> bystanders_;
  std::vector<Body> movers_;
  std::vector<Body> spare_;
  /// Units with higher ids have come since the last `fill`.
  UnitId newest_ = UnitId::none;
};

}  // namespace phalanx::sim
