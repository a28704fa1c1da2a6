#include "tick/summons.hpp"

#include <algorithm>

#include "arithmetic.hpp"
#include "runs.hpp"

namespace phalanx::sim {
namespace {

/// Summons stand in front of their summoner, in ranks of five that fill from the middle.
Point summon_place(const World& world, Row beside, std::int64_t nth) {
  constexpr std::int64_t rank_width = 5;
  const std::int64_t gap =
      std::max(2 * world.units.value(AttributeId::radius)[beside].wide(), std::int64_t{Fixed::scale});
  const std::int64_t file = nth % rank_width;
  const std::int64_t sideways = file % 2 == 1 ? (file + 1) / 2 : -file / 2;
  const Point from = world.intents.destinations[beside];
  return within_field(from.x.raw + gap * (1 + nth / rank_width) * world.facing_of(world.units.team[beside]),
                      from.y.raw + gap * sideways);
}

/// By row of `teams`: how many more units each may have once its dead have left.
List<std::int64_t> room_for_summons(const World& world) {
  List<std::int64_t> room(world.teams.rows(), 0, world.pool);
  for (Row team = 0; team < world.teams.rows(); ++team) {
    room[team] = std::int64_t{world.teams.starting_units[team]} + world.rules.settings.max_summons -
                 world.living[team];
  }
  for (const Row unit : world.intents.dead_rows) ++room[world.team_row(world.units.team[unit])];
  return room;
}

}  // namespace

Summons::Summons(World& world) : spawns_(world.pool), births_(world.pool), events_(world.pool) {
  if (world.intents.summons.empty()) return;
  // Births point at their spawns.
  spawns_.reserve(world.intents.summons.size());
  List<std::int64_t> room = room_for_summons(world);
  sort_stably_by(world.pool, world.intents.summons, &Action::target);
  for_each_run(world.intents.summons, &Action::target, [&](std::span<const Action> actions) {
    const Row beside = actions.front().target;
    const Team team = world.units.team[beside];
    std::int64_t placed = 0;
    for (const Action& action : actions) {
      const UnitDef& type = world.rules[UnitTypeId{action.subject}];
      const auto count =
          static_cast<std::int32_t>(std::clamp<std::int64_t>(room[world.team_row(team)], 0, action.count));
      if (count < action.count)
        world.count_refusal(Limit::summons, world.units.id[beside], action.by.effect, action.count - count);
      const std::int64_t rows = 1 + std::ssize(type.passives) + std::ssize(type.abilities) +
                                std::ssize(type.items) + 2 * std::ssize(type.equipped);
      if (count == 0 || !world.spend(count * rows * work_cost::action)) continue;
      room[world.team_row(team)] -= count;
      const Spawn& spawn = spawns_.emplace_back(Spawn{.type = UnitTypeId{action.subject}, .team = team});
      for (std::int32_t i = 0; i < count; ++i) {
        births_.push_back({&spawn, summon_place(world, beside, placed++)});
        events_.push_back({.kind = EventKind::summon,
                           .cause = action.by.cause,
                           .source = world.units.id[beside],
                           .effect = action.by.effect,
                           .subject = action.subject});
      }
    }
  });
}

void Summons::arrive(World& world) const {
  if (births_.empty()) return;
  auto id = static_cast<std::int32_t>(world.roster.rows());
  for (Event event : events_) {
    event.target = UnitId{++id};
    world.log(event);
  }
  give_birth(world, births_);
}

}  // namespace phalanx::sim
