#pragma once

#include <asio/thread_pool.hpp>
#include <spdlog/logger.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>

#include "phalanx/server/match.hpp"
#include "shell/peer.hpp"

namespace phalanx::server {

/// Gives one match its strand, timer, sockets and file. Any thread may call it.
class Runner {
 public:
  /// The callbacks come on the runner's strand.
  struct Surroundings {
    asio::io_context* io = nullptr;
    /// For work that must stay off the ticks' path.
    asio::thread_pool* background = nullptr;
    spdlog::logger* log = nullptr;
    std::function<void(const MatchResult&, const std::filesystem::path&)> ended;
    std::function<void()> done;
  };

  Runner(Surroundings surroundings, std::string_view name);

  /// Makes the recording and the match. Call it once, before the others.
  sim::Result<> open(content::Scenario scenario, const MatchOptions& options,
                     const std::filesystem::path& replays);
  void admit(ClientId client, Socket socket, Arrival arrival);
  void stop();

 private:
  /// Tells the match something, if it is still there, and does what it asks.
  template <class Call>
  void tell(Call call) {
    if (!match_) return;
    call(*match_, real_time());
    carry_out(match_->take_outbox());
    schedule();
  }

  void seat(ClientId client, Socket socket, Arrival arrival);
  void carry_out(Outbox outbox);
  void rebuild(const SnapshotJob& job);
  void schedule();

  Surroundings surroundings_;
  std::string quoted_name_;
  Strand strand_;
  asio::steady_timer timer_;
  std::optional<Time> timer_due_;
  std::filesystem::path recording_path_;
  std::unique_ptr<proto::FileSink> recording_;
  std::unique_ptr<Match> match_;
  std::map<ClientId, std::shared_ptr<Peer>> peers_;
};

}  // namespace phalanx::server
