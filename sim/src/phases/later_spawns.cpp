#include "phases/later_spawns.hpp"

#include <algorithm>
#include <array>

#include "phases/corpses.hpp"
#include "phases/turns.hpp"

namespace phalanx::sim {
namespace {

void keep_extras(SpawnExtraTable& extras, std::int32_t id, const Spawn& spawn) {
  std::int32_t position = 0;
  const auto keep = [&](SpawnExtra kind, std::int32_t subject, Fixed amount = {}) {
    const Row row = extras.append();
    extras.spawn.set(row, id);
    extras.position.set(row, position++);
    extras.kind.set(row, kind);
    extras.subject.set(row, subject);
    extras.amount.set(row, amount);
  };
  for (const auto& [attribute, amount] : spawn.overrides)
    keep(SpawnExtra::attribute, number(attribute), amount);
  for (const EffectId effect : spawn.passives) keep(SpawnExtra::passive, number(effect));
  for (const ItemId item : spawn.items) keep(SpawnExtra::item, number(item));
  for (const ItemId item : spawn.equipped) keep(SpawnExtra::equipped, number(item));
  for (const OverrideId rule : spawn.conduct) keep(SpawnExtra::conduct, number(rule));
}

void keep_spawn(SpawnTable& spawns, std::int32_t id, const Spawn& spawn, SeatId owner) {
  const Duration wait = spawn.is_there_at_start() ? spawn.every : spawn.after;
  const std::int32_t had = spawn.is_there_at_start() ? 1 : 0;
  const Row row = spawns.append();
  spawns.id.set(row, id);
  spawns.type.set(row, spawn.type);
  spawns.team.set(row, spawn.team);
  spawns.seat.set(row, owner);
  spawns.x.set(row, spawn.at.x);
  spawns.y.set(row, spawn.at.y);
  spawns.count.set(row, spawn.count);
  spawns.columns.set(row, spawn.columns);
  spawns.spacing_x.set(row, spawn.spacing.x);
  spawns.spacing_y.set(row, spawn.spacing.y);
  spawns.jitter.set(row, spawn.jitter);
  spawns.in_turns.set(row, wait.in_turns() ? 1 : 0);
  spawns.due_at.set(row, wait.count);
  spawns.every.set(row, spawn.every.count);
  spawns.times_left.set(row, spawn.every.is_counted() ? std::max(spawn.times - had, 0) : 1);
}

Spawn spawn_in(const World& world, Row row) {
  const SpawnTable& spawns = world.spawns;
  Spawn spawn{.type = spawns.type[row],
              .team = spawns.team[row],
              .at = {spawns.x[row], spawns.y[row]},
              .count = spawns.count[row],
              .columns = spawns.columns[row],
              .spacing = {spawns.spacing_x[row], spawns.spacing_y[row]},
              .jitter = spawns.jitter[row],
              .seat = spawns.seat[row]};
  const SpawnExtraTable& extras = world.spawn_extras;
  for (auto [extra, end] = extras.table().find_rows(std::array{spawns.id[row]}); extra < end; ++extra) {
    const std::int32_t subject = extras.subject[extra];
    switch (extras.kind[extra]) {
      case SpawnExtra::attribute:
        spawn.overrides.emplace_back(AttributeId{subject}, extras.amount[extra]);
        break;
      case SpawnExtra::passive: spawn.passives.push_back(EffectId{subject}); break;
      case SpawnExtra::item: spawn.items.push_back(ItemId{subject}); break;
      case SpawnExtra::equipped: spawn.equipped.push_back(ItemId{subject}); break;
      case SpawnExtra::conduct: spawn.conduct.push_back(OverrideId{subject}); break;
    }
  }
  return spawn;
}

std::int32_t clock_of_spawn(const World& world, Row row) {
  return world.spawns.in_turns[row] != 0 ? turns_played(world, world.team_row(world.spawns.team[row]))
                                         : world.now().count;
}

/// Units that come after some turns do so as their own team's turn begins, so that nobody can strike them
/// first.
bool is_spawn_due(const World& world, Row row) {
  const SpawnTable& spawns = world.spawns;
  return spawns.due_at[row] <= clock_of_spawn(world, row) &&
         (spawns.in_turns[row] == 0 || world.by_initiative() ||
          world.clock.active_team[0] == spawns.team[row]);
}

}  // namespace

void keep_later_spawns(World& world, const Setup& setup, std::span<const SeatSetup> seats) {
  for (std::int32_t id = 0; const Spawn& spawn : setup.spawns) {
    ++id;
    if (!spawn.comes_later() || spawn.count == 0) continue;
    keep_spawn(world.spawns, id, spawn, owner_of(spawn, seats));
    keep_extras(world.spawn_extras, id, spawn);
  }
}

List<Spawn> take_due_spawns(World& world) {
  SpawnTable& spawns = world.spawns;
  List<Spawn> due(world.pool);
  List<Row> spent(world.pool);
  List<Row> spent_extras(world.pool);
  for (Row row = 0; row < spawns.rows(); ++row) {
    if (!is_spawn_due(world, row)) continue;
    due.push_back(spawn_in(world, row));
    spawns.due_at.set(row, clock_of_spawn(world, row) + spawns.every[row]);
    if (spawns.times_left[row] != 1) {
      spawns.times_left.set(row, std::max(spawns.times_left[row] - 1, 0));
      continue;
    }
    spent.push_back(row);
    for (auto [extra, end] = world.spawn_extras.table().find_rows(std::array{spawns.id[row]}); extra < end;
         ++extra)
      spent_extras.push_back(extra);
  }
  if (!spent.empty()) spawns.table().erase(spent);
  if (!spent_extras.empty()) world.spawn_extras.table().erase(spent_extras);
  return due;
}

bool has_spawns_to_come(const World& world, Team team) {
  return std::ranges::find(world.spawns.team.cells(), number(team)) != world.spawns.team.cells().end() ||
         has_dead_to_rise(world, team);
}

bool has_spawn_for_its_turn(const World& world, Team team) {
  const SpawnTable& spawns = world.spawns;
  for (Row row = 0; row < spawns.rows(); ++row) {
    if (spawns.team[row] == team && spawns.due_at[row] <= clock_of_spawn(world, row)) return true;
  }
  return has_dead_for_its_turn(world, team);
}

}  // namespace phalanx::sim
