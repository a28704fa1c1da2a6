#include "state_tracker.hpp"

#include <algorithm>

#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/sim/limits.hpp"
#include "wire_messages.hpp"

namespace phalanx::client {
namespace {

/// A server that goes back further is checked when it gets to these again.
constexpr std::size_t max_known_hashes = 128;
/// Each is a whole state.
constexpr std::size_t max_bad_states = 3;

sim::Error snapshot_error(sim::Tick tick, const std::string& what) {
  return {"the snapshot of tick " + std::to_string(tick.count) + what};
}

}  // namespace

bool StateTracker::contradicts(sim::Tick tick, std::uint64_t hash) const {
  if (history_.empty() || tick > history_.back().tick) return false;
  const auto known = std::ranges::lower_bound(history_, tick, {}, &KnownHash::tick);
  return known->tick == tick && known->hash != hash;
}

sim::Tick StateTracker::tick_of(const v1::Tick& tick) const {
  return options_.mode == Mode::mirror && options_.every_ticks > 1 ? sim::Tick{tick.tick()}
                                                                   : status_.tick + 1;
}

sim::Result<> StateTracker::learn(const v1::Welcome& welcome) {
  auto catalog = proto::from_proto(welcome.catalog());
  if (!catalog) return catalog.error();
  auto schema = proto::from_proto(welcome.schema());
  if (!schema) return schema.error();
  auto replica = make_replica(welcome, options_);
  if (!replica) return replica.error();
  catalog_ = *std::move(catalog);
  schema_ = *std::move(schema);
  replica_ = *std::move(replica);
  return {};
}

sim::Result<> StateTracker::jump(const v1::Snapshot& snapshot) {
  const sim::Tick tick{snapshot.tick()};
  auto right = read(snapshot);
  if (!right) return right.error();
  if (bad_states_.contains(tick)) explain(tick, *right);
  if (const auto restored = restore(*std::move(right), tick); !restored) return restored.error();
  arrive(tick, snapshot.hash());
  return {};
}

void StateTracker::check_jump() { passes(false); }

sim::Result<std::vector<sim::Event>> StateTracker::step(const v1::Tick& tick) {
  const sim::Tick next = tick_of(tick);
  if (next.count > sim::limits::max_ticks) return sim::Error{"no battle has so many ticks"};
  auto events = replica_->advance(status_.tick, tick);
  if (!events) {
    return sim::Error{"tick " + std::to_string(status_.tick.count + 1) + ": " + events.error().message};
  }
  // At a lower rate, a server that went back may send a message of which a part has been told.
  if (status_.tick < history_.back().tick) events->clear();
  for (Fault& fault : options_.faults) {
    if (fault.tick > status_.tick) fault.tick = std::max(fault.tick, next);
  }
  arrive(next, tick.hash());
  return events;
}

void StateTracker::check_step(std::vector<sim::Event> events) {
  if (!passes(true)) return;
  if (bad_states_.contains(status_.tick)) explain(status_.tick, replica_->state());
  if (is_repeat_) {
    events.clear();
  } else {
    ++status_.verified_ticks;
  }
  notices_.emplace_back(Ticked{status_.tick, std::move(events)});
}

void StateTracker::ask() {
  if (asked_ || bad_states_.empty() || bad_states_.begin()->first > status_.tick) return;
  const sim::Tick tick = bad_states_.begin()->first;
  asked_ = tick;
  v1::ClientMessage message;
  message.mutable_snapshot()->set_tick(tick.count);
  connection_.write(message);
}

sim::Result<> StateTracker::on_answer(const v1::Snapshot& snapshot) {
  const sim::Tick tick{snapshot.tick()};
  if (std::exchange(asked_, std::nullopt) != tick) return snapshot_error(tick, " was not asked for");
  const auto bad_state = bad_states_.find(tick);
  if (bad_state == bad_states_.end()) return {};
  if (bad_state->second.right_hash != snapshot.hash()) return snapshot_error(tick, " has another hash");
  const bool owes_ticked = bad_state->second.owes_ticked;
  auto right = read(snapshot);
  if (!right) return right.error();
  explain(tick, *right);
  if (!status_.resyncing || tick != status_.tick) return {};
  if (const auto restored = restore(*std::move(right), tick); !restored) return restored.error();
  if (owes_ticked) notices_.emplace_back(Ticked{tick, {}});
  return {};
}

void StateTracker::give_up() {
  while (!bad_states_.empty()) tell({bad_states_.begin()->first, {}});
}

sim::Result<sim::State> StateTracker::read(const v1::Snapshot& snapshot) const {
  const sim::Tick tick{snapshot.tick()};
  if (tick.count < 0 || tick.count > sim::limits::max_ticks) return snapshot_error(tick, " is of no battle");
  auto state = proto::read_snapshot(snapshot.state(), schema_, options_.max_state_cells);
  if (!state) return snapshot_error(tick, ": " + state.error().message);
  if (sim::hash(*state) != snapshot.hash()) return snapshot_error(tick, " does not have its hash");
  return state;
}

sim::Result<> StateTracker::restore(sim::State state, sim::Tick tick) {
  if (const auto restored = replica_->restore(std::move(state)); !restored) {
    return snapshot_error(tick, ": " + restored.error().message);
  }
  status_.resyncing = false;
  return {};
}

void StateTracker::arrive(sim::Tick tick, std::uint64_t hash) {
  status_.tick = tick;
  status_.hash = hash;
  is_repeat_ = !history_.empty() && tick <= history_.back().tick;
  if (is_repeat_) return;
  if (history_.size() == max_known_hashes) history_.pop_front();
  history_.push_back({tick, hash});
}

bool StateTracker::passes(bool owes_ticked) {
  const auto is_due = [this](const Fault& fault) { return fault.tick == status_.tick; };
  for (const Fault& fault : options_.faults) {
    if (is_due(fault)) replica_->tamper(fault.change);
  }
  std::erase_if(options_.faults, is_due);
  if (sim::hash(replica_->state()) == status_.hash) return true;
  status_.resyncing = true;
  if (bad_states_.size() == max_bad_states) tell({bad_states_.begin()->first, {}});
  bad_states_.insert_or_assign(status_.tick, BadState{replica_->state(), status_.hash, owes_ticked});
  return false;
}

void StateTracker::explain(sim::Tick tick, const sim::State& right) {
  Desync desync{tick, sim::diff(bad_states_.at(tick).state, right)};
  connection_.write(report_of(desync));
  tell(std::move(desync));
}

void StateTracker::tell(Desync desync) {
  bad_states_.erase(desync.tick);
  ++status_.desyncs;
  notices_.emplace_back(std::move(desync));
}

}  // namespace phalanx::client
