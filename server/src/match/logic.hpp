#pragma once

#include <array>
#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "match/audience.hpp"
#include "match/seats.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/proto/recorder.hpp"
#include "phalanx/server/match.hpp"

namespace phalanx::server {

/// logic.cpp has the clock and the ticks, and requests.cpp what clients ask for.
class Match::Logic {
 public:
  Logic(content::Scenario scenario, const MatchOptions& options, sim::Battle battle,
        proto::Recorder recorder);

  /// Every call from outside goes through here.
  template <class Work>
  void guarded(Time now, Work work) {
    now_ = now;
    try {
      work();
    } catch (const std::exception& error) {
      abandon(EndReason::broken_invariant, error.what());
    }
  }

  void join(ClientId client, Arrival arrival);
  void receive(ClientId client, std::string_view bytes);
  void sent(ClientId client, std::size_t bytes);
  void deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot);
  void leave(ClientId client);
  void advance();
  /// Ends the match if it has not ended, and closes every client.
  void abandon(EndReason reason, std::string message);

  Outbox take_outbox() { return std::exchange(outbox_, {}); }
  [[nodiscard]] std::optional<Time> wake_at() const;
  [[nodiscard]] bool is_done() const { return is_over_ && audience_.size() == 0; }

 private:
  [[nodiscard]] bool has_enough_clients() const;
  void run_tick();
  void end(EndReason reason, std::string message);
  /// Abandons the match unless the recording took a write.
  bool is_written(const sim::Result<>& written);
  void note(std::string text, bool is_warning = false) {
    outbox_.notes.push_back({is_warning, std::move(text)});
  }

  [[nodiscard]] std::variant<sim::Team, Refusal> admit(const Arrival& arrival) const;
  void welcome(ClientId client, sim::Team team, Encoding encoding);
  void on_frame(ClientId client, Member& member, std::string_view frame);
  void on_command(ClientId client, sim::Team team, const v1::CommandRequest& request);
  void on_snapshot_request(ClientId client, Member& member, sim::Tick tick);

  content::Scenario scenario_;
  MatchOptions options_;
  sim::Battle battle_;
  proto::Recorder recorder_;
  proto::DeltaEncoder deltas_;
  /// The last tick that was recorded and sent. After a throw, the battle's own is not to be trusted.
  sim::Tick tick_;
  std::uint64_t hash_;
  /// That tick for those who join on it, plain and compressed.
  std::array<Bytes, 2> snapshots_;

  Outbox outbox_;
  Audience audience_;
  Seats seats_;

  Time now_;
  /// Ticks are due by their number from here, so lateness never adds up.
  std::optional<Time> started_at_;
  Time last_progress_at_;
  bool is_over_ = false;
};

}  // namespace phalanx::server
