#pragma once

#include <chrono>
#include <deque>
#include <limits>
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

class FakeDisk final : public proto::Sink {
 public:
  sim::Result<> append(std::string_view more) override {
    if (is_full) return sim::Error{"the disk is full"};
    bytes += more;
    return {};
  }

  std::string bytes;
  bool is_full = false;
};

/// One connection. It has the client library at its far end, or else the test writes `to_server`.
struct FakeClient {
  std::optional<server::Greeter> greeter;
  std::unique_ptr<client::Session> session;
  Notices notices;
  std::string to_server;
  /// All that the server has sent, and how much of it has arrived.
  std::string stream;
  std::vector<server::Bytes> sends;
  std::size_t read_bytes = 0;
  bool reads = true;
  bool is_closed = false;

  [[nodiscard]] const client::Status& status() const { return session->status(); }
  [[nodiscard]] v1::Reason refusal() const { return messages_in(stream).back().refusal().reason(); }
};

/// The real handshake, match logic and client library, on a fake clock, network and disk.
class FakeNetwork {
 public:
  explicit FakeNetwork(content::Scenario scenario,
                       const server::MatchOptions& options = {.wait_for_clients = 1})
      : limits_(options.limits), match_(*server::Match::create(std::move(scenario), options, disk)) {}

  FakeClient& connect(std::string first_bytes) {
    FakeClient& fake = clients_.emplace_back();
    fake.greeter.emplace(limits_, now);
    fake.to_server = std::move(first_bytes);
    settle();
    return fake;
  }

  FakeClient& join(client::Options options = {}) {
    FakeClient& fake = connect({});
    fake.session = std::make_unique<client::Session>(std::move(options));
    settle();
    return fake;
  }

  void hang_up(FakeClient& fake) {
    for (std::size_t i = 0; i < clients_.size(); ++i) {
      if (&clients_[i] == &fake) match_.leave(server::ClientId{i}, now);
    }
    fake.is_closed = true;
  }

  /// Moves bytes, and does what is due, until nothing is left to do at this time.
  void settle() {
    for (bool moved = true; moved;) {
      moved = false;
      for (std::size_t i = 0; i < clients_.size(); ++i)
        moved = exchange(server::ClientId{i}, clients_[i]) || moved;
      if (match_.wake_at().value_or(server::Time::max()) <= now) {
        match_.advance(now);
        moved = true;
      }
      moved = carry_out(match_.take_outbox()) || moved;
    }
  }

  void pass(server::Time::duration time) {
    now += time;
    settle();
  }

  void tick(int count = 1) {
    settle();
    for (int i = 0; i < count && !result; ++i) pass(match_.wake_at().value_or(now) - now);
  }

  /// Stops early if the match is not running.
  void run_to_end() {
    while (!result && match_.wake_at()) tick();
  }

  server::Match& match() { return match_; }

  FakeDisk disk;
  server::Time now;
  std::size_t bytes_a_write = std::numeric_limits<std::size_t>::max();
  /// While set, snapshot jobs wait.
  bool is_worker_busy = false;
  std::optional<server::MatchResult> result;

 private:
  bool exchange(server::ClientId id, FakeClient& fake) {
    if (fake.session) fake.to_server += fake.session->take_output();
    const std::string up = fake.to_server.substr(0, bytes_a_write);
    fake.to_server.erase(0, up.size());
    if (!fake.is_closed) upload(id, fake, up);
    if (!fake.reads) return !up.empty();

    const std::string down = fake.stream.substr(fake.read_bytes, bytes_a_write);
    fake.read_bytes += down.size();
    if (!down.empty()) match_.sent(id, down.size(), now);
    if (fake.session) {
      fake.session->receive(down);
      if (fake.is_closed && fake.read_bytes == fake.stream.size()) fake.session->disconnect("closed");
      while (auto notice = fake.session->next()) fake.notices.list.push_back(*std::move(notice));
      if (fake.status().finished) hang_up(fake);
    }
    return !up.empty() || !down.empty();
  }

  void upload(server::ClientId id, FakeClient& fake, std::string_view bytes) {
    if (!fake.greeter) {
      match_.receive(id, bytes, now);
      return;
    }
    server::Greeter::Answer answer = fake.greeter->receive(bytes, now);
    if (std::holds_alternative<server::Greeter::Waiting>(answer)) return;
    fake.greeter.reset();
    if (auto* arrival = std::get_if<server::Arrival>(&answer)) {
      match_.join(id, std::move(*arrival), now);
    } else {
      fake.stream += *std::get<server::Rejection>(answer).bytes;
      fake.is_closed = true;
    }
  }

  bool carry_out(server::Outbox outbox) {
    for (const server::Send& send : outbox.sends) {
      FakeClient& fake = clients_.at(sim::index(send.client));
      fake.stream += *send.bytes;
      fake.sends.push_back(send.bytes);
    }
    for (const server::ClientId id : outbox.closes) clients_.at(sim::index(id)).is_closed = true;
    if (outbox.result) result = std::move(outbox.result);
    jobs_.insert(jobs_.end(), outbox.jobs.begin(), outbox.jobs.end());
    const bool works = !is_worker_busy && !jobs_.empty();
    if (works) {
      proto::MemorySource recording(disk.bytes);
      for (const auto& job : std::exchange(jobs_, {}))
        match_.deliver(job, rebuild_snapshot(job, recording), now);
    }
    return works || !outbox.sends.empty() || !outbox.closes.empty();
  }

  server::Limits limits_;
  server::Match match_;
  std::deque<FakeClient> clients_;
  std::vector<server::SnapshotJob> jobs_;
};

}  // namespace phalanx::testing
