#include "phases/computer/scouting.hpp"

#include "numbers/heading.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {

namespace {

/// The search turns to another place every ten seconds or three turns.
std::int32_t spell_of(const World& world, Row unit) {
  return world.rules.catalog.turns ? world.turns_ended(unit) / 3
                                   : world.now().count / (10 * world.rules.catalog.tick_rate);
}

/// Where the enemy that left sight last was seen, if that is not long ago and the unit has not looked there.
std::optional<Point> fresh_trail(const World& world, Row unit) {
  constexpr std::int32_t most_looked_at = 256;
  const SightingTable& sightings = world.fog_tables->sightings;
  const Team team = world.units.allegiance[unit];
  const auto [first, end] = sightings.table().find_rows(std::array{number(team)});
  Row latest = no_row;
  for (Row row = end - std::min<Row>(end - first, most_looked_at); row < end && world.spend(1); ++row) {
    if (sightings.status[row] == Sighting::out_of_sight &&
        (latest == no_row || sightings.left_tick[row] > sightings.left_tick[latest]))
      latest = row;
  }
  if (latest == no_row || world.now() - sightings.left_tick[latest] > 10 * world.rules.catalog.tick_rate)
    return std::nullopt;
  const Point at{sightings.x[latest], sightings.y[latest]};
  return at != world.units.position(unit) ? std::optional(at) : std::nullopt;
}

/// 0 for a cell that a team has never seen, 1 for one that it has, and 2 for one that it sees.
std::int32_t familiarity(const World& world, Team team, MapCell cell) {
  const SeenCellTable& cells = world.fog_tables->seen_cells;
  const auto [row, end] = cells.table().find_rows(std::array{number(team), cell.row, cell.column / 32});
  const std::uint32_t mask = 1U << static_cast<std::uint32_t>(cell.column) % 32U;
  return row == end ? 0 : ((cells.ever[row] & mask) != 0 ? 1 : 0) + ((cells.now[row] & mask) != 0 ? 1 : 0);
}

/// It tries the points of a coarse grid about the middle of the map. Of those never seen it takes the
/// nearest, with a liking for those ahead, and once there are none it wanders among the rest.
std::optional<Point> place_on_map(const World& world, Space& space, Row unit) {
  constexpr std::int64_t half = 7;
  const Board& board = *world.board;
  const Team team = world.units.allegiance[unit];
  const Mover mover = mover_of(world, unit);
  const NavGrid& grid = space.map->grids.of(board, mover);
  const Point from = world.units.position(unit);
  const std::optional<MapCell> start = grid.node_at(from, mover);
  if (!start || !world.spend(work_cost::candidate * 4 * half * half)) return std::nullopt;
  const std::int64_t reach = world.rules.axis.wide() - board.origin.x.raw;
  std::optional<std::pair<std::int32_t, std::int64_t>> best;
  std::optional<Point> place;
  for (std::int64_t ahead = -half; ahead <= half; ++ahead) {
    for (std::int64_t down = 0; down <= 2 * half; ++down) {
      const Point point = within_field(
          world.rules.axis.raw + divide_down(reach * ahead, half) * mover.facing,
          board.origin.y.raw + board.row_height().wide() * (board.height - 1) * down / (2 * half));
      const MapCell cell = board.cell_at(point, mover.facing);
      if (!board.contains(cell) || !grid.is_open(cell) ||
          grid.regions().of(cell) != grid.regions().of(*start))
        continue;
      const std::int32_t known = familiarity(world, team, cell);
      const std::uint64_t lot =
          mix(mix(static_cast<std::uint64_t>(spell_of(world, unit)), static_cast<std::uint64_t>(ahead)),
              static_cast<std::uint64_t>(down));
      const std::pair rank(
          known, known == 0 ? distance(world, from, board.centre(cell)) - reach * ahead / half * 3 / 4
                            : static_cast<std::int64_t>(lot >> 1U));
      if (known == 2 || (best && rank >= *best)) continue;
      best = rank;
      place = grid.position(cell);
    }
  }
  return place;
}

/// An open field has no ends, so it sweeps about the origin, now near and now far.
Point place_on_field(const World& world, Row unit) {
  static constexpr std::array<std::pair<std::int64_t, std::int64_t>, 8> turns{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  const auto spell = static_cast<std::size_t>(spell_of(world, unit));
  const std::int64_t facing = world.facing_of(world.units.allegiance[unit]);
  const auto [ahead, aside] = turns[spell / 2 % turns.size()];
  return Heading::of(ahead * facing, aside)
      .moved({}, world.units.value(AttributeId::vision)[unit].wide() *
                     static_cast<std::int64_t>(spell % 2 * (1 + spell / 2 % 3)));
}

}  // namespace

std::optional<Point> place_to_scout(const World& world, Space& space, Row unit) {
  if (!world.has_fog()) return std::nullopt;
  if (const std::optional<Point> trail = fresh_trail(world, unit)) return trail;
  return world.board ? place_on_map(world, space, unit) : place_on_field(world, unit);
}

}  // namespace phalanx::sim
