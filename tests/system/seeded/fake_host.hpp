#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "phalanx/server/match.hpp"
#include "system/seeded/shaky_disk.hpp"
#include "system/seeded/wire.hpp"

namespace phalanx::testing {

struct HostPlan {
  server::MatchSpec spec;
  server::Limits limits;
  /// Whether every arrival counts as having had a valid token.
  bool vouches = false;
  int max_disk_delay_ms = 0;
  bool disk_lies = false;
};

/// Stands in for the server's shell and for a game's backend, around the real greeter and match, through
/// as many processes as the match takes.
class FakeHost {
 public:
  FakeHost(World& world, HostPlan plan)
      : world_(&world), plan_(std::move(plan)), disk_(world, plan_.max_disk_delay_ms, plan_.disk_lies) {}

  void step();
  /// False if no process listens.
  [[nodiscard]] bool accept(std::shared_ptr<Wire> wire);

  void crash();
  void suspend();
  /// The backend repeats it until a process has said that it is stored.
  void control(server::Control control) { controls_.push_back(control); }

  [[nodiscard]] ShakyDisk& disk() { return disk_; }
  /// Empty while no process has the match.
  [[nodiscard]] std::optional<server::Phase> phase() const;
  /// The backend has been told that the match exists.
  [[nodiscard]] bool is_created() const { return is_created_; }
  /// No client has come to the match since this process resumed it.
  [[nodiscard]] bool is_recovering() const { return process_ && process_->is_recovering; }
  /// The match is over and has left memory.
  [[nodiscard]] bool is_retired() const { return is_retired_; }
  [[nodiscard]] const std::optional<server::MatchResult>& result() const { return result_; }

 private:
  struct Peer {
    std::shared_ptr<Wire> wire;
    std::optional<server::Greeter> greeter;
    std::string queue;
    /// Set once it is to be closed, after its queue or at this time.
    std::optional<Time> closes_by;
  };

  /// All that a crash loses.
  struct Process {
    std::optional<server::Match> match;
    std::map<server::ClientId, Peer> peers;
    std::deque<server::SnapshotJob> jobs;
    bool is_recovering = false;
    bool is_suspending = false;
    bool has_given_control = false;
  };

  void start();
  void end_process(bool is_silent);
  void run_match(Process& process, server::Match& match);
  void give_control(Process& process, server::Match& match);
  void carry_out(Process& process, server::Outbox outbox);
  void keep_result(server::MatchResult result);
  /// False once the peer is gone.
  bool serve(Process& process, server::ClientId id, Peer& peer);
  void hear(Process& process, server::ClientId id, Peer& peer, std::string_view bytes);
  void admit(Process& process, server::ClientId id, Peer& peer, server::Arrival arrival);
  void reject(Peer& peer, const server::Rejection& rejection);

  World* world_;
  HostPlan plan_;
  ShakyDisk disk_;
  std::optional<Process> process_;
  Time starts_at_;
  std::uint64_t connections_ = 0;
  std::deque<server::Control> controls_;
  bool is_created_ = false;
  bool is_known_paused_ = false;
  bool is_retired_ = false;
  std::optional<server::MatchResult> result_;
};

}  // namespace phalanx::testing
