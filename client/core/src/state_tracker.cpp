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
/// Few are kept, because each is a whole state.
constexpr std::size_t max_bad_states = 3;

sim::Error snapshot_error(sim::Tick tick, const std::string& what) {
  return {"the snapshot of tick " + std::to_string(tick.count) + what};
}

}  // namespace

bool StateTracker::contradicts(sim::Tick tick, std::uint64_t hash) const {
  if (history_.empty() || tick < schema_since_ || tick > history_.back().tick) return false;
  const auto known = std::ranges::lower_bound(history_, tick, {}, &KnownHash::tick);
  return known->tick == tick && known->hash != hash;
}

void StateTracker::copy_progress_to(Status& status) const {
  status.tick = current_.tick;
  status.hash = current_.hash;
  status.resyncing = is_resyncing_;
  status.verified_ticks = verified_ticks_;
  status.desyncs = desyncs_;
}

sim::Result<> StateTracker::load_rules(const v1::Welcome& welcome, const Options& options) {
  auto catalog = proto::from_proto(welcome.catalog());
  if (!catalog) return catalog.error();
  auto schema = proto::from_proto(welcome.schema());
  if (!schema) return schema.error();
  auto replica = make_replica(welcome, options);
  if (!replica) return replica.error();
  rules_hash_ = welcome.rules_hash();
  catalog_ = *std::move(catalog);
  schema_ = *std::move(schema);
  replica_ = *std::move(replica);
  return {};
}

sim::Result<> StateTracker::take_schema(const v1::Welcome& welcome) {
  auto schema = proto::from_proto(welcome.schema());
  if (!schema) return schema.error();
  if (schema->has_schema_of(schema_)) return {};
  schema_ = *std::move(schema);
  if (!history_.empty()) schema_since_ = history_.back().tick + 1;
  // A bad state cannot be compared with one that has other columns.
  give_up();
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

void StateTracker::check_jump() { check_hash(false); }

sim::Result<std::vector<sim::Event>> StateTracker::step(const v1::Tick& message) {
  const sim::Tick next = tick_after(message);
  if (next.count > sim::limits::max_ticks) return sim::Error{"no battle has so many ticks"};
  if (std::exchange(was_tampered_with_, false)) ++generation_;
  auto events = replica_->advance(current_.tick, message);
  if (!events) {
    return sim::Error{"tick " + std::to_string(current_.tick.count + 1) + ": " + events.error().message};
  }
  // At a lower rate, a server that went back may send a message of which a part has been told.
  if (current_.tick < history_.back().tick) events->clear();
  for (Fault& fault : faults_) {
    if (fault.tick > current_.tick) fault.tick = std::max(fault.tick, next);
  }
  arrive(next, message.hash());
  return events;
}

void StateTracker::check_step(std::vector<sim::Event> events) {
  if (!check_hash(true)) return;
  if (bad_states_.contains(current_.tick)) explain(current_.tick, replica_->state());
  if (is_repeat_) {
    events.clear();
  } else {
    ++verified_ticks_;
  }
  notices_.emplace_back(Ticked{current_.tick, std::move(events)});
}

void StateTracker::request_snapshot() {
  if (requested_ || bad_states_.empty() || bad_states_.begin()->first > current_.tick) return;
  const sim::Tick tick = bad_states_.begin()->first;
  requested_ = tick;
  v1::ClientMessage message;
  message.mutable_snapshot()->set_tick(tick.count);
  connection_.write(message);
}

sim::Result<> StateTracker::on_requested_snapshot(const v1::Snapshot& snapshot) {
  const sim::Tick tick{snapshot.tick()};
  if (std::exchange(requested_, std::nullopt) != tick) return snapshot_error(tick, " was not asked for");
  const auto bad_state = bad_states_.find(tick);
  if (bad_state == bad_states_.end()) return {};
  if (bad_state->second.right_hash != snapshot.hash()) return snapshot_error(tick, " has another hash");
  const bool owes_ticked = bad_state->second.owes_ticked;
  auto right = read(snapshot);
  if (!right) return right.error();
  explain(tick, *right);
  if (!is_resyncing_ || tick != current_.tick) return {};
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
  auto state = proto::read_snapshot(snapshot.state(), schema_, max_cells_);
  if (!state) return snapshot_error(tick, ": " + state.error().message);
  if (sim::hash(*state) != snapshot.hash()) return snapshot_error(tick, " does not have its hash");
  return state;
}

sim::Result<> StateTracker::restore(sim::State state, sim::Tick tick) {
  ++generation_;
  if (const auto restored = replica_->restore(std::move(state)); !restored) {
    return snapshot_error(tick, ": " + restored.error().message);
  }
  is_resyncing_ = false;
  return {};
}

void StateTracker::arrive(sim::Tick tick, std::uint64_t hash) {
  current_ = {tick, hash};
  is_repeat_ = !history_.empty() && tick <= history_.back().tick;
  if (is_repeat_) return;
  if (history_.size() == max_known_hashes) history_.pop_front();
  history_.push_back(current_);
}

bool StateTracker::check_hash(bool owes_ticked) {
  const auto is_due = [this](const Fault& fault) { return fault.tick == current_.tick; };
  for (const Fault& fault : faults_) {
    if (!is_due(fault)) continue;
    replica_->tamper(fault.change);
    was_tampered_with_ = true;
    ++generation_;
  }
  std::erase_if(faults_, is_due);
  if (sim::hash(replica_->state()) == current_.hash) return true;
  is_resyncing_ = true;
  if (bad_states_.size() == max_bad_states) tell({bad_states_.begin()->first, {}});
  bad_states_.insert_or_assign(current_.tick, BadState{replica_->state(), current_.hash, owes_ticked});
  return false;
}

void StateTracker::explain(sim::Tick tick, const sim::State& right) {
  Desync desync{tick, sim::diff(bad_states_.at(tick).state, right)};
  connection_.write(report_of(desync));
  tell(std::move(desync));
}

void StateTracker::tell(Desync desync) {
  bad_states_.erase(desync.tick);
  ++desyncs_;
  notices_.emplace_back(std::move(desync));
}

}  // namespace phalanx::client
