#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "pending_commands.hpp"
#include "state_tracker.hpp"
#include "inbox.hpp"
#include "connection_state.hpp"
#include "phalanx/client/session.hpp"
#include "pending_placements.hpp"

namespace phalanx::client {

/// session_core.cpp has what the owner calls, and session_messages.cpp what the server's messages do.
class Session::Core {
 public:
  explicit Core(Options options);

  std::optional<Notice> next(Time now);
  void connected();
  void receive(std::string_view bytes);

  sim::Result<std::uint64_t> send(const sim::Command& command);
  sim::Result<> place(std::span<const PlacedUnit> units, bool ready);
  sim::Result<> surrender();
  void leave();
  void set_token(std::string token) { options_.token = std::move(token); }

  [[nodiscard]] ConnectionState& connection() { return connection_; }
  [[nodiscard]] const StateTracker& tracker() const { return tracker_; }
  [[nodiscard]] const PendingPlacements& placements() const { return placements_; }
  [[nodiscard]] const Status& status() const { return status_; }

 private:
  /// How far the present connection has come.
  enum class Stage : std::uint8_t { greeting, welcomed, deploying, playing };

  /// False if it needs more bytes.
  sim::Result<bool> work();
  void write_what_waits();
  [[nodiscard]] sim::Result<> check_seat() const;
  void reconnect_after(Failed cause);
  void say_goodbye();
  void fail(Failed failed);
  void finish(Ended ended);
  void conclude(Notice last);

  sim::Result<> handle(const v1::ServerMessage& message);
  sim::Result<> on_welcome(const v1::Welcome& welcome);
  sim::Result<> on_refusal(const v1::Refusal& refusal);
  void on_deployment(const v1::Deployment& deployment);
  sim::Result<> on_first_snapshot(const v1::Snapshot& snapshot);
  sim::Result<> on_skip(const v1::Snapshot& snapshot);
  sim::Result<> on_tick(const v1::Tick& tick);
  sim::Result<> on_end(const v1::End& end);
  sim::Result<> reach_end(const Ended& ended);
  void on_pong(const v1::Pong& pong);
  void on_standing(const v1::Standing& standing);
  void go_online();
  void enter(Phase phase);
  /// Fails the session if the server once gave this tick another hash.
  bool keeps_history(sim::Tick tick, std::uint64_t hash);
  void fail_on_history(const std::string& change);

  Options options_;
  Status status_;
  std::deque<Notice> notices_;
  ConnectionState connection_{options_.timing, options_.seed};
  Inbox inbox_{options_.max_message_bytes, options_.max_held_bytes};
  StateTracker tracker_{options_, status_, notices_, connection_};
  PendingCommands commands_{status_, notices_};
  PendingPlacements placements_;

  Stage stage_ = Stage::greeting;
  /// Of the first welcome.
  std::optional<std::uint64_t> rules_hash_;
  bool has_been_online_ = false;
  bool surrenders_ = false;
  bool has_written_surrender_ = false;
  /// An end that waits for a snapshot. It stands if the server cannot be reached again.
  std::optional<Ended> end_;
  /// On the present connection.
  bool was_end_sent_ = false;
  bool is_concluded_ = false;
};

}  // namespace phalanx::client
