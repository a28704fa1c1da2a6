#include <algorithm>

#include "effects/departed.hpp"
#include "numbers/arithmetic.hpp"
#include "numbers/runs.hpp"
#include "phases/births.hpp"
#include "phases/later_spawns.hpp"
#include "rules/compilation.hpp"
#include "space/distance.hpp"
#include "space/placing.hpp"

namespace phalanx::sim {
namespace {

/// Summons stand in ranks of five that fill from the middle: in front of their summoner, or from a point on.
Point summon_place(const Combat& combat, Row beside, std::optional<Point> at, std::int64_t nth) {
  constexpr std::int64_t rank_width = 5;
  const std::int64_t gap =
      combat.on_cells()
          ? combat.metric.cell_size.raw
          : std::max(2 * combat.units.value(AttributeId::radius)[beside].wide(), std::int64_t{Fixed::scale});
  const std::int64_t file = nth % rank_width;
  const std::int64_t sideways = file % 2 == 1 ? (file + 1) / 2 : -file / 2;
  const Point from = at.value_or(combat.space.moves[beside]);
  const std::int64_t rank = (at ? 0 : 1) + nth / rank_width;
  return within_field(from.x.raw + gap * rank * combat.facing_of(combat.units.allegiance[beside]),
                      from.y.raw + gap * sideways);
}

}  // namespace

Arrivals::Arrivals(Combat& combat)
    : spawns_(combat.pool),
      births_(combat.pool),
      events_(combat.pool),
      risings_(due_to_rise(combat)),
      origins_(combat.pool),
      room_(combat.pool),
      coming_(combat.pool) {
  const List<Spawn> waves = take_due_spawns(combat);
  if (combat.waves.summons.empty() && waves.empty() && risings_.empty()) return;
  // Births point at their spawns.
  spawns_.reserve(combat.waves.summons.size() + waves.size());
  coming_.resize(combat.teams.rows());
  for (Row team = 0; team < combat.teams.rows(); ++team)
    room_.push_back(std::int64_t{combat.teams.starting_units[team]} + combat.rules.settings.max_summons -
                    combat.living[team]);
  for (const Row unit : combat.deaths.rows) ++room_[combat.team_row(combat.units.team[unit])];

  sort_stably_by(combat.pool, combat.waves.summons, [&](const Action& summon) {
    return std::pair(combat.foreignness(summon.target), summon.target);
  });
  for_each_run(combat.waves.summons, &Action::target,
               [&](std::span<const Action> actions) { add_summons(combat, actions); });
  for (const Spawn& wave : waves) add_wave(combat, spawns_.emplace_back(wave));
  if (combat.board) place_on_map(combat);
}

std::int32_t Arrivals::admit(Combat& combat, const Spawn& spawn, UnitId summoner, EffectId effect) {
  const Row team = combat.team_row(spawn.team);
  const auto count =
      static_cast<std::int32_t>(std::clamp<std::int64_t>(room_[team] - coming_[team], 0, spawn.count));
  if (count < spawn.count) combat.count_refusal(Limit::summons, summoner, effect, spawn.count - count);
  if (!combat.spend(count * rows_for_a_unit(combat.rules, spawn) * work_cost::action)) return 0;
  coming_[team] += count;
  return count;
}

void Arrivals::add_summons(Combat& combat, std::span<const Action> actions) {
  const UnitTable& units = combat.units;
  const Row beside = actions.front().target;
  std::int64_t placed = 0;
  for (const Action& action : actions) {
    const Spawn& spawn = spawns_.emplace_back(
        Spawn{.type = UnitTypeId{action.subject}, .team = units.allegiance[beside], .count = action.count});
    std::optional<Point> at = combat.waves.details_of(action).at;
    const bool has_a_body = starting_radius(combat.rules, spawn) > Fixed{};
    if (at == units.position(beside) && has_a_body && combat.deaths.is_dead[beside] == 0) at.reset();
    if (at) at = aimed_place(combat, spawn.team, *at);
    std::int64_t placed_there = 0;
    for (std::int32_t left = admit(combat, spawn, units.id[beside], action.by.effect); left > 0; --left) {
      births_.push_back({&spawn, summon_place(combat, beside, at, at ? placed_there++ : placed++),
                         units.seat[beside], units.id[beside], combat.waves.details_of(action).lifetime});
      origins_.push_back(at.value_or(combat.space.moves[beside]));
      events_.push_back({.kind = EventKind::summon,
                         .cause = action.by.cause,
                         .source = units.id[beside],
                         .effect = action.by.effect,
                         .subject = action.subject});
    }
  }
}

void Arrivals::add_wave(Combat& combat, const Spawn& spawn) {
  const Row team = combat.team_row(spawn.team);
  const std::int64_t first_place = combat.teams.places_taken[team] + coming_[team];
  const std::int32_t count = admit(combat, spawn, UnitId::none, EffectId::none);
  for (std::int32_t i = 0; i < count; ++i) {
    births_.push_back(
        {&spawn, birthplace(combat, spawn, i, first_place + i), spawn.seat.value_or(SeatId::none)});
    origins_.push_back(births_.back().at);
    events_.push_back({.kind = EventKind::arrive, .subject = number(spawn.type)});
  }
}

void Arrivals::place_on_map(Combat& combat) {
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
         radius > Fixed{}, origins_[i], births_[i].at});
  }
  for (const Rising& rising : risings_) {
    const Team team = combat.team_of(rising.unit);
    const Fixed radius = base_of(combat, rising.unit, AttributeId::radius);
    const TerrainSet crosses = combat.rules[combat.roster.type[combat.roster_row(rising.unit)]].crosses;
    const Point at = aimed_place(combat, team, rising.at);
    placements.push_back(
        {team, combat.board->mover(crosses, radius, combat.facing_of(team)), radius > Fixed{}, at, at});
  }
  find_places(combat, map, placements);
  // One that finds no room tries again in the next round.
  for (std::size_t i = 0; i < risings_.size(); ++i) {
    const std::optional<Point> place = placements[births_.size() + i].place;
    risings_[i] = place ? Rising{risings_[i].unit, *place} : Rising{};
  }
  std::erase_if(risings_, [](const Rising& rising) { return rising.unit == UnitId::none; });
  std::size_t kept = 0;
  for (std::size_t i = 0; i < births_.size(); ++i) {
    if (const std::optional<Point> place = placements[i].place) {
      births_[kept] = births_[i];
      births_[kept].at = *place;
      events_[kept++] = events_[i];
    } else {
      combat.count_refusal(Limit::summons, events_[i].source, events_[i].effect);
    }
  }
  births_.resize(kept);
  events_.resize(kept);
}

void Arrivals::arrive(Combat& combat) const {
  raise_the_dead(combat, risings_);
  if (births_.empty()) return;
  auto id = static_cast<std::int32_t>(combat.teams.units_born());
  for (Event event : events_) {
    event.target = UnitId{++id};
    combat.log(event);
  }
  give_birth(combat, births_);
}

}  // namespace phalanx::sim
