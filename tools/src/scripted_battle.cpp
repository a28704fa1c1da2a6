#include "scripted_battle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "computer_seats.hpp"
#include "console.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::tools {
namespace {

constexpr std::size_t most_limit_ticks = 32;
constexpr std::size_t most_effects_named = 5;

std::string refusal_in_words(const content::ScriptedCommand& refused, sim::Verdict verdict) {
  std::string reason(sim::verdict_names[sim::index(verdict)]);
  std::ranges::replace(reason, '_', ' ');
  const sim::Command& command = refused.command;
  std::string whom;
  if (command.unit != sim::UnitId::none) whom = " for unit " + std::to_string(number(command.unit));
  if (!command.units.empty()) whom = " for a group of " + count_of(command.units.size(), "unit");
  return fmt::format("tick {}: the {} command{} was refused: {}", refused.tick.count,
                     sim::command_kind_names[sim::index(command.kind)], whom, reason);
}

std::int64_t limits_met(const sim::Battle& battle) {
  const sim::ClockTable& clock = battle.tables().clock;
  return std::int64_t{clock.dropped_reactions[0]} + clock.refused_at_limits[0];
}

/// The names of the effects that met limits, by the counter that they raised.
struct EffectsAtLimits {
  std::set<std::string> dropped;
  std::set<std::string> refused;
};

/// Events would slow every run, so only a battle that met a limit is played again with them.
EffectsAtLimits effects_at_limits(const content::Scenario& scenario, std::span<const sim::Tick> ticks) {
  EffectsAtLimits found;
  if (ticks.empty()) return found;
  ScriptedBattle again(scenario);
  for (const sim::Tick tick : ticks) {
    again.battle().report_events(false);
    while (again.battle().tick() + 1 < tick) again.step();
    again.battle().report_events(true);
    for (const sim::Event& event : again.step().events) {
      if (event.kind != sim::EventKind::limit || event.effect == sim::EffectId::none) continue;
      std::set<std::string>& names =
          sim::Limit{event.subject} == sim::Limit::reactions ? found.dropped : found.refused;
      if (names.size() < most_effects_named)
        names.insert(sim::quote(scenario.rules->catalog.effects.name(number(event.effect))));
    }
  }
  return found;
}

std::string beginning_with(const std::set<std::string>& effects) {
  return effects.empty() ? "" : fmt::format(", beginning with {}", fmt::join(effects, ", "));
}

}  // namespace

void PlayOptions::add_scenario_to(CLI::App& command) {
  command.add_option("SCENARIO", scenario, "The scenario's TOML file")->required();
  command.add_option("--seed", overrides.seed, "In place of the scenario's seed")
      ->transform(whole_number(0, std::numeric_limits<std::int64_t>::max()));
  command.add_option("--ticks", overrides.ticks, "In place of the scenario's ticks")
      ->transform(whole_number(0, sim::limits::max_ticks));
  add_computer_option(command, computer);
}

void PlayOptions::add_to(CLI::App& command) {
  add_scenario_to(command);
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

std::optional<content::Scenario> PlayOptions::load_undeployed(const sim::Registry& registry,
                                                              sim::Diagnostics& diagnostics) const {
  content::Overrides all = overrides;
  read_computer_option(computer, all);
  std::optional<content::Scenario> loaded = content::load_scenario(scenario, registry, diagnostics, all);
  print_diagnostics(diagnostics);
  return loaded;
}

std::optional<content::Scenario> PlayOptions::load(const sim::Registry& registry) const {
  sim::Diagnostics diagnostics;
  std::optional<content::Scenario> loaded = load_undeployed(registry, diagnostics);
  if (loaded) content::prepare_computers(*loaded);
  return loaded;
}

const sim::TickReport& ScriptedBattle::step() {
  commands_ = scenario_->commands_at(battle_.tick() + 1);
  const std::int64_t met_before = limits_met(battle_);
  const sim::TickReport& report = battle_.step(commands_);
  if (limits_met(battle_) > met_before && limit_ticks_.size() < most_limit_ticks)
    limit_ticks_.push_back(battle_.tick());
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
  const EffectsAtLimits effects = effects_at_limits(*scenario_, limit_ticks_);
  if (clock.dropped_reactions[0] > 0) {
    mishaps.warn(file, "reactions were dropped (" + std::to_string(clock.dropped_reactions[0]) +
                           "): one action may lead to " + std::to_string(sim::limits::max_reactions) +
                           ", so look for triggers that set each other off" +
                           beginning_with(effects.dropped));
  }
  if (clock.refused_at_limits[0] > 0) {
    mishaps.warn(file, fmt::format("summons, effect instances or stacks were refused at their limits, or "
                                   "amounts were held at {} ({}){}; the 'limit' events of --trace say which",
                                   to_string(sim::Fixed::highest()), clock.refused_at_limits[0],
                                   beginning_with(effects.refused)));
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
