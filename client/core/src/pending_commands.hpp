#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "connection_state.hpp"

namespace phalanx::client {

/// Holds each command from `send` until its fate. A sequence number stays with its command on every
/// connection, which is how the server runs it at most once. `now` is the tick of the client's state.
class PendingCommands {
 public:
  explicit PendingCommands(std::deque<Notice>& notices) : notices_(notices) {}

  [[nodiscard]] std::size_t size() const { return open_.size(); }
  [[nodiscard]] bool has_unwritten() const { return written_ < open_.size(); }
  [[nodiscard]] std::uint64_t last_judged_sequence() const;

  std::uint64_t add(const sim::Command& command);
  /// Writes as many as the server will take without refusing one.
  void write_to(ConnectionState& connection, sim::Tick now);

  void on_welcome(const v1::Welcome& welcome);
  /// The snapshot after a welcome has passed its checks, so what that welcome said can be told.
  void on_joined(sim::Tick now);
  void on_acknowledgement(const v1::Acknowledgement& acknowledgement, sim::Tick now);
  void on_tick(const v1::Tick& tick, sim::Tick now);
  void on_skip(const v1::Snapshot& snapshot, sim::Tick now);
  void on_end(const Ended& ended, sim::Tick now);
  void on_failure(sim::Tick now);

 private:
  using Fates = google::protobuf::RepeatedPtrField<v1::CommandFate>;

  struct Entry {
    sim::Command command;
    bool was_sent = false;
    std::optional<sim::Tick> runs_on;
  };
  using Entries = std::map<std::uint64_t, Entry>;

  void learn(const Fates& fates);
  /// Returns false if no such command of ours is with the server.
  bool acknowledge(std::uint64_t sequence, sim::Tick tick);
  void judge(std::uint64_t sequence, sim::Tick tick, v1::Verdict verdict);
  Entries::iterator settle(Entries::iterator entry, sim::Tick tick, std::string verdict);

  std::deque<Notice>& notices_;
  sim::SeatId seat_ = sim::SeatId::none;
  Entries open_;
  std::uint64_t last_given_ = 0;
  /// The server has those up to this one, or they are on their way; `written_` of them are open.
  std::uint64_t last_written_ = 0;
  std::size_t written_ = 0;
  std::size_t max_written_ = 1;

  Fates welcome_fates_;
  std::uint64_t welcome_last_sequence_ = 0;
  /// Commands that an earlier holder of the seat left waiting. They count against its limit until then.
  std::size_t inherited_ = 0;
  sim::Tick inherited_until_;
};

}  // namespace phalanx::client
