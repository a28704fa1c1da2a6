#include "tick/shoves.hpp"

#include <algorithm>

#include "arithmetic.hpp"
#include "runs.hpp"

namespace phalanx::sim {
namespace {

/// In a turn a move is instant, so a unit may have left the spot where the tick found it.
Point standing_place(const World& world, Row unit) {
  return world.rules.catalog.turns ? world.intents.destinations[unit] : world.units.position(unit);
}

}  // namespace

void shove(World& world, const Action& action) {
  const Row anchor = world.row_of(action.anchor);
  if (anchor == no_row || anchor == action.target) return;
  const UnitTable& units = world.units;
  const Point from = standing_place(world, action.target);
  const Point to = standing_place(world, anchor);
  const std::int64_t apart = square_root(distance_squared(from, to));
  const Column<Fixed>& radii = units.value(AttributeId::radius);
  const std::int64_t touching = radii[anchor].wide() + radii[action.target].wide();

  const Way way{action.subject};
  const std::int64_t asked = std::max<std::int64_t>(action.amount.raw, 0);
  std::int64_t forward = -asked;
  if (way == Way::toward) forward = std::min(asked, std::max<std::int64_t>(apart - touching, 0));
  if (way == Way::behind) forward = apart + std::max(asked, touching);
  if (forward == 0) return;

  Shove made{action.target, way == Way::behind, forward * world.facing_of(units.team[action.target]), 0};
  if (apart > 0) {
    made.x = multiply_divide(to.x.wide() - from.x.wide(), forward, apart);
    made.y = multiply_divide(to.y.wide() - from.y.wide(), forward, apart);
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
  sort_stably_by(world.pool, shoves, &Shove::unit);
  for_each_run(shoves, &Shove::unit, [&](std::span<const Shove> all) {
    const Point from = standing_place(world, all.front().unit);
    std::int64_t x = from.x.raw;
    std::int64_t y = from.y.raw;
    bool has_leapt = false;
    for (const Shove& each : all) {
      // Nobody can stand behind two units at once.
      if (each.is_leap && std::exchange(has_leapt, true)) continue;
      x += each.x;
      y += each.y;
    }
    world.intents.destinations[all.front().unit] = within_field(x, y);
  });
}

}  // namespace phalanx::sim
