#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <initializer_list>

#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/playback.hpp"
#include "support/fake_network.hpp"

/// For tests that speak the protocol by hand.
namespace phalanx::testing {

using namespace std::chrono_literals;
using server::EndReason;
using server::Phase;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Said = v1::ServerMessage;

/// For clients that send no heartbeats.
inline constexpr server::Limits patient_limits{.idle_time = 24h};

/// Two posts at 30 ticks a second, for as long as is wanted.
inline content::Scenario quiet_for(std::int32_t ticks) {
  content::Scenario scenario = served_scenario("quiet");
  scenario.setup.last_tick = {ticks};
  return scenario;
}

inline content::Scenario skirmish() { return scenario_at("tests/bench/skirmish.toml"); }

/// Team 0 spectates.
inline std::string hello_as(std::int32_t team, const std::function<void(v1::Hello&)>& change = nullptr) {
  v1::ClientMessage message = mirror_hello();
  if (team == 0) {
    message.mutable_hello()->mutable_spectator();
  } else {
    message.mutable_hello()->set_team(team);
  }
  if (change) change(*message.mutable_hello());
  return framed(message);
}

inline sim::Command stop_unit(std::int32_t unit) {
  return {.kind = sim::CommandKind::stop, .unit = sim::UnitId{unit}};
}

inline std::string request(std::uint64_t sequence, const sim::Command& command) {
  v1::ClientMessage message;
  message.mutable_command()->set_sequence(sequence);
  *message.mutable_command()->mutable_command() = proto::to_proto(command);
  return framed(message);
}

inline std::string snapshot_request(std::int32_t tick) {
  v1::ClientMessage message;
  message.mutable_snapshot()->set_tick(tick);
  return framed(message);
}

inline std::string options_request(std::int32_t unit) {
  v1::ClientMessage message;
  message.mutable_options()->set_unit(unit);
  return framed(message);
}

inline std::string ping(std::int32_t tick = 0, std::uint32_t round_trip_us = 0) {
  v1::ClientMessage message;
  message.mutable_ping()->set_stamp(77);
  message.mutable_ping()->set_tick(tick);
  message.mutable_ping()->set_round_trip_us(round_trip_us);
  return framed(message);
}

inline std::string surrender() {
  v1::ClientMessage message;
  message.mutable_surrender();
  return framed(message);
}

inline std::string goodbye() {
  v1::ClientMessage message;
  message.mutable_goodbye();
  return framed(message);
}

inline std::vector<Said> heard(const FakeClient& fake, Said::BodyCase kind) {
  std::vector<Said> messages = messages_in(fake.stream);
  std::erase_if(messages, [&](const Said& message) { return message.body_case() != kind; });
  return messages;
}

/// An empty message if there was none.
inline Said last_heard(const FakeClient& fake, Said::BodyCase kind) {
  const std::vector<Said> messages = heard(fake, kind);
  return messages.empty() ? Said() : messages.back();
}

inline std::vector<Said::BodyCase> kinds_heard(const FakeClient& fake) {
  std::vector<Said::BodyCase> kinds;
  for (const Said& message : messages_in(fake.stream)) kinds.push_back(message.body_case());
  return kinds;
}

inline std::int32_t last_tick_seen(const FakeClient& fake) {
  return last_heard(fake, Said::kTick).tick().tick();
}

inline v1::Phase standing_of(const FakeClient& fake) {
  return last_heard(fake, Said::kStanding).standing().phase();
}

inline server::MatchResult result_of(const FakeNetwork& network) {
  if (!network.result) throw std::runtime_error("the match has no result");
  return *network.result;
}

inline void control(FakeNetwork& network, server::Control control) {
  network.match().control(control, network.now);
  network.settle();
}

/// Holds that the recording is whole, proves the result, and gives the reason of its ending.
inline std::string proved_ending(const FakeNetwork& network) {
  proto::MemorySource recording(network.disk.bytes);
  const proto::Verification proof = proto::verify(recording, registry_with_wave());
  EXPECT_EQ(proof.fault.value_or(proto::Fault{}).message, "");
  EXPECT_TRUE(proof.complete);
  EXPECT_EQ(proof.last_tick, result_of(network).last_tick);
  EXPECT_EQ(proof.hash, result_of(network).hash);
  return proof.ending.value_or(proto::RecordedEnding{}).reason;
}

/// The sequence number and the tick of each player's command that a recording has run.
inline std::vector<std::pair<std::uint64_t, std::int32_t>> commands_run(const std::string& bytes) {
  proto::MemorySource recording(bytes);
  proto::Playback playback(recording);
  std::vector<std::pair<std::uint64_t, std::int32_t>> run;
  while (playback.step()) {
    for (const proto::RecordedCommand& command : playback.commands()) {
      if (command.origin.seat != 0) run.emplace_back(command.origin.sequence, playback.tick().count);
    }
  }
  return run;
}

}  // namespace phalanx::testing
