#pragma once

#include <map>
#include <optional>
#include <vector>

#include "match/journal.hpp"

namespace phalanx::server {

/// Rations the rebuilding of past snapshots. A share belongs to a seat, or to all the spectators, and not
/// to a connection, so that reconnecting earns nothing. A request past its share waits its turn.
class SnapshotDesk {
 public:
  SnapshotDesk(Context& context, const Journal& journal) : context_(&context), journal_(&journal) {}

  /// The job's tick has been written to the journal.
  void ask(const SnapshotJob& job, sim::Team team) { requests_.push_back({job, team, journal_->written()}); }
  void cancel(ClientId client);
  void on_delivered(ClientId client);

  /// Puts the jobs whose turn it is in the outbox.
  void dispatch();
  [[nodiscard]] std::optional<Time> dispatch_at() const;

 private:
  struct Request {
    SnapshotJob job;
    sim::Team team = sim::Team::none;
    Mark rests_on = 0;
  };

  struct Share {
    std::optional<ClientId> running_for;
    /// When it will have its whole burst again.
    std::optional<Time> rested_at;
  };

  /// Nothing while it waits for the disk or for another job.
  [[nodiscard]] std::optional<Time> turn_of(const Request& request) const;

  Context* context_;
  const Journal* journal_;
  std::vector<Request> requests_;
  std::map<sim::Team, Share> shares_;
};

}  // namespace phalanx::server
