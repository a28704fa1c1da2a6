#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "phalanx/sim/state.hpp"

namespace phalanx::client {

/// A table's rows by key, and its cells by name. One that the state lacks has no rows, and a column that it
/// lacks reads as 0.
class NamedTable {
 public:
  NamedTable(const sim::State& state, std::string_view name) : table_(state.find(name)) {}

  [[nodiscard]] std::pair<sim::Row, sim::Row> rows_with(std::initializer_list<sim::Cell> key) const {
    if (table_ == nullptr || table_->schema().key_columns < key.size()) return {};
    return table_->find_rows(key);
  }

  [[nodiscard]] sim::Cell cell(sim::Row row, std::string_view column) const {
    const auto found = table_->find_column(column);
    return found ? table_->column(*found)[row] : 0;
  }

 private:
  const sim::Table* table_;
};

}  // namespace phalanx::client
