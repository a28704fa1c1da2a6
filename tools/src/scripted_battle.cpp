#include "scripted_battle.hpp"

#include <algorithm>
#include <limits>

#include "console.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::tools {
namespace {

std::string refusal_in_words(const content::ScriptedCommand& refused, sim::Verdict verdict) {
  std::string reason(sim::verdict_names[sim::index(verdict)]);
  std::ranges::replace(reason, '_', ' ');
  const sim::UnitId unit = refused.command.unit;
  return "tick " + std::to_string(refused.tick.count) + ": the " +
         std::string(sim::command_kind_names[sim::index(refused.command.kind)]) + " command" +
         (unit == sim::UnitId::none ? "" : " for unit " + std::to_string(sim::number(unit))) +
         " was refused: " + reason;
}

}  // namespace

void PlayOptions::add_to(CLI::App& command) {
  command.add_option("SCENARIO", scenario, "The scenario's TOML file")->required();
  command.add_option("--seed", overrides.seed, "In place of the scenario's seed")
      ->transform(whole_number(0, std::numeric_limits<std::int64_t>::max()));
  command.add_option("--ticks", overrides.ticks, "In place of the scenario's ticks")
      ->transform(whole_number(0, sim::limits::max_ticks));
  command.add_option("--threads", threads, "Threads to run on; the result is the same on any number")
      ->transform(whole_number(1, machine::max_threads))
      ->capture_default_str();
  command.add_flag("--no-vectors", no_vectors,
                   "Use plain loops in place of vector code; the result is the same");
  command.add_flag("--json", json, "Print the result as one JSON object");
}

std::unique_ptr<sim::Executor> PlayOptions::make_executor() const {
  return machine::make_executor(threads, no_vectors ? sim::plain_kernels : machine::vector_kernels());
}

std::optional<content::Scenario> PlayOptions::load(const sim::Registry& registry) const {
  sim::Diagnostics diagnostics;
  std::optional<content::Scenario> loaded =
      content::load_scenario(scenario, registry, diagnostics, overrides);
  print_diagnostics(diagnostics);
  return loaded;
}

const sim::TickReport& ScriptedBattle::step() {
  commands_ = scenario_->commands_at(battle_.tick() + 1);
  const sim::TickReport& report = battle_.step(commands_);
  for (const sim::Verdict verdict : report.verdicts) {
    const content::ScriptedCommand& entry = scenario_->script[commands_run_++];
    if (verdict != sim::Verdict::done) refusals_.warn(entry.origin, refusal_in_words(entry, verdict));
  }
  return report;
}

sim::Diagnostics ScriptedBattle::mishaps() const {
  sim::Diagnostics mishaps = refusals_;
  const sim::Origin file{scenario_->setup_document.origin.file};
  const sim::ClockTable& clock = battle_.tables().clock;
  const std::string tick = std::to_string(battle_.tick().count);
  if (const std::size_t left = scenario_->script.size() - commands_run_; left > 0 && battle_.is_over()) {
    mishaps.warn(scenario_->script[commands_run_].origin, "the battle ended on tick " + tick + ", with " +
                                                              count_of(left, "command") + " still to come");
  }
  if (clock.dropped_reactions[0] > 0) {
    mishaps.warn(file, "reactions were dropped (" + std::to_string(clock.dropped_reactions[0]) +
                           "): one action may lead to " + std::to_string(sim::limits::max_reactions) +
                           ", so look for triggers that set each other off");
  }
  if (clock.refused_at_limits[0] > 0) {
    mishaps.warn(file, "summons, effect instances or stacks were refused at their limits (" +
                           std::to_string(clock.refused_at_limits[0]) +
                           "); the 'limit' events of --trace say which");
  }
  if (battle_.outcome().ending == sim::Ending::overloaded) {
    mishaps.warn(file,
                 "the battle was stopped on tick " + tick +
                     " as overloaded: it passed the limit on one tick's work or on the size of its state, "
                     "so look for effects or summons that multiply");
  }
  return mishaps;
}

}  // namespace phalanx::tools
