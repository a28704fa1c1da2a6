#include "view/table_view.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "numbers/radix_sort.hpp"

namespace phalanx::sim {

namespace {

/// How many items two lists have in common at their start.
template <class T>
Row count_alike(const std::vector<T>& some, const std::vector<T>& others) {
  constexpr std::size_t block = 256;
  const std::size_t most = std::min(some.size(), others.size());
  std::size_t alike = 0;
  while (most - alike >= block &&
         std::ranges::equal(std::span(some).subspan(alike, block), std::span(others).subspan(alike, block)))
    alike += block;
  while (alike < most && some[alike] == others[alike]) ++alike;
  return static_cast<Row>(alike);
}

}  // namespace

TableView::TableView(Table& shown, const Catalog& catalog)
    : shown_(&shown),
      is_roster_(shown.schema().name == "roster"),
      is_effects_(shown.schema().name == "effects"),
      keys_(shown.schema().key_columns),
      editions_(shown.columns()) {
  const ColumnType first = shown.schema().columns.front().type;
  if (first == ColumnType::unit) {
    owner_ = Owner::unit;
  } else if (first == ColumnType::team) {
    owner_ = Owner::team;
  } else if (shown.find_column("seen_by")) {
    owner_ = Owner::place;
  }
  for (const Label& effect : catalog.effects.labels()) is_private_.push_back(effect.is_private);
}

/// A view lists the units that its team remembers, whether or not it sees them.
void TableView::pick_roster(const Knowledge& knowledge) {
  resize_picks(knowledge.units().size());
  std::size_t count = 0;
  for (const Cell unit : knowledge.units()) {
    const Cell known = knowledge.number_of(unit);
    if (known <= (count > 0 ? keys_[0][count - 1] : 0)) continue;
    rows_[count] = knowledge.roster_row(unit);
    own_masks_[count] = knowledge.of(unit) >= Acquaintance::late ? -1 : 0;
    keys_[0][count++] = known;
  }
  resize_picks(count);
}

void TableView::resize_picks(std::size_t rows) {
  rows_.resize(rows);
  own_masks_.resize(rows);
  keys_[0].resize(rows);
}

void TableView::pick_by_unit(const Table& truth, const Knowledge& knowledge) {
  const bool shows_enemies = shown_->shown(0) == Shown::to_all;
  const std::span<const Cell> owners = truth.column(0);
  if (numbered_.size() < owners.size()) numbered_.resize(owners.size());
  std::size_t count = 0;
  for (Row row = 0; row < owners.size(); ++row) {
    const Acquaintance how = knowledge.of(owners[row]);
    numbered_[count] = {static_cast<std::uint32_t>(knowledge.number_of(owners[row])), row};
    count += how == Acquaintance::own ? 1 : 0;
    count += how == Acquaintance::seen && shows_enemies ? 1 : 0;
  }
  const std::span<NumberedRow> picked = std::span(numbered_).first(count);
  if (!std::ranges::is_sorted(picked, {}, &NumberedRow::key))
    radix_sort(picked, spare_, static_cast<std::uint64_t>(knowledge.highest_number()));
  resize_picks(count);
  std::ranges::transform(picked, rows_.begin(), &NumberedRow::row);
  std::ranges::transform(picked, keys_[0].begin(),
                         [](NumberedRow each) { return static_cast<Cell>(each.key); });
  std::ranges::transform(rows_, own_masks_.begin(), [&](Row row) {
    return !shows_enemies || knowledge.of(owners[row]) == Acquaintance::own ? -1 : 0;
  });
}

void TableView::pick_instances(const State& battle, const Table& truth, const Knowledge& knowledge) {
  const Table& seen = *battle.find("seen_instances");
  const std::span<const Cell> effects = truth.column(1);
  const std::span<const Cell> uids = truth.column(2);
  // The two tables are in one order, so one pass gives each instance its number.
  scratch_.assign(truth.rows(), 0);
  auto [known, end] = seen.find_rows(std::array{number(knowledge.team())});
  const auto key_at = [](const Table& table, std::size_t first, Row row) {
    return std::tuple(table.column(first)[row], table.column(first + 1)[row], table.column(first + 2)[row]);
  };
  for (Row row = 0; row < truth.rows() && known < end; ++row) {
    while (known < end && seen.column(3)[known] != uids[row] &&
           key_at(seen, 1, known) < key_at(truth, 0, row))
      ++known;
    if (known < end && seen.column(3)[known] == uids[row]) scratch_[row] = seen.column(4)[known++];
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const auto effect = static_cast<std::size_t>(effects[rows_[i]]);
    if (scratch_[rows_[i]] == 0 ||
        (own_masks_[i] == 0 && (effect >= is_private_.size() || is_private_[effect])))
      continue;
    std::tie(rows_[kept], own_masks_[kept], keys_[0][kept]) =
        std::tuple(rows_[i], own_masks_[i], keys_[0][i]);
    // A team may have numbered a holder's older instance after a newer one.
    for (std::size_t at = kept++;
         at > 0 && keys_[0][at - 1] == keys_[0][at] && effects[rows_[at - 1]] == effects[rows_[at]] &&
         scratch_[rows_[at - 1]] > scratch_[rows_[at]];
         --at)
      std::swap(rows_[at - 1], rows_[at]);
  }
  resize_picks(kept);
  for (const Row row : rows_) keys_[2].push_back(scratch_[row]);
}

/// Their key is a tick, a source and a count. The first two would betray a source that is not seen, and the
/// count others that are not.
void TableView::pick_by_place(const Table& truth, const Knowledge& knowledge) {
  const auto column = [&](std::string_view name) {
    return truth.column(truth.find_column(name).value_or(0));
  };
  const std::span<const Cell> seen_by = column("seen_by");
  const std::span<const Cell> x = column("x");
  const std::span<const Cell> y = column("y");
  const std::span<const Cell> sources = truth.column(1);
  std::vector<std::tuple<Cell, Cell, Cell, Cell, Row>> found;
  for (Row row = 0; row < truth.rows(); ++row) {
    if ((static_cast<std::uint32_t>(seen_by[row]) & sight_bit(knowledge.team())) == 0) continue;
    const Cell source = knowledge.name_of(sources[row]);
    found.emplace_back(source != 0 ? truth.column(0)[row] : 0, source, source != 0 ? 0 : x[row],
                       source != 0 ? 0 : y[row], row);
  }
  std::ranges::sort(found);
  for (const auto& [tick, source, across, down, row] : found) {
    const bool follows = !rows_.empty() && keys_[0].back() == tick && keys_[1].back() == source;
    keys_[2].push_back(follows ? keys_[2].back() + 1 : 0);
    keys_[1].push_back(source);
    keys_[0].push_back(tick);
    rows_.push_back(row);
    own_masks_.push_back(knowledge.of(sources[row]) >= Acquaintance::late ? -1 : 0);
  }
}

void TableView::pick_rows(const State& battle, const Table& truth, const Knowledge& knowledge) {
  rows_.clear();
  own_masks_.clear();
  for (std::vector<Cell>& key : keys_) key.clear();
  const Shown shown = shown_->shown(0);
  if (shown == Shown::to_nobody || truth.rows() == 0) return;
  if (is_roster_) {
    pick_roster(knowledge);
  } else if (owner_ == Owner::unit) {
    pick_by_unit(truth, knowledge);
    if (is_effects_) pick_instances(battle, truth, knowledge);
  } else if (owner_ == Owner::place && shown == Shown::to_all) {
    pick_by_place(truth, knowledge);
  } else if (owner_ == Owner::team || shown == Shown::to_all) {
    const auto [first, end] = owner_ == Owner::team ? truth.find_rows(std::array{number(knowledge.team())})
                                                    : std::pair(Row{0}, Row{0});
    rows_.resize(shown == Shown::to_all ? truth.rows() : end - first);
    std::iota(rows_.begin(), rows_.end(), shown == Shown::to_all ? 0 : first);
    own_masks_.resize(rows_.size());
    std::fill_n(own_masks_.begin() + (shown == Shown::to_all ? first : 0), end - first, -1);
  }
}

void TableView::cut_into_pieces() {
  // Fewer rows are quicker to fetch one by one.
  constexpr Row shortest_block = 16;
  pieces_.clear();
  const auto rows = static_cast<Row>(rows_.size());
  Row done = 0;
  const auto cut_up_to = [&](Row end) {
    const bool has_own = std::ranges::count(std::span(own_masks_).first(end).subspan(done), -1) > 0;
    if (done < end)
      pieces_.push_back({done, end - done, has_own ? Piece::Kind::mixed : Piece::Kind::foreign});
  };
  for (Row first = 0, end = 1; first < rows; first = end++) {
    if (own_masks_[first] == 0) continue;
    while (end < rows && own_masks_[end] != 0 && rows_[end] == rows_[end - 1] + 1) ++end;
    if (end - first < shortest_block) continue;
    cut_up_to(first);
    pieces_.push_back({first, end - first, Piece::Kind::block});
    done = end;
  }
  cut_up_to(rows);
}

/// A column that is even will most likely stay so. If new rows repeat its value, the rest need no second
/// look.
void TableView::resize() {
  const Row before = shown_->rows();
  const auto rows = static_cast<Row>(rows_.size());
  if (rows == before) return;
  scratch_.assign(shown_->columns(), 0);
  for (std::size_t column = 0; column < scratch_.size() && before > 0; ++column)
    scratch_[column] = shown_->is_even(column) ? shown_->column(column)[0] : 0;
  shown_->resize(rows);
  for (std::size_t column = 0; column < scratch_.size(); ++column) {
    for (Row row = before; row < rows && scratch_[column] != 0; ++row)
      shown_->set(column, row, scratch_[column]);
  }
  shown_->survey();
}

/// Gives how many of the view's rows, from the first, still show the same row of the battle in the same way.
Row TableView::pick_anew(const State& battle, const Table& truth, const Knowledge& knowledge) {
  rows_.swap(earlier_rows_);
  own_masks_.swap(earlier_masks_);
  pick_rows(battle, truth, knowledge);
  const Row kept = std::min(count_alike(rows_, earlier_rows_), count_alike(own_masks_, earlier_masks_));
  if (kept < std::max(rows_.size(), earlier_rows_.size())) {
    cut_into_pieces();
    resize();
  }
  return kept;
}

void TableView::write(std::size_t column, Row first, std::span<const Cell> cells) {
  if (!std::ranges::equal(cells, shown_->column(column).subspan(first, cells.size())))
    std::ranges::copy(cells, shown_->edit(column).begin() + first);
}

std::span<const Cell> TableView::cells_to_show(std::span<const Cell> cells, std::size_t column, Piece piece,
                                               const Knowledge& knowledge) {
  const ColumnSchema& schema = shown_->schema().columns[column];
  const bool names_units = schema.type == ColumnType::unit;
  if (piece.kind == Piece::Kind::block && !names_units) return cells.subspan(rows_[piece.first], piece.rows);
  if (scratch_.size() < piece.rows) scratch_.resize(piece.rows);
  const std::span<Cell> shown = std::span(scratch_).first(piece.rows);
  const bool hides = piece.kind != Piece::Kind::block && shown_->shown(column) != Shown::to_all;
  // Anyone can tell a prop when they see one.
  const Cell plain =
      schema.name == "flags" && shown_->schema().name == "units" ? static_cast<Cell>(bit(UnitFlag::prop)) : 0;
  const Cell none = schema.type == ColumnType::item || schema.type == ColumnType::ability ? -1 : 0;
  if (hides && piece.kind == Piece::Kind::foreign && plain == 0) {
    std::ranges::fill(shown, none);
    return shown;
  }
  std::ranges::transform(std::span(rows_).subspan(piece.first, piece.rows), shown.begin(),
                         [&](Row row) { return cells[row]; });
  if (hides) {
    std::ranges::transform(shown, std::span(own_masks_).subspan(piece.first), shown.begin(),
                           [&](Cell cell, Cell own) { return (cell & (own | plain)) | (none & ~own); });
  }
  if (names_units) {
    for (Cell& cell : shown) cell = knowledge.name_of(cell);
  }
  return shown;
}

void TableView::fill(const Table& truth, std::size_t column, const Knowledge& knowledge, Row first_stale) {
  const ColumnType type = shown_->schema().columns[column].type;
  const Shown shown = shown_->shown(column);
  const std::span<const Cell> cells = truth.column(column);
  const bool is_blank = shown == Shown::to_nobody || type == ColumnType::effect_uid;
  const Cell common = is_blank ? 0 : cells[0];
  if (is_blank ||
      (truth.is_even(column) && (common == 0 || (shown == Shown::to_all && type != ColumnType::unit)))) {
    if (!shown_->is_even(column) || shown_->column(column)[0] != common)
      std::ranges::fill(shown_->edit(column), common);
    return;
  }
  for (const Piece piece : pieces_) {
    if (piece.first + piece.rows > first_stale)
      write(column, piece.first, cells_to_show(cells, column, piece, knowledge));
  }
}

bool TableView::must_pick(const Table& truth, const Knowledge& knowledge) const {
  for (std::size_t column = 0; column < keys_.size(); ++column) {
    if (editions_[column] != truth.edition(column)) return true;
  }
  if (owner_ != Owner::unit) return owner_ == Owner::place;
  return shown_->shown(0) == Shown::to_all ? knowledge_edition_ != knowledge.edition()
                                           : own_edition_ != knowledge.own_edition();
}

void TableView::update(const State& battle, const Table& truth, const Knowledge& knowledge, bool afresh) {
  const bool knows_more = knowledge_edition_ != knowledge.edition();
  if (afresh) {
    std::ranges::fill(editions_, 0);
  } else if (table_edition_ == truth.edition() && (!knows_more || truth.rows() == 0)) {
    return;
  }
  const bool picks = must_pick(truth, knowledge);
  const Row kept = picks ? pick_anew(battle, truth, knowledge) : shown_->rows();
  for (std::size_t column = 0; column < truth.columns(); ++column) {
    const bool is_stale = std::exchange(editions_[column], truth.edition(column)) != truth.edition(column) ||
                          (knows_more && shown_->schema().columns[column].type == ColumnType::unit);
    const Row first_stale = is_stale ? 0 : kept;
    if (column < keys_.size() && !keys_[column].empty()) {
      if (picks) write(column, 0, keys_[column]);
    } else if (first_stale < rows_.size()) {
      fill(truth, column, knowledge, first_stale);
    }
  }
  if (picks) shown_->survey();
  table_edition_ = truth.edition();
  knowledge_edition_ = knowledge.edition();
  own_edition_ = knowledge.own_edition();
}

}  // namespace phalanx::sim
