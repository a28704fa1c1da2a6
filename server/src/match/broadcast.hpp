#pragma once

#include <map>
#include <memory>
#include <optional>

#include "match/channel.hpp"
#include "match/delayed_feed.hpp"
#include "match/view_feed.hpp"

namespace phalanx::server {

/// Keeps all clients up to date, each through the channel of its view. Without fog there is just one. Under
/// fog each team has one, and the one that shows everything may be kept behind. A view or a delay costs
/// nothing while nobody watches it.
class Broadcast {
 public:
  Broadcast(Context& context, Journal& journal, Clients& clients, Simulation& simulation,
            const CommandLog& commands);

  /// Sends the welcome, then the `deployment` if there is one or else a snapshot, the phase, and any end.
  void welcome(Client& client, std::uint64_t last_judged_sequence, const Bytes& deployment);
  /// Sends tick 0, which a deployment may just have changed.
  void send_snapshot_to_all();
  /// Clients of this view are not welcomed before this, once tick 0 is recorded.
  [[nodiscard]] std::optional<Time> can_welcome_at(sim::Team view) const;
  /// The last tick that this view has shown, which is negative if there is none.
  [[nodiscard]] sim::Tick shown_tick(sim::Team view) const;
  /// The same for one client, which may be behind its view.
  [[nodiscard]] sim::Tick last_sent_to(const Client& client) const;
  /// Takes the answer to a job that names no client.
  void deliver(const SnapshotJob& job, const sim::Result<Bytes>& frames);
  /// Takes the tick that the simulation has just run.
  void send_tick(const TickContent& content);
  /// Sends what is due to those who are kept behind. Tick 0 must have been recorded.
  void send_delayed();
  void flush_rate_groups();
  /// Tells everybody of the phase if it is new, and returns whether it was.
  bool announce(Phase phase);
  /// The result must last as long as the match.
  void send_end(Phase phase, const MatchResult& result);
  void on_sent(ClientId id, std::size_t bytes);
  [[nodiscard]] std::optional<Time> skips_due_at() const;
  void skip_those_due();

 private:
  [[nodiscard]] bool is_delayed(sim::Team view) const { return delayed_ && view == sim::Team::none; }
  /// The last tick that those who are kept behind may know. It is negative at first.
  [[nodiscard]] sim::Tick due_tick() const;

  Context* context_;
  Clients* clients_;
  Simulation* simulation_;
  std::int32_t delay_ticks_;
  std::map<sim::Team, ViewFeed> views_;
  std::unique_ptr<DelayedFeed> delayed_;
  /// The clients of the delayed feed have had its snapshot.
  bool shows_delayed_ = false;
  std::map<sim::Team, Channel> channels_;
  Phase announced_ = Phase::waiting;
  const MatchResult* result_ = nullptr;
};

}  // namespace phalanx::server
