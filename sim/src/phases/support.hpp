#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "effects/combat.hpp"

// Where a unit goes that has abilities and no attack.

namespace phalanx::sim {

inline bool only_casts(const World& world, Row unit) {
  const UnitTable& units = world.units;
  return std::min(units.value(AttributeId::attack)[unit], units.value(AttributeId::attack_speed)[unit]) ==
             Fixed{} &&
         !world.rules[units.type[unit]].abilities.empty();
}

/// Chooses for such units, for the length of one tick.
class CasterPositioning {
 public:
  explicit CasterPositioning(const Combat& combat) : combat_(&combat), needs_(combat.pool) {}

  /// The unit that it should be near, or `no_row` if it stays where it is, and how near. `forced` is the
  /// enemy that it must aim at, if any.
  std::pair<Row, Fixed> choose(Row unit, Row forced);
  /// Whether any other enemy would have done for the last choice.
  [[nodiscard]] bool takes_any_enemy() const { return takes_any_enemy_; }

 private:
  /// One ability's demand to be within a distance of someone.
  struct RangeNeed {
    SelectorId selector = SelectorId::none;
    Fixed distance;
    /// Whether it could be cast now or soon, on a unit that meets its condition.
    bool is_ready = false;
    const Formula* condition = nullptr;
    /// False where the distance is a selector's, which does not stretch for a unit that has caught up.
    bool is_range = false;
  };

  void list_needs();
  void add_needs(AbilityId id);
  [[nodiscard]] bool looks_around() const;
  [[nodiscard]] bool is_for(const RangeNeed& need, Row other) const;
  [[nodiscard]] bool admits(const RangeNeed& need, Row other) const;
  [[nodiscard]] Row best_for(const RangeNeed& need, std::optional<Fixed> reach,
                             TerrainSet obstacles = 0) const;
  Row first_needed();
  Row friend_to_follow();
  [[nodiscard]] std::optional<Fixed> distance_for(Row other) const;

  const Combat* combat_;
  Row unit_ = no_row;
  Row kept_ = no_row;
  bool takes_any_enemy_ = false;
  List<RangeNeed> needs_;
  /// A bit for each row of `teams` that has a unit with an attack, once that has been asked.
  std::optional<std::uint64_t> teams_with_fighters_;
};

}  // namespace phalanx::sim
