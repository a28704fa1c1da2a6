#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "phalanx/client/address.hpp"
#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/match_phase.hpp"
#include "phalanx/sim/unit_options.hpp"

namespace phalanx::client {

/// A match is paused by the game's backend, and stalled by its disk.
using Phase = sim::MatchPhase;
inline constexpr const auto& phase_names = sim::match_phase_names;

struct PlacedUnit {
  sim::UnitId unit = sim::UnitId::none;
  sim::Point at;
  /// Told by the server, and of no account in `Session::place`.
  sim::UnitTypeId type = sim::UnitTypeId::none;
};

/// The deployment phase as this seat may see it: on joining, in answer to `place` or `ready`, and when a
/// seat gets ready or an ally moves a unit. `Joined` ends it.
struct Deploying {
  std::vector<PlacedUnit> units;
  /// The corners of the team's zone, edges included.
  sim::Point zone_min;
  sim::Point zone_max;
  std::chrono::milliseconds time_left{0};
  /// The teams whose seats are all ready.
  std::vector<sim::Team> ready_teams;
  /// Answers come in the order of the calls.
  bool is_answer = false;
  /// Why that call was refused, in the server's words; empty if it was taken.
  std::string refusal;
  std::vector<sim::SeatId> ready_seats;
  /// The team's other units, which this seat cannot move and must keep clear of.
  std::vector<PlacedUnit> allied_units;
};

/// The client has its seat and its first verified state.
struct Joined {};

/// The state is now that of this tick, and has the server's hash.
struct Ticked {
  sim::Tick tick;
  /// Empty unless `Options::events`, on a tick that had to be mended, and on one that has been told before.
  std::vector<sim::Event> events;
};

/// The client read too slowly, so ticks were left out. The state is now that of `to`.
struct SkippedAhead {
  sim::Tick from;
  sim::Tick to;
};

/// Says why ticks do not come, or that they do again.
struct PhaseChanged {
  Phase phase = Phase::waiting;
};

/// The state of this tick had the wrong hash.
struct Desync {
  sim::Tick tick;
  /// `ours` is the client's value, `theirs` the server's. Empty if the server's state could not be had.
  std::vector<sim::Difference> differences;
};

/// The server has recorded a command, and will run it on this tick.
struct Acknowledged {
  std::uint64_t sequence = 0;
  sim::Tick tick;
};

/// What became of a command. Each has exactly one, before `Ended` or `Failed`.
struct Fate {
  std::uint64_t sequence = 0;
  /// The tick that judged it, or the client's own if none is known to have.
  sim::Tick tick;
  /// "done", another of `sim::verdict_names`, a refusal's name such as "match_over", or one of
  /// - "refused": it did not run, and the reason was lost with a connection;
  /// - "not_sent": the session failed before it went out;
  /// - "unknown": it went out and may have run, but the server can no longer be asked.
  std::string verdict;
  /// Whether `Acknowledged` came first.
  bool acknowledged = false;

  [[nodiscard]] bool ran() const { return verdict == "done"; }
};

/// A connection or an attempt at one has failed, and the session will try again after `delay`.
struct Reconnecting {
  /// Counts from 1 in each outage.
  std::int32_t attempt = 0;
  std::chrono::milliseconds delay{0};
  /// As in `Failed`.
  std::string reason;
  std::string message;
  /// Where the next attempt goes, as in `Session::destination`.
  Address address;
};

/// The client has its seat again and, unless the match is deploying, the verified state of `tick`. After
/// a server's restart that may be a tick which it has passed.
struct Rejoined {
  sim::Tick tick;
};

/// What a seat said, which may be this client's own. It is no part of the state.
struct Said {
  sim::SeatId seat = sim::SeatId::none;
  /// The last tick that the server had run.
  sim::Tick tick;
  /// Any bytes that a player chose, so check them before use and escape them before showing them.
  std::string payload;
  bool to_all = false;
  /// Why nobody got what this client said, such as "saying_too_much"; empty if it was passed on.
  std::string refusal;
};

/// The answer to `Session::ask_options`. The state is that of its tick.
using sim::UnitOptions;

/// The match is over, in whatever way. It may come without `Joined`.
struct Ended {
  /// The protocol's name: "finished", "surrender", "abandoned", "ended_by_backend" and so on.
  std::string reason;
  /// Still running unless the battle is over by its own rules.
  sim::Outcome outcome;
  /// The battle's, or the team that a surrender or an abandonment left.
  sim::Team winner = sim::Team::none;
  sim::Tick tick;
  std::uint64_t hash = 0;
  /// Whether the client's state is that of `tick`, with this hash.
  bool verified = false;
  /// The server's own words, so escape them before showing them.
  std::string message;
};

struct Failed {
  enum class Kind : std::uint8_t {
    refused,          ///< The server turned this client away or dropped it, for good.
    lost,             ///< There is no connection, and the time for reconnecting is used up.
    bad_data,         ///< The server sent what the protocol does not allow.
    history_changed,  ///< The server's match is not the one that this client has verified.
    left,             ///< `Session::leave` was called.
  };

  Kind kind = Kind::lost;
  /// The protocol's name for a refusal, such as "seat_taken", or "no_connection", "silent_server",
  /// "bad_address", "bad_data", "history_changed" or "left".
  std::string reason;
  /// It may hold the server's own words, so escape it before showing it.
  std::string message;
};

/// `Ended` or `Failed` is the last.
using Notice = std::variant<Deploying, Joined, Ticked, SkippedAhead, PhaseChanged, Desync, Acknowledged, Fate,
                            Reconnecting, Rejoined, Ended, Failed, Said, UnitOptions>;

}  // namespace phalanx::client
