#include "map/field_of_view.hpp"

#include <algorithm>
#include <bit>

#include "map/sight.hpp"

namespace phalanx::sim {

namespace {

/// An obstacle that has only obstacles around it hides nothing that those do not.
bool is_buried(const Board& board, MapCell cell, TerrainSet obstacles) {
  for (std::int32_t row = cell.row - 1; row <= cell.row + 1; ++row) {
    for (std::int32_t column = cell.column - 1; column <= cell.column + 1; ++column) {
      if (!board.is_among({column, row}, obstacles)) return false;
    }
  }
  return true;
}

/// Calls `visit` with the position in its list of each bit that is set in one word.
template <class Visit>
void for_each_set_bit(std::size_t word, std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(word * 64 + static_cast<std::size_t>(std::countr_zero(bits)));
}

MapCell cell_in_window(const SightWindow& window, MapCell from, std::size_t bit) {
  const MapCell offset = window.offset_of(bit);
  return {from.column + offset.column, from.row + offset.row};
}

}  // namespace

void FieldsOfView::cast_shadows(const Board& board, MapCell from, SightWindow& window) {
  const TerrainSet obstacles = board.blocking(Blocks::sight);
  const bool is_inside_one = board.is_among(from, obstacles);
  hidden_.assign(window.words(), is_inside_one ? ~std::uint64_t{0} : 0);
  grazed_.assign(window.words(), 0);
  const std::int32_t reach = window.reach();
  if (is_inside_one || board.openness(from) > reach) return;
  for (std::int32_t row = -reach; row <= reach; ++row) {
    for (std::int32_t column = -reach; column <= reach;) {
      const MapCell cell{from.column + column, from.row + row};
      if (board.is_among(cell, obstacles) && !is_buried(board, cell, obstacles)) {
        for (const SightWindow::Shadow& shadow : window.shadow_of({column, row})) {
          hidden_[shadow.word] |= shadow.hidden;
          grazed_[shadow.word] |= shadow.grazed;
        }
      }
      column += std::max(board.openness(cell), 1);
    }
  }
}

/// A line that only touches corners is stopped if it passes between two, which no single shadow can tell.
void FieldsOfView::light(const Board& board, MapCell from, const SightWindow& window, const Discs& discs) {
  lit_.resize(window.words());
  for (std::size_t word = 0; word < lit_.size(); ++word) {
    std::uint64_t bits = discs.within[word] & ~hidden_[word];
    for_each_set_bit(word, bits & grazed_[word] & ~discs.beside[word], [&](std::size_t bit) {
      const Point centre = board.centre(cell_in_window(window, from, bit));
      if (!is_line_clear(board, board.centre(from), centre, board.blocking(Blocks::sight),
                         std::array{centre}))
        bits &= ~(std::uint64_t{1} << bit % 64);
    });
    lit_[word] = bits | discs.beside[word];
  }
}

void FieldsOfView::add_runs(const Board& board, MapCell from, const SightWindow& window) {
  const auto add = [&](std::size_t first_bit, std::size_t end_bit) {
    const MapCell cell = cell_in_window(window, from, first_bit);
    const std::int32_t first = std::max(cell.column, 0);
    const std::int32_t last =
        std::min(cell.column + static_cast<std::int32_t>(end_bit - first_bit), board.width) - 1;
    if (cell.row >= 0 && cell.row < board.height && first <= last)
      runs_.push_back({static_cast<std::int16_t>(cell.row), static_cast<std::int16_t>(first),
                       static_cast<std::int16_t>(last)});
  };
  bool is_in_a_run = false;
  std::size_t first_bit = 0;
  for (std::size_t word = 0; word < lit_.size(); ++word) {
    const std::uint64_t edges = lit_[word] ^ (lit_[word] << 1U | (is_in_a_run ? 1U : 0U));
    for_each_set_bit(word, edges, [&](std::size_t bit) {
      if (is_in_a_run) add(first_bit, bit);
      first_bit = bit;
      is_in_a_run = !is_in_a_run;
    });
  }
}

FieldsOfView::Id FieldsOfView::add_field(const Board& board, MapCell from, Fixed distance) {
  Id& newest = newest_[board.index_of(from)];
  if (newest == 0) used_cells_.push_back(board.index_of(from));

  const std::int32_t eye_row = board.is_hex() ? from.row & 1 : 0;
  const std::int32_t reach = distance.raw / board.row_height().raw + 1;
  SightWindow& window = windows_.try_emplace({eye_row, reach}, board, eye_row, reach).first->second;
  Discs& discs = discs_[{eye_row, distance}];
  if (discs.within.empty())
    discs = {window.disc(squared(distance)),
             window.disc(board.on_cells() ? squared(board.cell_size) : squared(board.cell_size) * 9 / 4)};
  cast_shadows(board, from, window);
  light(board, from, window, discs);
  const std::size_t first_run = runs_.size();
  add_runs(board, from, window);
  fields_.push_back({distance, newest, static_cast<std::uint32_t>(runs_.size() - first_run), first_run});
  newest = static_cast<Id>(fields_.size());
  return newest - 1;
}

FieldsOfView::Id FieldsOfView::find(const Board& board, MapCell from, Fixed distance) {
  distance = std::min(distance, board.row_height() * limits::max_sight_in_cells);
  if (newest_.empty()) newest_.resize(board.map().cells.size());
  for (Id next = newest_[board.index_of(from)]; next != 0; next = fields_[next - 1].next) {
    if (fields_[next - 1].distance == distance) return next - 1;
  }
  return add_field(board, from, distance);
}

void FieldsOfView::forget() {
  for (const std::size_t cell : used_cells_) newest_[cell] = 0;
  used_cells_.clear();
  fields_.clear();
  runs_.clear();
  ++edition_;
}

void FieldsOfView::make_room() {
  constexpr std::size_t most_runs = 4'000'000;
  constexpr std::size_t most_discs = 1'000;
  constexpr std::size_t most_window_bytes = 32'000'000;
  if (runs_.size() > most_runs) forget();
  if (discs_.size() > most_discs) discs_.clear();
  std::size_t window_bytes = 0;
  for (const auto& [key, window] : windows_) window_bytes += window.bytes();
  if (window_bytes > most_window_bytes) windows_.clear();
}

}  // namespace phalanx::sim
