#pragma once

#include <optional>

#include "effects/combat.hpp"
#include "effects/departed.hpp"
#include "effects/evaluate.hpp"
#include "numbers/arithmetic.hpp"

namespace phalanx::sim {

/// The computer weighs everything in thousandths of a hit point, and measures time in beats: turns, or else
/// seconds.
using Score = std::int64_t;

inline constexpr Score whole_score = Fixed::scale;

/// The product of two such numbers. It stays so far from overflow that they can be summed freely.
inline Score times(Score a, Score b) {
  constexpr Score most = Score{1} << 44;
  return clamped(multiply_divide(a, b, whole_score), most);
}

inline Score part_of(Score part, Score whole) {
  return whole > 0 ? clamped(multiply_divide(part, whole_score, whole), whole_score) : 0;
}

/// The few units around one that the computer is thinking for, and what they can do to each other.
class Scene {
 public:
  /// A unit is taken to attack at most this often in a turn.
  static constexpr std::int64_t most_attacks = 4;

  Scene(const Combat& combat, Row unit);

  [[nodiscard]] const Combat& combat() const { return *combat_; }
  [[nodiscard]] Row unit() const { return unit_; }
  [[nodiscard]] bool is_friend(Row other) const { return units_->are_allies(other, unit_); }
  /// The nearest first, and so among the friends the unit itself. Enemies that cannot be targeted are left
  /// out.
  [[nodiscard]] const List<Row>& friends() const { return friends_; }
  [[nodiscard]] const List<Row>& enemies() const { return enemies_; }
  [[nodiscard]] const List<Row>& opponents_of(Row other) const {
    return is_friend(other) ? enemies_ : friends_;
  }
  /// False once this unit has had its share of work.
  [[nodiscard]] bool has_time() const { return combat_->work_left > least_work_left_; }

  /// A unit's attribute, as far as the team knows.
  [[nodiscard]] Score value(Row other, AttributeId attribute) const {
    return known(other, attribute, units_->value(attribute));
  }
  [[nodiscard]] Score base(Row other, AttributeId attribute) const {
    return known(other, attribute, units_->base(attribute));
  }
  /// Whether an enemy is attacking a friend. Under fog it is taken to attack whoever is nearest to it.
  [[nodiscard]] bool is_after(Row enemy, Row victim) const;

  /// For how many beats ahead a unit's strength counts.
  [[nodiscard]] Score horizon() const { return (combat_->rules.catalog.turns ? 2 : 5) * whole_score; }
  /// What a unit here typically does in a beat. It is never 0.
  [[nodiscard]] Score typical() const { return typical_; }
  /// What this one does, with a guess for its abilities.
  [[nodiscard]] Score output(Row other) const;
  /// Its hp and shields.
  [[nodiscard]] Score life(Row other) const;

  /// What is left of a hit once the victim's effects and the damage type have had their say.
  [[nodiscard]] Score hit(UnitId attacker, Row victim, Score amount, DamageTypeId type) const;
  [[nodiscard]] Score attack_damage(Row attacker, Row victim) const;
  /// How often a unit could attack another that stood at a point, in the next beat. It ignores the walls that
  /// it would walk round.
  [[nodiscard]] Score attacks_on(Row attacker, Row victim, Point at) const;
  /// The damage that a unit can expect in a beat.
  [[nodiscard]] Score exposure(Row other) const;
  /// Whether a unit could get at an opponent in the next beat.
  [[nodiscard]] bool can_strike(Row attacker) const;

  /// How much a loss of hp hurts a unit's team. That is more for a weak or a dangerous unit, and most for a
  /// kill.
  [[nodiscard]] Score harm(Row victim, Score damage) const;

 private:
  [[nodiscard]] Score known(Row other, AttributeId attribute, const Column<Fixed>& column) const {
    return combat_->is_secret(units_->allegiance[other], attribute)
               ? presumed_value(*combat_, units_->id[other], attribute).raw
               : column[other].raw;
  }
  [[nodiscard]] Score attacks_for(Row attacker, Score ap) const;
  [[nodiscard]] Score attack_output(Row other) const;
  void add_nearest(List<Row>& rows, Side side);

  const Combat* combat_;
  const UnitTable* units_;
  Row unit_;
  std::int64_t least_work_left_;
  List<Row> friends_;
  List<Row> enemies_;
  Score typical_ = 0;
  mutable Map<Row, Score> exposures_;
};

/// From 0 to 1, with rolls averaged. A condition that was left out holds.
Score likelihood(const Combat& combat, const Formula& condition, const FormulaScope& scope);

/// Whether a unit that stood at a point would have another within a range, and no obstacle in between.
bool would_reach(const World& world, Row unit, Point at, Row other, std::optional<Fixed> range,
                 TerrainSet obstacles);

}  // namespace phalanx::sim
