// Loads a scenario whose map, tileset or template has been damaged, and starts the battles that load.

#include <algorithm>
#include <array>
#include <cstdint>

#include "mutate.hpp"
#include "pack.hpp"
#include "phalanx/content/scenario.hpp"
#include "phalanx/sim/battle.hpp"

namespace {

using namespace phalanx;

/// A file of tests/content/maps, and the map that leads to it.
constexpr std::array<std::pair<const char*, const char*>, 8> victims{{{"arena.tmx", "arena.tmx"},
                                                                      {"arena.tmj", "arena.tmj"},
                                                                      {"infinite.tmx", "infinite.tmx"},
                                                                      {"arena.map", "arena.map"},
                                                                      {"tiles.tsx", "arena.tmx"},
                                                                      {"tiles.tsj", "arena.tmj"},
                                                                      {"guard.tx", "arena.tmx"},
                                                                      {"guard.tj", "arena.tmj"}}};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const sim::Registry registry;
  static const fuzz::Pack pack("tests/content/maps");
  FuzzedDataProvider input(data, size);
  const auto [victim, map] = input.PickValueInArray(victims);
  const std::string clean = pack.read(victim);
  std::string damaged =
      input.ConsumeIntegralInRange(0, 7) == 0 ? input.ConsumeRemainingBytesAsString() : clean;
  while (input.remaining_bytes() > 0) fuzz::mutate(input, damaged);

  pack.write(victim, damaged);
  pack.write("main.toml", std::string("spawn = [{ unit = 'guard', team = 2, at = [1, 0], count = 0 }]\n"
                                      "[unit.guard]\n[terrain.mud]\n[terrain.water]\n[map]\nfile = '") +
                              map + "'");
  sim::Diagnostics diagnostics;
  const auto scenario =
      content::load_scenario(pack.folder() / "main.toml", registry, diagnostics, {}, pack.folder());
  pack.write(victim, clean);
  sim::ensure(scenario.has_value() == (diagnostics.errors() == 0), "a refusal has a cause");
  for (const sim::Diagnostic& diagnostic : diagnostics.all())
    sim::ensure(diagnostic.origin.file != nullptr, "a message names a file");
  const auto is_large = [](const sim::Spawn& spawn) { return spawn.count > 100; };
  if (!scenario || std::ranges::any_of(scenario->setup.spawns, is_large)) return 0;
  sim::Battle battle(scenario->rules, scenario->setup);
  if (!battle.is_over()) battle.step();
  return 0;
}
