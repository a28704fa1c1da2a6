#include "shell/runner.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "shell/jobs.hpp"
#include "shell/worker.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t most_snapshot_jobs = 1024;
/// Lower, since a client waits for its snapshot and nobody for a report.
constexpr std::size_t most_desync_jobs = 256;
constexpr std::chrono::seconds result_retry_time{1};
constexpr std::chrono::milliseconds longest_stagger{100};
/// The usual tick rates stay on it.
using Beat = std::chrono::duration<std::int64_t, std::ratio<1, 120>>;

}  // namespace

Runner::Runner(Services& services, Place place, Launch launch)
    : services_(&services),
      place_(place),
      id_(std::move(launch.id)),
      match_(std::move(launch.match)),
      journal_(std::move(launch.journal)),
      is_safe_(launch.is_safe),
      units_(launch.units),
      work_(launch.work) {
  match_.use_executor(*services.executor);
}

template <class Call>
void Runner::tell(Call call) {
  if (has_left_) return;
  const Time began = real_time();
  const std::uint64_t ticks_before = ticks_;
  set_clock(began);
  call();
  for (bool asks_more = true; asks_more;) asks_more = carry_out(match_.take_outbox());
  const Time ended = real_time();
  const Time::duration spent = ended - began + std::exchange(thinking_time_, {});
  if (ticks_ > ticks_before) services_->metrics.count_tick_time(spent);
  place_.worker->add_busy_time(spent);
  follow_up(ended);
}

void Runner::set_clock(Time real) { now_ = std::max(now_, real - stagger_.value_or(Time::duration::zero())); }

Time Runner::think(Time now) {
  set_clock(now);
  match_.advance(now_);
  const Time ended = real_time();
  thinking_time_ = ended - now;
  return ended;
}

void Runner::act() {
  tell([] {});
}

void Runner::admit(const std::shared_ptr<Peer>& peer, Arrival arrival) {
  peers_.emplace(peer->id(), peer);
  services_->metrics.add_clients(1);
  peer->start(this);
  tell([&] { match_.join(peer->id(), std::move(arrival), now_); });
}

void Runner::received(ClientId client, std::string_view bytes) {
  tell([&] { match_.receive(client, bytes, now_); });
}

void Runner::sent(ClientId client, std::size_t bytes) {
  tell([&] { match_.sent(client, bytes, now_); });
}

void Runner::gone(ClientId client) {
  forget(client);
  tell([&] { match_.leave(client, now_); });
}

void Runner::control(Control control, const std::weak_ptr<std::promise<Controlled>>& answer) {
  if (is_suspended_) {
    if (const auto asker = answer.lock()) asker->set_value(Controlled::no_such_match);
    return;
  }
  tell([&] { match_.control(control, now_); });
  askers_.push_back({answer, appended_bytes_, control == Control::end});
  answer_askers();
}

void Runner::review() {
  if (unstored_result_ && open_writes_ == 0 && real_time() >= retry_result_at_) store_result();
  const Stage stage = services_->stage;
  if (stage == Stage::serving || is_suspended_) return;
  const Phase phase = match_.view().phase;
  if (stage == Stage::draining && phase != Phase::waiting && phase != Phase::paused) return;
  is_suspended_ = true;
  tell([&] { match_.suspend(now_); });
}

void Runner::add_to(Load::Sample& sample) {
  const std::uint64_t ticks = ticks_ - std::exchange(sampled_ticks_, ticks_);
  share_seen_ = Load::blend(share_seen_, ticks > 0 ? 1 : 0);
  sample.work_done += static_cast<double>(ticks) * Load::work_of_tick(units_);
  if (!is_over_) sample.work_unseen += work_ * (1 - share_seen_);
}

bool Runner::carry_out(Outbox outbox) {
  if (!outbox.journal.empty()) append(std::move(outbox.journal));
  bool was_told = send(outbox.sends);
  for (const ClientId client : outbox.closes) {
    if (const auto peer = forget(client)) peer->close();
  }
  for (const SnapshotJob& job : outbox.jobs) was_told = !rebuild(job) || was_told;
  for (DesyncJob& job : outbox.desyncs) report(std::move(job));
  ticks_ += outbox.tally.ticks;
  services_->metrics.count(outbox.tally);
  for (const Note& note : outbox.notes) {
    services_->log.write_rationed(Log::Source::clients, note.is_warning ? LogLevel::warning : LogLevel::info,
                                  id_, note.text);
  }
  if (outbox.result) {
    is_over_ = true;
    unstored_result_ = std::make_shared<const MatchResult>(*std::move(outbox.result));
    store_result();
  }
  return was_told;
}

