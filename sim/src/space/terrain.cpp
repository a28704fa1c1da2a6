#include "space/terrain.hpp"

#include "map/outline.hpp"
#include "numbers/runs.hpp"
#include "space/distance.hpp"
#include "space/placing.hpp"
#include "space/routes.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {
namespace {

std::pair<std::int32_t, std::int32_t> key_of(const TerrainChange& change) {
  return {change.cell.row, change.cell.column};
}

/// `changes` are sorted, with one for each cell.
void record_changes(World& world, std::span<const TerrainChange> changes) {
  TerrainChangeTable& table = world.map_tables->terrain_changes;
  List<TerrainChange> all(changes.begin(), changes.end(), world.pool);
  for (Row row = 0; row < table.rows(); ++row) {
    const TerrainChange old{{table.column[row], table.row[row]}, static_cast<TerrainId>(table.terrain[row])};
    if (!std::ranges::binary_search(changes, key_of(old), {}, key_of)) all.push_back(old);
  }
  std::erase_if(all,
                [&](const TerrainChange& each) { return world.board->map().at(each.cell) == each.terrain; });
  std::ranges::sort(all, {}, key_of);
  table.table().resize(static_cast<Row>(all.size()));
  for (Row row = 0; row < table.rows(); ++row) {
    table.row.set(row, all[row].cell.row);
    table.column.set(row, all[row].cell.column);
    table.terrain.set(row, number(all[row].terrain));
  }
}

/// True if that makes any difference to walking.
bool lay_terrain(Board& board, NavGrids& grids, std::span<const TerrainChange> changes) {
  const auto is_like_floor = [&](TerrainId id) {
    return board.map()[id].cost == Fixed::whole(1) && !board.map()[id].has(Blocks::move);
  };
  CellBox box{changes.front().cell, changes.front().cell};
  bool changes_paths = false;
  for (const auto [cell, terrain] : changes) {
    changes_paths = changes_paths || !is_like_floor(board.at(cell)) || !is_like_floor(terrain);
    board.set(cell, terrain);
    box.cover(cell);
  }
  board.refresh(box);
  if (changes_paths) grids.refresh(box);
  return changes_paths;
}

bool lay_all(const World& world, Board& board, NavGrids& grids, std::vector<TerrainChange>& changes) {
  // Two gates at the ends of a map must not make it look again at all that lies between them.
  const auto block_of = [](const TerrainChange& each) {
    return std::pair(each.cell.row / 128, each.cell.column / 128);
  };
  sort_stably_by(world.pool, changes, block_of);
  bool changes_paths = false;
  for_each_run(changes, block_of, [&](std::span<const TerrainChange> block) {
    changes_paths = lay_terrain(board, grids, block) || changes_paths;
  });
  if (changes_paths) grids.label_regions();
  return changes_paths;
}

/// Call it before the terrain changes.
void keep_what_teams_know(const World& world, MapSpace& map) {
  for (KnownGround& known : map.known) {
    if (!known.board) known.board = std::make_unique<Board>(*world.board);
  }
}

void recall_what_teams_know(const World& world, MapSpace& map) {
  const KnownTerrainTable& table = world.fog_tables->known_terrain;
  map.known.resize(world.teams.rows());
  if (table.rows() == 0 && world.map_tables->terrain_changes.rows() == 0) return;
  for (KnownGround& known : map.known) known.board = std::make_unique<Board>(world.board->map());
  for (Row row = 0; row < table.rows(); ++row)
    map.known[world.team_row(table.team[row])].board->set({table.column[row], table.row[row]},
                                                          static_cast<TerrainId>(table.terrain[row]));
  for (const KnownGround& known : map.known) known.board->refresh(known.board->whole());
}

void apply_changes(World& world, MapSpace& map) {
  std::vector<TerrainChange>& changes = map.terrain_changes;
  if (changes.empty()) return;
  std::ranges::sort(changes, {},
                    [](const TerrainChange& each) { return std::pair(key_of(each), -number(each.terrain)); });
  const auto repeats = std::ranges::unique(changes, {}, key_of);
  changes.erase(repeats.begin(), repeats.end());

  if (world.has_fog()) keep_what_teams_know(world, map);
  record_changes(world, changes);
  const bool changes_paths = lay_all(world, *world.board, map.grids, changes);
  changes.clear();
  map.fields_of_view.forget();
  if (!changes_paths) return;
  map.settled_radii = 0;
  // Under fog a team thinks again when it sees the change.
  if (!world.has_fog()) outdate_routes(world);
}

}  // namespace

