#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "connection_state.hpp"
#include "replica.hpp"

namespace phalanx::client {

/// Follows the server's state from tick to tick, checks each hash, and finds out what was wrong with a
/// state that failed. It keeps the tick, the hash and the counts in `Status`.
class StateTracker {
 public:
  StateTracker(Options& options, Status& status, std::deque<Notice>& notices, ConnectionState& connection)
      : options_(options), status_(status), notices_(notices), connection_(connection) {}

  [[nodiscard]] const sim::Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const sim::State& state() const { return status_.joined ? replica_->state() : schema_; }
  [[nodiscard]] bool awaits_snapshot() const { return asked_.has_value(); }
  /// Whether the server once gave this tick another hash.
  [[nodiscard]] bool contradicts(sim::Tick tick, std::uint64_t hash) const;

  /// The tick that a message leads to.
  [[nodiscard]] sim::Tick tick_of(const v1::Tick& tick) const;

  /// Takes the first welcome. Later ones say the same.
  sim::Result<> learn(const v1::Welcome& welcome);
  /// Goes on from a snapshot that was not asked for. Call `check_jump` once that has been told.
  sim::Result<> jump(const v1::Snapshot& snapshot);
  void check_jump();
  /// Runs a tick, and gives its events for `check_step`.
  sim::Result<std::vector<sim::Event>> step(const v1::Tick& tick);
  void check_step(std::vector<sim::Event> events);

  /// Asks for the snapshot of a tick that failed, unless a request is open.
  void ask();
  sim::Result<> on_answer(const v1::Snapshot& snapshot);
  void on_connection_lost() { asked_.reset(); }
  /// Tells of the desyncs that have not been explained, since now they never will be.
  void give_up();

 private:
  struct KnownHash {
    sim::Tick tick;
    std::uint64_t hash = 0;
  };
  /// A state that failed. It outlives a connection, so that the next one can say what was wrong with it.
  struct BadState {
    sim::State state;
    std::uint64_t right_hash = 0;
    bool owes_ticked = false;
  };

  [[nodiscard]] sim::Result<sim::State> read(const v1::Snapshot& snapshot) const;
  sim::Result<> restore(sim::State state, sim::Tick tick);
  void arrive(sim::Tick tick, std::uint64_t hash);
  /// Plants any fault, and keeps the state as a suspect if it does not have the server's hash.
  bool passes(bool owes_ticked);
  void explain(sim::Tick tick, const sim::State& right);
  void tell(Desync desync);

  Options& options_;
  Status& status_;
  std::deque<Notice>& notices_;
  ConnectionState& connection_;

  sim::Catalog catalog_;
  sim::State schema_;
  std::unique_ptr<Replica> replica_;
  /// The latest, ascending.
  std::deque<KnownHash> history_;
  /// A restarted server may run again the quiet ticks that it had not written down.
  bool is_repeat_ = false;
  std::map<sim::Tick, BadState> bad_states_;
  std::optional<sim::Tick> asked_;
};

}  // namespace phalanx::client
