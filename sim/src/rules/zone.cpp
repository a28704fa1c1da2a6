#include <tuple>

#include "numbers/geometry.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

void read_zone_area(Keys& keys, const Catalog& catalog, ZoneDef& zone) {
  const Field at = keys.optional("at", "The centre of a circle.");
  const Field radius = keys.optional("radius", "The radius of a circle.");
  const Field from = keys.optional("from", "One corner of a rectangle.");
  const Field to = keys.optional("to", "The opposite corner of a rectangle.");
  if (at && radius && !from && !to) {
    zone.low = zone.high = at.position(catalog);
    if (catalog.map) zone.metric = catalog.map->metric();
    zone.radius = radius.size();
  } else if (from && to && !at && !radius) {
    std::tie(zone.low, zone.high) = read_rectangle(from, to, catalog);
  } else if (at || radius || from || to) {
    keys.error(
        "needs 'at' and 'radius' for a circle, 'from' and 'to' for a rectangle, or none for the whole field");
  }
}

}  // namespace

bool ZoneDef::is_active(Tick tick) const {
  const std::int32_t age = tick - starts - 1;
  return age >= 0 && (period_ticks > 0 ? age % period_ticks : age) < lasts_ticks;
}

bool ZoneDef::is_within(Point point, Fixed distance) const {
  const Point nearest{std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y)};
  return distance_squared(metric, point, nearest) <= squared(radius + distance);
}

ZoneDef read_zone(Compilation& compilation, Keys& keys) {
  ZoneDef zone{
      .name = keys.optional("name", "A name for the viewer and for a game's own components.").text(),
      .effect = compilation.lasting_effect(keys.optional("effect", "The effect that the units in it hold.")),
      .team = Team{keys.optional("team", "The only team that it reaches.").integer(1, limits::max_teams, 0)},
      .starts = {compilation.ticks(keys.optional("after", "When it first comes."), 0)},
      .lasts_ticks = compilation.ticks(keys.optional("duration", "How long it stays."), limits::max_ticks),
      .period_ticks = compilation.ticks(keys.optional("every", "How often it comes back."), 0),
  };
  const Field tags = keys.optional("tags", "Names of your choice, for a game's own components.");
  if (keys.diagnostics().errors() == 0) zone.tags = compilation.tags(tags);
  read_zone_area(keys, compilation.rules.catalog, zone);
  if (zone.period_ticks > 0 && zone.lasts_ticks >= zone.period_ticks) {
    keys.error("comes 'every' so often, so it needs a shorter 'duration'");
  }
  if (!keys.optional("effect") && !tags && zone.name.empty()) keys.error("needs 'effect'");
  return zone;
}

}  // namespace phalanx::sim
