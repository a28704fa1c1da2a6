#include "phases/corpses.hpp"

#include "effects/departed.hpp"
#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "phases/births.hpp"
#include "phases/turns.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {

namespace {

std::int32_t rising_clock(const World& world, bool in_turns, UnitId unit) {
  return in_turns ? turns_played(world, world.team_row(world.team_of(unit))) : world.now().count;
}

bool has_waited(const World& world, Row corpse) {
  const CorpseTable& corpses = world.corpses;
  return corpses.will_rise(corpse) &&
         corpses.rises_at[corpse] <= rising_clock(world, corpses.in_turns[corpse] != 0, corpses.unit[corpse]);
}

void keep_passives(Combat& combat) {
  const EffectTable& effects = combat.effects;
  List<std::array<Cell, 4>> rows(combat.pool);
  for (const Row unit : combat.deaths.rows) {
    Cell position = 0;
    for (Row row = combat.first_held[unit]; row < combat.first_held[unit + 1]; ++row) {
      const Row draft = combat.drafts.of_row[row];
      const InstanceDraft* change = draft != no_row ? &combat.drafts.all[draft] : nullptr;
      const std::int32_t stacks = change != nullptr ? change->stacks : effects.stacks[row];
      const bool is_used_up =
          stacks == 0 ||
          (change != nullptr && change->removal.value_or(Removal::holder_died) != Removal::holder_died);
      if (effects.has(row, InstanceFlag::passive) && !is_used_up)
        rows.push_back({number(effects.holder[row]), position++, number(effects.effect[row]), stacks});
    }
  }
  insert_keys(combat.pool, combat.corpse_passives.table(), rows);
}

void lay_out_the_dead(Combat& combat) {
  CorpseTable& corpses = combat.corpses;
  const UnitTable& units = combat.units;
  const Duration time = combat.rules.settings.corpse_time;
  List<std::array<Cell, 1>> keys(combat.pool);
  for (const Row unit : combat.deaths.rows) keys.push_back({number(units.id[unit])});
  std::ranges::sort(combat.deaths.dismissed);
  for (const Row row : insert_keys(combat.pool, corpses.table(), keys)) {
    const Row unit = combat.row_of(corpses.unit[row]);
    const std::int32_t rots_at = time == Duration::permanent()
                                     ? Tick::never().count
                                     : combat.team_clock(time.in_turns(), units.team[unit]) + time.count;
    corpses.rots_at.set(row, std::ranges::binary_search(combat.deaths.dismissed, unit) ? 0 : rots_at);
    corpses.flags.set(row, units.flags[unit] & bit(UnitFlag::vision_is_set));
    if (combat.by_initiative()) corpses.turns_ended.set(row, combat.turns_ended(unit));
  }
  keep_passives(combat);
}

/// Of several wishes for one unit the soonest counts, and of those the first in source order.
void note_rise(Combat& combat, const PendingRise& wish) {
  CorpseTable& corpses = combat.corpses;
  const Row row = combat.corpse_row(wish.unit);
  const bool has_just_died = combat.row_of(wish.unit) != no_row;
  const bool has_a_corpse =
      has_just_died ? !std::ranges::binary_search(combat.deaths.dismissed, combat.row_of(wish.unit))
                    : combat.is_corpse(wish.unit);
  if (row == no_row || !has_a_corpse) return;
  const bool in_turns = wish.after.in_turns();
  // A death shows for a tick at least.
  const std::int32_t due =
      rising_clock(combat, in_turns, wish.unit) + std::max(wish.after.count, has_just_died ? 1 : 0);
  if (corpses.will_rise(row) &&
      std::pair(corpses.in_turns[row], corpses.rises_at[row]) <= std::pair(in_turns ? 1 : 0, due))
    return;
  const Row unit = combat.row_of(wish.unit);
  const Point fell_at =
      has_just_died ? combat.space.moves[unit] : last_position(combat, wish.unit).value_or(Point{});
  const Point at = within_field(wish.at.value_or(fell_at));
  corpses.hp.set(row, wish.hp);
  corpses.raised_by.set(row, wish.by.credited);
  corpses.in_turns.set(row, in_turns ? 1 : 0);
  corpses.rises_at.set(row, due);
  corpses.x.set(row, at.x);
  corpses.y.set(row, at.y);
}

void restore_unit(World& world, Row unit, const Rising& rising) {
  const Row corpse = world.corpse_row(rising.unit);
  const Row departed = departed_row(world, rising.unit);
  take_the_field(world, unit, rising.unit, rising.at);
  world.units.set(unit, UnitFlag::vision_is_set,
                  (world.corpses.flags[corpse] & bit(UnitFlag::vision_is_set)) != 0);
  world.units.set(unit, UnitFlag::just_rose, world.rules.hooks.has(Signal::rise));
  if (world.by_initiative()) world.initiative.turns_ended.set(unit, world.corpses.turns_ended[corpse]);
  for (std::size_t position = 0; position < world.rules.attributes.size(); ++position) {
    const auto attribute = static_cast<AttributeId>(position);
    const Fixed base = world.departed.base(attribute)[departed];
    const AttributeDef& limits = world.rules[attribute];
    world.units.base(attribute).set(unit, base);
    if (!is_resource(attribute))
      world.units.value(attribute).set(unit, std::clamp(base, limits.min, limits.max));
  }
  world.units.base(AttributeId::hp).set(unit, world.corpses.hp[corpse]);
  for (auto [row, end] = world.conduct.table().find_rows(std::array{number(rising.unit)}); row < end; ++row) {
    world.conduct.in_force.set(row, 0);
    world.conduct.progress.set(row, 0);
  }
}

void restore_effects(Combat& combat, Row unit) {
  const std::array key{number(combat.units.id[unit])};
  const CorpsePassiveTable& passives = combat.corpse_passives;
  for (auto [row, end] = passives.table().find_rows(key); row < end; ++row)
    give_at_birth(combat, unit, passives.effect[row], ItemId::none, passives.stacks[row]);
  const InventoryTable& inventory = combat.inventory;
  for (auto [row, end] = inventory.table().find_rows(key); row < end; ++row) {
    for (std::int32_t worn = 0; worn < inventory.equipped[row] && combat.spend(work_cost::action); ++worn)
      give_at_birth(combat, unit, combat.rules[inventory.item[row]].equip, inventory.item[row]);
  }
}

template <class Test>
bool has_corpse(const World& world, Team team, Test test) {
  return std::ranges::any_of(std::views::iota(Row{0}, world.corpses.rows()), [&](Row row) {
    return world.team_of(world.corpses.unit[row]) == team && test(row);
  });
}

}  // namespace

