#pragma once

#include <chrono>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "phalanx/client/session.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/proto/framing.hpp"
#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/view.hpp"
#include "phalanx/v1/wire.pb.h"
#include "support/served_scenarios.hpp"

namespace phalanx::testing {

using ServerMessages = std::vector<v1::ServerMessage>;

inline std::string stream_of(const ServerMessages& messages) {
  std::string bytes;
  for (const v1::ServerMessage& message : messages) proto::append_frame(bytes, message.SerializeAsString());
  return bytes;
}

/// What a server could say of one battle to team 1, for a test to say in any order. Under fog that is its
/// view.
class Script {
 public:
  explicit Script(content::Scenario scenario = served_scenario("quiet")) : scenario_(std::move(scenario)) {
    sim::Battle battle(scenario_.rules, scenario_.setup);
    const sim::Catalog& catalog = scenario_.rules->catalog;
    const auto keep = [&] {
      states_.push_back(catalog.fog ? sim::TeamView(catalog, battle.state(), sim::Team{1}).state()
                                    : battle.state());
    };
    keep();
    while (!battle.is_over()) {
      battle.step(scenario_.commands_at(battle.tick() + 1));
      keep();
    }
  }

  [[nodiscard]] const sim::State& state(std::int32_t tick) const { return states_.at(tick); }
  [[nodiscard]] std::uint64_t hash(std::int32_t tick) const { return sim::hash(state(tick)); }

  /// A fate is a sequence, a tick and a verdict.
  using Fates = std::vector<std::tuple<std::uint64_t, std::int32_t, v1::Verdict>>;

