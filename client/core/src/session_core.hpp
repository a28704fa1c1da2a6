#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "connection_state.hpp"
#include "inbox.hpp"
#include "pending_commands.hpp"
#include "pending_placements.hpp"
#include "phalanx/client/session.hpp"
#include "state_tracker.hpp"

namespace phalanx::client {

/// Runs the session's life cycle, and hands each call and each message to the part that owns its data.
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
  sim::Result<> say(std::string_view payload, bool to_all);
  sim::Result<> ask_options(sim::UnitId unit);
  void leave();
  void set_token(std::string token) { options_.token = std::move(token); }

  [[nodiscard]] ConnectionState& connection() { return connection_; }
  [[nodiscard]] const StateTracker& tracker() const { return tracker_; }
  [[nodiscard]] const PendingPlacements& placements() const { return placements_; }
  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] std::vector<Seat> seats() const;
  [[nodiscard]] const sim::Node& meta() const { return meta_; }
  [[nodiscard]] const sim::Facts& facts() const { return facts_; }

 private:
  /// The stages come in this order, and some may be skipped. A lost connection leads back to `greeting`.
  enum class Stage : std::uint8_t {
    greeting,   ///< The session awaits a connection, or the welcome on it.
    welcomed,   ///< The server has given the seat, and owes the deployment or a snapshot.
    deploying,  ///< The players are placing their units.
    playing,    ///< The session has a state, and follows the ticks.
    ending,     ///< The server has sent `end_`, which waits for the ticks and desyncs before it.
    closed,     ///< The last notice is queued, and nothing follows it.
  };
  enum class Surrender : std::uint8_t { none, unsent, sent };

  [[nodiscard]] bool follows_ticks() const { return stage_ == Stage::playing || stage_ == Stage::ending; }
  [[nodiscard]] bool has_been_online() const { return status_.joined || placements_.latest() != nullptr; }
  [[nodiscard]] bool is_in_match() const { return has_been_online() && stage_ != Stage::closed; }

  /// Handles one message, or returns false if that needs more bytes.
  sim::Result<bool> work();
  void write_pending();
  [[nodiscard]] sim::Result<> check_seat() const;
  void reconnect_after(const Failed& cause, const Directions& directions = {});
  void await_attempt(Reconnecting attempt);
  void say_goodbye();
  void fail(Failed failed);
  void finish(Ended ended);
  void close(Notice last);

  sim::Result<> handle(const v1::ServerMessage& message);
  sim::Result<> on_welcome(const v1::Welcome& welcome);
  sim::Result<> on_refusal(const v1::Refusal& refusal);
  void on_deployment(const v1::Deployment& deployment);
  sim::Result<> on_first_snapshot(const v1::Snapshot& snapshot);
  sim::Result<> on_skip(const v1::Snapshot& snapshot);
  sim::Result<> on_tick(const v1::Tick& tick);
  sim::Result<> on_end(const v1::End& end);
  sim::Result<> reach_end(const Ended& ended);
  void on_options(const v1::UnitOptions& message);
  void on_pong(const v1::Pong& pong);
  void on_standing(const v1::Standing& standing);
  void go_online();
  /// Fails the session if the server once gave this tick another hash.
  bool keeps_history(sim::Tick tick, std::uint64_t hash);
  void fail_on_history(const std::string& change);

  Options options_;
  Status status_;
  std::deque<Notice> notices_;
  ConnectionState connection_{options_};
  Inbox inbox_{options_.max_message_bytes, options_.max_held_bytes};
  StateTracker tracker_{options_, notices_, connection_};
  PendingCommands commands_{notices_};
  PendingPlacements placements_;
  /// These are as the last welcome gave them.
  std::vector<Seat> welcomed_seats_;
  sim::Node meta_;
  sim::Facts facts_;
  /// A server that gives no facts would drop a client that asked for options.
  bool has_facts_ = false;

  Stage stage_ = Stage::greeting;
  /// The mode of the hello. A server refuses a revision before it looks for the match, so the session's own
  /// mode follows this only on a welcome.
  Mode asked_mode_ = options_.mode;
  std::string mirror_reason_;
  Surrender surrender_ = Surrender::none;
  /// The end outlives the connection that brought it, so that it stands if the server cannot be reached
  /// again.
  std::optional<Ended> end_;
};

}  // namespace phalanx::client
