#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <memory>
#include <span>

#include "console.hpp"
#include "json_output.hpp"
#include "map/queries.hpp"
#include "map/subcommands.hpp"
#include "phalanx/content/map_file.hpp"
#include "phalanx/sim/path_finder.hpp"

namespace phalanx::tools {
namespace {

struct MapPathsOptions {
  std::string file;
  std::string queries;
  bool json = false;
};

struct FoundPaths {
  /// In cells, and nothing where there is no way.
  std::vector<std::optional<double>> lengths;
  double us_per_query = 0;
  /// The positions of the queries whose length is not the published one.
  std::vector<std::size_t> differing;
};

/// Older sets give two decimal places, and some give 0 where there is no way.
bool is_published_length(const PathQuery& query, std::optional<double> length) {
  if (!length) return query.published <= 0 && query.from != query.to;
  return std::abs(*length - query.published) <= std::max(query.published / 1000, 0.005);
}

FoundPaths find_paths(const sim::TerrainMap& map, const std::vector<PathQuery>& queries) {
  sim::PathFinder finder(map);
  FoundPaths found;
  found.lengths.reserve(queries.size());
  const auto start = std::chrono::steady_clock::now();
  for (const PathQuery& query : queries) {
    const std::optional<std::int64_t> cost = finder.cost(query.from, query.to);
    found.lengths.push_back(cost ? std::optional(static_cast<double>(*cost) / 1e6) : std::nullopt);
  }
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  found.us_per_query = taken.count() / static_cast<double>(queries.size());
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (!is_published_length(queries[i], found.lengths[i])) found.differing.push_back(i);
  }
  return found;
}

void print_paths(const std::vector<PathQuery>& queries, const FoundPaths& found) {
  constexpr std::size_t most_listed = 10;
  for (const std::size_t i :
       std::span(found.differing).first(std::min(found.differing.size(), most_listed))) {
    const PathQuery& query = queries[i];
    const std::optional<double> length = found.lengths[i];
    std::cout << fmt::format("line {}: from [{}, {}] to [{}, {}] {}, and the file says {}\n", query.line,
                             query.from.column, query.from.row, query.to.column, query.to.row,
                             length ? fmt::format("is {:.3f}", *length) : "there is no way", query.published);
  }
  std::cout << fmt::format("{} of {} within 0.1% of the file's, at {:.1f} µs a query.\n",
                           queries.size() - found.differing.size(), count_of(queries.size(), "length"),
                           found.us_per_query);
}

Exit run_path_queries(const MapPathsOptions& options, const sim::Registry& registry) {
  sim::Diagnostics diagnostics;
  const std::optional<sim::Catalog> catalog = content::load_map(options.file, registry, diagnostics);
  const auto queries =
      catalog ? read_path_queries(options.queries, *catalog->map, diagnostics) : std::nullopt;
  print_diagnostics(diagnostics);
  if (!catalog || !queries || diagnostics.errors() > 0) return Exit::bad_input;
  const FoundPaths found = find_paths(*catalog->map, *queries);
  if (!options.json) {
    print_paths(*queries, found);
    return Exit::fine;
  }
  Json lengths = Json::array();
  for (const std::optional<double> length : found.lengths) lengths.push_back(length ? Json(*length) : Json());
  print_json_object({{"queries", queries->size()},
                     {"differing", found.differing.size()},
                     {"us_per_query", found.us_per_query},
                     {"lengths", std::move(lengths)}});
  return Exit::fine;
}

}  // namespace

void add_map_paths(Program& program, CLI::App& map) {
  const auto options = std::make_shared<MapPathsOptions>();
  CLI::App* paths = map.add_subcommand("paths", "Find and time shortest paths, by the search that units use");
  paths->add_option("FILE", options->file, "A scenario, a file of rules, or a Tiled or Moving AI map")
      ->required();
  paths->add_option("--queries", options->queries, "Starts and goals, in Moving AI's .scen format")
      ->required()
      ->type_name("FILE");
  paths->add_flag("--json", options->json, "Print the result as one JSON object");
  paths->callback([&program, options] { program.exit = run_path_queries(*options, *program.registry); });
}

}  // namespace phalanx::tools
