#include "phalanx/sim/table.hpp"

#include <algorithm>
#include <utility>

#include "phalanx/sim/result.hpp"

namespace phalanx::sim {

Table::Table(TableSchema schema) : schema_(std::move(schema)) {}

std::optional<std::size_t> Table::find_column(std::string_view name) const {
  for (std::size_t column = 0; column < columns(); ++column) {
    if (schema_.columns[column].name == name) return column;
  }
  return std::nullopt;
}

std::vector<Cell> Table::key(Row row) const {
  std::vector<Cell> cells(schema_.key_columns);
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = column(i)[row];
  return cells;
}

std::pair<Row, Row> Table::find_rows(std::span<const Cell> prefix) const {
  std::pair<Row, Row> range{0, rows_};
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    const auto top = column(i).begin();
    const auto [first, last] = std::equal_range(top + range.first, top + range.second, prefix[i]);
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

std::size_t Table::add_column(ColumnSchema schema) {
  schema_.columns.push_back(std::move(schema));
  cells_.resize(columns() * stride_);
  return columns() - 1;
}

void Table::resize(Row rows) {
  if (rows > stride_) {
    // An odd number of cache lines, so that the cells of one row do not all compete for one set.
    constexpr std::size_t line = 16;
    const std::size_t wanted = std::max<std::size_t>(rows, stride_ + stride_ / 2);
    const std::size_t stride = wanted < 4 * line ? wanted : ((wanted + line - 1) / line | 1U) * line;
    std::vector<Cell> cells(columns() * stride);
    for (std::size_t i = 0; i < columns(); ++i) std::ranges::copy(column(i), cells.data() + i * stride);
    cells_ = std::move(cells);
    stride_ = stride;
  }
  const Row old_rows = std::exchange(rows_, rows);
  for (std::size_t i = 0; i < columns() && rows > old_rows; ++i)
    std::ranges::fill(column(i).subspan(old_rows), 0);
}

void Table::erase(std::span<const Row> rows) {
  if (rows.empty()) return;
  ensure(rows.back() < rows_, "erased rows exist");
  for (std::size_t position = 0; position < columns(); ++position) {
    const std::span<Cell> cells = column(position);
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
  for (std::size_t position = 0; position < columns(); ++position) {
    const std::span<Cell> cells = column(position);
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
  cells_.swap(other.cells_);
  std::swap(stride_, other.stride_);
  std::swap(rows_, other.rows_);
}

bool operator==(const Table& a, const Table& b) {
  if (a.rows_ != b.rows_ || a.schema_ != b.schema_) return false;
  for (std::size_t i = 0; i < a.columns(); ++i) {
    if (!std::ranges::equal(a.column(i), b.column(i))) return false;
  }
  return true;
}

std::strong_ordering compare_keys(const Table& a, Row row_a, const Table& b, Row row_b) {
  for (std::size_t column = 0; column < a.schema().key_columns; ++column) {
    const auto order = a.column(column)[row_a] <=> b.column(column)[row_b];
    if (std::is_neq(order)) return order;
  }
  return std::strong_ordering::equal;
}

}  // namespace phalanx::sim
