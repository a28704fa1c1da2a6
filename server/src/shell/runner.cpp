#include "shell/runner.hpp"

#include <asio/post.hpp>

#include <utility>

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {
namespace {

struct NewRecording {
  std::filesystem::path path;
  proto::FileSink sink;
};

sim::Result<NewRecording> create_recording(const std::filesystem::path& folder, const std::string& name) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    return sim::Error{"cannot make the folder " + sim::quote(folder.string()) + ": " + error.message()};
  for (int number = 1;; ++number) {
    const std::string suffix = number == 1 ? ".phx" : fmt::format("-{}.phx", number);
    const std::filesystem::path path = folder / std::filesystem::path(name + suffix).filename();
    auto sink = proto::FileSink::create(path, proto::IfExists::refuse);
    if (sink) return NewRecording{path, *std::move(sink)};
    if (!std::filesystem::exists(std::filesystem::symlink_status(path, error))) return sink.error();
  }
}

}  // namespace

Runner::Runner(Surroundings surroundings, std::string_view name)
    : surroundings_(std::move(surroundings)),
      quoted_name_(sim::quote(name)),
      strand_(asio::make_strand(*surroundings_.io)),
      timer_(strand_) {}

sim::Result<> Runner::open(content::Scenario scenario, const MatchOptions& options,
                           const std::filesystem::path& replays) {
  auto recording = create_recording(replays, scenario.name);
  if (!recording) return recording.error();
  recording_path_ = recording->path;
  recording_ = std::make_unique<proto::FileSink>(std::move(recording->sink));
  auto match = Match::create(std::move(scenario), options, *recording_);
  if (!match) return sim::Error{"match " + quoted_name_ + ": " + match.error().message};
  match_ = std::make_unique<Match>(*std::move(match));
  asio::post(strand_, [this] { tell([](Match& opened, Time now) { opened.advance(now); }); });
  return {};
}

void Runner::admit(ClientId client, Socket socket, Arrival arrival) {
  asio::post(strand_, [this, client, socket = std::move(socket), arrival = std::move(arrival)]() mutable {
    seat(client, std::move(socket), std::move(arrival));
  });
}

void Runner::stop() {
  asio::post(strand_, [this] { tell([](Match& match, Time now) { match.stop(now); }); });
}

void Runner::seat(ClientId client, Socket socket, Arrival arrival) {
  Peer::Handlers handlers{.received =
                              [=, this](std::string_view bytes) {
                                tell([&](Match& match, Time now) { match.receive(client, bytes, now); });
                              },
                          .sent =
                              [=, this](std::size_t bytes) {
                                tell([&](Match& match, Time now) { match.sent(client, bytes, now); });
                              },
                          .gone =
                              [=, this] {
                                peers_.erase(client);
                                tell([&](Match& match, Time now) { match.leave(client, now); });
                              }};
  const auto peer = std::make_shared<Peer>(std::move(socket), strand_, std::move(handlers));
  peer->start();
  if (!match_) {
    peer->send(reject_finished_match().bytes);
    peer->close();
    return;
  }
  peers_.emplace(client, peer);
  tell([&](Match& match, Time now) { match.join(client, std::move(arrival), now); });
}

void Runner::carry_out(Outbox outbox) {
  for (Send& send : outbox.sends) peers_.at(send.client)->send(std::move(send.bytes));
  for (const ClientId client : outbox.closes) peers_.extract(client).mapped()->close();
  for (const SnapshotJob& job : outbox.jobs) rebuild(job);
  for (const Note& note : outbox.notes) {
    surroundings_.log->log(note.is_warning ? spdlog::level::warn : spdlog::level::info, "match {}: {}",
                           quoted_name_, note.text);
  }
  if (outbox.result) surroundings_.ended(*outbox.result, recording_path_);
}

void Runner::rebuild(const SnapshotJob& job) {
  asio::post(*surroundings_.background, [this, job] {
    auto recording = proto::FileSource::open(recording_path_);
    sim::Result<Bytes> snapshot = recording ? rebuild_snapshot(job, *recording) : recording.error();
    asio::post(strand_, [this, job, snapshot = std::move(snapshot)] {
      tell([&](Match& match, Time now) { match.deliver(job, snapshot, now); });
    });
  });
}

void Runner::schedule() {
  if (match_->is_done()) {
    match_.reset();
    recording_.reset();
    timer_.cancel();
    for (const auto& [client, peer] : std::exchange(peers_, {})) peer->close();
    surroundings_.done();
    return;
  }
  const std::optional<Time> due = match_->wake_at();
  if (!due || due == timer_due_) return;
  timer_due_ = due;
  timer_.expires_at(*due);
  timer_.async_wait([this](asio::error_code error) {
    if (error) return;
    timer_due_.reset();
    tell([](Match& match, Time now) { match.advance(now); });
  });
}

}  // namespace phalanx::server
