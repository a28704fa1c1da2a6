#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "match/clients.hpp"
#include "match/command_log.hpp"
#include "match/live_snapshots.hpp"
#include "match/simulation.hpp"

namespace phalanx::server {

/// Keeps the clients of one view up to date, from the welcome to the end. Each tick is encoded once for all
/// who get it in one form.
///
/// Clients that ask for one lower rate share a *rate group*, which sends on each multiple of `every_ticks`.
/// A client that joins between two of those gets every tick until the next.
class Channel {
 public:
  Channel(Context& context, Clients& clients, const Simulation& simulation, const CommandLog& commands,
          const Feed& feed, sim::Team view, std::int32_t delay_ticks)
      : context_(&context),
        clients_(&clients),
        simulation_(&simulation),
        commands_(&commands),
        feed_(&feed),
        view_(view),
        delay_ticks_(delay_ticks),
        snapshots_(context, clients, feed, view) {}

  [[nodiscard]] bool has_clients() const { return !clients_->watching(view_).empty(); }
  /// Says whether it has clients, and none of them has room for a tick.
  [[nodiscard]] bool is_full() const;
  /// Gives the last tick that one of its clients has been sent.
  [[nodiscard]] sim::Tick last_sent_to(const Client& client) const;
  /// Call it when the feed has moved on with no client to tell.
  void forget();

  /// Sends the welcome, then the `deployment` if there is one or else a snapshot, the phase, and any end.
  void welcome(Client& client, std::uint64_t last_judged_sequence, const Bytes& deployment);
  /// Sends the first state to those who were welcomed before there was one.
  void send_snapshot_to_all();
  /// Clients that can wait are not welcomed before this.
  [[nodiscard]] std::optional<Time> snapshot_available_at() const { return snapshots_.available_at(); }
  void deliver(const LiveSnapshot& snapshot, const sim::Result<Bytes>& frames) {
    snapshots_.deliver(snapshot, frames);
  }
  /// Takes the tick that the feed has just come to.
  void send_tick(const TickContent& content);
  /// Sends what the groups have gathered, so that all have the last tick of a match that stops ticking.
  void flush_rate_groups();
  /// Tells everybody of the phase if it is new.
  void announce(Phase phase);
  void send_end(Phase phase, const MatchResult& result);
  void on_sent(Client& client, std::size_t bytes);
  /// A client that was left behind is skipped ahead once it has read all that it had.
  [[nodiscard]] std::optional<Time> skips_due_at() const {
    return has_skips_due_ ? snapshot_available_at() : std::nullopt;
  }
  void skip_those_due();

 private:
  /// This holds what has happened since `base`.
  struct RateGroup {
    sim::Tick base;
    proto::DeltaEncoder deltas;
    std::string commands;
    std::vector<sim::Event> events;
  };

  [[nodiscard]] Bytes encode_welcome(const Client& client, std::uint64_t last_judged_sequence) const;
  void send_to(Client& client, TickEncoder& encoder, sim::Tick base);
  void skip_ahead(Client& client);
  void join_rate_group(Client& client);
  void drop_empty_rate_groups();
  void flush(std::int32_t every_ticks, RateGroup& group);

  Context* context_;
  Clients* clients_;
  const Simulation* simulation_;
  const CommandLog* commands_;
  const Feed* feed_;
  sim::Team view_;
  std::int32_t delay_ticks_;
  LiveSnapshots snapshots_;
  /// Plain, and compressed. All spectators get the same welcome, and a large map makes it megabytes long.
  std::array<Bytes, 2> spectator_welcomes_;
  bool has_skips_due_ = false;
  std::map<std::int32_t, RateGroup> groups_by_rate_;
  Phase announced_ = Phase::waiting;
  Bytes end_;
};

}  // namespace phalanx::server
