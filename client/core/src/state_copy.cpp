#include "phalanx/client/detail/state_copy.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace phalanx::client::detail {

bool StateCopy::take(const sim::State& original, std::optional<std::uint64_t> generation) {
  // A copy that an exception cuts short has no generation, and so is never built upon.
  const bool is_afresh = std::exchange(generation_, std::nullopt) != generation || !generation;
  if (is_afresh) {
    state_ = original;
    notes_.resize(original.tables.size());
  }
  for (std::size_t position = 0; position < notes_.size(); ++position) {
    const sim::Table& table = original.tables[position];
    TableNotes& notes = notes_[position];
    if (is_afresh) {
      notes.clear();
      for (std::size_t column = 0; column < table.columns(); ++column)
        notes.push_back(note_of(table, column));
    } else {
      catch_up(state_.tables[position], notes, table);
    }
  }
  generation_ = generation;
  return is_afresh;
}

bool StateCopy::took(std::string_view table, std::string_view column) const {
  const std::optional<std::size_t> position = position_of(table);
  if (!position) return false;
  const std::optional<std::size_t> found = state_.tables[*position].find_column(column);
  return found && notes_[*position][*found].was_taken;
}

bool StateCopy::may_differ(const StateCopy& other, std::string_view table, std::string_view column) const {
  if (!generation_ || generation_ != other.generation_) return true;
  const std::optional<std::size_t> position = position_of(table);
  if (!position) return false;
  const TableNotes& ours = notes_[*position];
  const TableNotes& theirs = other.notes_[*position];
  if (column.empty())
    return !std::ranges::equal(ours, theirs, {}, &ColumnNote::edition, &ColumnNote::edition);
  const std::optional<std::size_t> found = state_.tables[*position].find_column(column);
  return found && ours[*found].edition != theirs[*found].edition;
}

StateCopy::ColumnNote StateCopy::note_of(const sim::Table& original, std::size_t column) {
  ColumnNote note{.edition = original.edition(column), .was_taken = true};
  if (original.rows() > 0 && original.is_even(column)) note.even_value = original.column(column).front();
  return note;
}

void StateCopy::catch_up(sim::Table& table, TableNotes& notes, const sim::Table& original) {
  const sim::Row kept_rows = std::min(table.rows(), original.rows());
  if (table.rows() != original.rows()) table.resize(original.rows());
  for (std::size_t column = 0; column < notes.size(); ++column) {
    notes[column].was_taken = false;
    if (notes[column].edition == original.edition(column)) continue;
    const ColumnNote before = std::exchange(notes[column], note_of(original, column));
    // A row that comes or goes writes every column, but in an even one the rows that stay are still right.
    const sim::Row first = before.even_value && before.even_value == notes[column].even_value ? kept_rows : 0;
    if (first < original.rows())
      std::ranges::copy(original.column(column).subspan(first), table.edit(column).subspan(first).begin());
  }
}

std::optional<std::size_t> StateCopy::position_of(std::string_view table) const {
  for (std::size_t position = 0; position < state_.tables.size(); ++position) {
    if (state_.tables[position].schema().name == table) return position;
  }
  return std::nullopt;
}

}  // namespace phalanx::client::detail
