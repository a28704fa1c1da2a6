#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "connection_state.hpp"
#include "replica.hpp"

namespace phalanx::client {

/// Follows the server's state from tick to tick, checks each hash, and finds out what was wrong with a
/// state that failed. It adds what it finds to `notices`, and writes its requests to `connection`.
class StateTracker {
 public:
  StateTracker(const Options& options, std::deque<Notice>& notices, ConnectionState& connection)
      : notices_(notices),
        connection_(connection),
        max_cells_(options.max_state_cells),
        faults_(options.faults) {}

  /// There is no rules hash before the first welcome.
  [[nodiscard]] std::optional<std::uint64_t> rules_hash() const { return rules_hash_; }
  [[nodiscard]] const sim::Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const sim::State& state() const { return history_.empty() ? schema_ : replica_->state(); }
  [[nodiscard]] std::uint64_t generation() const { return generation_; }
  [[nodiscard]] sim::Tick tick() const { return current_.tick; }
  [[nodiscard]] sim::Tick tick_after(const v1::Tick& message) const {
    return replica_->tick_after(tick(), message);
  }
  [[nodiscard]] bool is_at(sim::Tick tick, std::uint64_t hash) const {
    return !history_.empty() && tick == current_.tick && hash == current_.hash;
  }
  [[nodiscard]] bool is_resyncing() const { return is_resyncing_; }
  [[nodiscard]] bool awaits_snapshot() const { return requested_.has_value(); }
  /// Says whether the server once gave this tick another hash.
  [[nodiscard]] bool contradicts(sim::Tick tick, std::uint64_t hash) const;
  void copy_progress_to(Status& status) const;

  /// Takes the first welcome only, since the rules and the catalog last as long as the match.
  sim::Result<> load_rules(const v1::Welcome& welcome, const Options& options);
  /// Takes a later welcome's schema, for the snapshot that follows it.
  sim::Result<> take_schema(const v1::Welcome& welcome);
  /// Keeps the state, the history and the open desyncs.
  void turn_to_mirror(const Options& options) { replica_ = make_mirror(replica_->state(), options); }
  /// Goes on from a snapshot that was not asked for. Call `check_jump` once the jump's notice is queued.
  sim::Result<> jump(const v1::Snapshot& snapshot);
  void check_jump();
  /// Runs a tick, and gives its events for `check_step`.
  sim::Result<std::vector<sim::Event>> step(const v1::Tick& message);
  void check_step(std::vector<sim::Event> events);

  /// Asks for the snapshot of a tick that failed, unless a request is open.
  void request_snapshot();
  sim::Result<> on_requested_snapshot(const v1::Snapshot& snapshot);
  void on_connection_lost() { requested_.reset(); }
  /// Tells of the desyncs that have not been explained, since now they never will be.
  void give_up();

 private:
  struct KnownHash {
    sim::Tick tick;
    std::uint64_t hash = 0;
  };
  /// A state with the wrong hash outlives its connection, so that the next one can say what was wrong with
  /// it.
  struct BadState {
    sim::State state;
    std::uint64_t right_hash = 0;
    bool owes_ticked = false;
  };

  [[nodiscard]] sim::Result<sim::State> read(const v1::Snapshot& snapshot) const;
  sim::Result<> restore(sim::State state, sim::Tick tick);
  void arrive(sim::Tick tick, std::uint64_t hash);
  /// Plants any fault that is due, and keeps the state as a `BadState` unless it has the server's hash.
  bool check_hash(bool owes_ticked);
  void explain(sim::Tick tick, const sim::State& right);
  void tell(Desync desync);

  std::deque<Notice>& notices_;
  ConnectionState& connection_;
  std::size_t max_cells_;
  std::vector<Fault> faults_;

  std::optional<std::uint64_t> rules_hash_;
  sim::Catalog catalog_;
  sim::State schema_;
  std::unique_ptr<Replica> replica_;
  std::uint64_t generation_ = 0;
  /// A replica may rebuild a state that was tampered with when it next advances.
  bool was_tampered_with_ = false;

  KnownHash current_;
  /// These are the latest hashes, in the order of their ticks.
  std::deque<KnownHash> history_;
  /// The hashes of earlier ticks were over other columns, and so cannot be compared.
  sim::Tick schema_since_;
  /// A restarted server may run again the quiet ticks that it had not written down.
  bool is_repeat_ = false;
  std::int32_t verified_ticks_ = 0;

  bool is_resyncing_ = false;
  std::map<sim::Tick, BadState> bad_states_;
  std::optional<sim::Tick> requested_;
  std::int32_t desyncs_ = 0;
};

}  // namespace phalanx::client
