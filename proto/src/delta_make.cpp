#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "index_list.hpp"
#include "per_thread.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/proto/field_writer.hpp"
#include "row_alignment.hpp"

namespace phalanx::proto {
namespace {

using sim::Cell;
using sim::Row;
using sim::Table;

/// A `CellDifferences` in the making.
class Differences {
 public:
  void clear() {
    places_.clear();
    amounts_.clear();
  }

  void add(std::uint64_t place, Cell from, Cell to) {
    if (from == to) return;
    places_.add(place);
    amounts_.push_back(static_cast<Cell>(static_cast<std::uint32_t>(to) - static_cast<std::uint32_t>(from)));
  }

  void write(FieldWriter& out, int field) const {
    if (amounts_.empty()) return;
    out.message(field, [&] {
      out.packed_sint32(v1::CellDifferences::kPlacesFieldNumber, places_.entries());
      out.packed_sint32(v1::CellDifferences::kAmountsFieldNumber, amounts_);
    });
  }

 private:
  IndexListWriter places_;
  std::vector<Cell> amounts_;
};

struct ChangedColumn {
  std::size_t column = 0;
  std::vector<Row> rows;

  void find(const Table& before, const Table& after, const sim::Kernels& kernels) {
    std::array<Row, 2048> found;
    rows.clear();
    for (std::size_t first = 0; first < after.rows(); first += found.size()) {
      const std::size_t length = std::min(found.size(), after.rows() - first);
      const std::size_t count =
          kernels.find_changed(before.column(column).subspan(first, length),
                               after.column(column).subspan(first, length), found.data());
      for (std::size_t i = 0; i < count; ++i) rows.push_back(static_cast<Row>(first + found[i]));
    }
  }
};

/// What most of a column's changes are from and to, if foretelling that of every such cell is mostly right.
std::optional<std::pair<Cell, Cell>> predict(std::span<const Cell> before, std::span<const Cell> after,
                                             std::span<const Row> changed) {
  constexpr std::ptrdiff_t cells_worth_predicting = 6;
  if (std::ssize(changed) < cells_worth_predicting) return std::nullopt;
  const auto change_of = [&](Row row) { return std::pair(before[row], after[row]); };
  // Boyer and Moore's vote.
  std::pair<Cell, Cell> favourite;
  for (std::size_t lead = 0; const Row row : changed) {
    if (lead == 0) favourite = change_of(row);
    lead = change_of(row) == favourite ? lead + 1 : lead - 1;
  }
  const std::ptrdiff_t right = std::ranges::count(changed, favourite, change_of);
  if (right < cells_worth_predicting || 2 * right < std::ssize(changed)) return std::nullopt;
  const std::ptrdiff_t wrong = std::ranges::count(before, favourite.first) - right;
  return right - wrong >= cells_worth_predicting ? std::optional(favourite) : std::nullopt;
}

/// Writes the fields of one `TableDelta`. It is kept only for its memory.
class TableWriter {
 public:
  /// Brings `last` up to `now`. Only columns of a later edition than `since` can differ.
  void write_changes(FieldWriter& out, Table& last, const Table& now, std::uint64_t since,
                     const sim::Executor& executor) {
    rows_.clear();
    for (std::size_t key = 0; key < now.schema().key_columns; ++key) {
      if (now.edition(key) <= since) continue;
      rows_.find(last, now);
      break;
    }
    replace_rows(last, now, executor);
    write_rows(out, v1::TableDelta::kRemovedFieldNumber, rows_.removed);
    cells_.clear();
    for (ChangedColumn& changed : find_changes(last, now, since, executor)) {
      write_prediction(out, changed, last, now, executor.kernels());
      take_changes(changed, last, now);
    }
    cells_.write(out, v1::TableDelta::kChangedFieldNumber);
    write_new_rows(out, now);
  }

  void write_all(FieldWriter& out, const Table& table) {
    rows_.inserted.resize(table.rows());
    std::iota(rows_.inserted.begin(), rows_.inserted.end(), Row{0});
    write_new_rows(out, table);
  }

 private:
  void replace_rows(Table& last, const Table& now, const sim::Executor& executor) const {
    if (rows_.removed.empty() && rows_.inserted.empty()) return;
    last.replace(rows_.removed, rows_.inserted, executor);
    for (std::size_t column = 0; column < now.columns(); ++column) {
      for (const Row row : rows_.inserted) last.set(column, row, now.column(column)[row]);
    }
    last.survey();
  }

  std::span<ChangedColumn> find_changes(const Table& last, const Table& now, std::uint64_t since,
                                        const sim::Executor& executor) {
    std::size_t count = 0;
    for (std::size_t column = 0; column < now.columns() && now.rows() > 0; ++column) {
      if (now.edition(column) <= since ||
          (now.is_even(column) && last.is_even(column) && now.column(column)[0] == last.column(column)[0]))
        continue;
      if (count == columns_.size()) columns_.emplace_back();
      columns_[count++].column = column;
    }
    executor.share(count * now.rows() / 4, count,
                   [&](std::size_t i) { columns_[i].find(last, now, executor.kernels()); });
    return std::span(columns_).first(count);
  }

