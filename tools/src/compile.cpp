#include <nlohmann/json.hpp>

#include <iostream>

#include "computer_seats.hpp"
#include "console.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/server/compiled_scenario.hpp"
#include "report_table.hpp"
#include "scripted_battle.hpp"

namespace phalanx::tools {
namespace {

struct CompileOptions : PlayOptions {
  std::optional<std::string> output;
};

std::string seating_in_words(std::span<const sim::SeatId> seats) {
  if (seats.empty()) return "The computer plays every seat.";
  return std::string("The player takes ") + (seats.size() > 1 ? "one of " : "") + seats_in_words(seats) + ".";
}

Exit compile_to_file(const CompileOptions& options, const sim::Registry& registry) {
  if (options.output) check_report_name("--output", *options.output);
  sim::Diagnostics diagnostics;
  const std::optional<content::Scenario> scenario = options.load_undeployed(registry, diagnostics);
  if (!scenario) return Exit::bad_input;
  const std::string file = options.output.value_or(scenario->name + ".phxs");
  if (std::error_code missing; std::filesystem::equivalent(file, options.scenario, missing))
    throw Failure(Exit::bad_input, "--output names the scenario itself");
  const std::string bytes = server::encode_compiled(*scenario);
  write_report(file, bytes);

  std::vector<sim::SeatId> seats;
  for (const sim::SeatSetup& seat : server::human_seats(scenario->setup)) seats.push_back(seat.id);
  if (options.json) {
    print_json_object({{"file", file},
                       {"bytes", bytes.size()},
                       {"rules_hash", sim::hash_text(scenario->rules->hash)},
                       {"seats", seats}});
  } else {
    std::cout << "Wrote " << content::printable(file) << ", " << count_of(bytes.size(), "byte") << ". "
              << seating_in_words(seats) << '\n';
  }
  return Exit::fine;
}

}  // namespace

void add_compile(Program& program) {
  const auto options = std::make_shared<CompileOptions>();
  CLI::App* command =
      program.app->add_subcommand("compile", "Make the one file from which a game runs a scenario locally");
  options->add_scenario_to(*command);
  command->add_option("-o,--output", options->output, "The file to write (default: NAME.phxs)")
      ->type_name("FILE");
  command->add_flag("--json", options->json, "Print the result as one JSON object");
  command->callback([&program, options] { program.exit = compile_to_file(*options, *program.registry); });
}

}  // namespace phalanx::tools