List<UnitId> commit_corpses(Combat& combat) {
  List<UnitId> gone(combat.pool);
  if (!combat.rules.keeps_corpses) {
    for (const Row unit : combat.deaths.rows) gone.push_back(combat.units.id[unit]);
    return gone;
  }
  CorpseTable& corpses = combat.corpses;
  lay_out_the_dead(combat);
  sort_stably_by(combat.pool, combat.waves.rises, [&](const PendingRise& wish) {
    const Team team = combat.team_of(wish.unit);
    return std::pair(combat.source_rank(team, wish.by.credited), combat.source_rank(team, wish.by.holder));
  });
  for (const PendingRise& wish : combat.waves.rises) note_rise(combat, wish);
  for (const UnitId unit : combat.waves.dismissed_corpses) corpses.rots_at.set(combat.corpse_row(unit), 0);
  const bool rots_in_turns = combat.rules.settings.corpse_time.in_turns();
  for (Row row = 0; row < corpses.rows(); ++row) {
    if (!corpses.will_rise(row) &&
        corpses.rots_at[row] <= combat.team_clock(rots_in_turns, combat.team_of(corpses.unit[row])))
      gone.push_back(corpses.unit[row]);
  }
  erase_keys(combat.pool, corpses.table(), gone);
  erase_keys(combat.pool, combat.corpse_passives.table(), gone);
  return gone;
}

List<Rising> due_to_rise(const World& world) {
  const CorpseTable& corpses = world.corpses;
  List<Rising> due(world.pool);
  for (Row row = 0; row < corpses.rows(); ++row) {
    const UnitId unit = corpses.unit[row];
    // Like a later spawn, it comes as its own team's turn begins.
    const bool awaits_its_turn = corpses.in_turns[row] != 0 && !world.by_initiative() &&
                                 world.clock.active_team[0] != world.team_of(unit);
    if (has_waited(world, row) && !awaits_its_turn && world.row_of(unit) == no_row)
      due.push_back({unit, {corpses.x[row], corpses.y[row]}});
  }
  return due;
}

void raise_the_dead(Combat& combat, std::span<const Rising> risings) {
  if (risings.empty()) return;
  List<UnitId> ids(combat.pool);
  List<std::array<Cell, 1>> keys(combat.pool);
  for (const Rising& rising : risings) {
    ids.push_back(rising.unit);
    keys.push_back({number(rising.unit)});
  }
  const List<Row> rows = insert_keys(combat.pool, combat.units.table(), keys);
  for_each_table_beside_units(combat, [&](Table& table) { table.insert(rows); });
  for (std::size_t i = 0; i < rows.size(); ++i) restore_unit(combat, rows[i], risings[i]);
  ++combat.lineup_edition;
  combat.index_rows(true);
  combat.space.forget_places();
  for (const Row unit : rows) restore_effects(combat, unit);
  commit_drafts(combat);
  combat.drafts.stale_at_commit.clear();
  combat.index_rows(true);
  for (const Row unit : rows) recompute_attributes(combat, unit);
  for (const Row unit : rows) {
    clamp_resources(combat, unit);
    const UnitId id = combat.units.id[unit];
    combat.log({.kind = EventKind::rise,
                .source = combat.corpses.raised_by[combat.corpse_row(id)],
                .target = id,
                .amount = combat.units.base(AttributeId::hp)[unit]});
  }
  for (TypedTable* table : std::array<TypedTable*, 4>{&combat.corpses, &combat.corpse_passives,
                                                      &combat.departed, &combat.departed_effects})
    erase_keys(combat.pool, table->table(), ids);
}

bool has_dead_to_rise(const World& world, Team team) {
  return has_corpse(world, team, [&](Row row) {
    return world.corpses.will_rise(row) &&
           !world.rules[world.roster.type[world.roster_row(world.corpses.unit[row])]].is_prop;
  });
}

bool has_dead_for_its_turn(const World& world, Team team) {
  return has_corpse(world, team, [&](Row row) { return has_waited(world, row); });
}

}  // namespace phalanx::sim
