#include <nlohmann/json.hpp>

#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "computer_seats.hpp"
#include "console.hpp"
#include "json_output.hpp"
#include "phalanx/proto/recorder.hpp"
#include "scripted_battle.hpp"
#include "seat_totals.hpp"
#include "trace.hpp"

namespace phalanx::tools {
namespace {

struct RunOptions : PlayOptions {
  std::optional<std::string> record;
  bool trace = false;
};

/// Plays to the end, or until the trace or the recording cannot be written.
sim::Result<> play_out(ScriptedBattle& played, bool trace, proto::Recorder* recorder) {
  sim::Battle& battle = played.battle();
  battle.report_events(trace || recorder != nullptr);
  if (trace) std::cout << trace_line(battle.rules().catalog, battle.state(), {}) << '\n';
  while (!battle.is_over() && std::cout) {
    const sim::TickReport& report = played.step();
    if (trace) std::cout << trace_line(battle.rules().catalog, battle.state(), report.events) << '\n';
    if (recorder == nullptr) continue;
    if (auto written = recorder->record(battle, played.commands(), report); !written) return written;
  }
  return recorder != nullptr ? recorder->finish(battle.outcome()) : sim::Result<>();
}

sim::Result<> play_recorded(ScriptedBattle& played, const content::Scenario& scenario,
                            const RunOptions& options) {
  if (!options.record) return play_out(played, options.trace, nullptr);
  auto sink = proto::FileSink::create(*options.record, proto::IfExists::replace);
  if (!sink) return sink.error();
  const sim::Battle& battle = played.battle();
  auto recorder = proto::Recorder::start(
      *sink, proto::describe_battle(scenario.name, battle, scenario.setup_document, scenario.setup), battle);
  const sim::Result<> written = recorder ? play_out(played, options.trace, &*recorder) : recorder.error();
  return written ? sink->close() : written;
}

bool would_overwrite_content(const RunOptions& options) {
  if (!options.record) return false;
  const std::filesystem::path extension = std::filesystem::path(*options.record).extension();
  std::error_code error;
  return extension == ".toml" || extension == ".csv" ||
         std::filesystem::equivalent(*options.record, options.scenario, error);
}

std::string outcome_in_words(sim::Outcome outcome) {
  switch (outcome.ending) {
    case sim::Ending::victory: return "Team " + std::to_string(sim::number(outcome.winner)) + " won";
    case sim::Ending::all_dead: return "The last units fell together";
    case sim::Ending::time_up:
      return outcome.winner == sim::Team::none
                 ? "Time was up"
                 : "Team " + std::to_string(sim::number(outcome.winner)) + " won the tiebreak";
    case sim::Ending::draw: return "It was a draw";
    default:
      return outcome.winner == sim::Team::none ? "The battle was stopped"
                                               : "Team " + std::to_string(sim::number(outcome.winner)) +
                                                     " stood best when the battle was stopped";
  }
}

/// A script that ends turns by itself has units that are meant to stand still.
void warn_of_idle_seats(const content::Scenario& scenario) {
  const std::vector<sim::SeatId> idle = idle_seats(scenario);
  const auto ends_any_turn = [](const content::ScriptedCommand& entry) {
    return entry.command.kind == sim::CommandKind::end_turn && entry.command.from_seat() == sim::SeatId::none;
  };
  if (idle.empty() || std::ranges::any_of(scenario.script, ends_any_turn)) return;
  std::string numbers;
  for (const sim::SeatId seat : idle) numbers += (numbers.empty() ? "" : ",") + std::to_string(number(seat));
  std::cerr << "warning: in turns a unit waits for commands, and nobody gives any for "
            << seats_in_words(idle) << "; add --computer " << numbers << " to have the computer play\n";
}

void print_run_result(const content::Scenario& scenario, ScriptedBattle& played, bool json) {
  const sim::Battle& battle = played.battle();
  const sim::Outcome outcome = battle.outcome();
  const sim::Tables& tables = battle.tables();
  if (!json) {
    if (const std::vector<sim::SeatId> seats = computer_seats(scenario); !seats.empty())
      std::cout << "The computer played " << seats_in_words(seats) << ".\n";
    std::cout << outcome_in_words(outcome) << " on tick " << battle.tick().count << ", with "
              << tables.units.rows() << " of "
              << count_of(static_cast<std::size_t>(tables.teams.units_born()), "unit") << " alive. Hash "
              << sim::hash_text(battle.hash()) << ".\n";
    return;
  }
  print_json_object(
      {{"ticks", battle.tick().count},
       {"hash", sim::hash_text(battle.hash())},
       {"winner", outcome.winner == sim::Team::none ? Json() : Json(sim::number(outcome.winner))},
       {"ending", sim::ending_names[sim::index(outcome.ending)]},
       {"survivors", tables.units.rows()},
       {"rules_hash", sim::hash_text(battle.rules().hash)},
       {"refused_commands", played.refused_commands()},
       {"dropped_reactions", tables.clock.dropped_reactions[0]},
       {"refused_at_limits", tables.clock.refused_at_limits[0]},
       {"seats", table_json(seat_totals(battle.state()))}});
}

Exit run_scenario(const RunOptions& options, const sim::Registry& registry) {
  if (would_overwrite_content(options))
    throw Failure(Exit::bad_input, "--record names a scenario or a table; give it a file that ends in .phx");
  const std::optional<content::Scenario> scenario = options.load(registry);
  if (!scenario) return Exit::bad_input;
  if (std::ranges::count(options.computer, "none") == 0) warn_of_idle_seats(*scenario);
  const std::unique_ptr<sim::Executor> executor = options.make_executor();
  ScriptedBattle played(*scenario);
  played.battle().use_executor(*executor);

  const sim::Result<> done = play_recorded(played, *scenario, options);
  print_diagnostics(played.mishaps());
  if (!done) throw Failure(Exit::cannot_here, done.error().message);
  if (!options.trace) print_run_result(*scenario, played, options.json);
  return Exit::fine;
}

}  // namespace

void add_run(Program& program) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App* command = program.app->add_subcommand("run", "Play a scenario to its end, as fast as it goes");
  options->add_to(*command);
  command->add_option("--record", options->record, "Write a recording to this file")->type_name("FILE");
  command->add_flag("--trace", options->trace, "Print one JSON line a tick, and nothing else");
  command->callback([&program, options] { program.exit = run_scenario(*options, *program.registry); });
}

}  // namespace phalanx::tools
