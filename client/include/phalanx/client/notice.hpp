#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "phalanx/sim/battle.hpp"

namespace phalanx::client {

/// The client has its seat and a verified state.
struct Joined {};

/// The state is now that of this tick, and has the server's hash.
struct Ticked {
  sim::Tick tick;
  /// Empty unless `Options::events`, and on a tick that had to be mended.
  std::vector<sim::Event> events;
};

/// The state of this tick had the wrong hash, and has been replaced by the server's.
struct Desync {
  sim::Tick tick;
  /// `ours` is the client's value, `theirs` the server's.
  std::vector<sim::Difference> differences;
};

/// The server has recorded a command, and will run it on this tick.
struct Acknowledged {
  std::uint64_t sequence = 0;
  sim::Tick tick;
};

/// What became of a command. Each has exactly one, unless the session fails first.
struct Fate {
  std::uint64_t sequence = 0;
  /// The tick that judged it, or the client's own if it never reached the battle.
  sim::Tick tick;
  /// "done", another of `sim::verdict_names`, or a refusal's name such as "too_many_commands".
  std::string verdict;

  [[nodiscard]] bool ran() const { return verdict == "done"; }
};

/// The battle is over, and its last tick verified.
struct Ended {
  sim::Outcome outcome;
};

struct Failed {
  enum class Kind : std::uint8_t {
    refused,      ///< The server turned this client away or dropped it.
    interrupted,  ///< The server ended the match before the battle was over.
    lost,         ///< There is no connection.
    bad_data,     ///< The server sent what the protocol does not allow.
  };

  Kind kind = Kind::lost;
  /// The protocol's name for a refusal or an interruption, such as "seat_taken".
  std::string reason;
  /// It may hold the server's own words, so escape it before showing it.
  std::string message;
};

/// `Ended` or `Failed` is the last.
using Notice = std::variant<Joined, Ticked, Desync, Acknowledged, Fate, Ended, Failed>;

}  // namespace phalanx::client
