#pragma once

#include <optional>
#include <string>

#include "phalanx/client/local_match.hpp"
#include "phalanx/server/match.hpp"

namespace phalanx::client {

/// Is a match's network, disk and clock, all in memory.
class RunningMatch final : public LocalMatch {
 public:
  /// The match must be made with these limits, at the time `Time{}`.
  static server::Limits limits();

  /// `recording` is what the match has stored before. A replay's own recording is not for the game.
  RunningMatch(server::Match match, std::string recording, Options options, bool is_replay);

  [[nodiscard]] std::optional<Notice> next(Session& session, Time now) override;
  [[nodiscard]] Time clock() const override { return clock_; }
  [[nodiscard]] const Options& options() const override { return options_; }
  void set_paused(bool is_paused) override;
  sim::Result<> set_speed(double speed) override;
  sim::Result<std::string> save(Session& session) override;

 private:
  void allow_time_until(Time now);
  /// These three return whether anything moved.
  bool exchange(Session& session);
  bool hear(Session& session);
  bool obey(const server::Outbox& outbox, Session& session);
  void greet(std::string_view bytes, Session& session);

  server::Match match_;
  std::string recording_;
  Options options_;
  bool is_replay_;
  /// This counts the session's connections, and so names the present one.
  server::ClientId client_{};
  std::optional<server::Greeter> greeter_;
  double speed_ = 1;
  bool is_paused_ = false;
  /// The match and the session both go by this clock, which runs only inside `next`, and up to `allowed_`.
  Time clock_;
  Time allowed_;
  std::optional<Time> polled_at_;
};

}  // namespace phalanx::client
