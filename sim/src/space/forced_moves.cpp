#include <algorithm>

#include "numbers/heading.hpp"
#include "numbers/runs.hpp"
#include "space/distance.hpp"
#include "space/placing.hpp"
#include "space/space.hpp"

namespace phalanx::sim {
namespace {

/// All that pulls one unit, taken together.
struct Pull {
  Row unit = no_row;
  Point from;
  Point to;
};

/// Pulls add up, but end where the unit first touches an anchor, or draws level with the furthest.
Point end_of_pulls(Point from, std::span<const ForcedMove> pulls) {
  std::int64_t x = 0;
  std::int64_t y = 0;
  for (const ForcedMove& pull : pulls) std::tie(x, y) = std::pair(x + pull.x, y + pull.y);
  const Point sum = within_field(from.x.raw + x, from.y.raw + y);
  if (pulls.size() == 1) return sum;
  const Heading heading = Heading::of(x, y);
  std::int64_t furthest = 0;
  std::int64_t first_touch = wide_max;
  for (const ForcedMove& pull : pulls) {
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
Point end_short_of_anchors(const World& world, const Moves& moves, const Pull& own,
                           std::span<const ForcedMove> pulls, std::span<const Pull> all) {
  Point end = own.to;
  for (const ForcedMove& pull : pulls) {
    const Row anchor = world.row_of(pull.anchor);
    const auto theirs = std::ranges::lower_bound(all, anchor, {}, &Pull::unit);
    const bool is_forced = theirs != all.end() && theirs->unit == anchor;
    if (anchor == no_row) continue;
    const Heading heading = Heading::between(own.from, pull.anchor_at);
    const std::int64_t coming = -heading.ahead(pull.anchor_at, is_forced ? theirs->to : moves[anchor]);
    if (coming <= 0) continue;
    const std::int64_t gap = distance_between(own.from, pull.anchor_at) - pull.touching.raw;
    const std::int64_t going = heading.ahead(own.from, own.to);
    const Point short_of = is_forced
                               ? part_way(own.from, own.to, gap, going + coming)
                               : part_way(own.from, own.to, std::max<std::int64_t>(gap - coming, 0), going);
    if (distance_squared(own.from, short_of) < distance_squared(own.from, end)) end = short_of;
  }
  return end;
}

/// A pull that was cut short must not be reported at its full length.
void mend_events(World& world, std::span<const ForcedMove> pulls, Point from, Point to) {
  if (!world.reports_events) return;
  std::int64_t asked = 0;
  for (const ForcedMove& pull : pulls) asked += world.report.events[pull.event].amount.raw;
  const std::int64_t moved = world.on_cells() ? distance(world, from, to) : distance_rounded_up(from, to);
  for (const ForcedMove& pull : pulls) {
    Fixed& amount = world.report.events[pull.event].amount;
    if (moved + std::ssize(pulls) < asked)
      amount = Fixed::thousandths(multiply_divide(amount.raw, moved, asked));
  }
}

/// One unit's forced are sorted by way.
std::span<const ForcedMove> in_way(std::span<const ForcedMove> forced, Way way) {
  const auto found = std::ranges::equal_range(forced, way, {}, &ForcedMove::way);
  return {found.begin(), found.end()};
}

/// A unit that is put onto a place goes nowhere else. `forced` is sorted by unit and way.
void keep_only_first_teleports(World& world, std::vector<ForcedMove>& forced) {
  List<ForcedMove> kept(world.pool);
  for_each_run(forced, &ForcedMove::unit, [&](std::span<const ForcedMove> all) {
    const std::span<const ForcedMove> teleports = in_way(all, Way::onto);
    for (const ForcedMove& each : all) {
      if (teleports.empty() || &each == teleports.data()) {
        kept.push_back(each);
      } else if (world.reports_events) {
        world.report.events[each.event].amount = {};
      }
    }
  });
  forced.assign(kept.begin(), kept.end());
}

void land_on_map(World& world, Space& space, std::span<const ForcedMove> all, Point wanted) {
  const Row unit = all.front().unit;
  const Point from = standing_place(world, space, unit);
  const std::span<const ForcedMove> leaps =
      in_way(all, all.front().way == Way::onto ? Way::onto : Way::behind);
  const Point end = end_on_map(world, *space.map, unit, from, wanted,
                               leaps.empty() ? std::nullopt : std::optional(leaps.front().anchor_at));
  if (end != wanted) mend_events(world, all, from, end);
  if (!world.on_cells()) {
    space.moves.set(unit, end);
  } else if (end != from) {
    space.map->cell_moves.push_back({.unit = unit, .to = world.board->cell_at(end), .is_forced = true});
  }
}

}  // namespace

std::int64_t aim_forced_move(const World& world, const Space& space, ForcedMove& move, Fixed distance) {
  const Point from = standing_place(world, space, move.unit);
  const std::int64_t apart = sim::distance(world, from, move.anchor_at);
  if (move.way == Way::onto) {
    move.anchor_at = aimed_place(world, world.units.team[move.unit], move.anchor_at);
    return sim::distance(world, from, move.anchor_at);
  }
  if (world.on_cells() && move.anchor != UnitId::none) move.touching = world.metric.cell_size;
  const std::int64_t asked = std::max<std::int64_t>(distance.raw, 0);
  std::int64_t forward = -asked;
  if (move.way == Way::toward)
    forward = std::min(asked, std::max<std::int64_t>(apart - move.touching.raw, 0));
  if (move.way == Way::behind) forward = apart + std::max(asked, move.touching.wide());

  move.x = apart > 0 ? multiply_divide(move.anchor_at.x.wide() - from.x.wide(), forward, apart)
                     : forward * world.facing_of(world.units.team[move.unit]);
  move.y = multiply_divide(move.anchor_at.y.wide() - from.y.wide(), forward, apart);
  return std::max(forward, -forward);
}

void commit_forced_moves(World& world, Space& space) {
  std::vector<ForcedMove>& forced = space.forced_moves;
  if (world.on_cells() && !forced.empty())
    space.map->occupancy.fill(world, [&](Row unit) { return space.moves[unit]; });
  sort_stably_by(world.pool, forced, [](const ForcedMove& each) { return std::pair(each.unit, each.way); });
  keep_only_first_teleports(world, forced);
  List<Pull> pulls(world.pool);
  for_each_run(forced, &ForcedMove::unit, [&](std::span<const ForcedMove> all) {
    const Point from = standing_place(world, space, all.front().unit);
    const bool teleports = all.front().way == Way::onto;
    pulls.push_back({all.front().unit, from,
                     teleports ? all.front().anchor_at : end_of_pulls(from, in_way(all, Way::toward))});
  });
  auto pull = pulls.begin();
  for_each_run(forced, &ForcedMove::unit, [&](std::span<const ForcedMove> all) {
    const Point pulled = end_short_of_anchors(world, space.moves, *pull, in_way(all, Way::toward), pulls);
    mend_events(world, in_way(all, Way::toward), pull++->from, pulled);
    std::int64_t x = pulled.x.raw;
    std::int64_t y = pulled.y.raw;
    // Nobody can stand behind two units at once.
    const std::span<const ForcedMove> leaps = in_way(all, Way::behind);
    for (const auto others : {in_way(all, Way::away), leaps.first(std::min<std::size_t>(leaps.size(), 1))}) {
      for (const ForcedMove& each : others) std::tie(x, y) = std::pair(x + each.x, y + each.y);
    }
    if (world.board) {
      land_on_map(world, space, all, within_field(x, y));
    } else {
      space.moves.set(all.front().unit, within_field(x, y));
    }
  });
}

}  // namespace phalanx::sim
