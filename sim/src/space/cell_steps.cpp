#include "space/cell_steps.hpp"

#include "map/travel.hpp"
#include "space/cell_moves.hpp"
#include "space/distance.hpp"
#include "space/following.hpp"
#include "space/outlook.hpp"
#include "space/routes.hpp"
#include "space/walking.hpp"

namespace phalanx::sim {
namespace {

class CellStepper {
 public:
  CellStepper(World& world, MapSpace& map)
      : world_(&world),
        map_(&map),
        walkers_(&world.map_tables->walkers),
        wishes_(world.units.rows(), {}, world.pool) {}

  void choose(const Walk& walk) {
    const Row unit = walk.unit;
    if (walkers_->route[unit] == 0 && walkers_->has(unit, WalkerFlag::needs_route)) return;
    const Mover mover = mover_of(*world_, unit);
    const MapCell from = cell_of(unit);
    const MapCell aim = world_->board->cell_at(aim_of(*world_, walk));
    const std::optional<MapCell> best = next_cell(*world_->board, mover, from, aim);
    if (!best) {
      if (from != aim) walkers_->flags.set(unit, bit(WalkerFlag::needs_route));
      return;
    }
    const auto is_taken = [&](MapCell cell) {
      return has_body(*world_, unit) && map_->occupancy[cell] != no_row;
    };
    const MapCell to = is_taken(*best) ? side_step(walk, mover, *best).value_or(*best) : *best;
    const Fixed needed = stride_to(*world_, mover, to);
    walkers_->stride.set(unit, std::min(walkers_->stride[unit], needed - Fixed{1}) + walk.step);
    wishes_[unit] = {&walk, to, walkers_->stride[unit] >= needed, is_taken(to)};
  }

  /// Call it for the units in order, once all have chosen.
  void step(Row unit) {
    const Wish& wish = wishes_[unit];
    if (wish.walk == nullptr) return;
    bool stalls = false;
    if (wish.is_blocked) {
      stalls = meet(unit, map_->occupancy[wish.to]);
    } else if (wish.is_ready && !backs_off(unit) && !lets_target_come(unit)) {
      map_->cell_moves.push_back({unit, wish.to});
    }
    // A unit that has lost a cell to an enemy looks for one to hit.
    const bool has_rival = walkers_->rival[unit] != UnitId::none && wish.is_ready;
    world_->units.set(unit, UnitFlag::stalled, stalls || has_rival);
  }

 private:
  struct Wish {
    /// Null for a unit that stands.
    const Walk* walk = nullptr;
    MapCell to;
    bool is_ready = false;
    bool is_blocked = false;
    bool swaps = false;
  };

  [[nodiscard]] MapCell cell_of(Row unit) const {
    return world_->board->cell_at(world_->units.position(unit));
  }

  [[nodiscard]] bool is_as_good(const Walk& walk, const Mover& mover, MapCell cell, MapCell best) const {
    const Point aim = aim_of(*world_, walk);
    return stride_to(*world_, mover, cell) <= stride_to(*world_, mover, best) &&
           travel(*world_->board, mover, world_->board->centre(cell), aim,
                  aim == walk.goal ? walk.stop : Fixed{});
  }

  /// A free cell that is as good as the best.
  [[nodiscard]] std::optional<MapCell> side_step(const Walk& walk, const Mover& mover, MapCell best) const {
    if (walkers_->has(walk.unit, WalkerFlag::bypassing)) return std::nullopt;
    const MapCell from = cell_of(walk.unit);
    const Point aim = aim_of(*world_, walk);
    const StepsToward steps(*world_->board, mover.facing, from, world_->board->cell_at(aim));
    for (const Direction direction : steps.all()) {
      const MapCell cell = neighbour(*world_->board, from, direction);
      if (can_step(*world_->board, mover, from, direction) && map_->occupancy[cell] == no_row &&
          is_as_good(walk, mover, cell, best))
        return cell;
    }
    return std::nullopt;
  }

