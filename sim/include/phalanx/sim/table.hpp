#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx::sim {

using Cell = std::int32_t;
using Row = std::uint32_t;
inline constexpr Row no_row = std::numeric_limits<Row>::max();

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

/// Who gets a column under fog. For a table's first column it says who gets the rows at all.
enum class Shown : std::uint8_t {
  to_own_team,  ///< The team of the unit, or the team, that the row belongs to.
  to_all,       ///< Also any enemy that sees it.
  to_nobody,
};

class Executor;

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
///
/// It notes which columns change, and which are *even*, with one value in every row. On any tick most are
/// unchanged or even, and so cost next to nothing to hash, to diff, or to shift when rows come and go.
class alignas(64) Table {
 public:
  explicit Table(TableSchema schema);

  [[nodiscard]] const TableSchema& schema() const { return schema_; }
  [[nodiscard]] Row rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return notes_.size(); }
  [[nodiscard]] std::span<const Cell> column(std::size_t column) const {
    return {cells_.data() + column * stride_, rows_};
  }
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const;

  [[nodiscard]] std::vector<Cell> key(Row row) const;
  /// The rows `[first, second)` whose keys begin with `prefix`. An empty range is where they would be.
  [[nodiscard]] std::pair<Row, Row> find_rows(std::span<const Cell> prefix) const;
  [[nodiscard]] bool is_sorted() const;

  /// It rises with every change, and is never 0. A copy goes on from its original's.
  [[nodiscard]] std::uint64_t edition() const { return edition_; }
  /// The edition that last changed a column.
  [[nodiscard]] std::uint64_t edition(std::size_t column) const { return notes_[column].edition; }
  /// A column that has become even may not say so until `survey`.
  [[nodiscard]] bool is_even(std::size_t column) const { return notes_[column].even_rows == rows_; }
  void survey();

  void set(std::size_t column, Row row, Cell value) {
    Cell& cell = cells_[column * stride_ + row];
    if (cell == value) return;
    cell = value;
    notes_[column] = {++edition_, std::min(notes_[column].even_rows, row)};
  }
  /// A column to write to, until the next call to this table.
  [[nodiscard]] std::span<Cell> edit(std::size_t column) {
    notes_[column] = {++edition_, 0};
    return {cells_.data() + column * stride_, rows_};
  }

  /// Gives its position.
  std::size_t add_column(ColumnSchema schema, Shown shown = Shown::to_own_team);
  /// Only a table that was declared, as those of `Tables` are, knows this. It is no part of the schema.
  [[nodiscard]] Shown shown(std::size_t column) const {
    return column < shown_.size() ? shown_[column] : Shown::to_own_team;
  }
  /// New rows are zero.
  void resize(Row rows);
  /// Drops the rows `leaving`, and opens rows of zeros at the positions that `coming` have afterwards. Both
  /// ascend.
  void replace(std::span<const Row> leaving, std::span<const Row> coming, const Executor& executor);
  void erase(std::span<const Row> rows);
  void insert(std::span<const Row> rows);
  /// Trades rows with a table with the same schema.
  void swap_rows(Table& other);

  friend bool operator==(const Table& a, const Table& b);

 private:
  struct ColumnNote {
    std::uint64_t edition = 0;
    /// At least this many rows, from the first, hold one value.
    Row even_rows = 0;
  };
  /// Neighbouring rows that stay, and move together.
  struct Shift {
    Row from = 0;
    Row to = 0;
    Row rows = 0;
  };

  void make_room(Row rows);
  void plan_shifts(std::span<const Row> leaving, std::span<const Row> coming);
  void shift_column(std::size_t column, std::span<const Row> leaving, std::span<const Row> coming);

  // What every tick reads comes first, and fills one cache line.
  std::uint64_t edition_ = 1;
  /// The rows that each column has room for.
  std::size_t stride_ = 0;
  Row rows_ = 0;
  std::vector<Cell> cells_;
  std::vector<ColumnNote> notes_;

  TableSchema schema_;
  std::vector<Shown> shown_;
  std::vector<Shift> shifts_;
};

/// Orders a row of one table against a row of another with the same schema.
std::strong_ordering compare_keys(const Table& a, Row row_a, const Table& b, Row row_b);

}  // namespace phalanx::sim
