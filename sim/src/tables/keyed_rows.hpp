#pragma once

#include "numbers/runs.hpp"
#include "phalanx/sim/pool.hpp"
#include "phalanx/sim/table.hpp"

namespace phalanx::sim {

/// Opens a row for each of the keys, which ascend and are all new, and gives those rows. Their other cells
/// are 0.
template <class Keys>
List<Row> insert_keys(Pool& pool, Table& table, const Keys& keys) {
  List<Row> rows(pool);
  for (const auto& key : keys) rows.push_back(table.find_rows(key).first + static_cast<Row>(rows.size()));
  if (rows.empty()) return rows;
  table.insert(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t column = 0; column < keys[i].size(); ++column)
      table.set(column, rows[i], keys[i][column]);
  }
  return rows;
}

/// Erases the rows whose key begins with one of `firsts`, and the rows `others`.
template <class Firsts>
void erase_keys(Pool& pool, Table& table, const Firsts& firsts, std::span<const Row> others = {}) {
  if (table.rows() == 0) return;
  List<Row> rows(others.begin(), others.end(), pool);
  for (const auto first : firsts) {
    for (auto [row, end] = table.find_rows(std::array{static_cast<Cell>(first)}); row < end; ++row)
      rows.push_back(row);
  }
  sort_and_drop_repeats(rows);
  if (!rows.empty()) table.erase(rows);
}

}  // namespace phalanx::sim
