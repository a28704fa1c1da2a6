#pragma once

#include <optional>
#include <vector>

#include "map/field_of_view.hpp"
#include "space/point_tree.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

class Space;

/// The places that one team sees. On a map those are whole cells.
class TeamSight {
 public:
  /// Looks from where the team's units stand now, and notes the cells in `seen_cells`.
  void look(World& world, Space& space, Team team);

  [[nodiscard]] bool sees(MapCell cell) const {
    return (cells_[word_of(cell)] >> (static_cast<std::uint32_t>(cell.column) % 32U) & 1U) != 0;
  }
  /// `facing` decides the cell of a point on a border. What lies in a cell that blocks sight is not seen.
  [[nodiscard]] bool sees(const World& world, Point point, std::int32_t facing) const;
  [[nodiscard]] bool sees_unit(const World& world, const Space& space, Row unit) const;

 private:
  /// Some of the team's units, for finding one that has a point within one of its attributes.
  struct Watchers {
    PointTree tree;
    Fixed furthest;

    void gather(const World& world, Team team, AttributeId reach);
    [[nodiscard]] bool reach(const World& world, AttributeId attribute, Point point,
                             TerrainSet obstacles) const;
  };

  [[nodiscard]] std::size_t word_of(MapCell cell) const {
    return static_cast<std::size_t>(cell.row) * words_a_row_ + static_cast<std::size_t>(cell.column) / 32;
  }
  void look_at_cells(World& world, FieldsOfView& fields);
  void light(const CellRun& run);
  void note_cells(World& world) const;

  Team team_ = Team::none;
  Watchers by_vision_;
  Watchers by_true_sight_;
  /// Whether some unit of the team sees less far than it can touch.
  bool is_short_sighted_ = false;
  /// A bit for each cell, row by row.
  std::vector<std::uint32_t> cells_;
  std::size_t words_a_row_ = 0;
  /// The fields of view that gave those, and their edition.
  std::vector<FieldsOfView::Id> fields_;
  std::uint64_t edition_ = 0;
  /// By field: 1 while it is in a list.
  std::vector<std::uint8_t> is_listed_;
};

}  // namespace phalanx::sim
