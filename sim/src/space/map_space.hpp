#pragma once

#include <vector>

#include "map/field_of_view.hpp"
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
    world_ = &world;
    board_ = &world.board->map();
    rows_.resize(board_->cells.size(), no_row);
    for (const std::size_t cell : used_) rows_[cell] = no_row;
    used_.clear();
    for (Row unit = 0; unit < world.units.rows(); ++unit) {
      const std::optional<Point> at = place_of(unit);
      if (at && has_body(world, unit)) set(board_->cell_at(*at), unit);
    }
  }

  /// `no_row` for a free cell. The cell must be on the map.
  [[nodiscard]] Row operator[](MapCell cell) const {
    const Row unit = rows_[board_->index_of(cell)];
    return viewer_ == Team::none || unit >= barred || world_->is_seen_by(viewer_, unit) ? unit : no_row;
  }
  /// From now on it leaves out whom this team does not see, or with none nobody. Gives the team before.
  Team look_as(Team viewer) { return std::exchange(viewer_, viewer); }
  void set(MapCell cell, Row unit) {
    rows_[board_->index_of(cell)] = unit;
    used_.push_back(board_->index_of(cell));
  }

 private:
  const World* world_ = nullptr;
  const TerrainMap* board_ = nullptr;
  Team viewer_ = Team::none;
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

/// The terrain as a team last saw it.
struct KnownGround {
  /// Null for as long as the team has seen every change.
  std::unique_ptr<Board> board;
  NavGrids grids;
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
  /// These two are for fog. The first goes by row of `teams`.
  std::vector<KnownGround> known;
  FieldsOfView fields_of_view;
  /// Working memory for a way.
  std::vector<Point> way;
};

}  // namespace phalanx::sim
