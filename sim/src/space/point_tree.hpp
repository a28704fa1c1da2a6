#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "phalanx/sim/column.hpp"
#include "phalanx/sim/context.hpp"
#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/grid.hpp"

namespace phalanx::sim {

/// How many some points are, the sums of their coordinates, and the box around them.
struct Spread {
  std::int64_t count = 0;
  std::int64_t x = 0;
  std::int64_t y = 0;
  Point low{Fixed::highest(), Fixed::highest()};
  Point high{Fixed::lowest(), Fixed::lowest()};

  void add(const Spread& other);
};

/// Points in boxes within boxes, along a Z-order curve. Unlike a grid it costs the same whether they
/// stand on one spot or a world apart. Answers depend only on the points and rows, never on the layout.
class PointTree {
 public:
  struct Nearest {
    /// Going in, the furthest that counts.
    std::int64_t distance_squared = 0;
    Row row = no_row;
  };

  struct Entry {
    Point at;
    Row row = no_row;
    /// The entry's place on the curve, while the entries are being sorted.
    std::uint32_t key = 0;
  };

  /// Whether a row counts. An empty one accepts all.
  using Filter = std::function<bool(Row)>;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// After changing them, call `build` or `refit`.
  [[nodiscard]] std::vector<Entry>& entries() { return entries_; }
  void build();
  /// For points that have moved a little: it keeps their order unless that has gone stale, and says so.
  bool refit();
  [[nodiscard]] const Spread& spread() const { return spread_; }

  /// Improves on `best`; of two at one distance the lower row wins.
  void find_nearest(const Metric& metric, Point from, Row skip, Nearest& best,
                    const Filter& accepts = {}) const;
  /// The same, among the rows before `end`.
  void find_nearest_below(const Metric& metric, Point from, Row end, Nearest& best,
                          const Filter& accepts) const;
  /// Lowers `best.row` to the lowest row within `best.distance_squared`.
  void find_first(const Metric& metric, Point from, Row skip, Nearest& best,
                  const Filter& accepts = {}) const;
  void find_all(const Metric& metric, Point from, std::int64_t distance_squared, List<Row>& rows) const;

  /// Notes the largest radius in each box, for `find_bodies`. Call it after `build` or `refit`.
  void fit_radii(const Column<Fixed>& radii);
  /// Visits, in no set order, the rows whose bodies come within `margin` of a point.
  void find_bodies(Point from, Fixed margin, const Column<Fixed>& radii,
                   const std::function<void(Row)>& visit) const;

 private:
  struct Box {
    Point low;
    Point high;
    Row lowest_row = no_row;

    [[nodiscard]] Point nearest_to(Point point) const;
    void cover(const Box& other);
  };

  /// Two means over the smallest boxes: a few that grow huge show in the first, and many tiny ones in the
  /// second.
  struct Looseness {
    std::uint64_t size = 0;
    /// In sixteenths.
    std::size_t bits_of_size = 0;
  };
  /// Which of several boxes a search enters first.
  enum class First : std::uint8_t { nearest, lowest_row };

  void sort_along_curve(std::span<Entry> entries);
  Looseness fit_boxes();
  /// Visits the entries in every box that is `worth(distance², lowest row)` entering.
  template <First first, class Worth, class Visit>
  void search(const Metric& metric, Point from, Worth worth, Visit visit) const;
  template <First first, class Measure, class Worth, class Visit>
  void search_in(std::size_t level, std::size_t box, Point from, Measure measure, Worth worth,
                 Visit visit) const;

  void find_bodies_in(std::size_t level, std::size_t box, Point from, Fixed margin,
                      const Column<Fixed>& radii, const std::function<void(Row)>& visit) const;

  std::vector<Entry> entries_;
  std::vector<Entry> spare_;
  /// Level 0 boxes runs of entries, and each further level runs of the one before. The last has one box.
  std::vector<std::vector<Box>> levels_;
  /// For each of those boxes, unless all units have one radius.
  std::vector<std::vector<Fixed>> largest_radii_;
  Spread spread_;
  /// When the entries were last sorted.
  Looseness sorted_;
  std::size_t refits_ = 0;
};

}  // namespace phalanx::sim
