#include "tick/shoves.hpp"

#include <algorithm>

#include "runs.hpp"
#include "space/heading.hpp"
#include "state/departed.hpp"

namespace phalanx::sim {
namespace {

/// In a turn a move is instant, so a unit may have left the spot where the round found it.
Point standing_place(const World& world, Row unit) {
  return world.rules.catalog.turns ? world.intents.destinations[unit] : world.units.position(unit);
}

/// All that pulls one unit, taken together.
struct Pull {
  Row unit = no_row;
  Point from;
  Point to;
};

Point part_way(Point from, Point to, std::int64_t part, std::int64_t whole) {
  if (part >= whole) return to;
  return within_field(from.x.raw + multiply_divide(to.x.wide() - from.x.raw, part, whole),
                      from.y.raw + multiply_divide(to.y.wide() - from.y.raw, part, whole));
}

/// Pulls add up, but end where the unit first touches an anchor, or draws level with the furthest.
Point end_of_pulls(Point from, std::span<const Shove> pulls) {
  std::int64_t x = 0;
  std::int64_t y = 0;
  for (const Shove& pull : pulls) std::tie(x, y) = std::pair(x + pull.x, y + pull.y);
  const Point sum = within_field(from.x.raw + x, from.y.raw + y);
  if (pulls.size() == 1) return sum;
  const Heading heading = Heading::of(x, y);
  std::int64_t furthest = 0;
  std::int64_t first_touch = wide_max;
  for (const Shove& pull : pulls) {
    const std::int64_t ahead = heading.ahead(from, pull.anchor_at);
    const std::int64_t aside = heading.leftward(from, pull.anchor_at);
    furthest = std::max(furthest, ahead);
    if (ahead > 0 && magnitude(aside) <= magnitude(pull.touching.raw))
      first_touch = std::min(first_touch, ahead - square_root(squared(pull.touching) - aside * aside));
  }
  return part_way(from, sum, std::max<std::int64_t>(std::min(furthest, first_touch), 0),
                  distance_between(from, sum));
}

/// Two units that are pulled toward each other share the gap, in the ratio of their pulls. An anchor
/// that walks takes its whole step.
Point end_short_of_anchors(const World& world, const Pull& own, std::span<const Shove> pulls,
                           std::span<const Pull> all) {
  Point end = own.to;
  for (const Shove& pull : pulls) {
    const Row anchor = world.row_of(pull.anchor);
    const auto theirs = std::ranges::lower_bound(all, anchor, {}, &Pull::unit);
    const bool is_shoved = theirs != all.end() && theirs->unit == anchor;
    if (anchor == no_row) continue;
    const Heading heading = Heading::between(own.from, pull.anchor_at);
    const std::int64_t coming =
        -heading.ahead(pull.anchor_at, is_shoved ? theirs->to : world.intents.destinations[anchor]);
    if (coming <= 0) continue;
    const std::int64_t gap = distance_between(own.from, pull.anchor_at) - pull.touching.raw;
    const std::int64_t going = heading.ahead(own.from, own.to);
    const Point short_of = is_shoved
                               ? part_way(own.from, own.to, gap, going + coming)
                               : part_way(own.from, own.to, std::max<std::int64_t>(gap - coming, 0), going);
    if (distance_squared(own.from, short_of) < distance_squared(own.from, end)) end = short_of;
  }
  return end;
}

/// A pull that was cut short must not be reported at its full length.
void mend_events(World& world, std::span<const Shove> pulls, Point from, Point to) {
  if (!world.reports_events) return;
  std::int64_t asked = 0;
  for (const Shove& pull : pulls) asked += world.report.events[pull.event].amount.raw;
  const std::int64_t moved = distance_rounded_up(from, to);
  for (const Shove& pull : pulls) {
    Fixed& amount = world.report.events[pull.event].amount;
    if (moved + std::ssize(pulls) < asked)
      amount = Fixed::thousandths(multiply_divide(amount.raw, moved, asked));
  }
}

/// One unit's shoves are sorted by way.
std::span<const Shove> in_way(std::span<const Shove> shoves, Way way) {
  const auto found = std::ranges::equal_range(shoves, way, {}, &Shove::way);
  return {found.begin(), found.end()};
}

}  // namespace

void shove(World& world, const Action& action) {
  const Row anchor = world.row_of(action.anchor);
  const std::optional<Point> to =
      anchor != no_row ? standing_place(world, anchor) : last_position(world, action.anchor);
  if (!to || anchor == action.target) return;
  const UnitTable& units = world.units;
  const Point from = standing_place(world, action.target);
  const std::int64_t apart = distance_between(from, *to);
  const Fixed touching =
      value_of(world, action.anchor, AttributeId::radius) + units.value(AttributeId::radius)[action.target];
  const Way way{action.subject};
  const std::int64_t asked = std::max<std::int64_t>(action.amount.raw, 0);

  std::int64_t forward = -asked;
  if (way == Way::toward) forward = std::min(asked, std::max<std::int64_t>(apart - touching.raw, 0));
  if (way == Way::behind) forward = apart + std::max(asked, touching.wide());
  if (forward == 0) return;

  Shove made{action.target,
             way,
             forward * world.facing_of(units.team[action.target]),
             0,
             action.anchor,
             *to,
             touching,
             world.report.events.size()};
  if (apart > 0) {
    made.x = multiply_divide(to->x.wide() - from.x.wide(), forward, apart);
    made.y = multiply_divide(to->y.wide() - from.y.wide(), forward, apart);
  }
  world.intents.shoves.push_back(made);
  world.log({.kind = EventKind::move,
             .cause = action.by.cause,
             .source = action.anchor,
             .target = units.id[action.target],
             .effect = action.by.effect,
             .subject = action.subject,
             .amount = Fixed::thousandths(std::max(forward, -forward))},
            action.by.instance);
}

void land_shoves(World& world) {
  std::vector<Shove>& shoves = world.intents.shoves;
  sort_stably_by(world.pool, shoves, [](const Shove& each) { return std::pair(each.unit, each.way); });
  List<Pull> pulls(world.pool);
  for_each_run(shoves, &Shove::unit, [&](std::span<const Shove> all) {
    const Point from = standing_place(world, all.front().unit);
    pulls.push_back({all.front().unit, from, end_of_pulls(from, in_way(all, Way::toward))});
  });
  auto pull = pulls.begin();
  for_each_run(shoves, &Shove::unit, [&](std::span<const Shove> all) {
    const Point pulled = end_short_of_anchors(world, *pull, in_way(all, Way::toward), pulls);
    mend_events(world, in_way(all, Way::toward), pull++->from, pulled);
    std::int64_t x = pulled.x.raw;
    std::int64_t y = pulled.y.raw;
    // Nobody can stand behind two units at once.
    const std::span<const Shove> leaps = in_way(all, Way::behind);
    for (const auto others : {in_way(all, Way::away), leaps.first(std::min<std::size_t>(leaps.size(), 1))}) {
      for (const Shove& each : others) std::tie(x, y) = std::pair(x + each.x, y + each.y);
    }
    world.intents.destinations[all.front().unit] = within_field(x, y);
  });
}

}  // namespace phalanx::sim
