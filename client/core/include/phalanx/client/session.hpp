#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/client/notice.hpp"
#include "phalanx/client/options.hpp"
#include "phalanx/client/seats.hpp"
#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/facts.hpp"

namespace phalanx::client {

using Time = std::chrono::steady_clock::time_point;

/// So many fit one frame.
inline constexpr std::size_t max_units_per_placement = 2048;

/// `online` once the server has given the seat and a state, or the deployment.
enum class Link : std::uint8_t { connecting, online, reconnecting, closed };
inline constexpr std::array<std::string_view, 4> link_names{"connecting", "online", "reconnecting", "closed"};

/// What a session wants of its owner.
enum class Request : std::uint8_t {
  none,
  connect,  ///< Drop any connection and open one to `destination`. Answer with `connected` or `disconnect`.
  hang_up,  ///< Close the connection, or give up the attempt, after writing the output. It needs no answer.
};

/// Where a session wants its connection to go.
struct Destination {
  /// Its host is empty if it stands for an `Options::address` that was left empty.
  Address address;
  /// The name that a TLS certificate must be for: the host of the address in the options that is this one,
  /// or whose redirects led to it. It never comes from a server.
  std::string server_name;
};

struct Status {
  /// There is a state.
  bool joined = false;
  /// `Ended` or `Failed` has been given.
  bool finished = false;
  /// The state has the wrong hash, and the server's is awaited.
  bool resyncing = false;
  Link link = Link::connecting;
  Phase phase = Phase::waiting;
  std::string match;
  /// Lockstep turns to mirror for good once a server has welcomed the client by `Options::mirror_fallback`.
  Mode mode = Mode::mirror;
  /// None for a spectator.
  sim::Team team = sim::Team::none;
  /// The server takes this many of one player's commands for a tick.
  std::uint32_t max_commands_per_tick = 0;
  sim::Tick joined_at_tick;
  sim::Tick tick;
  /// The server's hash of `tick`.
  std::uint64_t hash = 0;
  /// Ticks after `joined_at_tick` that had the right hash without mending, each counted once. At a lower
  /// rate, only the last of each message can be.
  std::int32_t verified_ticks = 0;
  std::int32_t desyncs = 0;
  /// How often `Rejoined` has come.
  std::int32_t reconnects = 0;
  /// Of the last heartbeat, if one has been answered.
  std::optional<std::chrono::microseconds> round_trip;
  std::uint64_t received_bytes = 0;
  /// None for a spectator.
  sim::SeatId seat = sim::SeatId::none;
  /// The server's limits on `Session::say` and on `Command::units`.
  std::uint32_t max_say_bytes = 0;
  std::uint32_t max_group_units = 0;
  /// Under fog: the team whose view the client gets, and whose ids it uses. None if it gets everything.
  sim::Team view = sim::Team::none;
  /// Under fog: how far a spectator who gets everything is kept behind.
  std::int32_t delay_ticks = 0;
  /// Why a lockstep client has turned to mirror: "simulation_revision" or "fog_needs_mirror".
  std::string mirror_reason;
};

/// One client's side of a match, over as many connections as that takes. It has no socket, clock or
/// thread. At the start, after any other call that changes it, and at `wake_at`, its owner does this:
///
///     while (const auto notice = session.next(now)) show(*notice);
///     write(session.take_output());
///     obey(session.take_request());
class Session {
 public:
  explicit Session(Options options);
  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  ~Session();

  /// Goes on to the next thing worth telling, by one tick at most. Empty if it needs more bytes or time.
  [[nodiscard]] std::optional<Notice> next(Time now);
  /// When `next` has something to do even if no byte comes. It holds once `next` has come back empty.
  [[nodiscard]] std::optional<Time> wake_at() const;
  /// Bytes for the server. There are none without a connection.
  [[nodiscard]] std::string take_output();
  [[nodiscard]] Request take_request();
  /// Read it on each `Request::connect`. While the client is online, it is the server that has the match.
  [[nodiscard]] const Destination& destination() const;

  /// The connection that was asked for is open.
  void connected();
  /// Bytes from the server, split anywhere. They are only stored: `next` works through them.
  void receive(std::string_view bytes);
  /// The connection is gone, or could not be made. Bytes that it brought are still worked through.
  void disconnect(std::string why);

  // These four work from the first `Deploying` or `Joined` on, with or without a connection. What they
  // ask for goes out as fast as the server's limits allow, and again if a connection loses it.

  /// Gives the number by which `Acknowledged`, `Fate` and the recording name the command.
  sim::Result<std::uint64_t> send(const sim::Command& command);
  /// Moves some of the seat's units while the match is deploying, all or none.
  sim::Result<> place(std::span<const PlacedUnit> units);
  /// The seat's units stay where they are.
  sim::Result<> ready();
  /// Gives up, after the commands sent so far.
  sim::Result<> surrender();

  /// Sends a small message of the game's own to the seat's team, or to everyone. `Said` answers it. It needs
  /// a connection and is lost with one, since a late ping on the map would mislead.
  sim::Result<> say(std::string_view payload, bool to_all = false);

  /// Asks what one of the seat's units may do now. `UnitOptions` answers it, in the order of the calls. It
  /// needs a connection and is lost with one, so ask again on `Rejoined`.
  sim::Result<> ask_options(sim::UnitId unit);

  /// Says goodbye for good. The last notice is then `Failed`, of kind `left`.
  void leave();
  /// For the connections to come.
  void set_token(std::string token);

  [[nodiscard]] const Status& status() const;
  /// Empty until `Deploying` or `Joined`.
  [[nodiscard]] const sim::Catalog& catalog() const;
  /// The same. A server of 0.1.0 gives none, so its lists stay empty and every kind of command counts as
  /// taken.
  [[nodiscard]] const sim::Facts& facts() const;
  /// Every seat by id, with its `meta` and who plays it in the present state. Empty until `Deploying` or
  /// `Joined`.
  [[nodiscard]] std::vector<Seat> seats() const;
  /// A table of what the backend gave the match.
  [[nodiscard]] const sim::Node& meta() const;
  /// See `is_turn_of`.
  [[nodiscard]] bool is_my_turn() const { return is_turn_of(state(), status().seat); }
  /// The latest, with its time counted down while the phase is `deploying`. Null from `Joined` on.
  [[nodiscard]] const Deploying* deployment() const;
  /// It has no rows until `Joined`. Its cells hold until the next call of `next`.
  [[nodiscard]] const sim::State& state() const;
  /// It rises when the state is replaced, as by a snapshot. Until then its tables' editions tell what
  /// changes.
  [[nodiscard]] std::uint64_t state_generation() const;

 private:
  class Core;

  std::unique_ptr<Core> core_;
};

}  // namespace phalanx::client