  /// Two enemies that only want to pass would ask for one cell for ever, so each lets some ticks go by. Which
  /// those are follows from its place and position, so a unit and its mirror image still choose alike.
  [[nodiscard]] bool backs_off(Row unit) const {
    const Wish& wish = wishes_[unit];
    if (walkers_->rival[unit] == UnitId::none || world_->board->centre(wish.to) == wish.walk->goal)
      return false;
    const UnitTable& units = world_->units;
    const std::int64_t x =
        (units.x[unit].wide() - world_->rules.axis.raw) * world_->facing_of(units.team[unit]);
    std::uint64_t bits = world_->source_rank(units.team[unit], units.id[unit]);
    for (const std::int64_t part : {x, units.y[unit].wide(), std::int64_t{world_->now().count}})
      bits = mix(bits, static_cast<std::uint64_t>(part));
    return bits % 2 == 0;
  }

  /// Two that step toward each other at once can pass by and be no nearer, again and again. The one in the
  /// earlier row then waits, which favours neither east nor west.
  [[nodiscard]] bool lets_target_come(Row unit) const {
    const Wish& ours = wishes_[unit];
    const Row target = ours.walk->target;
    if (target == no_row || cell_of(unit).row >= cell_of(target).row) return false;
    const Wish& theirs = wishes_[target];
    if (theirs.walk == nullptr || theirs.walk->target != unit || !theirs.is_ready || theirs.is_blocked)
      return false;
    return distance(*world_, world_->board->centre(ours.to), world_->board->centre(theirs.to)) >=
           distance(*world_, world_->units.position(unit), world_->units.position(target));
  }

  /// Waits for the body on the next cell, or changes places with a friend. True if the unit has stalled.
  bool meet(Row unit, Row other) {
    const Wish& ours = wishes_[unit];
    const Wish& theirs = wishes_[other];
    const bool is_friend = world_->units.team[other] == world_->units.team[unit];
    if (ours.swaps || (is_friend && (theirs.swaps || (theirs.walk != nullptr && !theirs.is_blocked))))
      return false;
    if (const Row oncoming = find_oncoming_friend(unit); oncoming != no_row) {
      if (ours.is_ready && wishes_[oncoming].is_ready) swap(unit, oncoming);
      return false;
    }
    if (is_friend && ours.is_ready && yields(other, unit) && !steps_aside(other, unit)) swap(unit, other);
    return true;
  }

  /// An idle friend leaves the way if it can, or each that passes would take it one cell further back.
  bool steps_aside(Row other, Row unit) {
    if (wishes_[other].walk != nullptr || world_->units.target[other] != UnitId::none) return false;
    const Mover mover = mover_of(*world_, other);
    const Point aim = aim_of(*world_, *wishes_[unit].walk);
    const MapCell from = cell_of(other);
    const std::span<const Direction> directions = directions_on(*world_->board, mover.facing);
    const auto aside = std::ranges::find_if(directions, [&](Direction direction) {
      const MapCell cell = neighbour(*world_->board, from, direction);
      return can_step(*world_->board, mover, from, direction) && map_->occupancy[cell] == no_row &&
             distance(*world_, world_->board->centre(cell), aim) >=
                 distance(*world_, world_->board->centre(from), aim);
    });
    if (aside == directions.end()) return false;
    wishes_[other].swaps = true;
    map_->cell_moves.push_back({other, neighbour(*world_->board, from, *aside)});
    return true;
  }

  void swap(Row unit, Row other) {
    wishes_[unit].swaps = wishes_[other].swaps = true;
    map_->cell_moves.push_back({unit, cell_of(other), other});
  }

  [[nodiscard]] bool gains_by(Row unit, MapCell cell) const {
    const Wish& wish = wishes_[unit];
    if (wish.walk == nullptr || !wish.is_blocked || wish.swaps) return false;
    const Mover mover = mover_of(*world_, unit);
    const Point aim = aim_of(*world_, *wish.walk);
    return cell == wish.to || (distance(*world_, world_->board->centre(cell), aim) <
                                   distance(*world_, world_->units.position(unit), aim) &&
                               next_cell(*world_->board, mover, cell_of(unit), cell) == cell &&
                               is_as_good(*wish.walk, mover, cell, wish.to));
  }

