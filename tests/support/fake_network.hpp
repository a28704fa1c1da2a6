#pragma once

#include <algorithm>
#include <chrono>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "phalanx/client/session.hpp"
#include "phalanx/server/match.hpp"
#include "phalanx/v1/wire.pb.h"
#include "support/served_scenarios.hpp"

namespace phalanx::testing {

template <class Message>
std::string framed(const Message& message) {
  std::string bytes;
  proto::append_frame(bytes, message.SerializeAsString());
  return bytes;
}

inline std::vector<v1::ServerMessage> messages_in(std::string_view stream) {
  proto::FrameReader frames;
  frames.feed(stream);
  std::vector<v1::ServerMessage> messages;
  for (std::optional<std::string_view> frame = *frames.next(); frame; frame = *frames.next()) {
    sim::ensure(messages.emplace_back().ParseFromString(std::string(*frame)), "the server's frames parse");
  }
  return messages;
}

inline v1::ClientMessage mirror_hello() {
  v1::ClientMessage message;
  message.mutable_hello()->set_protocol_version(v1::PROTOCOL_VERSION);
  message.mutable_hello()->set_hash_scheme(std::string(sim::hash_scheme));
  message.mutable_hello()->set_mode(v1::MODE_MIRROR);
  return message;
}

struct FakeDisk {
  /// What a crash leaves.
  std::string bytes;
  /// Written, and waiting while the disk is stalled.
  std::string unstored;
  bool is_stalled = false;
};

/// One client. It is the client library, which may reconnect, or else the test writes `to_server`.
struct FakeClient {
  std::unique_ptr<client::Session> session;
  Notices notices;
  std::string to_server;
  /// All that the server has sent on the present connection, and how much of it has arrived.
  std::string stream;
  std::vector<server::Bytes> sends;
  std::size_t read_bytes = 0;
  bool reads = true;
  /// While false, the library's attempts to connect fail.
  bool can_connect = true;
  bool is_closed = true;

  server::ClientId id{};
  std::optional<server::Greeter> greeter;
  /// The library believes that it has a connection.
  bool is_connected = false;

  [[nodiscard]] const client::Status& status() const { return session->status(); }
  [[nodiscard]] v1::Reason refusal() const { return messages_in(stream).back().refusal().reason(); }
};

/// The real handshake, match logic and client library, on a fake clock, network and disk. Any token in a
/// hello is taken to vouch for its seat, or for the one that is numbered as its team.
class FakeNetwork {
 public:
  explicit FakeNetwork(const content::Scenario& scenario,
                       const server::MatchPolicy& policy = {.wait_for_clients = 1},
                       const server::Limits& limits = {})
      : FakeNetwork(server::MatchSpec{.id = scenario.name, .scenario = scenario, .policy = policy}, limits) {}

  explicit FakeNetwork(server::MatchSpec spec, const server::Limits& limits = {})
      : limits_(limits), match_(*server::Match::create(std::move(spec), limits, now)) {
    carry_out();
  }

  FakeClient& connect(const std::string& first_bytes) {
    FakeClient& fake = clients_.emplace_back();
    open(fake);
    return say(fake, first_bytes);
  }

  FakeClient& say(FakeClient& fake, const std::string& bytes) {
    fake.to_server += bytes;
    settle();
    return fake;
  }

  FakeClient& join(client::Options options = {}) {
    FakeClient& fake = clients_.emplace_back();
    if (options.seed == 0) options.seed = clients_.size();
    fake.session = std::make_unique<client::Session>(std::move(options));
    settle();
    return fake;
  }

  /// Cuts the connection. Unless `may_return`, the library cannot make another.
  void hang_up(FakeClient& fake, bool may_return = false) {
    if (!fake.is_closed) match_.leave(fake.id, now);
    fake.is_closed = true;
    fake.can_connect = may_return;
  }

