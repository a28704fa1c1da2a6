#include "row_alignment.hpp"

#include <algorithm>

namespace phalanx::proto {
namespace {

/// How many rows from these two on have equal keys.
sim::Row rows_alike(const sim::Table& before, sim::Row from, const sim::Table& after, sim::Row to) {
  // In blocks, so that a first key column that runs on alike is not searched again after every break.
  constexpr sim::Row block_rows = 64;

  const sim::Row most = std::min(before.rows() - from, after.rows() - to);
  sim::Row alike = 0;
  for (sim::Row found = block_rows; found == block_rows; alike += found) {
    found = std::min(block_rows, most - alike);
    for (std::size_t column = 0; column < before.schema().key_columns; ++column) {
      const auto ours = before.column(column).subspan(from + alike, found);
      const auto theirs = after.column(column).subspan(to + alike, found);
      found = static_cast<sim::Row>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
    }
  }
  return alike;
}

}  // namespace

void RowAlignment::clear() {
  removed.clear();
  inserted.clear();
}

void RowAlignment::find(const sim::Table& before, const sim::Table& after) {
  sim::Row from = 0;
  sim::Row to = 0;
  while (from < before.rows() && to < after.rows()) {
    const auto order = sim::compare_keys(before, from, after, to);
    if (std::is_lt(order)) {
      removed.push_back(from++);
    } else if (std::is_gt(order)) {
      inserted.push_back(to++);
    } else {
      const sim::Row rows = rows_alike(before, from, after, to);
      from += rows;
      to += rows;
    }
  }
  while (from < before.rows()) removed.push_back(from++);
  while (to < after.rows()) inserted.push_back(to++);
}

}  // namespace phalanx::proto
