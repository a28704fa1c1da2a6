#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "phalanx/proto/delta.hpp"
#include "places.hpp"

namespace phalanx::proto {
namespace {

/// Neighbouring rows that both tables have.
struct KeptRun {
  sim::Row before = 0;
  sim::Row after = 0;
  sim::Row rows = 0;
};

struct Alignment {
  std::vector<KeptRun> kept;
  std::vector<sim::Row> removed;
  std::vector<sim::Row> inserted;
};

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

/// It holds until this thread's next call.
const Alignment& align_rows(const sim::Table& before, const sim::Table& after) {
  thread_local Alignment alignment;
  alignment.kept.clear();
  alignment.removed.clear();
  alignment.inserted.clear();
  sim::Row from = 0;
  sim::Row to = 0;
  while (from < before.rows() && to < after.rows()) {
    const auto order = sim::compare_keys(before, from, after, to);
    if (std::is_lt(order)) {
      alignment.removed.push_back(from++);
    } else if (std::is_gt(order)) {
      alignment.inserted.push_back(to++);
    } else {
      const sim::Row rows = rows_alike(before, from, after, to);
      alignment.kept.push_back({from, to, rows});
      from += rows;
      to += rows;
    }
  }
  while (from < before.rows()) alignment.removed.push_back(from++);
  while (to < after.rows()) alignment.inserted.push_back(to++);
  return alignment;
}

class DifferenceWriter {
 public:
  explicit DifferenceWriter(v1::CellDifferences& out)
      : places_(*out.mutable_places()), amounts_(out.mutable_amounts()) {}

  void add(sim::Cell from, sim::Cell to) {
    if (from != to) {
      places_.add(place_);
      amounts_->Add(
          static_cast<sim::Cell>(static_cast<std::uint32_t>(to) - static_cast<std::uint32_t>(from)));
    }
    ++place_;
  }

  void add(std::span<const sim::Cell> from, std::span<const sim::Cell> to) {
    if (std::memcmp(from.data(), to.data(), from.size_bytes()) == 0) {
      place_ += from.size();
      return;
    }
    for (std::size_t row = 0; row < from.size(); ++row) add(from[row], to[row]);
  }

 private:
  PlaceWriter places_;
  google::protobuf::RepeatedField<std::int32_t>* amounts_;
  std::uint64_t place_ = 0;
};

void write_rows(std::span<const sim::Row> rows, PlaceList& list) {
  PlaceWriter places(list);
  for (const sim::Row row : rows) places.add(row);
}

void write_changed(const sim::Table& before, const sim::Table& after, std::span<const KeptRun> kept,
                   v1::CellDifferences& out) {
  DifferenceWriter writer(out);
  for (std::size_t column = 0; column < after.columns(); ++column) {
    const auto from = before.column(column);
    const auto to = after.column(column);
    for (const KeptRun& run : kept)
      writer.add(from.subspan(run.before, run.rows), to.subspan(run.after, run.rows));
  }
}

void write_filled(const sim::Table& after, std::span<const sim::Row> inserted, v1::CellDifferences& out) {
  DifferenceWriter writer(out);
  for (std::size_t column = 0; column < after.columns(); ++column) {
    const auto cells = after.column(column);
    sim::Cell above = 0;
    for (const sim::Row row : inserted) writer.add(std::exchange(above, cells[row]), cells[row]);
  }
}

/// Whether anything changed.
bool write_table(const sim::Table& before, const sim::Table& after, v1::TableDelta& out) {
  sim::ensure(std::max(before.rows(), after.rows()) * after.columns() <= INT32_MAX, "places fit 31 bits");
  const Alignment& alignment = align_rows(before, after);
  write_rows(alignment.removed, *out.mutable_removed());
  write_rows(alignment.inserted, *out.mutable_inserted());
  write_changed(before, after, alignment.kept, *out.mutable_changed());
  if (out.changed().places().empty()) out.clear_changed();
  if (!alignment.inserted.empty()) write_filled(after, alignment.inserted, *out.mutable_filled());
  return !alignment.removed.empty() || !alignment.inserted.empty() || out.has_changed();
}

void write_delta(const sim::State& before, const sim::State& after, v1::Delta& delta) {
  sim::ensure(before.tables.size() == after.tables.size(), "a delta's states have the same tables");
  for (std::size_t table = 0; table < after.tables.size(); ++table) {
    const sim::Table& from = before.tables[table];
    const sim::Table& to = after.tables[table];
    sim::ensure(from.columns() == to.columns(), "a delta's tables have the same columns");
    if (from.rows() == 0 && to.rows() == 0) continue;
    v1::TableDelta& out = *delta.add_tables();
    out.set_table(static_cast<std::uint32_t>(table));
    if (!write_table(from, to, out)) delta.mutable_tables()->RemoveLast();
  }
}

}  // namespace

v1::Delta make_delta(const sim::State& before, const sim::State& after) {
  v1::Delta delta;
  write_delta(before, after, delta);
  return delta;
}

v1::Delta make_snapshot(const sim::State& state) { return make_delta(state.emptied(), state); }

const v1::Delta& DeltaEncoder::advance(const sim::State& state) {
  delta_.Clear();
  write_delta(last_, state, delta_);
  sim::ensure(static_cast<bool>(apply_delta(delta_, last_, SIZE_MAX)), "our own delta applies");
  return delta_;
}

}  // namespace phalanx::proto
