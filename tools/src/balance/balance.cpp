#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <mutex>

#include "balance/report.hpp"
#include "commands.hpp"
#include "computer_seats.hpp"
#include "console.hpp"
#include "phalanx/content/blueprint.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/machine/executor.hpp"
#include "progress.hpp"
#include "report_table.hpp"
#include "scripted_battle.hpp"

namespace phalanx::tools {
namespace {

constexpr std::int64_t most_balance_runs = 10'000'000;

struct BalanceOptions : PlayOptions {
  std::size_t runs = 200;
  std::optional<std::string> against;
  std::optional<std::string> html;
};

std::optional<Trial> patched_trial(const content::Scenario& scenario, const std::string& pack,
                                   const sim::Registry& registry, sim::Diagnostics& diagnostics) {
  std::optional<Trial> trial;
  if (const std::optional<sim::Node> patch = content::load_patch(pack, diagnostics)) {
    content::Blueprint blueprint = content::blueprint_of(scenario);
    const std::vector<std::string> changes = content::apply_patch(blueprint.rules, *patch);
    const std::string changed = changes.empty() ? "nothing" : fmt::to_string(fmt::join(changes, ", "));
    if (auto patched = content::build(blueprint, registry, diagnostics)) {
      patched->deployment = scenario.deployment;
      trial = Trial{pack + ", which changes " + changed, *std::move(patched)};
    }
  }
  print_diagnostics(diagnostics);
  return trial;
}

void play_trials(std::vector<Trial>& trials, const BalanceOptions& options) {
  for (Trial& trial : trials) trial.results.resize(options.runs);
  Progress progress(trials.size() * options.runs, "battle");
  std::mutex mutex;
  machine::make_executor(options.threads)->run(trials.size() * options.runs, [&](std::size_t job) {
    Trial& trial = trials[job / options.runs];
    const std::size_t run = job % options.runs;
    const auto [result, tally] = play_battle(trial.scenario, trial.scenario.setup.seed + run);
    progress.count_one();
    const std::scoped_lock lock(mutex);
    trial.results[run] = result;
    trial.tally.add(tally);
  });
}

/// Says why the seeds may have made no difference, and what would.
std::string advice_on_luck(const content::Scenario& scenario) {
  const std::string chance = "only a 'chance' or a random roll tells one seed from another";
  const sim::TerrainMap* map = scenario.rules->catalog.map.get();
  if (const std::vector<sim::SeatId> idle = idle_seats(scenario); !idle.empty() && scenario.script.empty())
    return "nobody plays " + seats_in_words(idle);
  if (scenario.rules->catalog.turns && !computer_seats(scenario).empty()) {
    return scenario.rules->computer.variety == sim::Fixed{}
               ? "with variety = 0 under [computer], it plays every seed the same way"
               : "the computer's 'variety' was too small to change how it ended";
  }
  if (map != nullptr && map->movement == sim::Movement::cells) return "on cells " + chance;
  if (scenario.deployment && !computer_seats(scenario).empty())
    return "the computer deploys its units without 'jitter', so for them " + chance;
  const auto has_jitter = [](const sim::Spawn& spawn) { return spawn.jitter != sim::Fixed{}; };
  if (std::ranges::any_of(scenario.setup.spawns, has_jitter))
    return "the 'jitter' changed nothing, so " + chance;
  return "give the spawns some 'jitter'";
}

bool ran_alike(const Trial& trial) {
  return trial.results.size() > 1 &&
         std::ranges::count(trial.results, trial.results.front()) == std::ssize(trial.results);
}

std::vector<std::string> doubts_about(const std::vector<Trial>& trials) {
  std::vector<std::string> doubts;
  const auto warn = [&](const std::string& text) { doubts.push_back("warning: " + text); };
  if (!trials.front().scenario.setup.team_seeds.empty())
    warn("'team_seeds' was left out, so that each run has its own luck");
  if (const auto alike = std::ranges::find_if(trials, ran_alike); alike != trials.end()) {
    const std::string side = alike == trials.begin() ? " of A" : " of B";
    warn("every run" + (std::ranges::all_of(trials, ran_alike) ? "" : side) +
         " ended alike, so the intervals mean little; " + advice_on_luck(alike->scenario));
  }
  for (const Trial& trial : trials) {
    if (trial.tally.overloaded > 0) warn(count_of(trial.tally.overloaded, "run") + " ended as overloaded");
  }
  return doubts;
}

/// Patched rules repeat the warnings about what they leave unchanged.
void add_file_warnings(const sim::Diagnostics& diagnostics, std::vector<std::string>& warnings) {
  for (const sim::Diagnostic& diagnostic : diagnostics.all()) {
    std::string text = sim::to_string(diagnostic);
    if (std::ranges::find(warnings, text) == warnings.end()) warnings.push_back(std::move(text));
  }
}

void give_idle_seats_to_computer(content::Scenario& scenario) {
  const std::vector<sim::SeatId> idle = idle_seats(scenario);
  if (idle.empty()) return;
  sim::ensure(static_cast<bool>(content::give_to_computer(idle, scenario.setup, scenario.setup_document)),
              "an idle seat is one of the battle's");
  std::cerr << "note: the script has no command for " << seats_in_words(idle)
            << ", so the computer plays there; choose otherwise with --computer\n";
}

Exit balance_scenario(const BalanceOptions& options, const sim::Registry& registry) {
  if (options.html) check_report_name("--html", *options.html);
  sim::Diagnostics of_scenario;
  sim::Diagnostics of_patch;
  std::optional<content::Scenario> scenario = options.load_undeployed(registry, of_scenario);
  if (!scenario) return Exit::bad_input;
  if (options.computer.empty()) give_idle_seats_to_computer(*scenario);
  content::prepare_computers(*scenario);
  std::vector<Trial> trials{{"the scenario's own rules", *scenario}};
  if (options.against) {
    std::optional<Trial> other = patched_trial(*scenario, *options.against, registry, of_patch);
    if (!other) return Exit::bad_input;
    trials.push_back(*std::move(other));
  }
  play_trials(trials, options);
  std::vector<std::string> warnings = doubts_about(trials);
  for (const std::string& doubt : warnings) std::cerr << doubt << '\n';
  add_file_warnings(of_scenario, warnings);
  add_file_warnings(of_patch, warnings);
  if (options.json) {
    print_json_object(balance_json(trials, warnings));
  } else {
    std::cout << balance_text(trials);
  }
  if (options.html) write_report(*options.html, balance_html(trials, warnings));
  return Exit::fine;
}

}  // namespace

void add_balance(Program& program) {
  const auto options = std::make_shared<BalanceOptions>();
  CLI::App* command =
      program.app->add_subcommand("balance", "Play a scenario with many seeds, and sum up who wins and why");
  options->threads = machine::default_threads();
  options->add_to(*command);
  command->add_option("--runs", options->runs, "How many seeds, counting up from the first")
      ->transform(whole_number(1, most_balance_runs))
      ->capture_default_str();
  command->add_option("--against", options->against, "Also play each seed under these rules, and compare")
      ->type_name("PACK");
  command->add_option("--html", options->html, "Also write a report with charts to this file")
      ->type_name("FILE");
  command->callback([&program, options] { program.exit = balance_scenario(*options, *program.registry); });
}

}  // namespace phalanx::tools
