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

/// Keeps the clients up to date, from the welcome to the end. Each tick is encoded once for all who get it
/// in one form.
///
/// Clients that ask for one lower rate share a *rate group*, which sends on each multiple of `every_ticks`.
/// A client that joins between two of those gets every tick until the next.
class Broadcast {
 public:
  Broadcast(Context& context, Clients& clients, Simulation& simulation, const CommandLog& commands)
      : context_(&context),
        clients_(&clients),
        simulation_(&simulation),
        commands_(&commands),
        snapshots_(context, clients, simulation) {}

  /// Sends the welcome, then the `deployment` if there is one or else a snapshot, and then the phase.
  void welcome(Client& client, std::uint64_t last_judged_sequence, const Bytes& deployment);
  /// Sends tick 0, which a deployment may just have changed.
  void send_snapshot_to_all();
  /// Clients that can wait are not welcomed before this.
  [[nodiscard]] std::optional<Time> snapshot_available_at() const { return snapshots_.available_at(); }
  void deliver(const LiveSnapshot& snapshot, const sim::Result<Bytes>& frames) {
    snapshots_.deliver(snapshot, frames);
  }
  /// Takes the tick that the simulation has just run.
  void send_tick(const TickContent& content);
  /// Sends what the groups have gathered, so that all have the last tick of a match that stops ticking.
  void flush_rate_groups();
  /// Tells everybody of the phase if it is new, and returns whether it was.
  bool announce(Phase phase);
  void send_end(Phase phase, const MatchResult& result);
  void on_sent(ClientId id, std::size_t bytes);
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
  Simulation* simulation_;
  const CommandLog* commands_;
  LiveSnapshots snapshots_;
  /// Plain, and compressed. All spectators get the same welcome, and a large map makes it megabytes long.
  std::array<Bytes, 2> spectator_welcomes_;
  bool has_skips_due_ = false;
  std::map<std::int32_t, RateGroup> groups_by_rate_;
  Phase announced_ = Phase::waiting;
};

}  // namespace phalanx::server
