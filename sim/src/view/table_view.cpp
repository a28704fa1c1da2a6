#include "view/table_view.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace phalanx::sim {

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

/// Goes through the units by their numbers, so that the rows come out in the view's order.
void TableView::pick_by_unit(const Table& truth, const Knowledge& knowledge) {
  const std::span<const Cell> owners = truth.column(0);
  const bool shows_enemies = shown_->shown(0) == Shown::to_all;
  first_rows_.assign(knowledge.units().size() + 1, no_row);
  for (Row row = truth.rows(); row-- > 0;)
    first_rows_[static_cast<std::size_t>(knowledge.number_of(owners[row]))] = row;
  for (std::size_t known = 1; known < first_rows_.size(); ++known) {
    if (first_rows_[known] == no_row) continue;
    const Cell unit = owners[first_rows_[known]];
    const Acquaintance how = knowledge.of(unit);
    const bool is_own = how == Acquaintance::own || (is_roster_ && how == Acquaintance::late);
    const bool is_shown = is_own || (shows_enemies && (how == Acquaintance::seen || is_roster_));
    if (!is_shown) continue;
    for (Row row = first_rows_[known]; row < owners.size() && owners[row] == unit; ++row) {
      rows_.push_back(row);
      own_masks_.push_back(is_own ? -1 : 0);
      keys_[0].push_back(static_cast<Cell>(known));
    }
  }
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
  rows_.resize(kept);
  own_masks_.resize(kept);
  keys_[0].resize(kept);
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
  if (owner_ == Owner::unit) {
    pick_by_unit(truth, knowledge);
    if (is_effects_) pick_instances(battle, truth, knowledge);
  } else if (owner_ == Owner::place && shown == Shown::to_all) {
    pick_by_place(truth, knowledge);
  } else if (owner_ == Owner::team || shown == Shown::to_all) {
    const auto [first, end] = owner_ == Owner::team ? truth.find_rows(std::array{number(knowledge.team())})
                                                    : std::pair(Row{0}, Row{0});
    rows_.resize(shown == Shown::to_all ? truth.rows() : end - first);
    std::iota(rows_.begin(), rows_.end(), shown == Shown::to_all ? 0 : first);
    for (const Row row : rows_) own_masks_.push_back(row >= first && row < end ? -1 : 0);
  }
}

void TableView::write(std::size_t column, std::span<const Cell> cells) {
  if (!std::ranges::equal(cells, shown_->column(column)))
    std::ranges::copy(cells, shown_->edit(column).begin());
}

void TableView::fill(const Table& truth, std::size_t column, const Knowledge& knowledge) {
  const ColumnSchema& schema = shown_->schema().columns[column];
  const Shown shown = shown_->shown(column);
  const std::span<const Cell> cells = truth.column(column);
  const bool is_blank = shown == Shown::to_nobody || schema.type == ColumnType::effect_uid;
  const Cell common = is_blank ? 0 : cells[0];
  if (is_blank || (truth.is_even(column) &&
                   (common == 0 || (shown == Shown::to_all && schema.type != ColumnType::unit)))) {
    if (!shown_->is_even(column) || shown_->column(column)[0] != common)
      std::ranges::fill(shown_->edit(column), common);
    return;
  }
  scratch_.resize(rows_.size());
  for (std::size_t i = 0; i < rows_.size(); ++i) scratch_[i] = cells[rows_[i]];
  if (shown != Shown::to_all) {
    // Anyone can tell a prop when they see one.
    const Cell plain = schema.name == "flags" && shown_->schema().name == "units"
                           ? static_cast<Cell>(bit(UnitFlag::prop))
                           : 0;
    const Cell none = schema.type == ColumnType::item || schema.type == ColumnType::ability ? -1 : 0;
    for (std::size_t i = 0; i < rows_.size(); ++i)
      scratch_[i] = (scratch_[i] & (own_masks_[i] | plain)) | (none & ~own_masks_[i]);
  }
  if (schema.type == ColumnType::unit) {
    for (Cell& cell : scratch_) cell = knowledge.name_of(cell);
  }
  write(column, scratch_);
}

void TableView::update(const State& battle, const Table& truth, const Knowledge& knowledge, bool afresh) {
  const bool knows_more = std::exchange(knowledge_edition_, knowledge.edition()) != knowledge.edition();
  const auto is_written = [&](std::size_t column) { return editions_[column] != truth.edition(column); };
  bool picks = afresh || owner_ == Owner::place || (knows_more && owner_ == Owner::unit);
  for (std::size_t column = 0; column < keys_.size(); ++column) picks = picks || is_written(column);
  if (picks) {
    pick_rows(battle, truth, knowledge);
    if (shown_->rows() != rows_.size()) shown_->resize(static_cast<Row>(rows_.size()));
  }
  for (std::size_t column = 0; column < truth.columns(); ++column) {
    const bool names_units = shown_->schema().columns[column].type == ColumnType::unit;
    if (column < keys_.size() && !keys_[column].empty()) {
      if (picks) write(column, keys_[column]);
    } else if (!rows_.empty() && (picks || is_written(column) || (knows_more && names_units))) {
      fill(truth, column, knowledge);
    }
    editions_[column] = truth.edition(column);
  }
  if (picks) shown_->survey();
}

}  // namespace phalanx::sim
