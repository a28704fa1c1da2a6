#include "world/checks.hpp"

namespace phalanx::sim {

namespace {

bool is_among(const Column<UnitId>& keys, UnitId unit) {
  return std::ranges::binary_search(keys.cells(), number(unit));
}

bool has_sound_side(const World& world, Row unit) {
  const Team allegiance = world.units.allegiance[unit];
  return is_a_team(world, allegiance) && (world.rules.converts || allegiance == world.units.team[unit]);
}

bool has_sound_charges(const World& world, Row row) {
  return lies_in(world.cooldowns.charges[row], 0, world.rules[world.cooldowns.ability[row]].charges) &&
         world.cooldowns.recharged_at[row] >= 0;
}

bool is_sound_cast(const World& world, Row row) {
  const AbilityId ability = world.casts.ability[row];
  return ability == AbilityId::none || world.casts.next_pulse_at[row] == 0 ||
         world.rules[ability].channel.is_counted();
}

bool is_sound_zone(const World& world, Row row) {
  const ZoneTable& zones = world.zones;
  return is_a_team(world, zones.team[row]) && is_position_in(zones.side[row], side_names.size()) &&
         lies_on_field({zones.x[row], zones.y[row]}) && zones.radius[row] >= Fixed{} &&
         !world.rules[zones.effect[row]].is_instant() && zones.left_tick[row] <= world.now() &&
         lies_in(zones.order[row], 0, limits::max_ticks);
}

bool is_sound_life(const World& world, Row row) {
  return lies_on_field({world.lives.home_x[row], world.lives.home_y[row]});
}

bool is_sound_corpse(const World& world, Row row) {
  const CorpseTable& corpses = world.corpses;
  return is_among(world.departed.id, corpses.unit[row]) && lies_on_field({corpses.x[row], corpses.y[row]}) &&
         lies_in(corpses.turns_ended[row], 0, world.now().count);
}

bool is_sound_passive(const World& world, Row row) {
  return is_among(world.corpses.unit, world.corpse_passives.unit[row]) &&
         lies_in(world.corpse_passives.stacks[row], 1, limits::max_stacks);
}

}  // namespace

std::string_view find_life_fault(const World& world) {
  if (!all_are(world, world.units, has_sound_side)) return "a unit fights for a team that it cannot";
  if (!all_are(world, world.cooldowns, has_sound_charges)) return "an ability's charges are wrong";
  if (!all_are(world, world.casts, is_sound_cast)) return "a channel is wrong";
  if (!all_are(world, world.zones, is_sound_zone)) return "a zone is wrong";
  if (!all_are(world, world.lives, is_sound_life)) return "a unit's home is off the field";
  if (!all_are(world, world.corpses, is_sound_corpse) ||
      !all_are(world, world.corpse_passives, is_sound_passive))
    return "a corpse is wrong";
  return {};
}

}  // namespace phalanx::sim
