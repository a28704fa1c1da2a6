#include "phalanx/sample/player.hpp"
#include "phalanx/sim/view.hpp"
#include "shell_harness.hpp"

namespace phalanx::testing {
namespace {

using client::Mode;

class Tcp : public InAFolder {
 protected:
  /// It runs as fast as it can, and stops by itself.
  [[nodiscard]] server::ServerOptions once_with(std::size_t clients) const {
    server::ServerOptions once = options();
    once.policy.wait_for_clients = clients;
    once.limits.max_send_queue_bytes = std::size_t{1} << 30U;
    once.once = true;
    return once;
  }

  [[nodiscard]] content::Scenario with_recorded_salts(content::Scenario scenario) const {
    auto recording = proto::FileSource::open(folder() / (scenario.name + ".phx"));
    proto::Playback playback(*recording);
    while (playback.step()) {
      for (const proto::RecordedCommand& each : playback.commands()) {
        if (each.command.kind == sim::CommandKind::salt)
          scenario.script.push_back({playback.tick(), each.command});
      }
    }
    std::ranges::stable_sort(scenario.script, {}, &content::ScriptedCommand::tick);
    return scenario;
  }

  void expect_one_hash_everywhere(const content::Scenario& scenario) {
    std::filesystem::remove_all(folder());
    const LiveServer host(once_with(2), {scenario});
    std::array clients{play(host.address(), {.mode = Mode::mirror}),
                       play(host.address(), {.mode = Mode::lockstep})};
    host.wait();
    const sim::Battle offline = played_offline(with_recorded_salts(scenario));
    for (std::future<Played>& each : clients) {
      const Played played = each.get();
      EXPECT_EQ(played.notices.ending(), "ended");
      EXPECT_EQ(played.status.verified_ticks, offline.tick().count);
      const sim::Catalog& catalog = offline.rules().catalog;
      const sim::Team team = played.status.team;
      const bool has_view = catalog.fog && team != sim::Team::none;
      EXPECT_EQ(played.status.hash,
                has_view ? sim::TeamView(catalog, offline.state(), team).hash() : offline.hash());
    }
    EXPECT_EQ(host.result_of(scenario.name).hash, offline.hash());
    EXPECT_EQ(proved_hash(scenario.name), offline.hash());
    EXPECT_FALSE(has_file(scenario.name + ".unfinished"));
  }
};

std::string answer_to(const LiveServer& host, std::string_view bytes, std::size_t bytes_a_write) {
  RawClient raw(host.address());
  for (std::size_t at = 0; at < bytes.size(); at += bytes_a_write) raw.say(bytes.substr(at, bytes_a_write));
  return raw.answer();
}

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
  const std::vector<client::Fault> faults{client::one_wrong_cell({1}), client::one_wrong_cell({333}),
                                          client::one_wrong_cell(offline.tick())};
  const LiveServer host(once_with(2), {scenario});
  std::array clients{play(host.address(), {.mode = Mode::mirror, .faults = faults}),
                     play(host.address(), {.mode = Mode::lockstep, .faults = faults})};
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

TEST_F(Tcp, ADesyncOnTheLastTickLeavesItsReportBeforeTheServerExits) {
  const LiveServer host(once_with(1), {served_scenario("quiet")});
  EXPECT_EQ(play(host.address(), {.faults = {client::one_wrong_cell({60})}}).get().notices.ending(), "ended");
  host.wait();
  const Json report = Json::parse(contents_of(folder() / "quiet.desync-1.json"));
  EXPECT_EQ(report["tick"], 60);
  EXPECT_EQ(report["cells"][0]["column"], "base.hp");
}

TEST_F(Tcp, BadFramesCloseTheirOwnConnectionsHoweverTheyAreSplit) {
  const LiveServer host(once_with(2), {served_scenario("quiet")});
  std::future<Played> bystander = play(host.address(), {.spectate = true});
  for (const std::size_t bytes_a_write : {1, 1000}) {
    const auto refusal = [&](const std::string& bytes) {
      return messages_in(answer_to(host, bytes, bytes_a_write)).at(0).refusal().reason();
    };
    EXPECT_EQ(refusal("\xff\xff\xff\xff\x0f"), v1::REASON_BAD_FRAME);
    EXPECT_EQ(refusal("\x03\xff\xff\xff"), v1::REASON_MALFORMED);
  }
  EXPECT_EQ(play(host.address()).get().notices.ending(), "ended");
  EXPECT_EQ(bystander.get().status.verified_ticks, 60);
}

TEST_F(Tcp, OneByteAWriteAndAHundredFramesAWriteGetTheSameAnswer) {
  const LiveServer host(once_with(2), {served_scenario("quiet")});
  wait_until([&] { return host.phase_of("quiet") == "waiting"; });
  v1::ClientMessage hello = mirror_hello();
  hello.mutable_hello()->mutable_spectator();
  v1::ClientMessage command;
  command.mutable_command()->set_sequence(1);
  std::string frames = framed(hello);
  for (int i = 0; i < 98; ++i) frames += framed(command);
  frames += framed(hello);

  const std::string at_once = answer_to(host, frames, frames.size());
  EXPECT_EQ(messages_in(at_once).size(), 3 + 98 + 1);
  EXPECT_EQ(answer_to(host, frames, 1), at_once);
}

TEST_F(Tcp, MatchesAreFoundByNameAndOneThatBreaksEndsAlone) {
  content::Scenario buggy = served_scenario("every-table");
  buggy.script.push_back(
      {{5}, {.kind = sim::CommandKind::custom, .unit = sim::UnitId{1}, .arguments = {{}}}});
  const LiveServer host(once_with(1), {buggy, served_scenario("quiet")});
  const auto visit = [&](const std::string& match) { return play(host.address(), {.match = match}).get(); };
  EXPECT_EQ(visit("").notices.ending(), "unknown_match");
  EXPECT_EQ(visit("loud").notices.ending(), "unknown_match");
  EXPECT_EQ(visit("../quiet").notices.ending(), "unknown_match");
  EXPECT_EQ(visit("every-table").ended().reason, "broken_invariant");
  EXPECT_EQ(visit("quiet").ended().reason, "finished");
  EXPECT_EQ(host.result_of("every-table").last_tick.count, 4);
}

TEST_F(Tcp, AScenarioLeavesOlderRecordingsAndResultsAloneAndKeepsItsName) {
  std::ofstream(folder() / "quiet.phx") << "older";
  for (const std::string id : {"quiet-2", "quiet-3"}) {
    const LiveServer host(once_with(1), {served_scenario("quiet")});
    EXPECT_EQ(play(host.address(), {.match = "quiet"}).get().status.match, id);
    host.wait();
    EXPECT_TRUE(std::filesystem::remove(folder() / (id + ".phx")));
  }
  EXPECT_EQ(contents_of(folder() / "quiet.phx"), "older");
}

TEST_F(Tcp, AScenarioWhoseNameIsNoMatchIdIsStillFoundByIt) {
  content::Scenario scenario = served_scenario("quiet");
  scenario.name = ".my duel";
  const LiveServer host(once_with(1), {scenario});
  EXPECT_EQ(play(host.address(), {.match = ".my duel"}).get().status.match, "m.my_duel");
}

TEST_F(Tcp, PollWithNoWaitReturnsAndAloneCarriesAClientThroughAMatch) {
  const LiveServer host(once_with(2), {served_scenario("quiet")});
  client::Connection connection(host.address(), {});
  while (!connection.session().status().joined) std::ignore = connection.poll();
  while (connection.poll()) continue;
  const std::future<Played> other = play(host.address());
  while (!connection.session().status().finished) std::ignore = connection.poll();
  EXPECT_EQ(connection.session().status().verified_ticks, 60);
  other.wait();
}

TEST_F(Tcp, FinishedMatchesLeaveMemoryAndALateClientStillLearnsHowTheyEnded) {
  const LiveServer host(options());
  for (int i = 0; i < 40; ++i) {
    ASSERT_EQ(host.create("m" + std::to_string(i), "quiet", {{"policy", {{"wait_for_clients", 0}}}}).status,
              201);
  }
  wait_until([&] { return host.metric("phalanx_matches") == 0; });
  EXPECT_EQ(host.metric("phalanx_match_ticks_total"), 40 * 60);
  EXPECT_EQ(host.metric("phalanx_tick_seconds_count"), 40 * 60);
  EXPECT_EQ(host.metric(R"(phalanx_matches_ended_total{reason="finished"})"), 40);
  EXPECT_EQ(host.metric("phalanx_units"), 0);
  EXPECT_GT(host.metric("process_resident_memory_bytes"), 0);
  EXPECT_FALSE(has_file("m7.unfinished"));
  EXPECT_EQ(play(host.address(), {.match = "m7"}).get().ended().hash,
            played_offline(served_scenario("quiet")).hash());
  EXPECT_EQ(host.create("m7", "quiet", {{"policy", {{"wait_for_clients", 0}}}}).status, 200);
  EXPECT_EQ(host.create("m7", "turns").error(), "id_taken");
}

TEST_F(Tcp, RequestsThatRaceMakeOneMatch) {
  const LiveServer host(options());
  std::array<std::future<int>, 6> requests;
  for (auto& each : requests) each = std::async(std::launch::async, [&] { return host.create("m").status; });
  std::vector<int> statuses;
  statuses.reserve(requests.size());
  for (auto& each : requests) statuses.push_back(each.get());
  EXPECT_THAT(statuses, ::testing::UnorderedElementsAre(201, 200, 200, 200, 200, 200));
}

}  // namespace
}  // namespace phalanx::testing
