#include <algorithm>
#include <ranges>

#include "world/checks.hpp"

namespace phalanx::sim {
namespace {

bool may_own(const World& world, SeatId seat, Team team) {
  const Row row = world.seat_row(seat);
  return seat == SeatId::none || (row != no_row && world.seats.team[row] == team);
}

bool is_sound_seat(const World& world, Row row) {
  const SeatTable& seats = world.seats;
  return lies_in(number(seats.id[row]), 1, limits::max_seats) && is_a_team(world, seats.team[row]) &&
         is_position_in(number(seats.player[row]), player_names.size());
}

bool has_sound_owner(const World& world, Row unit) {
  return may_own(world, world.units.seat[unit], world.units.allegiance[unit]);
}

bool had_sound_owner(const World& world, Row listed) {
  return may_own(world, world.roster.seat[listed], world.roster.team[listed]);
}

bool is_sound_order(const World& world, Row row) {
  const OrderTable& orders = world.orders;
  const CommandKind kind = orders.kind[row];
  const Catalog& catalog = world.rules.catalog;
  const bool is_cast = kind == CommandKind::cast || kind == CommandKind::cast_at;
  const bool has_subject = is_cast || (kind >= CommandKind::consume && kind <= CommandKind::drop);
  const bool is_first = row == 0 || orders.unit[row - 1] != orders.unit[row];
  return can_be_queued(kind) && !catalog.turns && lies_on_field({orders.x[row], orders.y[row]}) &&
         (!has_subject ||
          is_position_in(orders.subject[row], (is_cast ? catalog.abilities : catalog.items).size())) &&
         is_position_in(number(orders.stage[row]), is_first ? order_stage_names.size() : 1);
}

bool is_sound_override(const World& world, Row row) {
  const ConductTable& conduct = world.conduct;
  return is_position_in(number(conduct.rule[row]), world.rules.overrides.size()) &&
         lies_in(conduct.progress[row], 0, limits::max_list_entries) &&
         lies_in(conduct.position[row], 0, limits::max_value) &&
         lies_on_field({conduct.home_x[row], conduct.home_y[row]});
}

bool is_sound_spawn(const World& world, Row row) {
  const SpawnTable& spawns = world.spawns;
  return is_a_team(world, spawns.team[row]) && may_own(world, spawns.seat[row], spawns.team[row]) &&
         lies_in(spawns.count[row], 1, limits::max_starting_units) && spawns.columns[row] > 0 &&
         lies_on_field({spawns.x[row], spawns.y[row]}) && spawns.jitter[row] >= Fixed{} &&
         lies_in(spawns.in_turns[row], 0, world.rules.catalog.turns ? 1 : 0) &&
         lies_in(spawns.every[row], 0, limits::max_ticks) && spawns.times_left[row] >= 0;
}

bool is_sound_extra(const World& world, Row row) {
  const SpawnExtraTable& extras = world.spawn_extras;
  const Rules& rules = world.rules;
  const std::int32_t subject = extras.subject[row];
  switch (extras.kind[row]) {
    case SpawnExtra::attribute:
      return is_position_in(subject, rules.attributes.size()) &&
             lies_in(extras.amount[row].raw, rules[AttributeId{subject}].min.raw,
                     rules[AttributeId{subject}].max.raw);
    case SpawnExtra::passive:
      return is_position_in(subject, rules.effects.size()) && !rules[EffectId{subject}].is_instant();
    case SpawnExtra::item:
    case SpawnExtra::equipped: return is_position_in(subject, rules.items.size());
    case SpawnExtra::conduct: return is_position_in(subject, rules.overrides.size());
  }
  return false;
}

bool has_sound_turns(const World& world, Row row) {
  return lies_in(world.initiative.turns_ended[row], 0, world.now().count);
}

}  // namespace

std::string_view find_seat_fault(const World& world) {
  if (!all_are(world, world.seats, is_sound_seat)) return "a seat is wrong";
  if (!all_are(world, world.units, has_sound_owner) || !all_are(world, world.roster, had_sound_owner))
    return "a unit's seat is not one of its team's";
  if (!all_are(world, world.orders, is_sound_order)) return "a queued order is wrong";
  if (!all_are(world, world.conduct, is_sound_override)) return "an override is wrong";
  if (!all_are(world, world.spawns, is_sound_spawn) || !all_are(world, world.spawn_extras, is_sound_extra))
    return "a spawn is wrong";
  const std::span<const Cell> living =
      world.by_initiative() ? world.units.id.cells() : std::span<const Cell>();
  if (!std::ranges::equal(world.initiative.unit.cells(), living) ||
      !all_are(world, world.initiative, has_sound_turns))
    return "initiative does not match the units";
  return {};
}

}  // namespace phalanx::sim
