#pragma once

#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "admin/host.hpp"
#include "shell/load_estimate.hpp"
#include "shell/match_registry.hpp"
#include "shell/peer.hpp"
#include "shell/schedule.hpp"
#include "shell/time_budget.hpp"
#include "shell/work_lane.hpp"
#include "shell/work_queue.hpp"
#include "store/match_store.hpp"
#include "store/pending_writes.hpp"

namespace phalanx::server {

/// A match and its recording, on their way to a thread.
struct PreparedMatch {
  std::string id;
  Match match;
  std::unique_ptr<File> recording;
  std::size_t units = 0;
  /// The work that was promised to that thread's `LoadEstimate`.
  double work = 0;
};

/// Gives one match its clock, sockets and files. Only the thread of its present worker touches it.
class MatchRunner final : private Peer::Owner {
 public:
  struct Dependencies {
    const std::atomic<ServerState>& state;
    /// For the matches on isolated workers.
    const sim::Executor& executor;
    Log& log;
    Metrics& metrics;
    MatchRegistry& matches;
    MatchStore& store;
    /// For the matches on shared workers.
    WorkQueue& snapshots;
    WorkQueue& endings;
  };

  MatchRunner(const Dependencies& uses, MatchHandle handle, PreparedMatch prepared);

  /// Begins or goes on with the match on the calling thread.
  void attach(Worker& worker);
  /// Takes the match and its sockets off its worker. Nothing reaches it until the next `attach`.
  void detach();
  /// Says whether the match has overdrawn its budget, and if so gives it a new one.
  bool take_overdraft();

  /// Lets the match do what is due, and gives the time after that. `flush` must come next.
  Time advance(Time now);
  /// Does what the match then asks. Many matches advance and then all flush, since a tick and the kernel's
  /// sockets would drive each other out of the cache.
  void flush();
  void admit(DetachedPeer& detached, Arrival arrival);
  /// Answers once the change would survive a crash, if the caller still holds the promise then.
  void control(Control control, const std::weak_ptr<std::promise<ControlOutcome>>& answer);
  /// Follows the server's state, and tries again what the disk refused.
  void review();
  /// Adds its unit-ticks since the last call, and its work that is still unseen.
  void add_to(LoadEstimate::Sample& sample);
  void publish_view() { handle_->publish(match_.view()); }
  [[nodiscard]] std::uint64_t serial() const { return handle_->serial(); }
  [[nodiscard]] double work() const { return work_; }
  [[nodiscard]] Appointment& appointment() { return appointment_; }

 private:
  struct PendingControl {
    std::weak_ptr<std::promise<ControlOutcome>> answer;
    std::uint64_t needs_stored_bytes = 0;
    Control control{};
  };

  void received(ClientId client, std::string_view bytes) override;
  void sent(ClientId client, std::size_t bytes) override;
  void gone(ClientId client) override;
  void refused(ClientId client, const Rejection& rejection) override;
  void spent(Time::duration io_time) override;
  void handled() override;

  Peer& add_peer(DetachedPeer& detached);
  void charge(Time::duration wall_time, Time ended);
  void set_clock(Time real);
  /// Tells the match something, and does what it asks.
  template <class Call>
  void call_match(Call call);
  /// Returns whether the match was told more, and so may ask for more.
  bool carry_out(Outbox outbox);
  bool send(std::vector<Send>& sends);
  void append(std::string bytes);
  bool rebuild(const SnapshotJob& job);
  void report(DesyncJob job);
  void store_result_if_due();
  void answer_controls();
  void stagger(Time due);
  void follow_up(Time now);
  void check_ownership_if_due();
  /// Stops the match where it stands, since another process may have it by now.
  void lose(const std::string& cause);
  void leave_memory(bool is_lost = false);
  std::shared_ptr<Peer> forget(ClientId client);

  Dependencies uses_;
  MatchHandle handle_;
  Worker* worker_ = nullptr;
  Appointment appointment_{*this};
  std::string id_;
  Match match_;
  std::unique_ptr<File> recording_;
  std::map<ClientId, std::shared_ptr<Peer>> peers_;
  std::vector<std::shared_ptr<DetachedPeer>> detached_peers_;
  std::vector<PendingControl> controls_;
  std::shared_ptr<WorkLane> jobs_ = std::make_shared<WorkLane>();
  TimeBudget budget_;

  /// The match's clock, and how far it runs behind the real one.
  Time now_;
  std::optional<Time::duration> stagger_;
  Time::duration advance_time_{0};

  PendingWrites writes_;
  /// When the match last knew that it had its lock. It is in the future while the store is being asked.
  Time owned_at_ = real_time();
  bool is_suspended_ = false;
  bool has_left_ = false;

  std::size_t units_;
  double work_;
  double share_seen_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t sampled_ticks_ = 0;
};

/// Passes a client to its match, from any thread.
void hand_over(const MatchHandle& handle, std::shared_ptr<DetachedPeer> peer, Arrival arrival);

}  // namespace phalanx::server