std::int32_t plan_terrain_change(const World& world, MapSpace& map, const TerrainPatch& patch,
                                 TerrainId terrain) {
  constexpr std::int64_t work_a_cell = 16;
  const Board& board = *world.board;
  const MapCell middle = board.cell_at(patch.at, patch.facing);
  const Point at = board.on_cells() ? board.centre(middle) : patch.at;
  const auto reach = static_cast<std::int32_t>(std::clamp<std::int64_t>(
      patch.radius.raw / board.row_height().raw + 1, 1, std::max(board.width, board.height)));
  const CellBox box = CellBox{middle, middle}.grown(reach, board);
  if (!world.spend(work_a_cell * (2 * reach + 1) * std::max(box.high.row - box.low.row + 1, 0))) return 0;
  std::int32_t count = 0;
  box.for_each([&](MapCell cell) {
    if (board.at(cell) == terrain || !has_terrain(patch.only, board.at(cell)) ||
        (cell != middle && !is_within(world, at, board.centre(cell), std::max(patch.radius, Fixed{}))))
      return;
    map.terrain_changes.push_back({cell, terrain});
    ++count;
  });
  return count;
}

void commit_terrain(World& world, Space& space) {
  const Board& board = *world.board;
  MapSpace& map = *space.map;
  List<TerrainChange> before(world.pool);
  for (const TerrainChange& change : map.terrain_changes)
    before.push_back({change.cell, board.at(change.cell)});
  apply_changes(world, map);
  const List<Row> stuck = keep_bodies_apart_from_walls(world, space);
  if (stuck.empty() || before.empty()) return;

  std::ranges::sort(before, {}, key_of);
  for (const Row unit : stuck) {
    const Mover mover = mover_of(world, unit);
    const Point at = world.units.position(unit);
    board.any_along(at, at, mover.radius, [&](MapCell cell) {
      const auto old = std::ranges::equal_range(before, std::pair(cell.row, cell.column), {}, key_of);
      if (!old.empty() && board.is_among(cell, mover.walls) &&
          Outline(board, cell).is_hit_by(at, at, mover.radius))
        map.terrain_changes.push_back(old.front());
      return false;
    });
  }
  apply_changes(world, map);
}

void open_map(World& world, Space& space) {
  if (!world.board) return;
  space.map = std::make_unique<MapSpace>();
  const TerrainChangeTable& table = world.map_tables->terrain_changes;
  for (Row row = 0; row < table.rows(); ++row)
    world.board->set({table.column[row], table.row[row]}, static_cast<TerrainId>(table.terrain[row]));
  if (table.rows() > 0) world.board->refresh(world.board->whole());
  if (world.has_fog()) recall_what_teams_know(world, *space.map);
}

void learn_terrain(World& world, MapSpace& map, Team team, const std::function<bool(MapCell)>& sees) {
  KnownGround& known = map.known[world.team_row(team)];
  if (!known.board) return;
  KnownTerrainTable& table = world.fog_tables->known_terrain;
  const TerrainChangeTable& truth = world.map_tables->terrain_changes;
  std::vector<TerrainChange> news;
  const auto look_at = [&](MapCell cell) {
    if (known.board->at(cell) != world.board->at(cell) && sees(cell))
      news.push_back({cell, world.board->at(cell)});
  };
  for (Row row = 0; row < truth.rows(); ++row) look_at({truth.column[row], truth.row[row]});
  for (auto [row, end] = table.table().find_rows(std::array{number(team)}); row < end; ++row) {
    const MapCell cell{table.column[row], table.row[row]};
    if (world.board->at(cell) == world.board->map().at(cell)) look_at(cell);
  }
  if (news.empty()) return;
  std::ranges::sort(news, {}, key_of);
  List<Row> outdated(world.pool);
  List<std::array<Cell, 4>> rows(world.pool);
  for (const auto [cell, terrain] : news) {
    if (const auto [row, end] = table.table().find_rows(std::array{number(team), cell.row, cell.column});
        row < end)
      outdated.push_back(row);
    if (terrain != world.board->map().at(cell))
      rows.push_back({number(team), cell.row, cell.column, number(terrain)});
  }
  table.table().erase(outdated);
  insert_keys(world.pool, table.table(), rows);
  if (lay_all(world, *known.board, known.grids, news)) outdate_routes(world, team);
}

void prepare_graphs(const World& world, MapSpace& map) {
  List<Mover> kinds(world.pool);
  for (Row unit = 0; unit < world.units.rows() && kinds.size() < NavGrids::most_kept; ++unit) {
    const Mover kind = NavGrid::kind_of(*world.board, mover_of(world, unit));
    const auto is_same = [&](const Mover& other) {
      return other.crosses == kind.crosses && other.radius == kind.radius;
    };
    if ((!world.rules.catalog.turns && !world.units.can_walk(unit)) || std::ranges::any_of(kinds, is_same))
      continue;
    kinds.push_back(kind);
    map.search.prepare_for(map.grids.of(*world.board, kind));
  }
}

}  // namespace phalanx::sim
