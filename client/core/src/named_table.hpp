#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "phalanx/sim/state.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::client {

/// A table's rows by key, and its cells by name. One that the state lacks has no rows, and a column that it
/// lacks reads as 0.
class NamedTable {
 public:
  NamedTable(const sim::State& state, std::string_view name) : table_(state.find(name)) {}

  [[nodiscard]] sim::Row rows() const { return table_ != nullptr ? table_->rows() : 0; }

  [[nodiscard]] std::pair<sim::Row, sim::Row> rows_with(std::initializer_list<sim::Cell> key) const {
    if (table_ == nullptr || table_->schema().key_columns < key.size()) return {};
    return table_->find_rows(key);
  }

  [[nodiscard]] sim::Cell cell(sim::Row row, std::string_view column) const {
    const auto found = table_->find_column(column);
    return found ? table_->column(*found)[row] : 0;
  }

  /// A cell of the first row with this key, if there is such a row.
  [[nodiscard]] std::optional<sim::Cell> cell_of(sim::Cell key, std::string_view column) const {
    const auto [row, end] = rows_with({key});
    return row < end ? std::optional(cell(row, column)) : std::nullopt;
  }

 private:
  const sim::Table* table_;
};

inline sim::Cell read_clock(const sim::State& state, std::string_view column) {
  const std::span<const sim::Cell> cells = state.column("clock", column);
  return cells.empty() ? 0 : cells.front();
}

/// The column of `units` and of `roster` that has a unit's owner. Before there were seats, its team owned it.
inline std::string_view owner_column(const sim::State& state) {
  return state.find("seats") != nullptr ? "seat" : "team";
}

/// `flags` is a cell of `units.flags`.
inline bool is_flagged_prop(sim::Cell flags) {
  return (static_cast<std::uint32_t>(flags) & bit(sim::UnitFlag::prop)) != 0;
}

}  // namespace phalanx::client
