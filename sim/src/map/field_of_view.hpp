#pragma once

#include <map>
#include <span>
#include <vector>

#include "map/sight_window.hpp"

namespace phalanx::sim {

/// Neighbouring cells of one row, with both ends included.
struct CellRun {
  std::int16_t row = 0;
  std::int16_t first = 0;
  std::int16_t last = 0;
};

/// The cells whose centres can be seen from a cell's centre, by the rule of `is_line_clear`, but that a cell
/// does not hide itself and a neighbour is always seen. It remembers its answers, which changes none of them.
class FieldsOfView {
 public:
  using Id = std::uint32_t;

  /// It holds until `forget` or `make_room`.
  Id find(const Board& board, MapCell from, Fixed distance);
  [[nodiscard]] std::span<const CellRun> runs(Id id) const {
    return std::span(runs_).subspan(fields_[id].first_run, fields_[id].runs);
  }
  [[nodiscard]] std::size_t size() const { return fields_.size(); }
  /// It rises whenever ids change their meaning.
  [[nodiscard]] std::uint64_t edition() const { return edition_; }
  /// Call it when the terrain has changed.
  void forget();
  /// Forgets all if it has grown large.
  void make_room();

 private:
  struct Field {
    Fixed distance;
    /// Another field from the same cell, counted from 1.
    Id next = 0;
    std::uint32_t runs = 0;
    std::size_t first_run = 0;
  };
  /// The cells of a window that are within some distance, and those that are next to the eye's.
  struct Discs {
    SightWindow::Bits within;
    SightWindow::Bits beside;
  };

  Id add_field(const Board& board, MapCell from, Fixed distance);
  void cast_shadows(const Board& board, MapCell from, SightWindow& window);
  void light(const Board& board, MapCell from, const SightWindow& window, const Discs& discs);
  void add_runs(const Board& board, MapCell from, const SightWindow& window);

  /// By cell: its newest field, counted from 1.
  std::vector<Id> newest_;
  /// The cells that have any.
  std::vector<std::size_t> used_cells_;
  std::vector<Field> fields_;
  std::vector<CellRun> runs_;
  /// By the eye's row, which is 0 or 1, and then by reach or by distance.
  std::map<std::pair<std::int32_t, std::int32_t>, SightWindow> windows_;
  std::map<std::pair<std::int32_t, Fixed>, Discs> discs_;
  /// Working memory for one field, in its window.
  SightWindow::Bits hidden_;
  SightWindow::Bits grazed_;
  SightWindow::Bits lit_;
  std::uint64_t edition_ = 1;
};

}  // namespace phalanx::sim
