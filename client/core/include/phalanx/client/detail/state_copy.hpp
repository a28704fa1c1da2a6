#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "phalanx/sim/state.hpp"

namespace phalanx::client::detail {

/// A copy of a state, which catches up with its original by taking only the columns that were written.
class StateCopy {
 public:
  /// The editions of two states can be compared only if they have one `generation`, so with another one or
  /// with none this copies everything. It says whether it did.
  bool take(const sim::State& original, std::optional<std::uint64_t> generation);

  [[nodiscard]] const sim::State& state() const { return state_; }
  /// Whether the last `take` wrote a column.
  [[nodiscard]] bool took(std::string_view table, std::string_view column) const;
  /// False only if the two copies are known to agree on a column or, with no name, on the whole table.
  [[nodiscard]] bool may_differ(const StateCopy& other, std::string_view table,
                                std::string_view column = {}) const;

 private:
  struct ColumnNote {
    /// The original's.
    std::uint64_t edition = 0;
    /// The value of every row, if they are known to have only one.
    std::optional<sim::Cell> even_value;
    bool was_taken = false;
  };
  using TableNotes = std::vector<ColumnNote>;

  static ColumnNote note_of(const sim::Table& original, std::size_t column);
  static void catch_up(sim::Table& table, TableNotes& notes, const sim::Table& original);
  [[nodiscard]] std::optional<std::size_t> position_of(std::string_view table) const;

  sim::State state_;
  std::vector<TableNotes> notes_;
  std::optional<std::uint64_t> generation_;
};

}  // namespace phalanx::client::detail
