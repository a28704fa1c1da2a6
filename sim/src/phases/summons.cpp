#include <algorithm>

#include "numbers/arithmetic.hpp"
#include "numbers/runs.hpp"
#include "phases/births.hpp"
#include "rules/compilation.hpp"
#include "space/placing.hpp"

namespace phalanx::sim {
namespace {

/// Summons stand in front of their summoner, in ranks of five that fill from the middle.
Point summon_place(const Combat& combat, Row beside, std::int64_t nth) {
  constexpr std::int64_t rank_width = 5;
  const std::int64_t gap =
      combat.on_cells()
          ? combat.metric.cell_size.raw
          : std::max(2 * combat.units.value(AttributeId::radius)[beside].wide(), std::int64_t{Fixed::scale});
  const std::int64_t file = nth % rank_width;
  const std::int64_t sideways = file % 2 == 1 ? (file + 1) / 2 : -file / 2;
  const Point from = combat.space.moves[beside];
  return within_field(from.x.raw + gap * (1 + nth / rank_width) * combat.facing_of(combat.units.team[beside]),
                      from.y.raw + gap * sideways);
}

/// By row of `teams`: how many more units each may have once its dead have left.
List<std::int64_t> room_for_summons(const Combat& combat) {
  List<std::int64_t> room(combat.teams.rows(), 0, combat.pool);
  for (Row team = 0; team < combat.teams.rows(); ++team) {
    room[team] = std::int64_t{combat.teams.starting_units[team]} + combat.rules.settings.max_summons -
                 combat.living[team];
  }
  for (const Row unit : combat.deaths.rows) ++room[combat.team_row(combat.units.team[unit])];
  return room;
}

}  // namespace

Summons::Summons(Combat& combat) : spawns_(combat.pool), births_(combat.pool), events_(combat.pool) {
  if (combat.waves.summons.empty()) return;
  // Births point at their spawns.
  spawns_.reserve(combat.waves.summons.size());
  List<std::int64_t> room = room_for_summons(combat);
  sort_stably_by(combat.pool, combat.waves.summons, &Action::target);
  for_each_run(combat.waves.summons, &Action::target, [&](std::span<const Action> actions) {
    const Row beside = actions.front().target;
    const Team team = combat.units.team[beside];
    std::int64_t placed = 0;
    for (const Action& action : actions) {
      const UnitDef& type = combat.rules[UnitTypeId{action.subject}];
      const auto count =
          static_cast<std::int32_t>(std::clamp<std::int64_t>(room[combat.team_row(team)], 0, action.count));
      if (count < action.count)
        combat.count_refusal(Limit::summons, combat.units.id[beside], action.by.effect, action.count - count);
      const std::int64_t rows = 1 + std::ssize(type.passives) + std::ssize(type.abilities) +
                                std::ssize(type.items) + 2 * std::ssize(type.equipped);
      if (count == 0 || !combat.spend(count * rows * work_cost::action)) continue;
      room[combat.team_row(team)] -= count;
      const Spawn& spawn = spawns_.emplace_back(Spawn{.type = UnitTypeId{action.subject}, .team = team});
      for (std::int32_t i = 0; i < count; ++i) {
        births_.push_back({&spawn, summon_place(combat, beside, placed++), combat.units.seat[beside]});
        events_.push_back({.kind = EventKind::summon,
                           .cause = action.by.cause,
                           .source = combat.units.id[beside],
                           .effect = action.by.effect,
                           .subject = action.subject});
      }
    }
  });
  if (combat.board) place_on_map(combat);
}

void Summons::place_on_map(Combat& combat) {
  MapSpace& map = *combat.space.map;
  if (combat.on_cells()) {
    map.occupancy.fill(combat, [&](Row unit) {
      return combat.deaths.is_dead[unit] != 0 ? std::nullopt : std::optional(combat.space.moves[unit]);
    });
  }
  List<Placement> placements(combat.pool);
  for (std::size_t i = 0; i < births_.size(); ++i) {
    const Spawn& spawn = *births_[i].spawn;
    const Fixed radius = starting_radius(combat.rules, spawn);
    placements.push_back(
        {spawn.team,
         combat.board->mover(combat.rules[spawn.type].crosses, radius, combat.facing_of(spawn.team)),
         radius > Fixed{}, combat.space.moves[combat.row_of(events_[i].source)], births_[i].at});
  }
  find_places(combat, map, placements);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < births_.size(); ++i) {
    if (const std::optional<Point> place = placements[i].place) {
      births_[kept] = {births_[i].spawn, *place, births_[i].seat};
      events_[kept++] = events_[i];
    } else {
      combat.count_refusal(Limit::summons, events_[i].source, events_[i].effect);
    }
  }
  births_.resize(kept);
  events_.resize(kept);
}

void Summons::arrive(Combat& combat) const {
  if (births_.empty()) return;
  auto id = static_cast<std::int32_t>(combat.roster.rows());
  for (Event event : events_) {
    event.target = UnitId{++id};
    combat.log(event);
  }
  give_birth(combat, births_);
}

}  // namespace phalanx::sim
