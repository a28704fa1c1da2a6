#include "shell/match_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "shell/worker.hpp"

namespace phalanx::server {
namespace {

/// These limits are for each match.
constexpr std::size_t most_snapshot_jobs = 1024;
/// This limit is lower, since a client waits for its snapshot and nobody for a report.
constexpr std::size_t most_desync_jobs = 256;
constexpr std::chrono::milliseconds longest_stagger{100};
/// Only a write shows that a lock is lost, so a match that has written nothing for this long asks the store.
constexpr std::chrono::seconds time_between_ownership_checks{10};
/// The usual tick rates stay on this beat.
using Beat = std::chrono::duration<std::int64_t, std::ratio<1, 60>>;

}  // namespace

MatchRunner::MatchRunner(const Dependencies& uses, MatchHandle handle, PreparedMatch prepared)
    : uses_(uses),
      handle_(std::move(handle)),
      id_(std::move(prepared.id)),
      match_(std::move(prepared.match)),
      recording_(std::move(prepared.recording)),
      units_(prepared.units),
      work_(prepared.work) {
  recording_->on_lock_lost([handle = handle_](const DiskError& error) {
    visit(handle, [error](MatchRunner& runner) {
      runner.uses_.store.report_failure(error);
      runner.lose(error.message);
    });
  });
}

template <class Call>
void MatchRunner::call_match(Call call) {
  if (has_left_) return;
  const Time began = real_time();
  const std::uint64_t ticks_before = ticks_;
  set_clock(began);
  call();
  for (bool asks_more = true; asks_more;) asks_more = carry_out(match_.take_outbox(now_));
  const Time ended = real_time();
  const Time::duration tick_time = ended - began + std::exchange(advance_time_, {});
  if (ticks_ > ticks_before) uses_.metrics.count_tick_time(tick_time);
  charge(ended - began, ended);
  follow_up(ended);
}

void MatchRunner::attach(Worker& worker) {
  worker_ = &worker;
  budget_ = {};
  // The new worker's samples do not show this match yet.
  share_seen_ = 0;
  sampled_ticks_ = ticks_;
  match_.use_executor(*worker.role().executor);
  if (worker.role().is_isolated) uses_.metrics.add_isolated_matches(1);
  handle_->set_worker(&worker);
  call_match([&] {
    for (const std::shared_ptr<DetachedPeer>& detached : std::exchange(detached_peers_, {})) {
      Peer& peer = add_peer(*detached);
      if (const std::size_t bytes = peer.flush(); bytes > 0) match_.sent(peer.id(), bytes, now_);
    }
    // A match that waits for nobody starts here, so that no request finds it waiting.
    match_.advance(now_);
  });
}

void MatchRunner::detach() {
  uses_.log.write(LogLevel::info, id_, "isolated, since it takes too much of a thread that it shares");
  handle_->set_worker(nullptr);
  for (const auto& [client, peer] : std::exchange(peers_, {})) detached_peers_.push_back(peer->detach());
  if (worker_->role().is_isolated) uses_.metrics.add_isolated_matches(-1);
  worker_ = nullptr;
}

bool MatchRunner::take_overdraft() {
  if (has_left_ || !budget_.is_overdrawn()) return false;
  budget_ = {};
  return true;
}

void MatchRunner::charge(Time::duration wall_time, Time ended) {
  budget_.spend(worker_->account_for(wall_time, ended), ended);
}

Peer& MatchRunner::add_peer(DetachedPeer& detached) {
  const auto peer = std::make_shared<Peer>(worker_->io(), detached);
  peers_.emplace(peer->id(), peer);
  peer->start(this);
  return *peer;
}

void MatchRunner::set_clock(Time real) {
  now_ = std::max(now_, real - stagger_.value_or(Time::duration::zero()));
}

Time MatchRunner::advance(Time now) {
  set_clock(now);
  match_.advance(now_);
  const Time ended = real_time();
  advance_time_ = ended - now;
  charge(advance_time_, ended);
  return ended;
}

void MatchRunner::flush() {
  call_match([] {});
}

void MatchRunner::admit(DetachedPeer& detached, Arrival arrival) {
  uses_.metrics.add_clients(1);
  call_match([&] { match_.join(add_peer(detached).id(), std::move(arrival), now_); });
}

void MatchRunner::received(ClientId client, std::string_view bytes) {
  call_match([&] { match_.receive(client, bytes, now_); });
}

void MatchRunner::sent(ClientId client, std::size_t bytes) {
  call_match([&] { match_.sent(client, bytes, now_); });
}

void MatchRunner::gone(ClientId client) {
  forget(client);
  call_match([&] { match_.leave(client, now_); });
}

void MatchRunner::refused(ClientId client, const Rejection& rejection) {
  uses_.metrics.count_refusal(rejection.reason);
  uses_.log.write_rationed(Log::Source::clients, LogLevel::info, id_,
                           fmt::format("client {} refused, {}: {}", static_cast<std::uint64_t>(client),
                                       rejection.reason, rejection.why));
}

void MatchRunner::spent(Time::duration io_time) { charge(io_time, real_time()); }
void MatchRunner::handled() { worker_->move_if_costly(*this); }

void MatchRunner::control(Control control, const std::weak_ptr<std::promise<ControlOutcome>>& answer) {
  if (is_suspended_) {
    if (const auto pending = answer.lock()) pending->set_value(ControlOutcome::no_such_match);
    return;
  }
  call_match([&] { match_.control(control, now_); });
  controls_.push_back({answer, writes_.appended_bytes, control});
  answer_controls();
}

void MatchRunner::review() {
  store_result_if_due();
  check_ownership_if_due();
  const ServerState state = uses_.state;
  if (state == ServerState::serving || is_suspended_) return;
  const Phase phase = match_.view().phase;
  if (state == ServerState::draining && phase != Phase::waiting && phase != Phase::paused) return;
  is_suspended_ = true;
  call_match([&] { match_.suspend(now_); });
}

void MatchRunner::add_to(LoadEstimate::Sample& sample) {
  const std::uint64_t ticks = ticks_ - std::exchange(sampled_ticks_, ticks_);
  share_seen_ = LoadEstimate::blend(share_seen_, ticks > 0 ? 1 : 0);
  sample.work_done += static_cast<double>(ticks) * LoadEstimate::work_of_tick(units_);
  if (!writes_.is_over()) sample.work_unseen += work_ * (1 - share_seen_);
}

bool MatchRunner::carry_out(Outbox outbox) {
  if (!outbox.journal.empty()) append(std::move(outbox.journal));
  bool was_told = send(outbox.sends);
  for (const ClientId client : outbox.closes) {
    if (const auto peer = forget(client)) peer->close();
  }
  for (const SnapshotJob& job : outbox.jobs) was_told = !rebuild(job) || was_told;
  for (DesyncJob& job : outbox.desyncs) report(std::move(job));
  ticks_ += outbox.counts.ticks;
  uses_.metrics.count(outbox.counts);
  if (worker_->role().is_isolated) uses_.metrics.count_isolated(outbox.counts);
  for (const MatchLogLine& note : outbox.notes) {
    uses_.log.write_rationed(Log::Source::clients, note.is_warning ? LogLevel::warning : LogLevel::info, id_,
                             note.text);
  }
  if (outbox.result) {
    writes_.unstored_result = std::make_shared<const MatchResult>(*std::move(outbox.result));
    store_result_if_due();
  }
  return was_told;
}

// All is queued first, so that a client's messages share one system call.
bool MatchRunner::send(std::vector<Send>& sends) {
  for (Send& each : sends) {
    const auto peer = peers_.find(each.client);
    if (peer != peers_.end()) peer->second->queue(std::move(each.bytes));
  }
  bool was_told = false;
  for (const Send& each : sends) {
    const auto peer = peers_.find(each.client);
    const std::size_t bytes = peer != peers_.end() ? peer->second->flush() : 0;
    if (bytes == 0) continue;
    match_.sent(each.client, bytes, now_);
    was_told = true;
  }
  return was_told;
}

void MatchRunner::append(std::string bytes) {
  writes_.appended_bytes += bytes.size();
  recording_->append(std::move(bytes), [handle = handle_](std::size_t count) {
    visit(handle, [count](MatchRunner& runner) {
      runner.writes_.stored_bytes += count;
      runner.owned_at_ = std::max(runner.owned_at_, real_time());
      runner.call_match([&] { runner.match_.stored(count, runner.now_); });
    });
  });
}

/// Returns false if the match has had its answer already.
bool MatchRunner::rebuild(const SnapshotJob& job) {
  const auto work = [job, handle = handle_, store = &uses_.store, id = id_] {
    visit(handle, [job, snapshot = store->read_snapshot(id, job)](MatchRunner& runner) {
      runner.call_match([&] { runner.match_.deliver(job, snapshot, runner.now_); });
    });
  };
  if (jobs_->add_below(most_snapshot_jobs, *worker_->role().jobs, work)) return true;
  match_.deliver(job, sim::Error{"the match has too many snapshots to rebuild"}, now_);
  return false;
}

void MatchRunner::report(DesyncJob job) {
  auto work = [job = std::move(job), uses = uses_, handle = handle_, id = id_] {
    const sim::Result<std::string> name = uses.store.put_desync_report(id, job);
    uses.log.write_rationed(Log::Source::clients, LogLevel::warning, id,
                            name ? "a desync is described in " + *name : name.error().message);
    visit(handle, [](MatchRunner& runner) { runner.call_match([&] { --runner.writes_.reports; }); });
  };
  if (jobs_->add_below(most_desync_jobs, *worker_->role().jobs, std::move(work))) {
    ++writes_.reports;
  } else {
    uses_.log.write_rationed(Log::Source::clients, LogLevel::warning, id_,
                             "a desync goes without its report, since too many are waiting");
  }
}

void MatchRunner::store_result_if_due() {
  const std::shared_ptr<const MatchResult> result = writes_.begin_result_write(real_time());
  if (!result) return;
  uses_.endings.add([store = &uses_.store, handle = handle_, result] {
    visit(handle, [is_stored = store->put_result(*result)](MatchRunner& runner) {
      runner.call_match([&] { runner.writes_.end_result_write(is_stored, real_time()); });
    });
  });
}

void MatchRunner::answer_controls() {
  std::erase_if(controls_, [&](const PendingControl& pending) {
    const auto answer = pending.answer.lock();
    if (!answer) return true;
    const bool is_done = writes_.has_stored(pending.control, pending.needs_stored_bytes);
    if (!is_done && !has_left_) return false;
    // Whoever gets this answer must not be shown an earlier view.
    if (!has_left_) publish_view();
    answer->set_value(is_done ? ControlOutcome::done : ControlOutcome::no_such_match);
    return true;
  });
}

// Matches that start together would tick together for ever, and the last of them always late. So after its
// first tick a match's clock stands still for part of a tick; the golden ratio spreads those parts evenly.
// But a thread that wakes for each match finds its caches cold each time, so they meet on a common beat.
void MatchRunner::stagger(Time due) {
  const Time::duration tick = std::clamp<Time::duration>(due - now_, Time::duration::zero(), longest_stagger);
  const double part = std::fmod(static_cast<double>(serial()) * std::numbers::phi, 1.0);
  const Time::duration spread =
      due.time_since_epoch() + std::chrono::duration_cast<Time::duration>(tick * part);
  stagger_ =
      std::chrono::duration_cast<Time::duration>(std::chrono::ceil<Beat>(spread)) - due.time_since_epoch();
}

void MatchRunner::follow_up(Time now) {
  if (writes_.is_empty() && match_.is_done()) {
    leave_memory();
  } else {
    std::optional<Time> due = match_.wake_at();
    if (due && ticks_ > 0 && !stagger_) stagger(*due);
    if (due && stagger_) *due += *stagger_;
    worker_->wake(appointment_, due, now);
  }
  if (!controls_.empty()) answer_controls();
}

void MatchRunner::check_ownership_if_due() {
  if (real_time() - time_between_ownership_checks < owned_at_) return;
  owned_at_ = Time::max();
  uses_.endings.add([store = &uses_.store, handle = handle_, id = id_] {
    visit(handle, [is_lost = store->has_lost(id)](MatchRunner& runner) {
      runner.owned_at_ = real_time();
      if (is_lost) runner.lose("another server has taken it over");
    });
  });
}

// Whatever the clients have been told rests on stored bytes, so to them this is no more than a crash.
void MatchRunner::lose(const std::string& cause) {
  uses_.metrics.count_lost_lock();
  uses_.log.write(LogLevel::error, id_, "stopped here, since its lock may be lost: " + cause);
  const Bytes refusal = reject_suspended_match().bytes;
  for (const auto& [client, peer] : peers_) peer->queue(refusal);
  leave_memory(/*is_lost=*/true);
  answer_controls();
}

void MatchRunner::leave_memory(bool is_lost) {
  has_left_ = true;
  handle_->publish(std::nullopt);
  if (worker_->role().is_isolated) uses_.metrics.add_isolated_matches(-1);
  while (!peers_.empty()) forget(peers_.begin()->first)->close();
  uses_.endings.add([uses = uses_, id = id_, file = std::move(recording_), is_lost,
                     is_over = !is_lost && writes_.is_settled(match_)]() mutable {
    uses.store.release(id, std::move(file), is_over);
    if (is_lost) {
      uses.matches.set_state(id, MatchRegistry::State::elsewhere);
      return;
    }
    if (!is_over) uses.log.write(LogLevel::info, id, "left for the next process");
    uses.matches.release(id);
  });
  worker_->retire(serial());
}

std::shared_ptr<Peer> MatchRunner::forget(ClientId client) {
  const auto found = peers_.extract(client);
  if (!found) return nullptr;
  uses_.metrics.add_clients(-1);
  return found.mapped();
}

void hand_over(const MatchHandle& handle, std::shared_ptr<DetachedPeer> peer, Arrival arrival) {
  handle->post([detached = std::move(peer), arrival = std::move(arrival)](Worker& worker,
                                                                          MatchRunner* runner) mutable {
    if (runner != nullptr) {
      runner->admit(*detached, std::move(arrival));
      return;
    }
    // The match has just left, and the next attempt finds out why.
    const auto refused = std::make_shared<Peer>(worker.io(), *detached);
    refused->start(nullptr);
    refused->queue(reject_suspended_match().bytes);
    refused->close();
  });
}

}  // namespace phalanx::server
