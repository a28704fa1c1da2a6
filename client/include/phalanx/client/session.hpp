#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "phalanx/client/notice.hpp"
#include "phalanx/client/options.hpp"
#include "phalanx/sim/catalog.hpp"

namespace phalanx::client {

struct Status {
  bool joined = false;
  /// `Ended` or `Failed` has been given.
  bool finished = false;
  /// The state has the wrong hash, and the server's is awaited.
  bool resyncing = false;
  std::string match;
  Mode mode = Mode::mirror;
  /// None for a spectator.
  sim::Team team = sim::Team::none;
  /// The server takes this many of one player's commands for a tick.
  std::uint32_t max_commands_per_tick = 0;
  sim::Tick joined_at_tick;
  sim::Tick tick;
  /// The server's hash of `tick`.
  std::uint64_t hash = 0;
  /// Ticks after `joined_at_tick` that had the right hash without mending.
  std::int32_t verified_ticks = 0;
  std::int32_t desyncs = 0;
  std::uint64_t received_bytes = 0;
};

/// One client's side of a match. It takes and gives bytes, and has no socket, clock or thread.
class Session {
 public:
  /// The first output is the hello.
  explicit Session(Options options);
  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  ~Session();

  /// Bytes from the server, split anywhere. They are only stored: `next` works through them.
  void receive(std::string_view bytes);
  /// No more bytes will come. Those received are still worked through.
  void disconnect(std::string why);
  /// Bytes for the server.
  [[nodiscard]] std::string take_output();

  /// Goes on to the next thing worth telling, by one tick at most. Empty if it needs more bytes.
  [[nodiscard]] std::optional<Notice> next();

  /// Gives the number by which `Acknowledged` and `Fate` name the command.
  sim::Result<std::uint64_t> send(const sim::Command& command);

  [[nodiscard]] const Status& status() const;
  /// Both are empty until `Joined`. The state's cells hold until the next call of `next`.
  [[nodiscard]] const sim::Catalog& catalog() const;
  [[nodiscard]] const sim::State& state() const;

 private:
  class Core;

  std::unique_ptr<Core> core_;
};

}  // namespace phalanx::client
