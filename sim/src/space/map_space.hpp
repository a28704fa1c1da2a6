#pragma once

#include <vector>

#include "map/path_search.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

inline bool has_body(const World& world, Row unit) {
  return world.units.value(AttributeId::radius)[unit] > Fixed{};
}

inline Mover mover_of(const World& world, Row unit) {
  const UnitTable& units = world.units;
  return world.board->mover(world.rules[units.type[unit]].crosses, units.value(AttributeId::radius)[unit],
                            world.facing_of(units.team[unit]));
}

/// Which body stands on each cell, where units move by cells.
class Occupancy {
 public:
  /// For a cell that is kept empty.
  static constexpr Row barred = no_row - 1;

  /// `place_of` gives a unit's position, or nothing to leave it out.
  template <class PlaceOf>
  void fill(const World& world, PlaceOf place_of) {
    board_ = world.board.get();
    rows_.resize(board_->map().cells.size(), no_row);
    for (const std::size_t cell : used_) rows_[cell] = no_row;
    used_.clear();
    for (Row unit = 0; unit < world.units.rows(); ++unit) {
      const std::optional<Point> at = place_of(unit);
      if (at && has_body(world, unit)) set(board_->cell_at(*at), unit);
    }
  }

  /// `no_row` for a free cell. The cell must be on the map.
  [[nodiscard]] Row operator[](MapCell cell) const { return rows_[board_->index_of(cell)]; }
  void set(MapCell cell, Row unit) {
    rows_[board_->index_of(cell)] = unit;
    used_.push_back(board_->index_of(cell));
  }

 private:
  const Board* board_ = nullptr;
  std::vector<Row> rows_;
  std::vector<std::size_t> used_;
};

/// A wish to stand on another cell when the round ends.
struct CellMove {
  Row unit = no_row;
  MapCell to;
  /// The friend that stands there, and takes its cell in exchange.
  Row partner = no_row;
  bool is_forced = false;
};

struct TerrainChange {
  MapCell cell;
  TerrainId terrain = TerrainId::floor;
};

/// What a battle on a map keeps besides its tables. Making it anew changes nothing.
struct MapSpace {
  NavGrids grids;
  PathSearch search;
  Occupancy occupancy;
  /// What this round has gathered.
  std::vector<CellMove> cell_moves;
  std::vector<TerrainChange> terrain_changes;
  /// Whether `occupancy` holds the moves of this round of a turn.
  bool follows_turn = false;
  /// What the moves of a turn have searched on this tick.
  std::int64_t turn_work = 0;
  /// The edition of the units' radii with which every body was last found to have room, or else 0.
  std::uint64_t settled_radii = 0;
  /// Working memory for a way.
  std::vector<Point> way;
};

}  // namespace phalanx::sim
