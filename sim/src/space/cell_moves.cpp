#include "space/cell_moves.hpp"

#include "numbers/runs.hpp"

namespace phalanx::sim {
namespace {

void arrive_on(World& world, Moves& moves, Row unit, MapCell cell) {
  WalkerTable& walkers = world.map_tables->walkers;
  moves.set(unit, world.board->centre(cell));
  walkers.stride.set(unit,
                     std::max(walkers.stride[unit] - stride_to(world, mover_of(world, unit), cell), Fixed{}));
  walkers.rival.set(unit, UnitId::none);
  walkers.set(unit, WalkerFlag::waiting, false);
  world.units.set(unit, UnitFlag::stalled, false);
}

void note_rivals(World& world, std::span<const CellMove> claims) {
  for (const CellMove& claim : claims) {
    const Team own = world.units.team[claim.unit];
    UnitId rival = UnitId::none;
    for (const CellMove& other : claims) {
      const UnitId id = world.units.id[other.unit];
      if (!other.is_forced && world.team_of(id) != own &&
          world.source_rank(own, id) < world.source_rank(own, rival))
        rival = id;
    }
    if (!claim.is_forced) world.map_tables->walkers.rival.set(claim.unit, rival);
  }
}

}  // namespace

void commit_cell_moves(World& world, Space& space) {
  std::vector<CellMove>& claims = space.map->cell_moves;
  const auto is_forced = [&](Row unit) {
    return std::ranges::binary_search(space.forced_moves, unit, {}, &ForcedMove::unit);
  };
  std::erase_if(claims, [&](const CellMove& claim) {
    if (!claim.is_forced && (is_forced(claim.unit) || is_forced(claim.partner))) return true;
    if (claim.partner != no_row)
      arrive_on(world, space.moves, claim.partner, world.board->cell_at(space.moves[claim.unit]));
    const bool needs_a_cell = claim.partner == no_row && has_body(world, claim.unit);
    if (!needs_a_cell) arrive_on(world, space.moves, claim.unit, claim.to);
    return !needs_a_cell;
  });
  const auto cell_of = [&](const CellMove& claim) { return world.board->index_of(claim.to); };
  std::ranges::sort(claims, {}, [&](const CellMove& claim) { return std::pair(cell_of(claim), claim.unit); });
  for_each_run(claims, cell_of, [&](std::span<const CellMove> same) {
    const CellMove& first = same.front();
    const auto is_enemy = [&](const CellMove& other) {
      return world.units.team[other.unit] != world.units.team[first.unit];
    };
    if (std::ranges::none_of(same, is_enemy)) {
      arrive_on(world, space.moves, first.unit, first.to);
    } else if (world.spend(std::ssize(same) * std::ssize(same))) {
      note_rivals(world, same);
    }
  });
  claims.clear();
}

}  // namespace phalanx::sim
