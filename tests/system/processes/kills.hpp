#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <list>
#include <memory>
#include <thread>

#include "load/admin_client.hpp"
#include "load/server_process.hpp"
#include "phalanx/client/connection.hpp"
#include "scratch_folder.hpp"
#include "system/audit.hpp"
#include "system/bot.hpp"

namespace phalanx::testing {

using namespace std::chrono_literals;
using tools::load::AdminClient;
using tools::load::ServerProcess;
using Clock = std::chrono::steady_clock;

struct RealClient {
  RealClient(const std::string& name, std::uint16_t port, const client::Options& options)
      : bot(name, options.seed), connection({"127.0.0.1", port}, options) {}

  Bot bot;
  client::Connection connection;
  /// While this is set the client is not run, so it falls silent and does not reconnect.
  bool is_away = false;
};

struct RealMatch {
  std::string id;
  std::list<RealClient> clients;
};

/// The moments come from the system's scheduler as much as from the seed, so no run is like another.
class Kills : public ::testing::Test {
 protected:
  Kills() { std::signal(SIGPIPE, SIG_IGN); }

  void launch() {
    server = std::make_unique<ServerProcess>(ServerProcess::Launch{
        .program = PHALANX_PROGRAM,
        .folder = folder.path(),
        .game_port = port,
        .secret = std::string(32, 's'),
        .arguments = {"--packs", PHALANX_SOURCE_DIR "/tests/system", "--max-busy", "1"}});
  }

  AdminClient start() {
    launch();
    const ServerProcess::Ports ports = server->await_ports();
    port = ports.game;
    return AdminClient(ports.admin);
  }

  /// With a mirror player, a lockstep player and a spectator.
  void create(AdminClient& admin, const std::string& scenario, double speed) {
    RealMatch& match = matches.emplace_back(RealMatch{"match-" + std::to_string(matches.size())});
    const nlohmann::json request{
        {"id", match.id}, {"scenario", "scenarios/" + scenario}, {"policy", {{"speed", speed}}}};
    const http::Response answer = admin.post("/v1/matches", request.dump());
    if (answer.status != 201) throw std::runtime_error(answer.body);
    const nlohmann::json created = nlohmann::json::parse(answer.body);
    join(match, "player 1", created.at("seats").at(0).at("token"), client::Mode::mirror);
    join(match, "player 2", created.at("seats").at(1).at("token"), client::Mode::lockstep);
    join(match, "spectator", created.at("spectator_token"), client::Mode::mirror);
  }

  void join(RealMatch& match, const std::string& name, const std::string& token, client::Mode mode) {
    client::Options options;
    options.token = token;
    options.mode = mode;
    options.seed = chance.bits();
    options.timing = {.first_backoff = 10ms, .last_backoff = 100ms, .retry_first_connection = true};
    match.clients.emplace_back(name, port, options);
  }

  /// Stops early if every client is done.
  void play(Clock::duration time) {
    const Clock::time_point end = Clock::now() + time;
    for (bool is_anyone_left = true; is_anyone_left && Clock::now() < end;) {
      server->ensure_running();
      is_anyone_left = false;
      for (RealMatch& match : matches) {
        for (RealClient& client : match.clients) is_anyone_left = attend(client) || is_anyone_left;
      }
      std::this_thread::sleep_for(std::chrono::microseconds(chance.between(0, 3000)));
    }
  }

  bool attend(RealClient& client) {
    client::Session& session = client.connection.session();
    if (session.status().finished) return false;
    if (client.is_away) return true;
    if (chance.one_in(20)) client.bot.act(session);
    while (const auto notice = client.connection.poll()) client.bot.hear(*notice, session);
    return true;
  }

  std::vector<std::string> findings(AdminClient& admin, const RealMatch& match) const {
    const http::Response answer = admin.get("/v1/matches/" + match.id + "/result");
    if (answer.status != 200) return {"there is no result: " + answer.body};
    const nlohmann::json result = nlohmann::json::parse(answer.body);
    const ClaimedEnd end{result.at("reason"), sim::Tick{result.at("ticks")},
                         std::stoull(result.at("hash").get<std::string>(), nullptr, 16)};
    if (end.reason != "finished" && end.reason != "ended_by_backend") return {"it ended so: " + answer.body};
    auto recording = proto::FileSource::open(folder.path() / "replays" / (match.id + ".phx"));
    if (!recording) return {recording.error().message};
    std::vector<Ledger> ledgers;
    for (const RealClient& client : match.clients) ledgers.push_back(client.bot.ledger());
    return audit(*recording, end, ledgers);
  }

  Chance chance{1};
  tools::ScratchFolder folder;
  std::unique_ptr<ServerProcess> server;
  std::uint16_t port = 0;
  std::list<RealMatch> matches;
};

}  // namespace phalanx::testing
