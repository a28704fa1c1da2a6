#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace phalanx::tools::load {

struct Tickets {
  std::string match;
  /// A client joins with each.
  std::vector<std::string> tokens;
  std::string spectator_token;
};

struct CrowdTally {
  std::uint64_t verified_ticks = 0;
  /// Those that the server acknowledged.
  std::uint64_t commands = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t failed_clients = 0;
  std::uint64_t reconnects = 0;
  std::uint64_t skips_ahead = 0;
  std::uint64_t matches_finished = 0;
  std::uint64_t stalled_drops = 0;
  std::uint64_t garbage_drops = 0;
};

struct CrowdNews {
  CrowdTally tally;
  /// Since the last news: matches whose clients are all done, and what went wrong, for a person.
  std::vector<std::string> vacated;
  std::vector<std::string> troubles;
};

/// All the clients of a server on loopback, on one thread of their own.
class Crowd {
 public:
  Crowd(std::uint16_t port, std::size_t stalled, std::size_t garbage);
  ~Crowd();

  void play(Tickets tickets);
  /// Throws what the crowd's thread threw.
  CrowdNews news();

 private:
  class Loop;

  std::unique_ptr<Loop> loop_;
};

}  // namespace phalanx::tools::load