  /// A neighbour that is blocked too, and with which a change of places would bring both on.
  [[nodiscard]] Row find_oncoming_friend(Row unit) const {
    const Team team = world_->units.team[unit];
    const MapCell from = cell_of(unit);
    const StepsToward steps(*world_->board, world_->facing_of(team), from,
                            world_->board->cell_at(aim_of(*world_, *wishes_[unit].walk)));
    for (const Direction direction : steps.all()) {
      const MapCell cell = neighbour(*world_->board, from, direction);
      const Row other = world_->board->contains(cell) ? map_->occupancy[cell] : no_row;
      if (other != no_row && world_->units.team[other] == team && gains_by(other, from) &&
          gains_by(unit, cell))
        return other;
    }
    return no_row;
  }

  /// Whether a friend makes way for a unit that has found no way round it.
  [[nodiscard]] bool yields(Row other, Row unit) const {
    const UnitTable& units = world_->units;
    const Walk& walk = *wishes_[unit].walk;
    if (!walkers_->has(unit, WalkerFlag::waiting) || !units.can_walk(other) || walk.retreats ||
        (units.position(other) == walk.goal && wishes_[other].walk == nullptr) ||
        next_cell(*world_->board, mover_of(*world_, other), cell_of(other), cell_of(unit)) != cell_of(unit))
      return false;
    const Walk* theirs = wishes_[other].walk;
    // Of those that all have orders the first in place goes first, so that no jam lasts.
    if (walk.target == no_row) {
      // Pushing into a crowd that has gathered at the goal would pass its members back along the queue.
      if (theirs == nullptr && joins_a_crowd(*world_, map_->occupancy, walk))
        return world_->is_due(unit, std::int64_t{8} * world_->ticks_a_look());
      return theirs == nullptr || ((theirs->target != no_row || unit < other) &&
                                   world_->is_due(unit, 4 * std::int64_t{world_->ticks_a_look()}));
    }
    const Column<Fixed>& range = units.value(AttributeId::range);
    return theirs == nullptr && (units.target[other] == UnitId::none || range[other] > range[unit]);
  }

  World* world_;
  MapSpace* map_;
  WalkerTable* walkers_;
  /// By row of `units`.
  List<Wish> wishes_;
};

}  // namespace

void step_on_cells(World& world, Space& space, std::span<const std::uint8_t> walks) {
  CellStepper stepper(world, *space.map);
  for_each_walk(space, [&](const Walk& walk) {
    const Outlook outlook(world, space, world.units.allegiance[walk.unit]);
    if (walks[walk.unit] != 0) stepper.choose(walk);
  });
  for (Row unit = 0; unit < world.units.rows(); ++unit) {
    const Outlook outlook(world, space, world.units.allegiance[unit]);
    stepper.step(unit);
  }
}

bool are_cells_taken(const World& world, const Occupancy& occupancy, Row unit, std::span<const Point> way) {
  const Board& board = *world.board;
  const Mover mover = mover_of(world, unit);
  const auto has_stopped = [&](MapCell cell) { return world.units.order[occupancy[cell]] != Order::move; };
  const MapCell start = board.cell_at(way.front());
  MapCell cell = start;
  for (const Point corner : way.subspan(1)) {
    while (cell != board.cell_at(corner)) {
      const std::optional<MapCell> next = next_cell(board, mover, cell, board.cell_at(corner));
      if (!next || occupancy[*next] == no_row || (cell == start && !has_stopped(*next))) return false;
      cell = *next;
    }
  }
  return cell == start || has_stopped(cell);
}

std::optional<Point> retreat_cell(const World& world, Row unit, Point threat, Fixed keep) {
  const Board& board = *world.board;
  const Mover mover = mover_of(world, unit);
  const Point from = world.units.position(unit);
  std::optional<Point> best;
  for (const Direction direction : directions_on(board, -mover.facing)) {
    const Point to = board.centre(neighbour(board, board.cell_at(from), direction));
    if (distance(world, to, threat) > distance(world, from, threat) && is_within(world, to, threat, keep) &&
        (!best || distance_squared(to, threat) > distance_squared(*best, threat)) &&
        can_step(board, mover, board.cell_at(from), direction) &&
        has_line_to(world, to, threat, board.blocking(Blocks::sight)))
      best = to;
  }
  return best;
}

}  // namespace phalanx::sim
