#include "phalanx/sim/table.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "phalanx/sim/executor.hpp"
#include "phalanx/sim/result.hpp"

namespace phalanx::sim {

Table::Table(TableSchema schema) : notes_(schema.columns.size(), {1, 0}), schema_(std::move(schema)) {}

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

void Table::survey() {
  constexpr Row block = 256;
  for (std::size_t position = 0; position < columns(); ++position) {
    const std::span<const Cell> cells = column(position);
    Row& even = notes_[position].even_rows;
    even = std::max(even, std::min<Row>(rows_, 1));
    while (rows_ - even >= block &&
           std::ranges::equal(cells.subspan(even, block), cells.subspan(even - 1, block)))
      even += block;
    while (even < rows_ && cells[even] == cells[0]) ++even;
  }
}

std::size_t Table::add_column(ColumnSchema schema, Shown shown) {
  shown_.resize(columns());
  shown_.push_back(shown);
  schema_.columns.push_back(std::move(schema));
  notes_.push_back({++edition_, rows_});
  cells_.resize(columns() * stride_);
  return columns() - 1;
}

void Table::make_room(Row rows) {
  if (rows <= stride_) return;
  // An odd number of cache lines, so that the cells of one row do not all compete for one set.
  constexpr std::size_t line = 16;
  const std::size_t wanted = std::max<std::size_t>(rows, stride_ + stride_ / 2);
  const std::size_t stride = wanted < 4 * line ? wanted : ((wanted + line - 1) / line | 1U) * line;
  std::vector<Cell> cells(columns() * stride);
  for (std::size_t i = 0; i < columns(); ++i) std::ranges::copy(column(i), cells.data() + i * stride);
  cells_ = std::move(cells);
  stride_ = stride;
}

void Table::resize(Row rows) {
  make_room(rows);
  ++edition_;
  for (std::size_t i = 0; i < columns(); ++i) {
    if (rows > rows_) std::fill_n(cells_.data() + i * stride_ + rows_, rows - rows_, 0);
    notes_[i] = {edition_, std::min(notes_[i].even_rows, rows)};
  }
  rows_ = rows;
}

void Table::plan_shifts(std::span<const Row> leaving, std::span<const Row> coming) {
  shifts_.clear();
  auto leaves = leaving.begin();
  auto comes = coming.begin();
  for (Row from = 0, to = 0; from < rows_;) {
    if (leaves != leaving.end() && *leaves == from) {
      ++leaves;
      ++from;
    } else if (comes != coming.end() && *comes == to) {
      ++comes;
      ++to;
    } else {
      const Row rows = std::min((leaves != leaving.end() ? *leaves : rows_) - from,
                                comes != coming.end() ? *comes - to : rows_);
      if (from != to) shifts_.push_back({from, to, rows});
      from += rows;
      to += rows;
    }
  }
}

void Table::shift_column(std::size_t column, std::span<const Row> leaving, std::span<const Row> coming) {
  Cell* cells = cells_.data() + column * stride_;
  const auto rows = static_cast<Row>(rows_ - leaving.size() + coming.size());
  const Cell first = rows_ > 0 ? cells[0] : 0;
  Row even = notes_[column].even_rows;
  if (even == rows_) {
    if (rows > rows_) std::fill(cells + rows_, cells + rows, first);
    even = rows;
  } else {
    // In this order no row is written over before it has moved.
    for (const auto [from, to, count] : shifts_) {
      if (to < from) std::copy(cells + from, cells + from + count, cells + to);
    }
    for (const auto [from, to, count] : std::views::reverse(shifts_)) {
      if (to > from) std::copy_backward(cells + from, cells + from + count, cells + to + count);
    }
    even = std::min(even, leaving.empty() ? even : leaving.front());
  }
  if (!coming.empty() && (first != 0 || even < rows)) {
    for (const Row row : coming) cells[row] = 0;
    even = std::min(even, coming.front());
  }
  notes_[column] = {edition_, even};
}

void Table::replace(std::span<const Row> leaving, std::span<const Row> coming, const Executor& executor) {
  if (leaving.empty() && coming.empty()) return;
  const auto rows = static_cast<Row>(rows_ - leaving.size() + coming.size());
  ensure(leaving.empty() || leaving.back() < rows_, "erased rows exist");
  ensure(coming.empty() || coming.back() < rows, "inserted rows leave no gap");
  make_room(rows);
  plan_shifts(leaving, coming);
  ++edition_;
  executor.share(rows_, columns(), [&](std::size_t column) { shift_column(column, leaving, coming); });
  rows_ = rows;
}

void Table::erase(std::span<const Row> rows) { replace(rows, {}, serial_executor); }
void Table::insert(std::span<const Row> rows) { replace({}, rows, serial_executor); }

void Table::swap_rows(Table& other) {
  ensure(schema_ == other.schema_, "rows move between tables of one schema");
  cells_.swap(other.cells_);
  std::swap(stride_, other.stride_);
  std::swap(rows_, other.rows_);
  for (Table* table : {this, &other}) {
    std::ranges::fill(table->notes_, ColumnNote{++table->edition_, 0});
    table->survey();
  }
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
