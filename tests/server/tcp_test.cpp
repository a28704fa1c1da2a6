#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/write.hpp>
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <future>
#include <map>

#include "phalanx/client/connection.hpp"
#include "phalanx/proto/playback.hpp"
#include "phalanx/sample/player.hpp"
#include "phalanx/server/server.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

using namespace std::chrono_literals;
using client::Mode;

struct Played {
  client::Status status;
  Notices notices;
};

/// A server on loopback that runs as fast as it can.
class Tcp : public ::testing::Test {
 protected:
  void TearDown() override {
    if (host_) host_->stop();
    if (running_.valid()) running_.get();
    std::filesystem::remove_all(folder_);
  }

  void serve(std::vector<content::Scenario> scenarios, std::size_t clients) {
    server::ServerOptions options{.replays = folder_,
                                  .match = {.wait_for_clients = clients, .speed = 1e9},
                                  .once = true,
                                  .logs = false};
    options.on_result = [this](const server::MatchResult& result, const std::filesystem::path& recording) {
      results_[result.name] = {result, recording};
    };
    host_ = std::make_unique<server::Server>(*server::Server::open(std::move(scenarios), options));
    running_ = std::async(std::launch::async, [this] { host_->run(); });
  }

  [[nodiscard]] client::Address address() const { return {"127.0.0.1", host_->port()}; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  std::future<Played> play(client::Options options) {
    return std::async(std::launch::async, [server = address(), options = std::move(options)] {
      client::Connection connection(server, options);
      Notices notices;
      while (!connection.session().status().finished) {
        if (auto notice = connection.poll(1s)) notices.list.push_back(*std::move(notice));
      }
      return Played{connection.session().status(), notices};
    });
  }

  /// Waits for the server to stop by itself.
  std::pair<server::MatchResult, std::filesystem::path> result_of(const std::string& match) {
    if (running_.valid()) running_.get();
    return results_.at(match);
  }

  /// All that the server sends until it closes.
  std::string answer_to(std::string_view bytes, std::size_t bytes_a_write) {
    asio::io_context io;
    asio::ip::tcp::socket socket(io);
    socket.connect({asio::ip::address_v4::loopback(), host_->port()});
    socket.set_option(asio::ip::tcp::no_delay(true));
    for (std::size_t at = 0; at < bytes.size(); at += bytes_a_write) {
      asio::write(socket, asio::buffer(bytes.substr(at, bytes_a_write)));
    }
    std::string answer;
    asio::error_code end;
    asio::read(socket, asio::dynamic_buffer(answer), end);
    return answer;
  }

  void expect_one_hash_everywhere(const content::Scenario& scenario) {
    const sim::Battle offline = played_offline(scenario);
    serve({scenario}, 2);
    std::array clients{play({.mode = Mode::mirror}), play({.mode = Mode::lockstep})};
    for (std::future<Played>& each : clients) {
      const Played played = each.get();
      EXPECT_EQ(played.notices.ending(), "ended");
      EXPECT_EQ(played.status.verified_ticks, offline.tick().count);
      EXPECT_EQ(played.status.hash, offline.hash());
    }
    const auto [result, path] = result_of(scenario.name);
    EXPECT_EQ(result.hash, offline.hash());
    auto recording = proto::FileSource::open(path);
    const proto::Verification proof = proto::verify(*recording, {});
    EXPECT_TRUE(proof.complete && !proof.fault);
    EXPECT_EQ(proof.hash, offline.hash());
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("phalanx-tcp-test-" + std::to_string(getpid()));
  std::map<std::string, std::pair<server::MatchResult, std::filesystem::path>> results_;
  std::unique_ptr<server::Server> host_;
  std::future<void> running_;
};

TEST_F(Tcp, AThousandUnitsEndOnOneHashInServerClientsOfflineRunAndRecording) {
  expect_one_hash_everywhere(scenario_at("tests/bench/field-1k.toml"));
}

TEST_F(Tcp, EveryShippedScenarioIsVerifiedInBothModes) {
  int served = 0;
  for (const auto& pack : std::filesystem::directory_iterator(PHALANX_SOURCE_DIR "/content/packs")) {
    if (!pack.is_directory()) continue;
    for (const auto& file : std::filesystem::directory_iterator(pack)) {
      if (file.path().extension() != ".toml") continue;
      SCOPED_TRACE(file.path());
      expect_one_hash_everywhere(scenario_at(file.path()));
      ++served;
    }
  }
  EXPECT_GT(served, 0);
}

TEST_F(Tcp, ADesyncOnTheFirstAMiddleOrTheLastTickIsMendedHoweverFarAheadTheServerIs) {
  const content::Scenario scenario = scenario_at("tests/bench/field-1k.toml");
  const sim::Battle offline = played_offline(scenario);
  const std::vector<client::Fault> faults{sample::one_wrong_cell({1}), sample::one_wrong_cell({333}),
                                          sample::one_wrong_cell(offline.tick())};
  serve({scenario}, 2);
  std::array clients{play({.mode = Mode::mirror, .faults = faults}),
                     play({.mode = Mode::lockstep, .faults = faults})};
  for (std::future<Played>& each : clients) {
    const Played played = each.get();
    const auto desyncs = played.notices.all<client::Desync>();
    ASSERT_EQ(desyncs.size(), 3);
    for (std::size_t i = 0; i < desyncs.size(); ++i) {
      EXPECT_EQ(desyncs[i].tick, faults[i].tick);
      EXPECT_EQ(desyncs[i].differences.at(0).column, "base.hp");
    }
    EXPECT_EQ(played.notices.ending(), "ended");
    EXPECT_EQ(played.status.verified_ticks, offline.tick().count - 3);
  }
}

TEST_F(Tcp, BadFramesCloseTheirOwnConnectionsHoweverTheyAreSplit) {
  serve({served_scenario("quiet")}, 2);
  std::future<Played> bystander = play({.spectate = true});
  for (const std::size_t bytes_a_write : {1, 1000}) {
    const auto refusal = [&](const std::string& bytes) {
      return messages_in(answer_to(bytes, bytes_a_write)).at(0).refusal().reason();
    };
    EXPECT_EQ(refusal("\xff\xff\xff\xff\x0f"), v1::REASON_BAD_FRAME);
    EXPECT_EQ(refusal("\x03\xff\xff\xff"), v1::REASON_MALFORMED);
  }
  EXPECT_EQ(play({}).get().notices.ending(), "ended");
  EXPECT_EQ(bystander.get().status.verified_ticks, 60);
}

TEST_F(Tcp, OneByteAWriteAndAHundredFramesAWriteGetTheSameAnswer) {
  serve({served_scenario("quiet")}, 2);
  v1::ClientMessage hello = mirror_hello();
  hello.mutable_hello()->mutable_spectator();
  v1::ClientMessage command;
  command.mutable_command()->set_sequence(1);
  std::string frames = framed(hello);
  for (int i = 0; i < 98; ++i) frames += framed(command);
  frames += framed(hello);

  const std::string at_once = answer_to(frames, frames.size());
  EXPECT_EQ(messages_in(at_once).size(), 2 + 98 + 1);
  EXPECT_EQ(answer_to(frames, 1), at_once);
}

TEST_F(Tcp, MatchesAreFoundByNameAndOneThatBreaksEndsAlone) {
  content::Scenario buggy = served_scenario("every-table");
  buggy.script.push_back(
      {{5}, {.kind = sim::CommandKind::custom, .unit = sim::UnitId{1}, .arguments = {{}}}});
  serve({buggy, served_scenario("quiet")}, 1);
  EXPECT_EQ(play({}).get().notices.ending(), "unknown_match");
  EXPECT_EQ(play({.match = "loud"}).get().notices.ending(), "unknown_match");
  EXPECT_EQ(play({.match = "every-table"}).get().notices.ending(), "broken_invariant");
  EXPECT_EQ(play({.match = "every-table"}).get().notices.ending(), "match_over");
  EXPECT_EQ(play({.match = "quiet"}).get().notices.ending(), "ended");
  EXPECT_EQ(result_of("every-table").first.last_tick.count, 4);
}

TEST_F(Tcp, AnOlderRecordingIsLeftAlone) {
  std::filesystem::create_directories(folder());
  std::ofstream(folder() / "quiet.phx") << "older";
  serve({served_scenario("quiet")}, 0);
  EXPECT_EQ(result_of("quiet").second, folder() / "quiet-2.phx");
  EXPECT_EQ(std::filesystem::file_size(folder() / "quiet.phx"), 5);
}

TEST_F(Tcp, PollWithNoWaitReturnsAndAloneCarriesAClientThroughAMatch) {
  serve({served_scenario("quiet")}, 2);
  client::Connection connection(address(), {});
  while (!connection.session().status().joined) std::ignore = connection.poll();
  EXPECT_FALSE(connection.poll());
  const std::future<Played> other = play({});
  while (!connection.session().status().finished) std::ignore = connection.poll();
  EXPECT_EQ(connection.session().status().verified_ticks, 60);
}

}  // namespace
}  // namespace phalanx::testing
