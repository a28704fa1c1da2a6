#include "tick/births.hpp"

#include <algorithm>

#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "runs.hpp"

namespace phalanx::sim {
namespace {

constexpr std::array resources{AttributeId::hp, AttributeId::mana, AttributeId::ap};

/// A spawn's bases. Those of hp, mana and ap are absent unless somebody set them.
std::vector<std::optional<Fixed>> starting_bases(const Rules& rules, const Spawn& spawn) {
  std::vector<std::optional<Fixed>> bases;
  bases.reserve(rules.attributes.size());
  for (const AttributeDef& attribute : rules.attributes) bases.push_back(attribute.initial);
  for (const auto& [attribute, value] : rules[spawn.type].overrides) bases[index(attribute)] = value;
  for (const auto& [attribute, value] : spawn.overrides) bases[index(attribute)] = value;
  return bases;
}

void fill_resources(World& world, Row unit, const std::vector<std::optional<Fixed>>& bases) {
  for (const AttributeId resource : resources) {
    world.units.base(resource).set(unit, bases[index(resource)].value_or(Fixed::highest()));
  }
  clamp_resources(world, unit);
}

void enlist(World& world, Row unit, const Birth& birth) {
  const Spawn& spawn = *birth.spawn;
  const Row listed = world.roster.append();
  const UnitId id{static_cast<std::int32_t>(listed + 1)};
  const Row team = world.team_row(spawn.team);
  world.roster.id.set(listed, id);
  world.roster.type.set(listed, spawn.type);
  world.roster.team.set(listed, spawn.team);
  world.roster.place.set(listed, world.teams.places_taken[team]);
  world.teams.places_taken.set(team, world.teams.places_taken[team] + 1);

  world.units.id.set(unit, id);
  world.units.type.set(unit, spawn.type);
  world.units.team.set(unit, spawn.team);
  world.units.x.set(unit, birth.at.x);
  world.units.y.set(unit, birth.at.y);
  world.units.windup_tick.set(unit, world.now());
  if (world.rules.keeps_last_commands) world.last_commands.unit.set(world.last_commands.append(), id);
  if (!world.rules.has_cast_times) return;
  world.casts.unit.set(world.casts.append(), id);
  world.casts.ability.set(unit, AbilityId::none);
}

void outfit(World& world, UnitId id, std::span<const AbilityId> abilities, std::span<const ItemId> items) {
  for (const AbilityId ability : abilities) {
    const Row row = world.cooldowns.append();
    world.cooldowns.unit.set(row, id);
    world.cooldowns.ability.set(row, ability);
  }
  InventoryTable& inventory = world.inventory;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Row row = i > 0 && items[i] == items[i - 1] ? inventory.rows() - 1 : inventory.append();
    inventory.unit.set(row, id);
    inventory.item.set(row, items[i]);
    inventory.count.set(row, inventory.count[row] + 1);
  }
}

/// Writes the rows of units of one spawn, as they are before their passives.
void add_units(World& world, Row first, std::span<const Birth> births) {
  const Spawn& spawn = *births.front().spawn;
  const std::vector<std::optional<Fixed>> bases = starting_bases(world.rules, spawn);
  std::vector<AbilityId> abilities = world.rules[spawn.type].abilities;
  std::vector<ItemId> items = world.rules[spawn.type].items;
  items.insert(items.end(), spawn.items.begin(), spawn.items.end());
  std::ranges::sort(abilities);
  std::ranges::sort(items);

  for (Row unit = first; const Birth& birth : births) {
    enlist(world, unit, birth);
    outfit(world, world.units.id[unit], abilities, items);
    for (std::size_t i = resources.size(); i < bases.size(); ++i) {
      world.units.base(static_cast<AttributeId>(i)).set(unit, bases[i].value_or(Fixed{}));
      world.units.value(static_cast<AttributeId>(i)).set(unit, bases[i].value_or(Fixed{}));
    }
    fill_resources(world, unit++, bases);
  }
}

void shape_newborns(World& world, Row first, std::span<const Birth> births) {
  const std::vector<std::optional<Fixed>> bases = starting_bases(world.rules, *births.front().spawn);
  for (Row unit = first; unit < first + births.size(); ++unit) {
    if (world.first_held[unit] == world.first_held[unit + 1]) continue;

    reshape(world, unit);
    fill_resources(world, unit, bases);
  }
}

}  // namespace

void clamp_resources(World& world, Row unit) {
  for (const AttributeId resource : resources) {
    Column<Fixed>& base = world.units.base(resource);
    base.set(unit, std::min(base[unit], world.units.value(maximum_of(resource))[unit]));
  }
}

void give_birth(World& world, std::span<const Birth> births) {
  const Row first = world.units.rows();
  const auto for_each_spawn = [&](auto visit) {
    for_each_run(births, &Birth::spawn, [&](std::span<const Birth> run) {
      visit(world, first + static_cast<Row>(run.data() - births.data()), run);
    });
  };
  world.units.table().resize(first + static_cast<Row>(births.size()));
  for_each_spawn(add_units);
  world.units.table().survey();
  world.reindex();
  world.forget_places();

  for (Row unit = first; const Birth& birth : births) {
    for (const EffectId effect : world.rules[birth.spawn->type].passives) give_passive(world, unit, effect);
    for (const EffectId effect : birth.spawn->passives) give_passive(world, unit, effect);
    ++unit;
  }
  land_drafts(world);
  world.intents.reshape_at_commit.clear();
  world.reindex();
  for_each_spawn(shape_newborns);
  if (!world.rules.hooks.has(Hook::follow)) return;
  follow_the_battle(world, first);
  world.intents.reshape_at_commit.clear();
  for_each_spawn(shape_newborns);
}

}  // namespace phalanx::sim
