#include "system/seeded/fake_host.hpp"

#include <stdexcept>

namespace phalanx::testing {

using Outcome = server::Takeover::Outcome;

void FakeHost::step() {
  if (!process_ && world_->now >= starts_at_) process_.emplace(Process{FakeSockets(*world_, plan_.limits)});
  if (!process_) return;
  Process& process = *process_;
  process.sockets.serve(process.match, [&](server::ClientId id, server::Arrival arrival) {
    admit(process, id, std::move(arrival));
  });
  try {
    read_folder(process);
    if (process.match) {
      run_match(process, *process.match);
    } else if (process.is_suspending) {
      end_process(false);
    } else if (!is_retired()) {
      open_match(process);
    }
  } catch (const FakeFileSystem::Crash&) {
    crash();
  }
}

bool FakeHost::accept(std::shared_ptr<Wire> wire) {
  if (process_) process_->sockets.accept(std::move(wire));
  return process_.has_value();
}

void FakeHost::crash() {
  const std::optional<server::Phase> stood = phase();
  if (!process_) return;
  world_->tell("server",
               "crashes while " + std::string(stood ? server::phase_names.at(sim::index(*stood)) : "idle"));
  world_->count(Happening::crash);
  if (!is_created_) world_->count(Happening::crash_in_creation);
  if (is_recovering()) world_->count(Happening::crash_in_recovery);
  if (stood == server::Phase::deploying) world_->count(Happening::crash_in_deployment);
  if (stood == server::Phase::over) world_->count(Happening::crash_in_ending);
  files_.crash();
  const bool is_power_cut = world_->chance.one_in(2);
  end_process(is_power_cut && world_->chance.one_in(2));
  if (is_power_cut) files_.cut_power();
}

void FakeHost::suspend() {
  if (!process_ || !process_->match || process_->is_suspending) return;
  server::Match& match = *process_->match;
  process_->is_suspending = true;
  world_->tell("server", "suspends");
  world_->count(Happening::suspend);
  match.suspend(world_->now);
}

std::optional<server::Phase> FakeHost::phase() const {
  if (!process_ || !process_->match) return std::nullopt;
  return process_->match->view().phase;
}

server::Takeover FakeHost::take_over() {
  return store_.take_over(plan_.spec.id, {}, plan_.limits, world_->now, [] {});
}

void FakeHost::contend() {
  if (!phase() || files_.has_lost_lock()) return;
  if (take_over().outcome != Outcome::try_later) throw std::runtime_error("two processes have the match");
  world_->count(Happening::takeover_refused);
}

void FakeHost::lose_lock() {
  if (!phase() || files_.has_lost_lock()) return;
  files_.lose_lock();
  world_->count(Happening::lost_lock);
  try {
    has_rival_resumed_ =
        rival_.take_over(plan_.spec.id, {}, plan_.limits, world_->now, [] {}).match.has_value();
  } catch (const FakeFileSystem::Crash&) {
    has_rival_resumed_ = false;
  }
  if (has_rival_resumed_ && !store_.has_lost(plan_.spec.id))
    throw std::runtime_error("a process cannot tell that it has lost its match");
}

/// A process begins by listing the folder, and a backend may reach it before it has resumed anything.
void FakeHost::read_folder(Process& process) {
  const bool is_first = !std::exchange(process.has_listed, true);
  if (is_first) std::ignore = store_.unfinished();
  if (is_created_ && (is_first || world_->chance.one_in(50))) reader_.poll(store_.results(), plan_.spec.id);
}

void FakeHost::open_match(Process& process) {
  server::Takeover takeover = take_over();
  if (takeover.outcome == Outcome::try_later) return;
  if (takeover.outcome == Outcome::never_created) world_->count(Happening::leftover_cleared);
  process.is_recovering = takeover.match.has_value();
  if (takeover.match) {
    hold(process, *std::move(takeover.match), std::move(takeover.recording));
    is_created_ = true;
    return;
  }
  if (is_created_) {
    const auto result = store_.results().get(plan_.spec.id);
    throw std::runtime_error("a match that had been created is gone: " +
                             (result ? result->value_or(server::MatchResult{}).message : ""));
  }
  server::Match match = *server::Match::create(plan_.spec, plan_.limits, world_->now);
  if (auto recording = store_.create(plan_.spec.id, match, world_->now)) {
    hold(process, std::move(match), *std::move(recording));
    is_created_ = true;
  }
}

void FakeHost::hold(Process& process, server::Match match, std::unique_ptr<server::File> recording) {
  process.match = std::move(match);
  process.recording = std::move(recording);
  process.recording->on_lock_lost(
      [&process](const server::DiskError& /*error*/) { process.knows_lock_is_lost = true; });
}

/// A process that dies has its sockets closed for it, but not one whose machine does.
void FakeHost::end_process(bool is_silent) {
  if (process_) process_->sockets.close_all(is_silent);
  process_.reset();
  starts_at_ = world_->now + world_->chance.milliseconds(0, 400);
}

void FakeHost::run_match(Process& process, server::Match& match) {
  files_.work();
  if (process.knows_lock_is_lost) {
    store_.release(plan_.spec.id, std::move(process.recording), false);
    end_process(false);
    return;
  }
  if (!process.jobs.empty() && world_->chance.one_in(4)) {
    match.deliver(process.jobs.front(), store_.read_snapshot(plan_.spec.id, process.jobs.front()),
                  world_->now);
    process.jobs.pop_front();
  }
  // A match that is behind may catch up, but one that always asks to be woken must not hang the run.
  for (int round = 0; round < 8 && match.wake_at().value_or(Time::max()) <= world_->now; ++round)
    match.advance(world_->now);
  carry_out(process, match.take_outbox());
  if (!process.is_suspending) give_control(process, match);
  if (is_known_paused_ && match.view().phase == server::Phase::running)
    throw std::runtime_error("a match runs that was said to be paused");
  if (const auto result = process.writes.begin_result_write(world_->now)) {
    process.writes.end_result_write(store_.put_result(*result), world_->now);
    if (!process.writes.has_stored_result) world_->count(Happening::result_retry);
  }
  if (!process.writes.is_empty() || !match.is_done()) return;
  const bool is_rivals = files_.has_lost_lock() && has_rival_resumed_;
  store_.release(plan_.spec.id, std::move(process.recording), process.writes.is_settled(match));
  if (is_rivals && is_retired())
    throw std::runtime_error("a process removed the marker of a match that it had lost");
  process.match.reset();
  process.writes = {};
  world_->tell("server", "the match leaves memory");
}

void FakeHost::give_control(Process& process, server::Match& match) {
  if (controls_.empty()) return;
  const server::Control control = controls_.front();
  if (!process.control_bytes) {
    world_->tell("backend", std::array{"pauses", "resumes", "ends"}.at(sim::index(control)));
    is_known_paused_ = false;
    match.control(control, world_->now);
    carry_out(process, match.take_outbox());
    process.control_bytes = process.writes.appended_bytes;
  }
  if (!process.writes.has_stored(control, *process.control_bytes)) return;
  const auto result = store_.results().get(plan_.spec.id);
  if (control == server::Control::end && !(result && *result))
    throw std::runtime_error("a match that was said to be ended has no result");
  is_known_paused_ = control == server::Control::pause;
  if (match.view().phase == server::Phase::paused) world_->count(Happening::pause);
  process.control_bytes.reset();
  controls_.pop_front();
}

void FakeHost::carry_out(Process& process, server::Outbox outbox) {
  process.writes.appended_bytes += outbox.journal.size();
  process.recording->append(std::move(outbox.journal), [this, &process](std::size_t bytes) {
    process.writes.stored_bytes += bytes;
    if (process.match) process.match->stored(bytes, world_->now);
  });
  process.sockets.carry_out(outbox);
  process.jobs.insert(process.jobs.end(), outbox.jobs.begin(), outbox.jobs.end());
  for (const server::DesyncJob& job : outbox.desyncs) {
    const sim::Result<std::string> report = store_.put_desync_report(plan_.spec.id, job);
    if (!report && files_.is_full()) continue;
    if (!report) throw std::runtime_error("a desync has no report: " + report.error().message);
    world_->count(Happening::desync_report);
  }
  for (const server::MatchLogLine& note : outbox.notes) world_->tell("match", note.text);
  if (!outbox.result) return;
  check_result(*outbox.result);
  process.writes.unstored_result = std::make_shared<const server::MatchResult>(*std::move(outbox.result));
}

void FakeHost::check_result(const server::MatchResult& result) {
  const auto essence = [](const server::MatchResult& each) {
    return std::tuple(each.reason, each.winner, each.last_tick, each.hash, each.units.size());
  };
  if (first_result_ && essence(*first_result_) != essence(result))
    throw std::runtime_error("a restart changed the result");
  if (result.reason == server::EndReason::broken_invariant) throw std::runtime_error(result.message);
  first_result_ = result;
}

void FakeHost::admit(Process& process, server::ClientId id, server::Arrival arrival) {
  if (!process.match || process.is_suspending) {
    process.sockets.reject(id, store_.explain_absence(arrival, {}));
    return;
  }
  arrival.is_vouched_for = plan_.vouches;
  process.is_recovering = false;
  process.match->join(id, std::move(arrival), world_->now);
}

}  // namespace phalanx::testing