  [[nodiscard]] v1::ServerMessage welcome(std::uint64_t last_sequence = 0, const Fates& fates = {}) const {
    v1::ServerMessage message;
    v1::Welcome& body = *message.mutable_welcome();
    body.set_match("duel");
    body.set_team(1);
    body.set_view(scenario_.rules->catalog.fog ? 1 : 0);
    *body.mutable_catalog() = proto::to_proto(scenario_.rules->catalog);
    *body.mutable_schema() = proto::schema_of(state(0));
    body.set_rules(scenario_.rules->encoded);
    body.set_rules_hash(scenario_.rules->hash);
    body.set_last_sequence(last_sequence);
    body.set_max_commands_per_tick(4);
    body.set_max_unjudged_commands(1024);
    body.set_idle_timeout_ms(15'000);
    add(fates, *body.mutable_fates());
    return message;
  }

  [[nodiscard]] v1::ServerMessage snapshot(std::int32_t tick) const {
    v1::ServerMessage message;
    message.mutable_snapshot()->set_tick(tick);
    message.mutable_snapshot()->set_hash(hash(tick));
    *message.mutable_snapshot()->mutable_state() = proto::make_snapshot(state(tick));
    return message;
  }

  [[nodiscard]] v1::ServerMessage skip(std::int32_t tick, const Fates& fates = {}) const {
    v1::ServerMessage message = snapshot(tick);
    message.mutable_snapshot()->set_skipped_ahead(true);
    add(fates, *message.mutable_snapshot()->mutable_fates());
    return message;
  }

  /// The commands that it judges change nothing, so only a mirror can believe that they ran.
  [[nodiscard]] v1::ServerMessage tick(std::int32_t tick, const std::vector<std::uint64_t>& done = {}) const {
    v1::ServerMessage message;
    v1::Tick& body = *message.mutable_tick();
    body.set_hash(hash(tick));
    body.set_tick(tick);
    body.set_base_tick(tick - 1);
    *body.mutable_delta() = proto::make_delta(state(tick - 1), state(tick));
    for (const sim::Command& command : scenario_.commands_at({tick})) {
      *body.add_commands()->mutable_command() = proto::to_proto(command);
    }
    for (const std::uint64_t sequence : done) {
      v1::JudgedCommand& judged = *body.add_commands();
      judged.mutable_command()->set_sender(1);
      judged.set_sequence(sequence);
      judged.set_verdict(v1::VERDICT_DONE);
    }
    return message;
  }

  [[nodiscard]] v1::ServerMessage end(std::int32_t tick,
                                      v1::EndReason reason = v1::END_REASON_FINISHED) const {
    v1::ServerMessage message;
    message.mutable_end()->set_reason(reason);
    message.mutable_end()->mutable_outcome()->set_ending(
        reason == v1::END_REASON_FINISHED ? v1::ENDING_TIME_UP : v1::ENDING_RUNNING);
    message.mutable_end()->set_tick(tick);
    message.mutable_end()->set_hash(hash(tick));
    return message;
  }

  [[nodiscard]] v1::ServerMessage over(std::int32_t tick) const {
    v1::ServerMessage message = refusal(v1::REASON_MATCH_OVER, false);
    *message.mutable_refusal()->mutable_end() = end(tick).end();
    return message;
  }

  /// A welcome, a snapshot, every tick and the end.
  [[nodiscard]] ServerMessages whole() const {
    ServerMessages messages{welcome(), snapshot(0)};
    const auto last = static_cast<std::int32_t>(states_.size() - 1);
    for (std::int32_t each = 1; each <= last; ++each) messages.push_back(tick(each));
    messages.push_back(end(last));
    return messages;
  }

  static v1::ServerMessage refusal(v1::Reason reason, bool try_again) {
    v1::ServerMessage message;
    message.mutable_refusal()->set_reason(reason);
    message.mutable_refusal()->set_try_again(try_again);
    return message;
  }

  static v1::ServerMessage redirect(const std::string& address) {
    v1::ServerMessage message = refusal(v1::REASON_SUSPENDED, true);
    message.mutable_refusal()->set_address(address);
    return message;
  }

  static v1::ServerMessage acknowledgement(std::uint64_t sequence, std::int32_t tick) {
    v1::ServerMessage message;
    message.mutable_acknowledgement()->set_sequence(sequence);
    message.mutable_acknowledgement()->set_tick(tick);
    return message;
  }

  static v1::ServerMessage pong(std::uint64_t stamp) {
    v1::ServerMessage message;
    message.mutable_pong()->set_stamp(stamp);
    return message;
  }

  static v1::ServerMessage standing(v1::Phase phase) {
    v1::ServerMessage message;
    message.mutable_standing()->set_phase(phase);
    return message;
  }

  /// Unit 1 stands at (-3, 0.5) in a zone from (-10, -5) to (-2, 5), with 30 s left.
  static v1::ServerMessage deployment(bool is_answer = false) {
    v1::ServerMessage message;
    v1::Deployment& body = *message.mutable_deployment();
    v1::PlacedUnit& unit = *body.add_units();
    unit.set_unit(1);
    unit.set_x(-3000);
    unit.set_y(500);
    body.set_min_x(-10'000);
    body.set_min_y(-5000);
    body.set_max_x(-2000);
    body.set_max_y(5000);
    body.set_time_left_ms(30'000);
    body.set_is_answer(is_answer);
    return message;
  }

 private:
  static void add(const Fates& fates, google::protobuf::RepeatedPtrField<v1::CommandFate>& messages) {
    for (const auto& [sequence, tick, verdict] : fates) {
      v1::CommandFate& fate = *messages.Add();
      fate.set_sequence(sequence);
      fate.set_tick(tick);
      fate.set_verdict(verdict);
    }
  }

  content::Scenario scenario_;
  std::vector<sim::State> states_;
};

/// A session on a fake clock, whose server is the test.
class Puppet {
 public:
  explicit Puppet(client::Options options = {}) : session(std::move(options)) { run(); }

  void run() {
    while (auto notice = session.next(now)) notices.list.push_back(*std::move(notice));
    frames_.feed(session.take_output());
    for (std::optional<std::string_view> frame = *frames_.next(); frame; frame = *frames_.next()) {
      sim::ensure(said_.emplace_back().ParseFromString(std::string(*frame)), "the client's frames parse");
    }
    if (const client::Request latest = session.take_request(); latest != client::Request::none)
      request = latest;
  }

  void hear(const ServerMessages& messages) {
    session.receive(stream_of(messages));
    run();
  }

  /// Wakes it whenever it asks to be.
  void pass(client::Time::duration time) {
    const client::Time until = now + time;
    while (now < until) {
      now = std::min(session.wake_at().value_or(until), until);
      run();
    }
  }

  /// False if it has finished instead.
  bool await_attempt() {
    while (request != client::Request::connect && !status().finished) {
      now = session.wake_at().value_or(now);
      run();
    }
    return std::exchange(request, client::Request::none) == client::Request::connect;
  }

  /// Waits for its next attempt, and answers that.
  void accept(const ServerMessages& messages) {
    sim::ensure(await_attempt(), "the session tries to connect");
    said_.clear();
    session.connected();
    hear(messages);
  }

  void drop() {
    session.disconnect("closed");
    run();
  }

  /// Its messages of one kind on the latest connection.
  std::vector<v1::ClientMessage> said(v1::ClientMessage::BodyCase kind) {
    run();
    std::vector<v1::ClientMessage> found = said_;
    std::erase_if(found, [kind](const v1::ClientMessage& message) { return message.body_case() != kind; });
    return found;
  }

  [[nodiscard]] const client::Status& status() const { return session.status(); }

  client::Session session;
  client::Time now;
  Notices notices;
  client::Request request = client::Request::none;

 private:
  proto::FrameReader frames_;
  std::vector<v1::ClientMessage> said_;
};

}  // namespace phalanx::testing
