#include "queries.hpp"

#include <fmt/format.h>
#include <libtcod/fov.h>
#include <libtcod/path.h>

#include <memory>
#include <numbers>
#include <stdexcept>
#include <vector>

#include "cpu_time.hpp"
#include "dice.hpp"
#include "phalanx/sim/path_finder.hpp"

namespace phalanx::bench {
namespace {

constexpr std::size_t query_count = 100;

using TcodMap = std::unique_ptr<TCOD_Map, decltype(&TCOD_map_delete)>;
using TcodPath = std::unique_ptr<TCOD_Path, decltype(&TCOD_path_delete)>;

struct Query {
  sim::MapCell from;
  sim::MapCell to;
  double our_length = 0;
};

/// Each has a way, since we refuse one that has none without a search and libtcod floods the map.
std::vector<Query> draw_queries(const sim::TerrainMap& map) {
  sim::PathFinder finder(map);
  Dice dice;
  std::vector<Query> queries;
  while (queries.size() < query_count) {
    const sim::MapCell from{dice.below(map.width), dice.below(map.height)};
    const sim::MapCell to{dice.below(map.width), dice.below(map.height)};
    if (const auto cost = finder.cost(from, to))
      queries.push_back({from, to, static_cast<double>(*cost) / 1e6});
  }
  return queries;
}

TcodMap to_libtcod(const sim::TerrainMap& map) {
  TcodMap copy(TCOD_map_new(map.width, map.height), TCOD_map_delete);
  for (sim::MapCell cell; cell.row < map.height; ++cell.row) {
    for (cell.column = 0; cell.column < map.width; ++cell.column)
      TCOD_map_set_properties(copy.get(), cell.column, cell.row, true, map.admits(cell));
  }
  return copy;
}

bool compute(const TcodPath& path, const Query& query) {
  return TCOD_path_compute(path.get(), query.from.column, query.from.row, query.to.column, query.to.row);
}

double length_of(const TcodPath& path, sim::MapCell at) {
  double length = 0;
  for (int step = 0; step < TCOD_path_size(path.get()); ++step) {
    const sim::MapCell before = at;
    TCOD_path_get(path.get(), step, &at.column, &at.row);
    length += at.column != before.column && at.row != before.row ? std::numbers::sqrt2 : 1;
  }
  return length;
}

float step_that_cuts_no_corner(int from_x, int from_y, int to_x, int to_y, void* cells) {
  const auto is_open = [&](int x, int y) {
    return TCOD_map_is_walkable(static_cast<TCOD_Map*>(cells), x, y);
  };
  return is_open(to_x, to_y) && is_open(from_x, to_y) && is_open(to_x, from_y) ? 1 : 0;
}

/// On a plain map libtcod cuts corners. That is its faster form and is timed, but lengths need our rule.
void check_lengths(const TcodMap& cells, const std::vector<Query>& queries) {
  const TcodPath path(TCOD_path_new_using_function(cells->width, cells->height, step_that_cuts_no_corner,
                                                   cells.get(), std::numbers::sqrt2_v<float>),
                      TCOD_path_delete);
  for (const Query& query : queries) {
    const double theirs = compute(path, query) ? length_of(path, query.from) : 0;
    if (query.our_length <= theirs + 0.01) continue;
    throw std::runtime_error(fmt::format("from [{}, {}] to [{}, {}] our path is {} long, and libtcod's {}",
                                         query.from.column, query.from.row, query.to.column, query.to.row,
                                         query.our_length, theirs));
  }
}

}  // namespace

QueryTimes time_queries(const sim::TerrainMap& map) {
  const std::vector<Query> queries = draw_queries(map);
  const TcodMap cells = to_libtcod(map);
  check_lengths(cells, queries);
  const auto mean_us = [&](const auto& search) {
    return cpu_us_of([&] {
             for (const Query& query : queries) search(query);
           }) /
           query_count;
  };

  std::unique_ptr<sim::PathFinder> ours;
  const TcodPath theirs(TCOD_path_new_using_map(cells.get(), std::numbers::sqrt2_v<float>), TCOD_path_delete);
  return {.prepare_us = cpu_us_of([&] { ours = std::make_unique<sim::PathFinder>(map); }),
          .our_us = mean_us([&](const Query& query) { return ours->cost(query.from, query.to); }),
          .libtcod_us = mean_us([&](const Query& query) { return compute(theirs, query); })};
}

}  // namespace phalanx::bench
