#include "phalanx/proto/convert_options.hpp"

#include "enums.hpp"
#include "phalanx/proto/convert.hpp"

namespace phalanx::proto {
namespace {

static_assert(v1::Aim_MAX == sim::aim_kind_names.size());

void write_span(sim::Duration duration, v1::Span& span) {
  span.set_count(duration.count);
  span.set_in_turns(duration.in_turns());
  span.set_permanent(duration == sim::Duration::permanent());
}

sim::Duration read_span(const v1::Span& span) {
  if (span.permanent()) return sim::Duration::permanent();
  if (span.count() <= 0) return {};
  return {span.in_turns() ? sim::Duration::Unit::turns : sim::Duration::Unit::ticks, span.count()};
}

void write_ability_facts(const sim::AbilityFacts& ability, v1::AbilityFacts& message) {
  message.set_aim(enum_to_proto<v1::Aim>(ability.aim));
  if (ability.range) message.set_range(ability.range->raw);
  message.set_area(ability.area.raw);
  message.set_mana(ability.mana.raw);
  message.set_ap(ability.ap.raw);
  write_span(ability.cooldown, *message.mutable_cooldown());
  write_span(ability.cast_time, *message.mutable_cast_time());
  write_span(ability.channel, *message.mutable_channel());
  message.set_charges(ability.charges);
  write_span(ability.recharge, *message.mutable_recharge());
  message.set_automatic(ability.automatic);
  for (const sim::EffectId effect : ability.effects) message.add_effects(number(effect));
  if (ability.straight_width) message.set_straight_width(ability.straight_width->raw);
}

sim::EffectId listed_effect(std::int32_t id, const sim::Catalog& catalog) {
  return id >= 0 && std::cmp_less(id, catalog.effects.size()) ? sim::EffectId{id} : sim::EffectId::none;
}

sim::AbilityFacts read_ability_facts(const v1::AbilityFacts& message, const sim::Catalog& catalog) {
  sim::AbilityFacts ability{.area = {message.area()},
                            .mana = {message.mana()},
                            .ap = {message.ap()},
                            .cooldown = read_span(message.cooldown()),
                            .cast_time = read_span(message.cast_time()),
                            .channel = read_span(message.channel()),
                            .charges = message.charges(),
                            .recharge = read_span(message.recharge()),
                            .automatic = message.automatic()};
  if (is_named(message.aim(), sim::aim_kind_names.size()))
    ability.aim = enum_from_proto<sim::AimKind>(message.aim());
  if (message.has_range()) ability.range = sim::Fixed{message.range()};
  if (message.has_straight_width()) ability.straight_width = sim::Fixed{message.straight_width()};
  for (const std::int32_t effect : message.effects())
    ability.effects.push_back(listed_effect(effect, catalog));
  std::erase(ability.effects, sim::EffectId::none);
  return ability;
}

void write_cell(sim::MapCell cell, sim::Fixed ap, v1::ReachableCell& message) {
  message.set_column(cell.column);
  message.set_row(cell.row);
  message.set_ap(ap.raw);
}

void write_action(const sim::ActionOptions& action, v1::ActionOptions& message) {
  message.set_ability(std::max(number(action.ability), 0));
  message.set_verdict(to_proto(action.verdict));
  for (const sim::UnitId target : action.targets) message.add_targets(number(target));
  for (const sim::MapCell cell : action.cells) write_cell(cell, {}, *message.add_cells());
  message.set_is_cut(action.is_cut);
}

sim::ActionOptions read_action(const v1::ActionOptions& message, sim::AbilityId ability) {
  sim::ActionOptions action{
      .ability = ability, .verdict = from_proto(message.verdict()), .is_cut = message.is_cut()};
  for (const std::int32_t target : message.targets()) action.targets.push_back(sim::UnitId{target});
  for (const v1::ReachableCell& cell : message.cells()) action.cells.push_back({cell.column(), cell.row()});
  return action;
}

}  // namespace

v1::Facts to_proto(const sim::Facts& facts) {
  v1::Facts message;
  for (const sim::AbilityFacts& ability : facts.abilities)
    write_ability_facts(ability, *message.add_abilities());
  for (const sim::EffectFacts& effect : facts.effects) {
    v1::EffectFacts& entry = *message.add_effects();
    write_span(effect.duration, *entry.mutable_duration());
    entry.set_max_stacks(effect.max_stacks);
  }
  for (const sim::ItemFacts& item : facts.items) {
    v1::ItemFacts& entry = *message.add_items();
    if (item.consume != sim::EffectId::none) entry.set_consume(number(item.consume));
    if (item.equip != sim::EffectId::none) entry.set_equip(number(item.equip));
    entry.set_can_be_worn(item.can_be_worn);
  }
  for (std::size_t i = 0; i < sim::command_kind_names.size(); ++i) {
    if (const auto kind = static_cast<sim::CommandKind>(i); facts.takes(kind))
      message.add_player_commands(enum_to_proto<v1::CommandKind>(kind));
  }
  for (const sim::ZoneFacts& zone : facts.zones) {
    v1::ZoneFacts& entry = *message.add_zones();
    entry.set_after_ticks(zone.after_ticks);
    entry.set_duration_ticks(zone.duration_ticks);
    entry.set_every_ticks(zone.every_ticks);
  }
  message.set_turn_ticks(facts.turn_ticks);
  return message;
}

sim::Facts from_proto(const v1::Facts& message, const sim::Catalog& catalog) {
  sim::Facts facts{.turn_ticks = std::max(message.turn_ticks(), 0)};
  for (const v1::AbilityFacts& ability : message.abilities())
    facts.abilities.push_back(read_ability_facts(ability, catalog));
  for (const v1::EffectFacts& effect : message.effects())
    facts.effects.push_back({read_span(effect.duration()), effect.max_stacks()});
  for (const v1::ItemFacts& item : message.items()) {
    facts.items.push_back({listed_effect(item.has_consume() ? item.consume() : -1, catalog),
                           listed_effect(item.has_equip() ? item.equip() : -1, catalog), item.can_be_worn()});
  }
  for (const v1::ZoneFacts& zone : message.zones())
    facts.zones.push_back({zone.after_ticks(), zone.duration_ticks(), zone.every_ticks()});
  if (facts.abilities.size() != catalog.abilities.size()) facts.abilities.clear();
  if (facts.effects.size() != catalog.effects.size()) facts.effects.clear();
  if (facts.items.size() != catalog.items.size()) facts.items.clear();
  for (const std::int32_t kind : message.player_commands()) {
    if (is_named(kind, sim::command_kind_names.size()))
      facts.player_commands |= sim::bit(enum_from_proto<sim::CommandKind>(kind));
  }
  return facts;
}

v1::UnitOptions to_proto(const sim::UnitOptions& options) {
  v1::UnitOptions message;
  message.set_unit(number(options.unit));
  message.set_tick(options.tick.count);
  message.set_try_again(options.try_again);
  if (options.try_again) return message;
  message.set_verdict(to_proto(options.verdict));
  if (options.verdict != sim::Verdict::done) return message;
  v1::MoveOptions& move = *message.mutable_move();
  move.set_verdict(to_proto(options.move.verdict));
  for (const auto& [cell, ap] : options.move.cells) write_cell(cell, ap, *move.add_cells());
  move.set_distance(options.move.distance.raw);
  move.set_is_cut(options.move.is_cut);
  write_action(options.attack, *message.mutable_attack());
  for (const sim::ActionOptions& cast : options.abilities) write_action(cast, *message.add_abilities());
  return message;
}

sim::UnitOptions from_proto(const v1::UnitOptions& message) {
  const v1::MoveOptions& move = message.move();
  sim::UnitOptions options{
      .unit = sim::UnitId{message.unit()},
      .tick = {message.tick()},
      .verdict = from_proto(message.verdict()),
      .try_again = message.try_again(),
      .move = {.verdict = from_proto(move.verdict()), .distance = {move.distance()}, .is_cut = move.is_cut()},
      .attack = read_action(message.attack(), sim::AbilityId::none)};
  for (const v1::ReachableCell& cell : move.cells())
    options.move.cells.push_back({{cell.column(), cell.row()}, {cell.ap()}});
  for (const v1::ActionOptions& cast : message.abilities())
    options.abilities.push_back(read_action(cast, sim::AbilityId{cast.ability()}));
  return options;
}

}  // namespace phalanx::proto
