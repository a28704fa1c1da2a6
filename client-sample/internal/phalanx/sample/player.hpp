#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "phalanx/client/connection.hpp"
#include "phalanx/sample/orders.hpp"

namespace phalanx::sample {

enum class Tone : std::uint8_t { plain, good, bad };

/// A line for the person at the keyboard, safe to print.
struct LogLine {
  Tone tone = Tone::plain;
  std::string text;
};

/// A typed command, and what became of it.
struct JudgedOrder {
  std::string line;
  client::Fate fate;
};

/// A game's use of the client library: it polls a connection, sends orders and puts notices into words.
class Player {
 public:
  Player(const client::Address& server, client::Options options,
         const std::optional<client::Tls>& tls = std::nullopt);

  /// Queues a line of orders.
  void type(std::string line);
  [[nodiscard]] std::size_t queued_lines() const { return typed_.size(); }

  /// Plays for this long, or until the match is over.
  std::vector<LogLine> play(std::chrono::milliseconds time);

  [[nodiscard]] bool is_done() const { return session().status().finished; }
  [[nodiscard]] bool has_deployed() const { return told_ready_teams_.has_value(); }
  [[nodiscard]] const client::Session& session() const { return connection_.session(); }
  [[nodiscard]] const std::vector<client::Desync>& desyncs() const { return desyncs_; }
  [[nodiscard]] const std::vector<JudgedOrder>& judged() const { return judged_; }
  [[nodiscard]] const std::optional<client::Ended>& ended() const { return ended_; }
  /// There is no failure after `quit`.
  [[nodiscard]] const std::optional<client::Failed>& failure() const { return failure_; }

 private:
  void on(const client::Deploying& deploying);
  void on(const client::Joined& joined);
  void on(const client::Ticked& ticked);
  void on(const client::SkippedAhead& skipped);
  void on(const client::PhaseChanged& changed);
  void on(const client::Desync& desync);
  void on(const client::Acknowledged& acknowledged);
  void on(const client::Fate& fate);
  void on(const client::Reconnecting& reconnecting);
  void on(const client::Rejoined& rejoined);
  void on(const client::Said& said);
  void on(const client::UnitOptions& options);
  void on(const client::Ended& ended);
  void on(const client::Failed& failed);

  void follow_orders();
  /// Returns false if the order has to wait.
  bool follow(const sim::Command& command, const std::string& line);
  bool follow(Wait wait, const std::string& line);
  bool follow(PlaceUnit place, const std::string& line);
  bool follow(const Say& say, const std::string& line);
  bool follow(AskOptions ask, const std::string& line);
  bool follow(ListSeats list, const std::string& line);
  bool follow(ListUnits list, const std::string& line);
  bool follow(Ready ready, const std::string& line);
  bool follow(Surrender surrender, const std::string& line);
  bool follow(Help help, const std::string& line);
  bool follow(Quit quit, const std::string& line);
  void await_answer(const sim::Result<>& asked, const std::string& line);
  void tell_roster(const client::Deploying& deploying);
  void tell_mode();
  void tell_seats();
  void tell_sightings(std::span<const sim::Event> events);
  /// Tells what has become of the seats, and whose turn has begun.
  void tell_changes();
  void tell(Tone tone, std::string_view text);

  client::Connection connection_;
  client::Mode told_mode_ = session().status().mode;
  std::deque<std::string> typed_;
  std::optional<sim::Tick> waiting_since_;
  std::map<std::uint64_t, std::string> unjudged_;
  sim::Tick told_turn_began_ = sim::Tick::never();
  std::deque<std::string> unanswered_;
  std::optional<std::vector<sim::Team>> told_ready_teams_;
  std::set<sim::SeatId> told_ready_seats_;
  std::vector<client::Seat> told_seats_;
  std::map<sim::Cell, sim::Cell> told_sightings_;
  std::size_t unanswered_says_ = 0;
  bool awaits_options_ = false;
  bool has_surrendered_ = false;
  std::vector<LogLine> news_;
  std::vector<client::Desync> desyncs_;
  std::vector<JudgedOrder> judged_;
  std::optional<client::Ended> ended_;
  std::optional<client::Failed> failure_;
};

/// What `--json` prints.
std::string json_report(const Player& player);

}  // namespace phalanx::sample
