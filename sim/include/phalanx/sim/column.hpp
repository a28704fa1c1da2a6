#pragma once

#include <bit>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::sim {

/// Where a column's cells lie, for a loop over many. It holds until rows come or go.
template <class T>
struct View {
  const Cell* cells = nullptr;

  T operator[](Row row) const { return std::bit_cast<T>(cells[row]); }
};

/// A column of a table, read and written as the type that it was declared with.
template <class T>
class Column {
 public:
  Column(Table& table, std::size_t position) : table_(&table), position_(position) {}

  T operator[](Row row) const { return view()[row]; }
  void set(Row row, T value) { table_->set(position_, row, std::bit_cast<Cell>(value)); }

  [[nodiscard]] View<T> view() const { return {cells().data()}; }
  [[nodiscard]] std::span<const Cell> cells() const { return table_->column(position_); }
  [[nodiscard]] std::span<Cell> edit() { return table_->edit(position_); }
  [[nodiscard]] std::uint64_t edition() const { return table_->edition(position_); }
  [[nodiscard]] bool is_even() const { return table_->is_even(position_); }
  /// True only if every row holds `value`, but not whenever they do.
  [[nodiscard]] bool is_all(T value) const { return is_even() && (cells().empty() || (*this)[0] == value); }

 private:
  Table* table_;
  std::size_t position_;
};

template <class T>
constexpr ColumnType column_type() {
  if (std::is_same_v<T, Fixed>) return ColumnType::amount;
  if (std::is_same_v<T, Tick>) return ColumnType::tick;
  if (std::is_same_v<T, UnitId>) return ColumnType::unit;
  if (std::is_same_v<T, EffectUid>) return ColumnType::effect_uid;
  if (std::is_same_v<T, Team>) return ColumnType::team;
  if (std::is_same_v<T, UnitTypeId>) return ColumnType::unit_type;
  if (std::is_same_v<T, EffectId>) return ColumnType::effect;
  if (std::is_same_v<T, AbilityId>) return ColumnType::ability;
  if (std::is_same_v<T, ItemId>) return ColumnType::item;
  if (std::is_same_v<T, SeatId> || std::is_same_v<T, OverrideId>) return ColumnType::integer;
  if (std::is_enum_v<T>) return ColumnType::enumeration;
  return std::is_unsigned_v<T> ? ColumnType::flags : ColumnType::integer;
}

/// Adds a table to a state. Each `declare` in a derived class adds a column and is its only mention:
/// hashing, deltas, diffs and views find it in the table.
class TypedTable {
 public:
  TypedTable(State& state, std::string name, std::size_t key_columns)
      : table_(&state.tables.emplace_back(TableSchema{std::move(name), key_columns, {}})) {}

  [[nodiscard]] Row rows() const { return table_->rows(); }
  [[nodiscard]] const Table& table() const { return *table_; }
  [[nodiscard]] Table& table() { return *table_; }

  /// Adds a row of zeros at the end.
  Row append() {
    table_->resize(rows() + 1);
    return rows() - 1;
  }

 protected:
  template <class T>
  Column<T> declare(std::string name, Shown shown = Shown::to_own_team) {
    return Column<T>(*table_, table_->add_column({std::move(name), column_type<T>()}, shown));
  }

 private:
  Table* table_;
};

}  // namespace phalanx::sim
