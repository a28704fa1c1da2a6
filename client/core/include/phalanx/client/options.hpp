#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "phalanx/client/address.hpp"
#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/registry.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::client {

enum class Mode : std::uint8_t {
  mirror,    ///< Applies the server's deltas to a replica.
  lockstep,  ///< Gets only commands, and runs the simulation itself.
};

/// Damage to the client's own state just before it checks a tick, to show that desyncs are caught. At a
/// lower rate it waits for the end of the message that covers the tick.
struct Fault {
  sim::Tick tick;
  std::function<void(sim::State&)> change;
};

/// Adds one hit point to the first unit, or with no unit left changes the clock.
Fault one_wrong_cell(sim::Tick tick);

struct Timing {
  /// How long one outage may last. With 0 the session never reconnects. The default is twice the 90 s
  /// for which a dead node's locks on NFS keep another server from taking over its matches.
  std::chrono::milliseconds reconnect_for{180'000};
  /// The longest wait before an attempt doubles from the first to the last. Chance takes off up to half.
  std::chrono::milliseconds first_backoff{100};
  std::chrono::milliseconds last_backoff{5'000};
  /// Shortened to a third of the server's idle timeout.
  std::chrono::milliseconds ping_every{1'000};
  /// A connection, or an attempt at one, is lost once no byte has answered it for this long.
  std::chrono::milliseconds silence{10'000};
  /// Whether to try again although no server has ever answered. A wrong address is then slow to show.
  bool retry_first_connection = false;
};

struct Options {
  /// May be empty if the server has one match.
  std::string match;
  /// Asks for the first free seat of this team. With no team and no `seat`, the client takes the first free
  /// seat of any, or watches if there is none.
  sim::Team team = sim::Team::none;
  bool spectate = false;
  /// A join token, which names the match and the seat.
  std::string token;
  /// Names this build in the server's desync reports. Only its first 128 bytes are sent.
  std::string build;
  /// Gives the backoff's jitter and the id by which the server knows this client again, so each client
  /// needs its own. `Connection` replaces 0 by a random one.
  std::uint64_t seed = 0;
  Timing timing;
  Mode mode = Mode::mirror;
  bool events = true;
  bool zstd = true;
  /// Mirror only: with 3, one message covers three ticks, and has the events of all. At most 10.
  std::int32_t every_ticks = 1;
  /// The game's own components, which only lockstep needs.
  sim::Registry registry;
  std::vector<Fault> faults;
  /// Bounds one message, after joining its parts and after decompressing it.
  std::size_t max_message_bytes = std::size_t{1} << 30;
  /// Bounds the state, at four bytes a cell. The default admits the largest battle.
  std::size_t max_state_cells = 512'000'000;
  /// Bounds the ticks that are held back while a snapshot is awaited.
  std::size_t max_held_bytes = std::size_t{256} << 20;
  /// Bounds the commands that await their fate, and likewise the placements that await their answer.
  std::size_t max_open_commands = 65'536;

  /// The server to try first, for a session on your own sockets. `Connection` puts its own here.
  Address address;
  /// More servers that may have the match or know where it is, each as HOST:PORT. Any of them may be sent
  /// the token.
  std::vector<std::string> other_addresses;
  /// Whether a server may send the client, and so its token, to an address that is not among those above.
  bool follow_redirects = true;
  /// Whether a lockstep client that is refused for its revision, or for fog, goes on as a mirror. See
  /// `Status::mode`.
  bool mirror_fallback = true;
  /// Asks for this very seat, whatever `team` is.
  sim::SeatId seat = sim::SeatId::none;
  /// Watches, and under fog asks for this team's view. A spectator's token decides that by itself.
  sim::Team view = sim::Team::none;
};

}  // namespace phalanx::client
