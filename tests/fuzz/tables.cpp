// Loads rules in which one CSV table has been damaged.

#include <array>
#include <cstdint>

#include "mutate.hpp"
#include "pack.hpp"
#include "phalanx/content/scenario.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace phalanx;
  static constexpr std::array victims{"units.csv", "abilities.csv", "gear.csv", "effects.csv"};
  static const sim::Registry registry;
  static const fuzz::Pack pack("tests/cases/tables/rules/archers");
  FuzzedDataProvider input(data, size);
  const char* victim = input.PickValueInArray(victims);
  const std::string clean = pack.read(victim);
  std::string damaged =
      input.ConsumeIntegralInRange(0, 7) == 0 ? input.ConsumeRemainingBytesAsString() : clean;
  while (input.remaining_bytes() > 0) fuzz::mutate(input, damaged);

  pack.write(victim, damaged);
  pack.write("main.toml", "include = ['.']\nspawn = [{ unit = 'dummy', team = 1, at = [0, 0] }]");
  sim::Diagnostics diagnostics;
  const auto scenario =
      content::load_scenario(pack.folder() / "main.toml", registry, diagnostics, {}, pack.folder());
  pack.write(victim, clean);
  sim::ensure(scenario.has_value() == (diagnostics.errors() == 0), "a refusal has a cause");
  for (const sim::Diagnostic& diagnostic : diagnostics.all())
    sim::ensure(diagnostic.origin.file != nullptr, "a message names a file");
  if (scenario)
    sim::ensure(static_cast<bool>(sim::decode_rules(scenario->rules->encoded, registry)),
                "a client can read the rules");
  return 0;
}
