#pragma once

#include <map>
#include <optional>
#include <vector>

#include "match/clients.hpp"

namespace phalanx::server {

/// Rations the rebuilding of past snapshots. A quota belongs to a seat, or to all the spectators, and not
/// to a connection, so that reconnecting earns nothing. A request past its quota waits its turn.
class SnapshotScheduler {
 public:
  SnapshotScheduler(Context& context, Journal& journal, Clients& clients)
      : context_(&context), journal_(&journal), clients_(&clients) {}

  /// Queues a job, or refuses a client that asks too often or for a tick that has not run.
  void request(Client& client, sim::Tick tick, bool has_run);
  void deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot);

  /// Puts the jobs whose turn it is in the outbox, and drops those whose client has gone.
  void dispatch();
  [[nodiscard]] std::optional<Time> dispatch_at() const;

 private:
  struct Request {
    SnapshotJob job;
    sim::SeatId seat = sim::SeatId::none;
    JournalOffset waits_for = 0;
  };

  struct Quota {
    std::optional<ClientId> running_for;
    /// The quota has its whole burst again at this time.
    std::optional<Time> refilled_at;
  };

  /// Gives nothing while the request waits for the disk or for another job.
  [[nodiscard]] std::optional<Time> ready_at(const Request& request) const;

  Context* context_;
  Journal* journal_;
  Clients* clients_;
  std::vector<Request> requests_;
  std::map<sim::SeatId, Quota> quotas_;
};

}  // namespace phalanx::server
