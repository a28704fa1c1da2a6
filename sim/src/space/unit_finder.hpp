#pragma once

#include <optional>
#include <span>
#include <vector>

#include "space/point_tree.hpp"

namespace phalanx::sim {

/// Finds units by where they stood when the tick began. Ties break by source order, as the seeker sees
/// it, and a seeker never finds itself. Searches only read, so they may run on many threads.
class UnitFinder {
 public:
  /// Indexes every unit, or each that can be targeted, unless it has since the last `forget`.
  void index_all(const World& world, bool only_targets);
  void index(const World& world, std::span<const Row> rows);
  void forget() { has_all_ = false; }

  /// `no_row` if there is none.
  [[nodiscard]] Row nearest(const World& world, Row seeker, Point to, std::optional<Fixed> within,
                            Side side) const;
  [[nodiscard]] Row first_within(const World& world, Row seeker, Fixed within, Side side) const;
  /// In source order as a team sees it, and with no seeker to leave out.
  [[nodiscard]] std::vector<Row> all_within(const World& world, Team own, Point of,
                                            std::optional<Fixed> within, Side side) const;

 private:
  template <class Rows>
  void build(const World& world, const Rows& rows);

  /// By row of `teams`. Within a team, rows ascend with places.
  std::vector<PointTree> trees_;
  bool has_all_ = false;
};

}  // namespace phalanx::sim
