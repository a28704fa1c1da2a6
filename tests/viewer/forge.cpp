// viewer_forge SCENARIO FILE other-revision|commands-only
// Records a scenario as `phalanx run` cannot: with keyframes 20 ticks apart, and either as a later release
// with rules that this one cannot read, or with no deltas and no events.

#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "phalanx/content/scenario.hpp"
#include "phalanx/proto/recorder.hpp"

namespace {

using namespace phalanx;

template <class T>
T must(sim::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

void forge(const std::string& scenario_file, const std::string& file, bool other_revision) {
  const sim::Registry registry;
  sim::Diagnostics diagnostics;
  const auto scenario = content::load_scenario(scenario_file, registry, diagnostics);
  if (!scenario) throw std::runtime_error(diagnostics.error_text());

  sim::Battle battle(scenario->rules, scenario->setup);
  auto header = proto::describe_battle(scenario->name, battle, scenario->setup_document, scenario->setup);
  if (other_revision) {
    ++header.revision;
    header.rules = header.setup = "in an encoding that is yet to come";
    header.rules_hash = sim::hash_bytes(header.rules);
  }
  auto sink = must(proto::FileSink::create(file, proto::IfExists::replace));
  auto recorder = must(proto::Recorder::start(
      sink, header, battle,
      {.deltas = other_revision, .events = other_revision, .keyframe_every_ticks = 20}));
  while (!battle.is_over()) {
    const std::vector<sim::Command> commands = scenario->commands_at(battle.tick() + 1);
    must(recorder.record(battle, commands, battle.step(commands)));
  }
  must(recorder.finish(battle.outcome()));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv, argv + argc);
    forge(arguments.at(1), arguments.at(2), arguments.at(3) == "other-revision");
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
