#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "index_list.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::proto {
namespace {

sim::Cell wrapping_sum(sim::Cell a, sim::Cell b) {
  return static_cast<sim::Cell>(static_cast<std::uint32_t>(a) + static_cast<std::uint32_t>(b));
}

bool fits_cells(const v1::CellDifferences& differences, std::uint64_t cells) {
  const IndexListExtent extent = extent_of(differences.places());
  return extent.end <= cells && std::cmp_equal(extent.count, differences.amounts_size());
}

/// The table's rows afterwards.
sim::Result<std::uint64_t> check_table(const v1::TableDelta& delta, const sim::Table& table) {
  const IndexListExtent removed = extent_of(delta.removed());
  if (removed.end > table.rows()) return sim::Error{"it removes a row that is not there"};
  const std::uint64_t kept = table.rows() - removed.count;
  for (std::size_t first_free = 0; const v1::Prediction& prediction : delta.predicted()) {
    if (prediction.column() < first_free || prediction.column() >= table.columns())
      return sim::Error{"it predicts a column that is unknown or out of order"};
    first_free = prediction.column() + 1;
  }
  if (!fits_cells(delta.changed(), kept * table.columns()))
    return sim::Error{"its changed cells do not fit the rows that stay"};

  const IndexListExtent inserted = extent_of(delta.inserted());
  if (inserted.end > kept + inserted.count) return sim::Error{"it inserts a row past the end"};
  // Each new row's key differs from the one before, so rows cost bytes, and a few cannot claim millions.
  if (std::cmp_greater(inserted.count, delta.filled().amounts_size() + 1LL))
    return sim::Error{"it inserts more rows than it has keys for"};
  if (!fits_cells(delta.filled(), inserted.count * table.columns()))
    return sim::Error{"its filled cells do not fit the new rows"};
  if (kept + inserted.count > INT32_MAX) return sim::Error{"it has too many rows"};
  return kept + inserted.count;
}

sim::Result<> check_delta(const v1::Delta& delta, const sim::State& state, std::size_t max_cells) {
  std::uint64_t cells = 0;
  for (const sim::Table& table : state.tables) cells += table.rows() * table.columns();

  std::size_t first_free = 0;
  for (const v1::TableDelta& changes : delta.tables()) {
    if (changes.table() < first_free || changes.table() >= state.tables.size())
      return sim::Error{"malformed delta: table " + std::to_string(changes.table()) +
                        " is unknown or out of order"};
    first_free = changes.table() + 1;
    const sim::Table& table = state.tables[changes.table()];
    const auto rows = check_table(changes, table);
    if (!rows)
      return sim::Error{"malformed delta for table " + sim::quote(table.schema().name) + ": " +
                        rows.error().message};
    cells = cells - table.rows() * table.columns() + *rows * table.columns();
  }
  if (cells > max_cells) {
    return sim::Error{"a delta makes a state of " + std::to_string(cells) + " cells; the limit is " +
                      std::to_string(max_cells)};
  }
  return {};
}

std::vector<sim::Row> read_rows(const IndexList& list) {
  std::vector<sim::Row> rows(extent_of(list).count);
  IndexListReader places(list);
  for (sim::Row& row : rows) row = static_cast<sim::Row>(places.next());
  return rows;
}

void change_cells(const v1::CellDifferences& changed, sim::Table& table) {
  IndexListReader places(changed.places());
  auto amount = changed.amounts().begin();
  std::uint64_t place = places.next();
  for (std::size_t column = 0; place != IndexListReader::no_more; ++column) {
    const std::span<const sim::Cell> cells = table.column(column);
    const std::uint64_t top = column * cells.size();
    for (; place < top + cells.size(); place = places.next())
      table.set(column, static_cast<sim::Row>(place - top), wrapping_sum(cells[place - top], *amount++));
  }
}

void fill_rows(const v1::CellDifferences& filled, std::span<const sim::Row> rows, sim::Table& table) {
  IndexListReader places(filled.places());
  auto amount = filled.amounts().begin();
  std::uint64_t next_place = places.next();
  std::uint64_t place = 0;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    sim::Cell value = 0;
    for (const sim::Row row : rows) {
      if (place++ == next_place) {
        value = wrapping_sum(value, *amount++);
        next_place = places.next();
      }
      table.set(column, row, value);
    }
  }
}

}  // namespace

sim::Result<> apply_delta(const v1::Delta& delta, sim::State& state, std::size_t max_cells) {
  if (auto checked = check_delta(delta, state, max_cells); !checked) return checked;
  for (const v1::TableDelta& changes : delta.tables()) {
    sim::Table& table = state.tables[changes.table()];
    table.erase(read_rows(changes.removed()));
    for (const v1::Prediction& prediction : changes.predicted())
      std::ranges::replace(table.edit(prediction.column()), prediction.before(), prediction.after());
    change_cells(changes.changed(), table);
    const std::vector<sim::Row> inserted = read_rows(changes.inserted());
    if (inserted.empty()) continue;
    table.insert(inserted);
    fill_rows(changes.filled(), inserted, table);
    table.survey();
  }
  return {};
}

sim::Result<sim::State> read_snapshot(const v1::Delta& snapshot, const sim::State& schema,
                                      std::size_t max_cells) {
  sim::State state = schema.emptied();
  if (const auto applied = apply_delta(snapshot, state, max_cells); !applied) return applied.error();
  for (const sim::Table& table : state.tables) {
    if (!table.is_sorted())
      return sim::Error{"malformed snapshot: table " + sim::quote(table.schema().name) +
                        " is not in key order"};
  }
  return state;
}

}  // namespace phalanx::proto
