#include <atomic>
#include <csignal>
#include <cstdlib>
#include <future>
#include <iostream>
#include <set>

#include "commands.hpp"
#include "computer_seats.hpp"
#include "console.hpp"
#include "json_output.hpp"
#include "phalanx/client/address.hpp"
#include "phalanx/client/detail/outcome_text.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/server/server.hpp"
#include "recording_file.hpp"
#include "replay/replay_match.hpp"
#include "scratch_folder.hpp"
#include "serve_settings.hpp"

namespace phalanx::tools {
namespace {

constexpr std::chrono::seconds longest_teardown{2};

/// Gives no scenarios after any error.
std::vector<content::Scenario> load_matches(ServeSettings& settings, const sim::Registry& registry) {
  sim::Diagnostics diagnostics;
  std::vector<content::Scenario> scenarios;
  std::set<std::string> names;
  content::Overrides overrides;
  read_computer_option(settings.computer, overrides);
  for (const std::string& file : settings.scenarios) {
    std::optional<content::Scenario> scenario;
    if (names_recording(file)) {
      ReplayMatch replay = replay_match_of(file, registry);
      settings.options.foregone[replay.scenario.name] = replay.end;
      scenario = std::move(replay.scenario);
    } else {
      scenario = content::load_scenario(file, registry, diagnostics, overrides);
    }
    if (!scenario) continue;
    if (!names.insert(scenario->name).second) {
      diagnostics.error({std::make_shared<const std::string>(file)},
                        "there is already a match called " + sim::quote(scenario->name));
    }
    scenarios.push_back(*std::move(scenario));
  }
  print_diagnostics(diagnostics);
  if (diagnostics.errors() > 0) scenarios.clear();
  return scenarios;
}

void print_match_result(const server::MatchResult& result, const std::filesystem::path& recording,
                        bool json) {
  const std::string_view reason = server::end_reason_names.at(sim::index(result.reason));
  const sim::Team winner = result.winner;
  if (json) {
    print_json_object({{"match", result.id},
                       {"ticks", result.last_tick.count},
                       {"hash", sim::hash_text(result.hash)},
                       {"winner", winner == sim::Team::none ? Json() : Json(number(winner))},
                       {"ending", sim::ending_names.at(index(result.outcome.ending))},
                       {"reason", reason},
                       {"recording", recording.string()}});
  } else {
    const bool finished = result.reason == server::EndReason::finished;
    const std::string left =
        winner == sim::Team::none ? ", with no winner" : ", team " + std::to_string(number(winner)) + " wins";
    std::cout << content::printable(result.id) << ": "
              << (finished ? client::outcome_text(result.outcome) : std::string(reason) + left) << "; "
              << count_of(result.last_tick.count, "tick") << ", hash " << sim::hash_text(result.hash)
              << ", recorded in " << content::printable(recording.string()) << '\n';
  }
  std::cout.flush();
}

/// A thread may be stuck on a dead disk or a full pipe. All that matters is stored, so it is not waited for.
Exit tear_down(server::Server host, const std::atomic<Exit>& exit) {
  std::future<Exit> done = std::async(std::launch::async, [&] {
    {
      const server::Server last = std::move(host);
    }
    std::cout.flush();
    return exit.load();
  });
  if (done.wait_for(longest_teardown) != std::future_status::ready) std::_Exit(static_cast<int>(exit.load()));
  return done.get();
}

Exit serve_matches(CLI::App& command, ServeSettings& settings, const sim::Registry& registry) {
  if (const auto settled = settle(command, settings); !settled)
    throw Failure(Exit::bad_input, settled.error().message);
  server::ServerOptions& options = settings.options;
  std::vector<content::Scenario> scenarios = load_matches(settings, registry);
  if (scenarios.size() != settings.scenarios.size()) return Exit::bad_input;
  if (scenarios.empty() && !options.admin && !server::has_unfinished_matches(options.replays)) {
    throw Failure(Exit::bad_input, "name a scenario or give --admin, since " +
                                       sim::quote(options.replays.string()) + " has no match to resume");
  }

  // Showing recordings should leave no copies among them.
  std::optional<ScratchFolder> scratch;
  if (!scenarios.empty() && options.foregone.size() == scenarios.size() && command.count("--replays") == 0) {
    options.replays = scratch.emplace().path();
    options.grace = {};
    options.fsync = false;
    if (options.admin) options.admin->uploads = options.replays / "packs";
  }

  std::atomic<Exit> exit = Exit::fine;
  options.registry = registry;
  options.vectors = !settings.no_vectors;
  options.stops_on_signals = true;
  options.on_result = [&](const server::MatchResult& result, const std::filesystem::path& recording) {
    // A server that is told to stop has done its job, whatever became of one match among thousands.
    if (options.once && result.reason == server::EndReason::broken_invariant) exit = Exit::check_failed;
    if (options.once && result.reason == server::EndReason::cannot_resume) exit = Exit::cannot_here;
    print_match_result(result, recording, settings.json);
  };
  // Neither a reader that goes away nor a limit on file sizes may take the matches with it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sim::Result<server::Server> host = server::Server::open(std::move(scenarios), options);
  if (!host) throw Failure(Exit::cannot_here, host.error().message);
  std::string ports = "listening on " + to_string(client::Address{options.host, host->port()}) + "\n";
  if (options.websocket)
    ports +=
        "websocket on " + to_string(client::Address{options.websocket->host, host->websocket_port()}) + "\n";
  if (options.admin)
    ports += "admin on " + to_string(client::Address{options.admin->host, host->admin_port()}) + "\n";
  std::cerr << ports;
  host->run();
  if (options.once && host->needs_other_build()) exit = Exit::cannot_here;
  return tear_down(*std::move(host), exit);
}

}  // namespace

void add_serve(Program& program) {
  const auto settings = std::make_shared<ServeSettings>();
  CLI::App* command = program.app->add_subcommand("serve", "Host matches over TCP and WebSocket");
  add_serve_flags(*command, *settings);
  command->callback([&program, command, settings] {
    program.exit = serve_matches(*command, *settings, *program.registry);
  });
}

}  // namespace phalanx::tools