  static void write_prediction(FieldWriter& out, ChangedColumn& changed, Table& last, const Table& now,
                               const sim::Kernels& kernels) {
    const auto prediction = predict(last.column(changed.column), now.column(changed.column), changed.rows);
    if (!prediction) return;
    out.message(v1::TableDelta::kPredictedFieldNumber, [&] {
      out.number(v1::Prediction::kColumnFieldNumber, static_cast<std::int64_t>(changed.column));
      out.sint32(v1::Prediction::kBeforeFieldNumber, prediction->first);
      out.sint32(v1::Prediction::kAfterFieldNumber, prediction->second);
    });
    std::ranges::replace(last.edit(changed.column), prediction->first, prediction->second);
    changed.find(last, now, kernels);
  }

  // A new row differs only where a prediction has struck it. The receiver has no such row yet.
  void take_changes(const ChangedColumn& changed, Table& last, const Table& now) {
    const std::vector<Row>& inserted = rows_.inserted;
    const std::uint64_t top = changed.column * (now.rows() - inserted.size());
    const std::span<const Cell> before = last.column(changed.column);
    const std::span<const Cell> after = now.column(changed.column);
    std::size_t new_above = 0;
    for (const Row row : changed.rows) {
      while (new_above < inserted.size() && inserted[new_above] < row) ++new_above;
      if (new_above == inserted.size() || inserted[new_above] != row)
        cells_.add(top + row - new_above, before[row], after[row]);
      last.set(changed.column, row, after[row]);
    }
  }

  void write_rows(FieldWriter& out, int field, std::span<const Row> rows) {
    places_.clear();
    for (const Row row : rows) places_.add(row);
    out.packed_sint32(field, places_.entries());
  }

  void write_new_rows(FieldWriter& out, const Table& table) {
    const std::span<const Row> rows = rows_.inserted;
    if (rows.empty()) return;
    write_rows(out, v1::TableDelta::kInsertedFieldNumber, rows);
    cells_.clear();
    for (std::size_t column = 0; column < table.columns(); ++column) {
      const std::span<const Cell> cells = table.column(column);
      std::uint64_t place = column * rows.size();
      Cell above = 0;
      for (const Row row : table.is_even(column) ? rows.first(1) : rows)
        cells_.add(place++, std::exchange(above, cells[row]), cells[row]);
    }
    cells_.write(out, v1::TableDelta::kFilledFieldNumber);
  }

  RowAlignment rows_;
  std::vector<ChangedColumn> columns_;
  IndexListWriter places_;
  Differences cells_;
};

/// Leaves the table out if `write` adds nothing.
template <class Write>
void write_table(std::string& delta, std::size_t position, const Table& table, const Write& write) {
  sim::ensure(table.rows() * table.columns() <= INT32_MAX, "places fit 31 bits");
  const std::size_t start = delta.size();
  bool is_empty = false;
  FieldWriter out(delta);
  out.message(v1::Delta::kTablesFieldNumber, [&] {
    out.number(v1::TableDelta::kTableFieldNumber, static_cast<std::int64_t>(position));
    const std::size_t before = delta.size();
    write(out);
    is_empty = delta.size() == before;
  });
  if (is_empty) delta.resize(start);
}

}  // namespace

v1::Delta parse_own_delta(std::string_view bytes) {
  v1::Delta delta;
  sim::ensure(bytes.size() <= INT32_MAX && delta.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())),
              "our own delta parses");
  return delta;
}

v1::Delta make_delta(const sim::State& before, const sim::State& after) {
  return parse_own_delta(DeltaEncoder(before).advance(after));
}

v1::Delta make_snapshot(const sim::State& state) {
  std::string delta;
  TableWriter writer;
  for (std::size_t position = 0; const Table& table : state.tables)
    write_table(delta, position++, table, [&](FieldWriter& out) { writer.write_all(out, table); });
  return parse_own_delta(delta);
}

DeltaEncoder::DeltaEncoder(sim::State start) : last_(std::move(start)), editions_(last_.tables.size()) {}

std::string_view DeltaEncoder::advance(const sim::State& state, const sim::Executor& executor) {
  std::ranges::fill(editions_, 0);
  const std::string_view delta = advance_by_editions(state, executor);
  std::ranges::fill(editions_, 0);
  return delta;
}

std::string_view DeltaEncoder::advance(const sim::Battle& battle) {
  return advance_by_editions(battle.state(), battle.executor());
}

std::string_view DeltaEncoder::advance_by_editions(const sim::State& state, const sim::Executor& executor) {
  // One for each thread and not for each match, so that it is in the cache. No job of a delta makes another.
  PHALANX_PER_THREAD TableWriter writer;

  sim::ensure(last_.tables.size() == state.tables.size(), "a delta's states have the same tables");
  delta_.clear();
  for (std::size_t position = 0; position < editions_.size(); ++position) {
    const Table& now = state.tables[position];
    const std::uint64_t since = std::exchange(editions_[position], now.edition());
    if (since == now.edition()) continue;
    Table& last = last_.tables[position];
    sim::ensure(last.columns() == now.columns(), "a delta's tables have the same columns");
    write_table(delta_, position, now,
                [&](FieldWriter& out) { writer.write_changes(out, last, now, since, executor); });
  }
  return delta_;
}

}  // namespace phalanx::proto
