#include "phalanx/sim/table.hpp"

#include <algorithm>
#include <utility>

#include "phalanx/sim/result.hpp"

namespace phalanx::sim {

Table::Table(TableSchema schema) : schema_(std::move(schema)), columns_(schema_.columns.size()) {}

std::optional<std::size_t> Table::find_column(std::string_view name) const {
  for (std::size_t column = 0; column < columns(); ++column) {
    if (schema_.columns[column].name == name) return column;
  }
  return std::nullopt;
}

std::vector<Cell> Table::key(Row row) const {
  std::vector<Cell> cells(schema_.key_columns);
  for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = columns_[column][row];
  return cells;
}

std::pair<Row, Row> Table::find_rows(std::span<const Cell> prefix) const {
  std::pair<Row, Row> range{0, rows_};
  for (std::size_t column = 0; column < prefix.size(); ++column) {
    const auto top = columns_[column].begin();
    const auto [first, last] = std::equal_range(top + range.first, top + range.second, prefix[column]);
    range = {static_cast<Row>(first - top), static_cast<Row>(last - top)};
  }
  return range;
}

bool Table::is_sorted() const {
  for (Row row = 1; row < rows_; ++row) {
    if (std::is_gteq(compare_keys(*this, row - 1, *this, row))) return false;
  }
  return true;
}

std::vector<Cell>& Table::add_column(ColumnSchema schema) {
  schema_.columns.push_back(std::move(schema));
  return columns_.emplace_back(rows_);
}

void Table::resize(Row rows) {
  for (std::vector<Cell>& cells : columns_) cells.resize(rows);
  rows_ = rows;
}

void Table::erase(std::span<const Row> rows) {
  if (rows.empty()) return;
  ensure(rows.back() < rows_, "erased rows exist");
  for (std::vector<Cell>& cells : columns_) {
    auto kept_end = cells.begin() + rows.front();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Row run_end = i + 1 < rows.size() ? rows[i + 1] : rows_;
      kept_end = std::copy(cells.begin() + rows[i] + 1, cells.begin() + run_end, kept_end);
    }
  }
  resize(rows_ - static_cast<Row>(rows.size()));
}

void Table::insert(std::span<const Row> rows) {
  if (rows.empty()) return;
  const Row old_rows = rows_;
  ensure(rows.back() < old_rows + rows.size(), "inserted rows leave no gap");
  resize(old_rows + static_cast<Row>(rows.size()));
  for (std::vector<Cell>& cells : columns_) {
    auto run_end = cells.begin() + old_rows;
    for (auto i = static_cast<Row>(rows.size()); i-- > 0;) {
      const auto run_begin = cells.begin() + (rows[i] - i);
      std::copy_backward(run_begin, run_end, run_end + i + 1);
      cells[rows[i]] = 0;
      run_end = run_begin;
    }
  }
}

void Table::swap_rows(Table& other) {
  ensure(schema_ == other.schema_, "rows move between tables of one schema");
  for (std::size_t column = 0; column < columns(); ++column) columns_[column].swap(other.columns_[column]);
  std::swap(rows_, other.rows_);
}

std::strong_ordering compare_keys(const Table& a, Row row_a, const Table& b, Row row_b) {
  for (std::size_t column = 0; column < a.schema().key_columns; ++column) {
    const auto order = a.column(column)[row_a] <=> b.column(column)[row_b];
    if (std::is_neq(order)) return order;
  }
  return std::strong_ordering::equal;
}

}  // namespace phalanx::sim
