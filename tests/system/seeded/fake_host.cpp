#include "system/seeded/fake_host.hpp"

#include <stdexcept>

namespace phalanx::testing {

void FakeHost::step() {
  if (!process_ && world_->now >= starts_at_) start();
  if (!process_) return;
  Process& process = *process_;
  for (auto peer = process.peers.begin(); peer != process.peers.end();)
    peer = serve(process, peer->first, peer->second) ? std::next(peer) : process.peers.erase(peer);
  if (process.match) {
    run_match(process, *process.match);
    if (!process.match->is_done()) return;
    process.match.reset();
    is_retired_ = !process.is_suspending;
    world_->tell("server", is_retired_ ? "the match leaves memory" : "the match is suspended");
  } else if (process.is_suspending) {
    end_process(false);
  }
}

bool FakeHost::accept(std::shared_ptr<Wire> wire) {
  if (!process_) return false;
  process_->peers.emplace(server::ClientId{++connections_},
                          Peer{std::move(wire), server::Greeter(plan_.limits, world_->now)});
  return true;
}

void FakeHost::crash() {
  const std::optional<server::Phase> stood = phase();
  if (!stood) return;
  world_->tell("server", "crashes while " + std::string(server::phase_names.at(sim::index(*stood))));
  world_->count(Happening::crash);
  if (!is_created_) world_->count(Happening::crash_in_creation);
  if (is_recovering()) world_->count(Happening::crash_in_recovery);
  if (stood == server::Phase::deploying) world_->count(Happening::crash_in_deployment);
  if (stood == server::Phase::over) world_->count(Happening::crash_in_ending);
  disk_.crash();
  end_process(world_->chance.one_in(4));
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

void FakeHost::start() {
  const std::string bytes = disk_.contents();
  proto::MemorySource recording(bytes);
  server::Resumed resumed = server::Match::resume(recording, {}, plan_.limits, world_->now);
  if (resumed.lost) throw std::runtime_error("the match cannot be resumed: " + resumed.lost->message);
  if (resumed.error) throw std::runtime_error(resumed.error->message);
  Process& process = process_.emplace(Process{});
  if (resumed.match) {
    world_->tell("server", "resumes on tick " + std::to_string(resumed.match->view().tick.count) + ", from " +
                               std::to_string(resumed.sound_bytes) + " of " + std::to_string(bytes.size()) +
                               " bytes");
    disk_.cut(resumed.sound_bytes);
    process.match = std::move(resumed.match);
    process.is_recovering = true;
    return;
  }
  if (is_created_) throw std::runtime_error("a match that had been created is gone");
  disk_.cut(0);
  sim::Result<server::Match> created = server::Match::create(plan_.spec, plan_.limits, world_->now);
  if (!created) throw std::runtime_error(created.error().message);
  process.match = *std::move(created);
}

/// A process that dies has its sockets closed for it, but not one whose machine does.
void FakeHost::end_process(bool is_silent) {
  if (!process_) return;
  for (const auto& [id, peer] : process_->peers) {
    if (is_silent) peer.wire->to_client.sever();
    peer.wire->to_client.close();
  }
  process_.reset();
  starts_at_ = world_->now + world_->chance.milliseconds(0, 400);
}

void FakeHost::run_match(Process& process, server::Match& match) {
  if (const std::size_t bytes = disk_.work(); bytes > 0) match.stored(bytes, world_->now);
  if (!process.jobs.empty() && world_->chance.one_in(4)) {
    const std::string bytes = disk_.contents();
    proto::MemorySource recording(bytes);
    match.deliver(process.jobs.front(), rebuild_snapshot(process.jobs.front(), recording), world_->now);
    process.jobs.pop_front();
  }
  // A match that is behind may catch up, but one that always asks to be woken must not hang the run.
  for (int round = 0; round < 8 && match.wake_at().value_or(Time::max()) <= world_->now; ++round)
    match.advance(world_->now);
  carry_out(process, match.take_outbox());
  if (match.is_stored()) is_created_ = true;
  if (is_created_ && !process.is_suspending) give_control(process, match);
  if (is_known_paused_ && match.view().phase == server::Phase::running)
    throw std::runtime_error("a match runs that was said to be paused");
}

void FakeHost::give_control(Process& process, server::Match& match) {
  if (controls_.empty()) return;
  const server::Control control = controls_.front();
  if (!std::exchange(process.has_given_control, true)) {
    world_->tell("backend", std::array{"pauses", "resumes", "ends"}.at(sim::index(control)));
    is_known_paused_ = false;
    match.control(control, world_->now);
    carry_out(process, match.take_outbox());
  }
  if (!match.is_stored()) return;
  is_known_paused_ = control == server::Control::pause;
  if (match.view().phase == server::Phase::paused) world_->count(Happening::pause);
  process.has_given_control = false;
  controls_.pop_front();
}

void FakeHost::carry_out(Process& process, server::Outbox outbox) {
  disk_.append(std::move(outbox.journal));
  for (const server::Send& send : outbox.sends) {
    const auto peer = process.peers.find(send.client);
    if (peer != process.peers.end()) peer->second.queue += *send.bytes;
  }
  for (const server::ClientId id : outbox.closes) {
    const auto peer = process.peers.find(id);
    if (peer != process.peers.end()) peer->second.closes_by = world_->now + plan_.limits.handshake_time;
  }
  process.jobs.insert(process.jobs.end(), outbox.jobs.begin(), outbox.jobs.end());
  for (const server::DesyncJob& job : outbox.desyncs) {
    const std::string bytes = disk_.contents();
    proto::MemorySource recording(bytes);
    const sim::Result<std::string> report = describe_desync(job, recording);
    if (!report) throw std::runtime_error("a desync has no report: " + report.error().message);
    world_->count(Happening::desync_report);
  }
  for (const server::Note& note : outbox.notes) world_->tell("match", note.text);
  if (outbox.result) keep_result(*std::move(outbox.result));
}

void FakeHost::keep_result(server::MatchResult result) {
  const auto essence = [](const server::MatchResult& each) {
    return std::tuple(each.reason, each.winner, each.last_tick, each.hash, each.units.size());
  };
  if (result_ && essence(*result_) != essence(result))
    throw std::runtime_error("a restart changed the result");
  if (result.reason == server::EndReason::broken_invariant) throw std::runtime_error(result.message);
  result_ = std::move(result);
}

bool FakeHost::serve(Process& process, server::ClientId id, Peer& peer) {
  Wire& wire = *peer.wire;
  for (std::string bytes = wire.to_server.read(); !bytes.empty(); bytes = wire.to_server.read())
    hear(process, id, peer, bytes);
  if (peer.greeter && peer.greeter->deadline() <= world_->now) hear(process, id, peer, {});

  server::Match* const match = process.match && !peer.greeter && !peer.closes_by ? &*process.match : nullptr;
  const std::size_t sent_bytes = wire.to_client.write(peer.queue);
  peer.queue.erase(0, sent_bytes);
  if (match != nullptr && sent_bytes > 0) match->sent(id, sent_bytes, world_->now);

  const bool is_dismissed = peer.closes_by && (peer.queue.empty() || *peer.closes_by <= world_->now);
  if (!is_dismissed && !wire.to_server.has_ended()) return true;
  if (match != nullptr) match->leave(id, world_->now);
  wire.to_client.close();
  return false;
}

void FakeHost::hear(Process& process, server::ClientId id, Peer& peer, std::string_view bytes) {
  if (peer.closes_by) return;
  if (!peer.greeter) {
    if (process.match) process.match->receive(id, bytes, world_->now);
    return;
  }
  server::Greeter::Answer answer = peer.greeter->receive(bytes, world_->now);
  if (std::holds_alternative<server::Greeter::Waiting>(answer)) return;
  peer.greeter.reset();
  if (auto* arrival = std::get_if<server::Arrival>(&answer)) {
    admit(process, id, peer, std::move(*arrival));
  } else {
    reject(peer, std::get<server::Rejection>(answer));
  }
}

void FakeHost::admit(Process& process, server::ClientId id, Peer& peer, server::Arrival arrival) {
  if (process.is_suspending) {
    reject(peer, server::reject_suspended_match());
  } else if (process.match) {
    arrival.is_vouched_for = plan_.vouches;
    process.is_recovering = false;
    process.match->join(id, std::move(arrival), world_->now);
  } else if (result_) {
    reject(peer, server::reject_finished_match(*result_));
  } else {
    throw std::runtime_error("the match left memory with no result");
  }
}

void FakeHost::reject(Peer& peer, const server::Rejection& rejection) {
  peer.queue += *rejection.bytes;
  peer.closes_by = world_->now + plan_.limits.handshake_time;
}

}  // namespace phalanx::testing