  /// Kills the server, and starts another on what the disk had stored.
  void restart() {
    for (FakeClient& fake : clients_) fake.is_closed = true;
    jobs_.clear();
    result.reset();
    proto::MemorySource recording(disk.bytes);
    server::Resumed resumed = server::Match::resume(recording, registry_with_wave(), limits_, now);
    if (!resumed.match) throw std::runtime_error(resumed.lost.value_or(server::MatchResult{}).message);
    match_ = *std::move(resumed.match);
    disk = {.bytes = disk.bytes.substr(0, resumed.sound_bytes)};
    settle();
  }

  /// Moves bytes, and does what is due, until nothing is left to do at this time.
  void settle() {
    for (bool moved = true; moved;) {
      moved = carry_out();
      for (FakeClient& fake : clients_) moved = exchange(fake) || moved;
      moved = carry_out() || moved;
      if (match_.wake_at().value_or(server::Time::max()) <= now) {
        match_.advance(now);
        moved = true;
      }
    }
  }

  /// Everybody wakes on time.
  void pass(server::Time::duration time) {
    const server::Time until = now + time;
    settle();
    while (now < until) jump(std::min(next_wake(), until) - now);
  }

  /// Everybody sleeps through it.
  void jump(server::Time::duration time) {
    now += time;
    settle();
  }

  /// Stops early if the match is over, or gives no tick for ten seconds.
  void tick(int count = 1) {
    settle();
    for (int i = 0; i < count && next_tick(); ++i) continue;
  }

  void run_to_end() { tick(std::numeric_limits<int>::max()); }

  server::Match& match() { return match_; }

  FakeDisk disk;
  server::Time now;
  std::size_t bytes_a_write = std::numeric_limits<std::size_t>::max();
  /// While set, snapshot jobs wait.
  bool is_worker_busy = false;
  bool have_tokens_expired = false;

  std::optional<server::MatchResult> result;
  std::vector<std::string> desync_reports;
  int snapshot_jobs = 0;
  /// The sum of all outboxes' tallies.
  server::MetricCounts counts;
  std::string log;

 private:
  [[nodiscard]] server::Time next_wake() const {
    server::Time next = match_.wake_at().value_or(server::Time::max());
    for (const FakeClient& fake : clients_) {
      if (fake.greeter && !fake.is_closed) next = std::min(next, fake.greeter->deadline());
      if (fake.session) next = std::min(next, fake.session->wake_at().value_or(next));
    }
    return std::max(next, now + std::chrono::nanoseconds(1));
  }

  bool next_tick() {
    const std::uint32_t before = counts.ticks;
    const server::Time patience = now + std::chrono::seconds(10);
    while (!result && counts.ticks == before && next_wake() <= patience) jump(next_wake() - now);
    return counts.ticks != before;
  }

  void open(FakeClient& fake) {
    fake.id = server::ClientId{++connections_};
    fake.greeter.emplace(limits_, now);
    fake.to_server.clear();
    fake.stream.clear();
    fake.read_bytes = 0;
    fake.is_closed = false;
  }

  bool exchange(FakeClient& fake) {
    const bool asked = fake.session && drive(fake);
    const std::string up = fake.to_server.substr(0, bytes_a_write);
    fake.to_server.erase(0, up.size());
    if (!fake.is_closed) upload(fake, up);
    if (!fake.reads) return asked || !up.empty();

    const std::string down = fake.stream.substr(fake.read_bytes, bytes_a_write);
    fake.read_bytes += down.size();
    if (!down.empty() && !fake.is_closed) match_.sent(fake.id, down.size(), now);
    if (fake.is_connected) fake.session->receive(down);
    const bool is_cut = fake.is_connected && fake.is_closed && fake.read_bytes == fake.stream.size();
    if (is_cut) {
      fake.is_connected = false;
      fake.session->disconnect("closed");
    }
    return asked || is_cut || !up.empty() || !down.empty();
  }

