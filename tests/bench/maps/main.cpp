// The program behind `./dev bench maps`. docs/speed.md gives the method.
#include <nlohmann/json.hpp>

#include <iostream>
#include <span>
#include <string_view>

#include "generated_maps.hpp"
#include "queries.hpp"
#include "scenarios.hpp"

namespace phalanx::bench {
namespace {

nlohmann::json queries_on(const char* name, const sim::TerrainMap& map) {
  const QueryTimes times = time_queries(map);
  return {{"name", name},
          {"side", map.width},
          {"prepare_us", times.prepare_us},
          {"our_us", times.our_us},
          {"libtcod_us", times.libtcod_us}};
}

int run_part(std::span<char*> words) {
  const std::string_view part = words.empty() ? "" : words[0];
  if (part == "queries" && words.size() == 1) {
    std::cout << nlohmann::json{queries_on("rooms", rooms(512)), queries_on("caves", caves(384)),
                                queries_on("maze", maze(512)), queries_on("scattered", scattered(256))}
              << '\n';
  } else if (part == "write" && words.size() == 2) {
    write_scenarios(words[1]);
  } else if (part == "ticks" && words.size() == 2) {
    const TickTimes times = time_ticks(words[1]);
    std::cout << nlohmann::json{{"median_us", times.median_us},
                                {"longest_us", times.longest_us},
                                {"longest_tick", times.longest_tick}}
              << '\n';
  } else {
    std::cerr << "usage: bench-maps queries | write FOLDER | ticks SCENARIO\n";
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace phalanx::bench

int main(int argc, char** argv) {
  try {
    return phalanx::bench::run_part(std::span(argv, argc).subspan(1));
  } catch (const std::exception& error) {
    std::cerr << "bench-maps: " << error.what() << '\n';
    return 1;
  }
}
