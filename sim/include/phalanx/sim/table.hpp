#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx::sim {

using Cell = std::int32_t;
using Row = std::uint32_t;

/// What a column's cells mean. Generic code needs it only to print and to validate them.
enum class ColumnType : std::uint8_t {
  integer,
  amount,
  tick,
  enumeration,
  flags,
  unit,
  effect_uid,
  team,
  unit_type,
  effect,
  ability,
  item,
};

struct ColumnSchema {
  std::string name;
  ColumnType type = ColumnType::integer;

  friend bool operator==(const ColumnSchema&, const ColumnSchema&) = default;
};

struct TableSchema {
  std::string name;
  /// Rows are unique in this many leading columns, and sorted by them as signed numbers.
  std::size_t key_columns = 1;
  std::vector<ColumnSchema> columns;

  friend bool operator==(const TableSchema&, const TableSchema&) = default;
};

/// Named columns of 32-bit cells, all of one length. It knows nothing of combat.
///
/// The columns share one block of memory. A server turns to each of thousands of small battles in a tick, and
/// finds none of them in the cache.
class Table {
 public:
  explicit Table(TableSchema schema);

  [[nodiscard]] const TableSchema& schema() const { return schema_; }
  [[nodiscard]] Row rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return schema_.columns.size(); }
  [[nodiscard]] std::span<const Cell> column(std::size_t column) const {
    return {cells_.data() + column * stride_, rows_};
  }
  [[nodiscard]] std::span<Cell> column(std::size_t column) {
    return {cells_.data() + column * stride_, rows_};
  }
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const;

  [[nodiscard]] std::vector<Cell> key(Row row) const;
  /// The rows `[first, second)` whose keys begin with `prefix`. An empty range is where they would be.
  [[nodiscard]] std::pair<Row, Row> find_rows(std::span<const Cell> prefix) const;
  [[nodiscard]] bool is_sorted() const;

  /// Gives its position.
  std::size_t add_column(ColumnSchema schema);
  /// New rows are zero.
  void resize(Row rows);
  /// `rows` ascend.
  void erase(std::span<const Row> rows);
  /// Opens rows of zeros. `rows` ascend, and are the positions that they have afterwards.
  void insert(std::span<const Row> rows);
  /// Trades rows with a table with the same schema.
  void swap_rows(Table& other);

  friend bool operator==(const Table& a, const Table& b);

 private:
  TableSchema schema_;
  std::vector<Cell> cells_;
  /// The rows that each column has room for.
  std::size_t stride_ = 0;
  Row rows_ = 0;
};

/// Orders a row of one table against a row of another with the same schema.
std::strong_ordering compare_keys(const Table& a, Row row_a, const Table& b, Row row_b);

}  // namespace phalanx::sim
