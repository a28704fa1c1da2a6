#include "phases/order_checks.hpp"

#include "numbers/arithmetic.hpp"
#include "phases/steering.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {

Verdict check_mover(const World& world, Row unit) {
  if (world.units.is_blocked(unit, Control::move)) return Verdict::blocked;
  if (world.rules.catalog.turns) return Verdict::done;
  if (world.units.value(AttributeId::move_speed)[unit] == Fixed{}) return Verdict::cannot_move;
  return forced_target(world, unit) != no_row ? Verdict::forced_target : Verdict::done;
}

std::int64_t affordable_way(const World& world, Row unit, Fixed ap) {
  const Fixed price = world.units.value(AttributeId::move_ap)[unit];
  return price > Fixed{} ? ap.wide() * Fixed::scale / price.raw : wide_max / 4;
}

Fixed price_of_way(const World& world, Row unit, std::int64_t cost) {
  return Fixed::thousandths(
      divide_up(cost * world.units.value(AttributeId::move_ap)[unit].raw, Fixed::scale));
}

Verdict check_attacker(const World& world, Row unit) {
  if (world.units.is_blocked(unit, Control::act)) return Verdict::blocked;
  return world.units.value(AttributeId::attack)[unit] == Fixed{} ? Verdict::cannot_attack : Verdict::done;
}

Verdict check_attack_target(const World& world, Row unit, Row target) {
  if (target == no_row) return Verdict::no_target;
  const UnitTable& units = world.units;
  const Row forced = forced_target(world, unit);
  if (units.are_allies(target, unit) && target != forced) return Verdict::wrong_target;
  if (units.is_blocked(target, Control::targeting)) return Verdict::untargetable;
  if (forced != no_row && forced != target) return Verdict::forced_target;
  if (!world.rules.catalog.turns) return Verdict::done;
  if (!reaches(world, unit, target, units.value(AttributeId::range)[unit])) return Verdict::out_of_range;
  return sees(world, unit, target) ? Verdict::done : Verdict::no_sight;
}

Verdict check_attack_price(const World& world, Row unit, Fixed ap) {
  const bool is_short = world.rules.catalog.turns && ap < world.units.value(AttributeId::attack_ap)[unit];
  return is_short ? Verdict::not_enough_ap : Verdict::done;
}

}  // namespace phalanx::sim
