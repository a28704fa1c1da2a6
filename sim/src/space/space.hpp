#pragma once

#include <memory>
#include <vector>

#include "space/bearer_finder.hpp"
#include "space/map_space.hpp"
#include "space/moves.hpp"
#include "space/separation.hpp"
#include "space/unit_finder.hpp"

namespace phalanx::sim {

/// One unit's step of this tick.
struct Walk {
  Row unit = no_row;
  /// The unit that it goes for, if any.
  Row target = no_row;
  Point goal;
  /// How far short of the goal it stops.
  Fixed stop;
  Fixed step;
  /// Whether it would attack or cast on the next tick, were it in range.
  bool acts_next = false;
  bool arrives = false;
  /// It only backs away, so on a map it needs no route.
  bool retreats = false;
  /// It chose its target itself, and may take another if the map keeps it from that one.
  bool may_switch = false;
};

/// A forced move, in thousandths.
struct ForcedMove {
  Row unit = no_row;
  Way way = Way::away;
  std::int64_t x = 0;
  std::int64_t y = 0;
  UnitId anchor = UnitId::none;
  Point anchor_at;
  /// How far apart the two are when they touch.
  Fixed touching;
  /// The position of the move's event in the report.
  std::size_t event = 0;
};

/// Who stands where, and the movement that this round has gathered.
class Space {
 public:
  Moves moves;
  /// By chunk of units, since each thread lists its own.
  std::vector<std::vector<Walk>> walks;
  std::vector<ForcedMove> forced_moves;
  /// By row of `units`, where triggers listen for moves: whether it takes a step, and is not only jostled.
  std::vector<bool> steps_itself;
  Separation separation;
  AuraBearerFinder bearers;
  /// An index of the bodies that do not give way.
  UnitFinder obstacles;
  /// Null on an open field.
  std::unique_ptr<MapSpace> map;

  /// An index of all units or, for `targets`, of those that draw fire. Call it on one thread.
  const UnitFinder& finder_for(const World& world, bool targets) const {
    UnitFinder& wanted =
        targets && (world.rules.has_props || world.some_cannot_be_targeted()) ? targets_ : all_;
    wanted.index_all(world, &wanted == &targets_);
    return wanted;
  }

  /// Call it when units have moved, come or gone.
  void forget_places() {
    all_.forget();
    targets_.forget();
  }

 private:
  mutable UnitFinder all_;
  mutable UnitFinder targets_;
};

/// Where a unit stands for a forced move. In a turn a move is instant, so it may have left its spot in this
/// round.
inline Point standing_place(const World& world, const Space& space, Row unit) {
  return world.rules.catalog.turns ? space.moves[unit] : world.units.position(unit);
}

/// Fills in a move's `x` and `y` from where its unit and its anchor stand, and gives its length. That is 0 if
/// it does not move the unit.
std::int64_t aim_forced_move(const World& world, const Space& space, ForcedMove& move, Fixed distance);

/// Sums each unit's forced moves into its destination, in place of its own walk.
void commit_forced_moves(World& world, Space& space);

}  // namespace phalanx::sim
