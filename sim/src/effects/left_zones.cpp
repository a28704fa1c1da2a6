#include "effects/left_zones.hpp"

#include "numbers/runs.hpp"
#include "space/distance.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {

namespace {

UnitId source_of(const PendingZone& pending) {
  return pending.by.credited != UnitId::none ? pending.by.credited : pending.by.holder;
}

void fill_zone(World& world, Row row, const PendingZone& pending) {
  ZoneTable& zones = world.zones;
  const NewZone& zone = pending.zone;
  const UnitId source = source_of(pending);
  const Team team = world.allegiance_of(source);
  const Point at = aimed_place(world, team, within_field(zone.at));
  zones.effect.set(row, zone.effect);
  zones.team.set(row, team);
  zones.side.set(row, number(zone.side));
  zones.x.set(row, at.x);
  zones.y.set(row, at.y);
  zones.radius.set(row, zone.radius);
  zones.in_turns.set(row, zone.duration.in_turns() ? 1 : 0);
  zones.ends_at.set(row, zone.duration == Duration::permanent()
                             ? Tick::never().count
                             : world.team_clock(zone.duration.in_turns(), team) + zone.duration.count);
  world.log({EventKind::zone, pending.by.cause, source, UnitId::none, zone.effect, EffectUid::none,
             number(zone.side), zone.radius, at.x, at.y});
}

}  // namespace

void commit_zones(Combat& combat) {
  ZoneTable& zones = combat.zones;
  List<Row> over(combat.pool);
  for (Row row = 0; row < zones.rows(); ++row) {
    if (zones.ends_at[row] <= combat.team_clock(zones.in_turns[row] != 0, zones.team[row]))
      over.push_back(row);
  }
  if (!over.empty()) zones.table().erase(over);
  std::vector<PendingZone>& coming = combat.waves.zones;
  sort_stably_by(combat.pool, coming, [&](const PendingZone& pending) {
    return std::pair(source_of(pending),
                     combat.source_rank(combat.team_of(source_of(pending)), pending.by.holder));
  });
  List<std::array<Cell, 3>> keys(combat.pool);
  for_each_run(coming, source_of, [&](std::span<const PendingZone> of_one_source) {
    const std::array start{combat.now().count, number(source_of(of_one_source.front()))};
    // An earlier round of this tick may have left some.
    const auto [first, last] = zones.table().find_rows(start);
    const Cell order = first < last ? zones.order[last - 1] + 1 : 0;
    for (Cell i = 0; std::cmp_less(i, of_one_source.size()); ++i)
      keys.push_back({start[0], start[1], order + i});
  });
  for (std::size_t i = 0; const Row row : insert_keys(combat.pool, zones.table(), keys))
    fill_zone(combat, row, coming[i++]);
}

}  // namespace phalanx::sim
