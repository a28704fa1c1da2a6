#include "phalanx/sim/facts.hpp"

#include "phalanx/sim/rules.hpp"

namespace phalanx::sim {
namespace {

AimKind aim_kind_of(const AbilityDef& ability) {
  if (ability.aims_at_point) return AimKind::point;
  return ability.target == SelectorId::none ? AimKind::self : AimKind::unit;
}

Fixed area_radius(const Rules& rules, const AbilityDef& ability) {
  if (ability.area == SelectorId::none) return {};
  const Selector& area = rules[ability.area];
  const std::vector<Formula::Step>& steps = area.within.steps;
  const bool is_circle = !area.has_direction() && !area.chains && !area.at;
  if (!is_circle || steps.size() != 1 || steps.front().op != Formula::Op::constant) return {};
  return std::max(Fixed{}, Fixed::thousandths(steps.front().operand));
}

AbilityFacts facts_of_ability(const Rules& rules, const AbilityDef& ability) {
  return {.aim = aim_kind_of(ability),
          .range = ability.range,
          .area = area_radius(rules, ability),
          .mana = ability.mana,
          .ap = ability.ap,
          .cooldown = ability.cooldown,
          .cast_time = ability.cast_time,
          .channel = ability.channel,
          .charges = ability.charges,
          .recharge = ability.charges > 0 ? ability.recharge : Duration{},
          // In turns no unit acts by itself.
          .automatic = ability.automatic && !rules.catalog.turns,
          .effects = ability.effects,
          .straight_width = ability.flies_straight ? std::optional(ability.width) : std::nullopt};
}

}  // namespace

Facts facts_of(const Rules& rules, std::uint32_t player_commands) {
  Facts facts{.turn_ticks = rules.catalog.turns ? rules.settings.turn_ticks : 0};
  for (const AbilityDef& ability : rules.abilities)
    facts.abilities.push_back(facts_of_ability(rules, ability));
  for (const EffectDef& effect : rules.effects) facts.effects.push_back({effect.duration, effect.max_stacks});
  for (const ItemDef& item : rules.items)
    facts.items.push_back({item.consume, item.equip, item.can_be_worn()});
  for (const ZoneDef& zone : rules.zones) {
    facts.zones.push_back(
        {zone.starts.count, zone.lasts_ticks < limits::max_ticks ? zone.lasts_ticks : 0, zone.period_ticks});
  }
  for (std::size_t i = 0; i < command_kind_names.size(); ++i) {
    if (const auto kind = static_cast<CommandKind>(i); is_for_players(kind))
      facts.player_commands |= player_commands & bit(kind);
  }
  return facts;
}

}  // namespace phalanx::sim
