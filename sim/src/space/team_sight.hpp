#pragma once

#include "space/lookouts.hpp"
#include "space/point_tree.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

class Space;

/// The places that one team sees. On a map those are whole cells.
class TeamSight {
 public:
  /// Looks from where the team's units stand now, and notes the cells in `seen_cells`.
  void look(World& world, Space& space, Team team);

  [[nodiscard]] bool sees(MapCell cell) const { return lookouts_.cells().is_lit(cell); }
  /// `facing` decides the cell of a point on a border. What lies in a cell that blocks sight is not seen.
  [[nodiscard]] bool sees(const World& world, Point point, std::int32_t facing) const;
  /// A quick test that rules out most of what is far from all of the team's units.
  [[nodiscard]] bool may_see(Point point) const {
    return point.x >= low_.x && point.x <= high_.x && point.y >= low_.y && point.y <= high_.y;
  }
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

  void note_cells(World& world, bool afresh);
  void note_bounds(const World& world);

  Team team_ = Team::none;
  Watchers by_vision_;
  Watchers by_true_sight_;
  /// Whether some unit of the team sees less far than it can touch.
  bool is_short_sighted_ = false;
  /// It sees nothing outside this box.
  Point low_;
  Point high_;
  Lookouts lookouts_;
};

}  // namespace phalanx::sim
