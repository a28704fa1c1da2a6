#pragma once

#include <map>
#include <span>
#include <vector>

#include "map/board.hpp"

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
    std::size_t cell = 0;
    std::size_t first_run = 0;
    std::size_t runs = 0;
  };
  /// What one obstacle hides, in cells from the viewer. The lines to `grazed` only touch one of its corners.
  struct Shadow {
    std::vector<CellRun> hidden;
    std::vector<MapCell> grazed;
  };

  /// `from` is cell [0, 0] or [0, 1], which stand for all cells of even and odd rows.
  const Shadow& shadow_of(const Grid& grid, MapCell from, MapCell obstacle, std::int32_t reach);
  void cast_shadows(const Board& board, MapCell from, std::int32_t reach);
  void add_runs(const Board& board, MapCell from, Fixed distance);

  /// By cell: its newest field, counted from 1.
  std::vector<Id> newest_;
  std::vector<Field> fields_;
  std::vector<CellRun> runs_;
  std::map<std::array<std::int32_t, 4>, Shadow> shadows_;
  /// Working memory: how each cell around the viewer lies, row by row.
  std::vector<std::uint8_t> window_;
  std::uint64_t edition_ = 1;
};

}  // namespace phalanx::sim
