#include "phases/births.hpp"

#include <algorithm>

#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "map/collision.hpp"
#include "numbers/arithmetic.hpp"
#include "numbers/runs.hpp"

namespace phalanx::sim {
namespace {

constexpr std::array resources{AttributeId::hp, AttributeId::mana, AttributeId::ap};

bool sets_vision(const Rules& rules, const Spawn& spawn) {
  const auto is_vision = [](const auto& given) { return given.first == AttributeId::vision; };
  return rules[AttributeId::vision].has_own_default ||
         std::ranges::any_of(rules[spawn.type].overrides, is_vision) ||
         std::ranges::any_of(spawn.overrides, is_vision);
}

/// A spawn's bases. Those of hp, mana and ap are absent unless somebody set them.
std::vector<std::optional<Fixed>> starting_bases(const Rules& rules, const Spawn& spawn) {
  std::vector<std::optional<Fixed>> bases;
  bases.reserve(rules.attributes.size());
  for (const AttributeDef& attribute : rules.attributes) bases.push_back(attribute.initial);
  for (const auto& [attribute, value] : rules[spawn.type].overrides) bases[index(attribute)] = value;
  for (const auto& [attribute, value] : spawn.overrides) bases[index(attribute)] = value;
  if (!sets_vision(rules, spawn)) {
    std::optional<Fixed>& vision = bases[index(AttributeId::vision)];
    vision = std::min(std::max(vision, bases[index(AttributeId::range)]).value_or(Fixed{}),
                      rules[AttributeId::vision].max);
  }
  return bases;
}

void fill_resources(World& world, Row unit, const std::vector<std::optional<Fixed>>& bases) {
  for (const AttributeId resource : resources) {
    world.units.base(resource).set(unit, bases[index(resource)].value_or(Fixed::highest()));
  }
  clamp_resources(world, unit);
}

void enlist(World& world, Row unit, UnitId id, const NewUnit& birth) {
  const Spawn& spawn = *birth.spawn;
  const Row listed = world.roster.append();
  const Row team = world.team_row(spawn.team);
  world.roster.id.set(listed, id);
  world.roster_index.follow(world.roster.id.cells());
  world.roster.type.set(listed, spawn.type);
  world.roster.team.set(listed, spawn.team);
  world.roster.seat.set(listed, birth.seat);
  world.roster.place.set(listed, world.teams.places_taken[team]);
  world.teams.places_taken.set(team, world.teams.places_taken[team] + 1);

  world.roster.summoner.set(listed, birth.summoner);
  take_the_field(world, unit, id, birth.at);
  world.units.set(unit, UnitFlag::just_spawned, world.rules.hooks.has(Signal::spawn));
  if (!world.rules.keeps_homes && birth.lifetime == Duration::permanent()) return;
  const Row life = world.lives.append();
  world.lives.unit.set(life, id);
  world.lives.home_x.set(life, birth.at.x);
  world.lives.home_y.set(life, birth.at.y);
  world.lives.in_turns.set(life, birth.lifetime.in_turns() ? 1 : 0);
  world.lives.ends_at.set(life, end_of(world, birth.lifetime, unit));
}

/// What a spawn's units wear, sorted. Its own gear takes a slot from the type's, which is then only carried.
std::vector<ItemId> starting_gear(const Rules& rules, const Spawn& spawn) {
  std::vector<ItemId> worn = spawn.equipped;
  for (const ItemId item : rules[spawn.type].equipped) {
    const auto displaces = [&](ItemId other) { return rules[item].shares_slot_with(rules[other]); };
    if (std::ranges::none_of(spawn.equipped, displaces)) worn.push_back(item);
  }
  std::ranges::sort(worn);
  return worn;
}

/// What they have, sorted. An item that is equipped comes out of those carried so far, if it is among them.
std::vector<ItemId> starting_items(const Rules& rules, const Spawn& spawn) {
  std::vector<ItemId> carried;
  std::vector<ItemId> equipped;
  const auto add = [&](const auto& owner) {
    carried.insert(carried.end(), owner.items.begin(), owner.items.end());
    for (const ItemId item : owner.equipped) {
      if (const auto same = std::ranges::find(carried, item); same != carried.end()) carried.erase(same);
      equipped.push_back(item);
    }
  };
  add(rules[spawn.type]);
  add(spawn);
  carried.insert(carried.end(), equipped.begin(), equipped.end());
  std::ranges::sort(carried);
  return carried;
}

void outfit(World& world, UnitId id, std::span<const AbilityId> abilities, std::span<const ItemId> items,
            std::span<const ItemId> worn) {
  for (const AbilityId ability : abilities) {
    const Row row = world.cooldowns.append();
    world.cooldowns.unit.set(row, id);
    world.cooldowns.ability.set(row, ability);
    world.cooldowns.charges.set(row, world.rules[ability].charges);
  }
  InventoryTable& inventory = world.inventory;
  for_each_run(items, std::identity(), [&](std::span<const ItemId> copies) {
    const Row row = inventory.append();
    inventory.unit.set(row, id);
    inventory.item.set(row, copies.front());
    inventory.count.set(row, static_cast<std::int32_t>(copies.size()));
    inventory.equipped.set(row, static_cast<std::int32_t>(std::ranges::count(worn, copies.front())));
  });
}

void instruct(World& world, UnitId id, const NewUnit& birth) {
  ConductTable& conduct = world.conduct;
  std::int32_t position = 0;
  for (const auto* rules : {&world.rules[birth.spawn->type].conduct, &birth.spawn->conduct}) {
    for (const OverrideId rule : *rules) {
      const Row row = conduct.append();
      conduct.unit.set(row, id);
      conduct.position.set(row, position++);
      conduct.rule.set(row, rule);
      conduct.home_x.set(row, birth.at.x);
      conduct.home_y.set(row, birth.at.y);
    }
  }
}

/// Writes the rows of units of one spawn, as they are before their passives.
void add_units(World& world, Row first, std::span<const NewUnit> births) {
  const Spawn& spawn = *births.front().spawn;
  const std::vector<std::optional<Fixed>> bases = starting_bases(world.rules, spawn);
  std::vector<AbilityId> abilities = world.rules[spawn.type].abilities;
  std::ranges::sort(abilities);
  const bool has_set_vision = sets_vision(world.rules, spawn);
  const std::vector<ItemId> items = starting_items(world.rules, spawn);
  const std::vector<ItemId> worn = starting_gear(world.rules, spawn);

  auto id = static_cast<std::int32_t>(world.teams.units_born());
  for (Row unit = first; const NewUnit& birth : births) {
    enlist(world, unit, UnitId{++id}, birth);
    world.units.set(unit, UnitFlag::vision_is_set, has_set_vision);
    outfit(world, world.units.id[unit], abilities, items, worn);
    instruct(world, world.units.id[unit], birth);
    for (std::size_t i = resources.size(); i < bases.size(); ++i) {
      world.units.base(static_cast<AttributeId>(i)).set(unit, bases[i].value_or(Fixed{}));
      world.units.value(static_cast<AttributeId>(i)).set(unit, bases[i].value_or(Fixed{}));
    }
    fill_resources(world, unit++, bases);
  }
}

void give_starting_effects(Combat& combat, Row first, std::span<const NewUnit> births) {
  const Spawn& spawn = *births.front().spawn;
  const std::vector<ItemId> worn = starting_gear(combat.rules, spawn);
  for (Row unit = first; unit < first + births.size(); ++unit) {
    for (const EffectId effect : combat.rules[spawn.type].passives) give_at_birth(combat, unit, effect);
    for (const EffectId effect : spawn.passives) give_at_birth(combat, unit, effect);
    for (const ItemId item : worn) give_at_birth(combat, unit, combat.rules[item].equip, item);
  }
}

void shape_newborns(Combat& combat, Row first, std::span<const NewUnit> births) {
  const std::vector<std::optional<Fixed>> bases = starting_bases(combat.rules, *births.front().spawn);
  for (Row unit = first; unit < first + births.size(); ++unit) {
    if (combat.first_held[unit] == combat.first_held[unit + 1]) continue;

    recompute_attributes(combat, unit);
    fill_resources(combat, unit, bases);
  }
}

}  // namespace

void take_the_field(World& world, Row unit, UnitId id, Point at) {
  UnitTable& units = world.units;
  const Row listed = world.roster_row(id);
  units.id.set(unit, id);
  units.type.set(unit, world.roster.type[listed]);
  units.team.set(unit, world.roster.team[listed]);
  units.allegiance.set(unit, world.roster.team[listed]);
  units.seat.set(unit, world.roster.seat[listed]);
  units.set(unit, UnitFlag::prop, world.rules[world.roster.type[listed]].is_prop);
  units.windup_tick.set(unit, world.now());
  Moves::place(world, unit, at);
  for_each_table_beside_units(world, [&](Table& table) { table.set(0, unit, number(id)); });
  if (world.rules.has_cast_times) world.casts.ability.set(unit, AbilityId::none);
}

void clamp_resources(World& world, Row unit) {
  for (const AttributeId resource : resources) {
    Column<Fixed>& base = world.units.base(resource);
    base.set(unit, std::min(base[unit], world.units.value(maximum_of(resource))[unit]));
  }
}

Point birthplace(const World& world, const Spawn& spawn, std::int32_t nth, std::int64_t place) {
  const std::uint64_t width = 2 * magnitude(spawn.jitter.raw) + 1;
  const std::uint64_t bits = mix(mix(0, world.seed_of(spawn.team)), static_cast<std::uint64_t>(place));
  const auto jitter = [&](std::uint64_t axis) {
    return static_cast<std::int64_t>(mix(bits, axis) % width) - spawn.jitter.raw;
  };
  const std::int32_t facing = world.facing_of(spawn.team);
  const Point at = starting_place(spawn, nth, facing, world.rules);
  const Point shifted = within_field(at.x.raw + jitter(0) * facing, at.y.raw + jitter(1));
  if (!world.board || world.on_cells()) return shifted;
  // Jitter takes nobody through a wall.
  return stop_at_wall(*world.board, world.board->mover(world.rules[spawn.type].crosses, {}, facing), at,
                      shifted);
}

void give_birth(Combat& combat, std::span<const NewUnit> births) {
  const Row first = combat.units.rows();
  const auto for_each_spawn = [&](auto visit) {
    for_each_run(births, &NewUnit::spawn, [&](std::span<const NewUnit> run) {
      visit(combat, first + static_cast<Row>(run.data() - births.data()), run);
    });
  };
  combat.units.table().resize(first + static_cast<Row>(births.size()));
  for_each_table_beside_units(combat, [&](Table& table) { table.resize(combat.units.rows()); });
  for_each_spawn(add_units);
  combat.roster.table().survey();
  combat.units.table().survey();
  combat.index_rows(true);
  combat.space.forget_places();

  {
    const Lull lull(combat);
    for_each_spawn(give_starting_effects);
  }
  commit_drafts(combat);
  combat.drafts.stale_at_commit.clear();
  combat.index_rows(true);
  for_each_spawn(shape_newborns);
  if (!combat.rules.hooks.has(Hook::follow)) return;
  update_followers(combat, first);
  combat.drafts.stale_at_commit.clear();
  for_each_spawn(shape_newborns);
}

}  // namespace phalanx::sim