  bool drive(FakeClient& fake) {
    while (auto notice = fake.session->next(now)) fake.notices.list.push_back(*std::move(notice));
    fake.to_server += fake.session->take_output();
    const client::Request request = fake.session->take_request();
    if (request == client::Request::none) return false;
    if (!fake.is_closed) upload(fake, std::exchange(fake.to_server, {}));
    hang_up(fake, fake.can_connect);
    fake.is_connected = request == client::Request::connect && fake.can_connect;
    if (fake.is_connected) {
      open(fake);
      fake.session->connected();
    } else if (request == client::Request::connect) {
      fake.session->disconnect("unreachable");
    }
    return true;
  }

  void upload(FakeClient& fake, std::string_view bytes) {
    if (!fake.greeter) {
      if (!bytes.empty()) match_.receive(fake.id, bytes, now);
      return;
    }
    server::Greeter::Answer answer = fake.greeter->receive(bytes, now);
    if (std::holds_alternative<server::Greeter::Waiting>(answer)) return;
    fake.greeter.reset();
    if (auto* arrival = std::get_if<server::Arrival>(&answer)) {
      const std::string token = std::exchange(arrival->token, {});
      arrival->is_vouched_for = !token.empty();
      if (!token.empty() && arrival->team) arrival->seat = sim::SeatId{number(*arrival->team)};
      arrival->token_id = token.empty() ? 0 : sim::hash_bytes(token);
      arrival->token_has_expired = !token.empty() && have_tokens_expired;
      match_.join(fake.id, std::move(*arrival), now);
    } else {
      fake.stream += *std::get<server::Rejection>(answer).bytes;
      fake.is_closed = true;
    }
  }

  bool carry_out() {
    server::Outbox outbox = match_.take_outbox();
    for (FakeClient& fake : clients_) {
      for (const server::Send& send : outbox.sends) {
        if (send.client != fake.id || fake.is_closed) continue;
        fake.stream += *send.bytes;
        fake.sends.push_back(send.bytes);
      }
      if (std::ranges::count(outbox.closes, fake.id) > 0) fake.is_closed = true;
    }
    keep_books(outbox);
    disk.unstored += outbox.journal;
    jobs_.insert(jobs_.end(), outbox.jobs.begin(), outbox.jobs.end());
    const bool has_worked = work();
    return store() || has_worked || !outbox.sends.empty() || !outbox.closes.empty();
  }

  void keep_books(server::Outbox& outbox) {
    if (outbox.result) result = std::move(outbox.result);
    for (const server::MatchLogLine& note : outbox.notes) log += note.text + "\n";
    proto::MemorySource recording(disk.bytes);
    for (const server::DesyncJob& job : outbox.desyncs)
      desync_reports.push_back(*describe_desync(job, recording));
    snapshot_jobs += static_cast<int>(outbox.jobs.size());
    counts.ticks += outbox.counts.ticks;
    counts.lateness = std::max(counts.lateness, outbox.counts.lateness);
    counts.late = counts.late || outbox.counts.late;
    counts.commands += outbox.counts.commands;
    counts.desyncs += outbox.counts.desyncs;
    counts.skips_ahead += outbox.counts.skips_ahead;
    counts.refusals.insert(counts.refusals.end(), outbox.counts.refusals.begin(),
                           outbox.counts.refusals.end());
  }

  bool work() {
    if (is_worker_busy || jobs_.empty()) return false;
    proto::MemorySource recording(disk.bytes);
    for (const auto& job : std::exchange(jobs_, {}))
      match_.deliver(job, rebuild_snapshot(job, recording), now);
    return true;
  }

  bool store() {
    if (disk.is_stalled || disk.unstored.empty()) return false;
    disk.bytes += disk.unstored;
    match_.stored(std::exchange(disk.unstored, {}).size(), now);
    return true;
  }

  server::Limits limits_;
  server::Match match_;
  std::deque<FakeClient> clients_;
  std::uint64_t connections_ = 0;
  std::vector<server::SnapshotJob> jobs_;
};

}  // namespace phalanx::testing
