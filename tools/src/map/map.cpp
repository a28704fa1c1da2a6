#include "map/subcommands.hpp"

namespace phalanx::tools {

void add_map(Program& program) {
  CLI::App* map = program.app->add_subcommand("map", "Show a map as units see it, or find paths on it");
  map->require_subcommand(1);
  for (const auto add : {add_map_show, add_map_paths}) add(program, *map);
}

}  // namespace phalanx::tools
