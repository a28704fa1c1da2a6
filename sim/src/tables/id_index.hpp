#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "phalanx/sim/table.hpp"

namespace phalanx::sim {

/// Finds an id in a column of ascending ids, in constant time and with memory only for those that are there.
///
/// An id's **entry** is its row plus 1, and 0 if it has no row. So a list by entry needs no test for none.
class IdIndex {
 public:
  [[nodiscard]] Row entry_of(Cell id) const {
    // A negative id wraps round, past all others.
    const auto unsigned_id = static_cast<Row>(id);
    if (unsigned_id <= unbroken_) [[likely]]
      return unsigned_id;
    return search(id);
  }
  /// How long a list by entry is.
  [[nodiscard]] std::size_t entries() const { return std::size_t{rows_} + 1; }

  /// Takes the column again, which since the last call may have lost any ids and gained higher ones. True if
  /// the earlier ids all keep their entries.
  bool follow(std::span<const Cell> ids);

 private:
  struct Bucket {
    Cell id = 0;
    /// 0 if the bucket is empty.
    Row entry = 0;
  };

  /// Gives the bucket that has the id, or the empty one where it would go.
  [[nodiscard]] std::size_t bucket_for(Cell id) const;
  [[nodiscard]] Row search(Cell id) const;
  void rebuild(std::span<const Cell> ids);

  /// The ids from 1 up to this are all there, so each is its own entry.
  Row unbroken_ = 0;
  /// From this row on the ids have no gaps either. Those between the two runs are in the buckets.
  Row last_run_ = 0;
  Row rows_ = 0;
  Cell last_ = 0;
  /// None, or a power of two of them, of which at most half are in use.
  std::vector<Bucket> buckets_;
};

}  // namespace phalanx::sim
