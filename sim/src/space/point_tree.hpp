#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "phalanx/sim/context.hpp"
#include "phalanx/sim/fixed.hpp"

namespace phalanx::sim {

/// Points in boxes within boxes, along a Z-order curve. Unlike a grid it costs the same whether they
/// stand on one spot or a world apart. Answers depend only on the points and rows, never on the layout.
class PointTree {
 public:
  struct Nearest {
    /// Going in, the furthest that counts.
    std::int64_t distance_squared = 0;
    Row row = no_row;
  };

  void clear() { entries_.clear(); }
  void add(Point at, Row row) { entries_.push_back({0, at, row}); }
  void build();

  /// Improves on `best`; of two at one distance the lower row wins.
  void find_nearest(Point from, Row skip, Nearest& best) const;
  /// Lowers `best.row` to the lowest row within `best.distance_squared`.
  void find_first(Point from, Row skip, Nearest& best) const;
  void find_all(Point from, std::int64_t distance_squared, std::vector<Row>& rows) const;

 private:
  struct Entry {
    std::uint64_t key = 0;
    Point at;
    Row row = no_row;
  };
  struct Box {
    Point low;
    Point high;
    Row lowest_row = no_row;

    [[nodiscard]] std::int64_t distance_squared_to(Point point) const;
    void cover(const Box& other);
  };

  void sort_along_curve(std::vector<Entry>& entries);
  /// Visits the entries in every box that is `worth(distance², lowest row)` entering, nearer boxes first.
  template <class Worth, class Visit>
  void search(std::size_t level, std::size_t box, Point from, Worth worth, Visit visit) const;

  std::vector<Entry> entries_;
  std::vector<Entry> spare_;
  /// Level 0 boxes runs of entries, and each further level runs of the one before. The last has one box.
  std::vector<std::vector<Box>> levels_;
};

}  // namespace phalanx::sim
