#pragma once

#include <optional>
#include <span>
#include <vector>

#include "numbers/geometry.hpp"
#include "space/point_tree.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

/// A circle around a team's enemies, about their centre.
struct EnemyArea {
  Point centre;
  std::int64_t radius_squared = 0;

  [[nodiscard]] bool contains(Point point) const { return distance_squared(point, centre) <= radius_squared; }
};

/// Finds units by where they stood when the tick began. Ties break by source order, as the seeker sees
/// it, and a seeker never finds itself or a unit that its team does not see. `nearest` may run on many
/// threads.
class UnitFinder {
 public:
  /// Indexes every unit, or each that draws fire, unless it has since the last `forget`.
  void index_all(const World& world, bool only_targets);
  void index(const World& world, std::span<const Row> rows);
  void forget() { has_all_ = false; }

  /// `no_row` if there is none.
  [[nodiscard]] Row nearest(const World& world, Row seeker, Point to, std::optional<Fixed> within, Side side,
                            const PointTree::Filter& accepts = {}) const;
  /// In source order as a team sees it, and with no seeker to leave out.
  [[nodiscard]] List<Row> all_within(const World& world, Team own, Point of, std::optional<Fixed> within,
                                     Side side) const;

  /// Like `all_within`, for the units whose bodies come within `margin` of a point, however large they are.
  [[nodiscard]] List<Row> bodies_within(const World& world, Team own, Point of, Fixed margin,
                                        Side side) const;
  /// The one of those whose centre is nearest, or `no_row`. It may run on many threads.
  [[nodiscard]] Row nearest_body(const World& world, Row seeker, Point to, Fixed margin, Side side,
                                 const PointTree::Filter& accepts = {}) const;

  /// By row of `teams`, and nothing for a team that has no enemy in this finder.
  [[nodiscard]] List<std::optional<EnemyArea>> enemy_areas(const World& world) const;

 private:
  void follow_all(const World& world);

  /// By row of `teams`, and then again for the units that have changed sides. So within a tree, rows ascend
  /// with places.
  std::vector<PointTree> trees_;
  /// For a finder of all units: each team's in the order of its tree, which changes little from tick to tick.
  std::vector<std::vector<UnitId>> members_;
  UnitId last_member_ = UnitId::none;
  std::uint64_t lineup_edition_ = 0;
  bool has_all_ = false;
  /// Whether a search under fog need not ask who sees a unit.
  bool is_all_seen_ = false;
};

}  // namespace phalanx::sim
