#include <nlohmann/json.hpp>

#include <csignal>
#include <iostream>
#include <set>

#include "commands.hpp"
#include "console.hpp"
#include "phalanx/client/address.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/sample/words.hpp"
#include "phalanx/server/server.hpp"

namespace phalanx::tools {
namespace {

struct ServeFlags {
  std::vector<std::string> scenarios;
  std::string listen;
  std::string replays = "replays";
  std::optional<std::int32_t> wait_for_clients;
  double speed = 1;
  bool once = false;
  bool json = false;
};

Exit refuse_to_serve(Exit exit, const std::string& why) {
  std::cerr << "error: " << content::printable(why) << '\n';
  return exit;
}

/// Empty after any error.
std::vector<content::Scenario> load_matches(const ServeFlags& flags, const sim::Registry& registry) {
  sim::Diagnostics diagnostics;
  std::vector<content::Scenario> scenarios;
  std::set<std::string> names;
  for (const std::string& file : flags.scenarios) {
    std::optional<content::Scenario> scenario = content::load_scenario(file, registry, diagnostics);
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
  const sim::Team winner = result.outcome.winner;
  if (json) {
    using Json = nlohmann::ordered_json;
    print_json_object({{"match", result.name},
                       {"ticks", result.last_tick.count},
                       {"hash", sim::hash_text(result.hash)},
                       {"winner", winner == sim::Team::none ? Json() : Json(number(winner))},
                       {"ending", sim::ending_names.at(index(result.outcome.ending))},
                       {"reason", reason},
                       {"recording", recording.string()}});
  } else {
    const bool finished = result.reason == server::EndReason::finished;
    std::cout << content::printable(result.name) << ": "
              << (finished ? sample::describe(result.outcome) : std::string(reason) + ", with no winner")
              << "; " << count_of(result.last_tick.count, "tick") << ", hash " << sim::hash_text(result.hash)
              << ", recorded in " << content::printable(recording.string()) << '\n';
  }
  std::cout.flush();
}

Exit serve_matches(const ServeFlags& flags, const sim::Registry& registry) {
  sim::Result<client::Address> address = client::parse_address(flags.listen);
  if (!address) return refuse_to_serve(Exit::bad_input, "--listen: " + address.error().message);
  const bool is_speed_in_range = flags.speed >= 0.01 && flags.speed <= 1e9;
  if (!is_speed_in_range) return refuse_to_serve(Exit::bad_input, "--speed must be from 0.01 to 1e9");
  std::vector<content::Scenario> scenarios = load_matches(flags, registry);
  if (scenarios.empty()) return Exit::bad_input;

  Exit exit = Exit::fine;
  server::ServerOptions options{.host = address->host,
                                .port = address->port,
                                .replays = flags.replays,
                                .match = {.wait_for_clients = flags.wait_for_clients, .speed = flags.speed},
                                .once = flags.once,
                                .stops_on_signals = true};
  options.on_result = [&](const server::MatchResult& result, const std::filesystem::path& recording) {
    print_match_result(result, recording, flags.json);
    if (result.reason == server::EndReason::broken_invariant) exit = Exit::check_failed;
    if (result.reason == server::EndReason::recording_failed) exit = Exit::cannot_here;
  };
  // A reader of the results that goes away must not take the matches with it.
  std::signal(SIGPIPE, SIG_IGN);
  sim::Result<server::Server> host = server::Server::open(std::move(scenarios), std::move(options));
  if (!host) return refuse_to_serve(Exit::cannot_here, host.error().message);
  address->port = host->port();
  std::cerr << "listening on " + content::printable(to_string(*address)) + "\n";
  host->run();
  return exit;
}

}  // namespace

void add_serve(Program& program) {
  const auto flags = std::make_shared<ServeFlags>();
  CLI::App* command = program.app->add_subcommand("serve", "Host a match of each scenario over TCP");
  command->add_option("scenario", flags->scenarios, "A match is called by its file's stem")
      ->type_name("FILE")
      ->required();
  command->add_option("--listen", flags->listen, "With port 0 the system chooses, and stderr tells")
      ->type_name("HOST:PORT")
      ->required();
  command->add_option("--replays", flags->replays, "Where recordings go (default: replays)")
      ->type_name("DIR");
  command
      ->add_option("--wait-for", flags->wait_for_clients,
                   "Start once this many have joined (default: one a team)")
      ->type_name("CLIENTS")
      ->check(CLI::Range(0, 1'000'000));
  command->add_option("--speed", flags->speed, "Run this many times as fast as the tick rate")
      ->type_name("X");
  command->add_flag("--once", flags->once, "Exit when the matches are over and their clients are done");
  command->add_flag("--json", flags->json, "Print one JSON object as each match ends");
  command->callback(
      [&program, flags] { program.exit = after_flushing(serve_matches(*flags, *program.registry)); });
}

}  // namespace phalanx::tools
