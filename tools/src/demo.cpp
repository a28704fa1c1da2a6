#include <algorithm>
#include <future>
#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/content/packs.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/proto/playback.hpp"
#include "phalanx/sample/terminal.hpp"
#include "phalanx/server/server.hpp"
#include "scratch_folder.hpp"

namespace phalanx::tools {
namespace {

constexpr double most_seconds_in_pictures = 25;
constexpr double most_seconds_in_lines = 4;
constexpr std::chrono::milliseconds demo_slice{16};

/// A server on a thread of its own, for as long as this lives.
class DemoServer {
 public:
  explicit DemoServer(server::Server& host)
      : host_(&host), running_(std::async(std::launch::async, [&host] { host.run(); })) {}
  DemoServer(const DemoServer&) = delete;
  DemoServer& operator=(const DemoServer&) = delete;
  ~DemoServer() { host_->stop(); }

 private:
  server::Server* host_;
  std::future<void> running_;
};

struct DemoClient {
  std::string name;
  sim::Tick fault_tick;
  sample::Player player;
};

struct FinalHash {
  sim::Tick tick;
  std::uint64_t hash = 0;
};

FinalHash play_offline(content::Scenario scenario) {
  content::prepare_computers(scenario);
  sim::Battle battle(scenario.rules, scenario.setup);
  while (!battle.is_over()) battle.step(scenario.commands_at(battle.tick() + 1));
  return {battle.tick(), battle.hash()};
}

DemoClient connect_demo_client(const client::Address& address, client::Mode mode, sim::Tick fault_tick,
                               const sim::Registry& registry) {
  const bool is_mirror = mode == client::Mode::mirror;
  const client::Options options{.spectate = true,
                                .timing = {.reconnect_for = {}},
                                .mode = mode,
                                .events = is_mirror,
                                .registry = registry,
                                .faults = {client::one_wrong_cell(fault_tick)}};
  return {is_mirror ? "mirror" : "lockstep", fault_tick, sample::Player(address, options)};
}

/// The picture is the first client's.
void watch_demo(std::span<DemoClient> clients) {
  const bool in_pictures = sample::stdout_is_terminal();
  sample::Picture picture;
  sample::Screen screen;
  const auto is_done = [](const DemoClient& each) { return each.player.is_done(); };
  const auto has_failed = [](const DemoClient& each) { return each.player.failure().has_value(); };
  while (!std::ranges::all_of(clients, is_done) && !std::ranges::any_of(clients, has_failed)) {
    for (DemoClient& each : clients) {
      for (sample::LogLine& news : each.player.play(demo_slice)) {
        news.text = each.name + ", " + news.text;
        if (!in_pictures) std::cout << news.text << '\n' << std::flush;
        picture.add(std::move(news));
      }
    }
    if (in_pictures) screen.show(picture, clients.front().player.session());
  }
  screen.leave();
}

bool report_check(bool holds, const std::string& name, const std::string& text) {
  std::cout << (holds ? "ok    " : "FAIL  ") << name << std::string(11 - name.size(), ' ')
            << content::printable(text) << '\n';
  return holds;
}

std::string end_in_words(FinalHash end) {
  return count_of(end.tick.count, "tick") + ", hash " + sim::hash_text(end.hash);
}

bool check_demo_client(const DemoClient& each, FinalHash expected) {
  const client::Status& status = each.player.session().status();
  const bool agrees = report_check(
      each.player.ended() && status.hash == expected.hash && status.verified_ticks == expected.tick.count - 1,
      each.name,
      end_in_words({status.tick, status.hash}) + ", " + count_of(status.received_bytes, "byte") +
          " received");
  const std::vector<client::Desync>& desyncs = each.player.desyncs();
  if (desyncs.size() != 1 || desyncs[0].tick != each.fault_tick || desyncs[0].differences.size() != 1) {
    return report_check(false, "", "the planted desync was not caught as one cell on its tick");
  }
  const sim::Difference& cell = desyncs[0].differences[0];
  report_check(true, "",
               "caught and mended on tick " + std::to_string(each.fault_tick.count) + ": " + cell.table +
                   ", row " + std::to_string(cell.key.back()) + ", " + cell.column);
  return agrees;
}

bool check_demo_recording(const std::filesystem::path& path, FinalHash expected,
                          const sim::Registry& registry) {
  auto source = proto::FileSource::open(path);
  if (!source) return report_check(false, "recording", source.error().message);
  const proto::Verification proof = proto::verify(*source, registry);
  if (proof.fault) return report_check(false, "recording", proof.fault->message);
  return report_check(
      proof.complete && proof.hash == expected.hash, "recording",
      end_in_words({proof.last_tick.value_or(sim::Tick{}), proof.hash}) + ", proved by running it again");
}

Exit play_demo(const content::Scenario& scenario, const std::filesystem::path& replays,
               const sim::Registry& registry) {
  const FinalHash expected = play_offline(scenario);
  const double seconds = expected.tick.count / static_cast<double>(scenario.rules->catalog.tick_rate);
  const double most_seconds = sample::stdout_is_terminal() ? most_seconds_in_pictures : most_seconds_in_lines;
  FinalHash served;
  std::filesystem::path recording;
  server::ServerOptions options{
      .replays = replays,
      .fsync = false,
      .resumes = false,
      .policy = {.wait_for_clients = 2, .speed = std::max(1.0, seconds / most_seconds)},
      .capacity = {.min_free_disk_bytes = 0},
      .threads = 1,
      .grace = {},
      .stops_on_signals = true,
      .log = {.level = server::LogLevel::off}};
  options.on_result = [&](const server::MatchResult& result, const std::filesystem::path& path) {
    served = {result.last_tick, result.hash};
    recording = path;
  };
  auto host = server::Server::open({scenario}, options);
  if (!host) throw Failure(Exit::cannot_here, host.error().message);

  const client::Address address{options.host, host->port()};
  std::cout << "Serving " << scenario.name << " on " << to_string(address)
            << " to a mirror and a lockstep client. Each will corrupt one cell of its own state.\n";
  std::array clients{
      connect_demo_client(address, client::Mode::mirror, {expected.tick.count / 3}, registry),
      connect_demo_client(address, client::Mode::lockstep, {expected.tick.count * 2 / 3}, registry)};
  {
    const DemoServer serving(*host);
    watch_demo(clients);
  }
  for (const DemoClient& each : clients) {
    const auto& failure = each.player.failure();
    if (failure && failure->kind != client::Failed::Kind::bad_data)
      throw Failure(Exit::cannot_here, failure->message);
    if (failure) report_check(false, each.name, failure->message);
  }

  bool holds =
      report_check(served.hash == expected.hash, "server", end_in_words(served) + ", as when run offline");
  for (const DemoClient& each : clients) holds = check_demo_client(each, expected) && holds;
  holds = check_demo_recording(recording, expected, registry) && holds;
  return holds ? Exit::fine : Exit::check_failed;
}

Exit run_demo(const std::optional<std::string>& replays, const sim::Registry& registry) {
  sim::Diagnostics diagnostics;
  auto scenario =
      content::load_scenario(content::shipped_packs() / "autobattler/demo.toml", registry, diagnostics);
  if (!scenario) {
    print_diagnostics(diagnostics);
    return Exit::cannot_here;
  }
  // Nobody plays in the demo, and only with open chance can it be held against the same battle offline.
  const auto rules = std::make_shared<sim::Rules>(*scenario->rules);
  rules->settings.secret_chance = false;
  scenario->rules = rules;
  return replays ? play_demo(*scenario, *replays, registry)
                 : play_demo(*scenario, ScratchFolder().path(), registry);
}

}  // namespace

void add_demo(Program& program) {
  const auto replays = std::make_shared<std::optional<std::string>>();
  CLI::App* command = program.app->add_subcommand(
      "demo", "Serve a battle to two clients, plant a desync and verify the recording");
  command->add_option("--replays", *replays, "Keep the recording in this folder")->type_name("DIR");
  command->callback([&program, replays] { program.exit = run_demo(*replays, *program.registry); });
}

}  // namespace phalanx::tools