// All is queued first, so that a client's messages share one system call.
bool Runner::send(std::vector<Send>& sends) {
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

void Runner::append(std::string bytes) {
  appended_bytes_ += bytes.size();
  journal_.append(std::move(bytes), [place = place_](std::size_t count) {
    visit(place, [count](Runner& runner) {
      runner.stored_bytes_ += count;
      if (!std::exchange(runner.is_safe_, true)) {
        runner.services_->directory.set_state(runner.id_, Directory::State::safe);
      }
      runner.tell([&] { runner.match_.stored(count, runner.now_); });
    });
  });
}

/// False if the match has had its answer already.
bool Runner::rebuild(const SnapshotJob& job) {
  const auto work = [job, place = place_, recording = services_->recording_of(id_)] {
    visit(place, [job, snapshot = run_snapshot_job(job, recording)](Runner& runner) {
      runner.tell([&] { runner.match_.deliver(job, snapshot, runner.now_); });
    });
  };
  if (services_->snapshots.add_below(most_snapshot_jobs, work)) return true;
  match_.deliver(job, sim::Error{"the server has too many snapshots to rebuild"}, now_);
  return false;
}

void Runner::report(DesyncJob job) {
  auto work = [job = std::move(job), services = services_, place = place_, id = id_] {
    run_desync_job(job, id, *services);
    visit(place, [](Runner& runner) { runner.tell([&] { --runner.open_writes_; }); });
  };
  if (services_->snapshots.add_below(most_desync_jobs, std::move(work))) {
    ++open_writes_;
  } else {
    services_->log.write_rationed(Log::Source::clients, LogLevel::warning, id_,
                                  "a desync goes without its report, since too many are waiting");
  }
}

void Runner::store_result() {
  ++open_writes_;
  services_->endings.add([services = services_, place = place_, result = unstored_result_] {
    visit(place, [is_stored = services->publish(*result)](Runner& runner) {
      if (is_stored) runner.unstored_result_.reset();
      runner.retry_result_at_ = real_time() + result_retry_time;
      runner.tell([&] { --runner.open_writes_; });
    });
  });
}

void Runner::answer_askers() {
  std::erase_if(askers_, [&](const Asker& asker) {
    const auto answer = asker.answer.lock();
    if (!answer) return true;
    const bool lacks_result = asker.needs_result && (!is_over_ || unstored_result_);
    const bool is_done = stored_bytes_ >= asker.needs_stored_bytes && !lacks_result;
    if (!is_done && !has_left_) return false;
    answer->set_value(is_done ? Controlled::done : Controlled::no_such_match);
    return true;
  });
}

// Matches that start together would tick together for ever, and the last of them always late. So after its
// first tick a match's clock stands still for part of a tick; the golden ratio spreads those parts evenly.
// But a thread that wakes for each match finds its caches cold each time, so they meet on a common beat.
void Runner::stagger(Time due) {
  const Time::duration tick = std::clamp<Time::duration>(due - now_, Time::duration::zero(), longest_stagger);
  const double part = std::fmod(static_cast<double>(place_.serial) * std::numbers::phi, 1.0);
  const Time::duration spread =
      due.time_since_epoch() + std::chrono::duration_cast<Time::duration>(tick * part);
  stagger_ =
      std::chrono::duration_cast<Time::duration>(std::chrono::ceil<Beat>(spread)) - due.time_since_epoch();
}

void Runner::follow_up(Time now) {
  const bool owes_nothing = open_writes_ == 0 && !unstored_result_ && stored_bytes_ == appended_bytes_;
  if (owes_nothing && match_.is_done()) {
    leave_memory();
  } else {
    std::optional<Time> due = match_.wake_at();
    if (due && ticks_ > 0 && !stagger_) stagger(*due);
    if (due && stagger_) *due += *stagger_;
    place_.worker->wake(place_.serial, due, now);
  }
  if (!askers_.empty()) answer_askers();
}

// The marker goes while the recording is still ours, so that no other process resumes a finished match.
void Runner::leave_memory() {
  has_left_ = true;
  while (!peers_.empty()) forget(peers_.begin()->first)->close();
  services_->endings.add(
      [services = services_, id = id_, journal = std::move(journal_), is_over = is_over_]() mutable {
        if (is_over) services->remove_marker(id);
        journal.close();
        if (!is_over) services->log.write(LogLevel::info, id, "left for the next process");
        services->directory.release(id);
      });
  place_.worker->retire(place_.serial);
}

std::shared_ptr<Peer> Runner::forget(ClientId client) {
  const auto found = peers_.extract(client);
  if (!found) return nullptr;
  services_->metrics.add_clients(-1);
  return found.mapped();
}

}  // namespace phalanx::server
