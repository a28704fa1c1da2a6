// pack BUNDLE THREADS PATH... bundles the scenarios that it finds, and prints the hash of every tick of each
// as the server would play it. With more than one thread it plays them backwards and side by side, in the
// locale that the environment names.
#include <fstream>
#include <iostream>
#include <locale>

#include "bundle.hpp"
#include "phalanx/content/scenario.hpp"
#include "phalanx/content/survey.hpp"
#include "phalanx/machine/executor.hpp"

namespace {

using namespace phalanx;

struct Packed {
  sim::Node entry;
  std::string hashes;
};

/// Most cases leave `ticks` at ten minutes, in which nothing happens after what they expect. They get a
/// second more.
std::optional<content::Scenario> load(const std::filesystem::path& file, sim::Diagnostics& diagnostics) {
  auto scenario = content::load_scenario(file, {}, diagnostics);
  if (!scenario || scenario->expectations.empty()) return scenario;
  const sim::Tick enough = scenario->expectations.back().tick + scenario->rules->catalog.tick_rate;
  return content::load_scenario(file, {}, diagnostics,
                                {.ticks = std::min(enough, scenario->setup.last_tick).count});
}

Packed pack(const std::filesystem::path& file, const sim::Executor& executor) {
  sim::Diagnostics diagnostics;
  const auto scenario = load(file, diagnostics);
  if (!scenario) throw std::runtime_error(diagnostics.error_text());
  Packed packed;
  packed.entry.set("name", sim::Node::make_text(file.string()));
  packed.entry.set("rules", sim::Node::make_text(scenario->rules->encoded));
  packed.entry.set("setup", scenario->setup_document);
  sim::Node& commands = packed.entry.set("commands", sim::Node::make_list());
  for (const content::ScriptedCommand& each : scenario->script)
    commands.children.push_back(testing::bundled(each.tick, each.command));

  sim::Battle battle(scenario->rules, scenario->setup);
  battle.use_executor(executor);
  packed.hashes = testing::hash_line(file.string(), battle);
  while (!battle.is_over()) {
    battle.step(scenario->commands_at(battle.tick() + 1));
    packed.hashes += testing::hash_line(file.string(), battle);
  }
  return packed;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 4) return 2;
  const int threads = std::stoi(argv[2]);
  if (threads > 1) {
    std::locale::global(std::locale(""));
    std::cerr << "A decimal point is '" << std::use_facet<std::numpunct<char>>(std::locale()).decimal_point()
              << "'\n";
  }
  sim::Diagnostics diagnostics;
  const auto files =
      content::survey(std::vector<std::filesystem::path>(argv + 3, argv + argc), diagnostics).scenarios;
  if (diagnostics.errors() > 0) throw std::runtime_error(diagnostics.error_text());

  std::vector<Packed> all(files.size());
  const auto executor = machine::make_executor(threads);
  executor->run(files.size(), [&](std::size_t job) {
    const std::size_t i = threads > 1 ? files.size() - 1 - job : job;
    all[i] = pack(files[i], *executor);
  });
  sim::Node bundle = sim::Node::make_list();
  for (const Packed& packed : all) {
    bundle.children.push_back(packed.entry);
    std::cout << packed.hashes;
  }
  return std::ofstream(argv[1], std::ios::binary) << sim::encode(bundle) << std::flush ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
