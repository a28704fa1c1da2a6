#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "phalanx/proto/framing.hpp"
#include "phalanx/server/limits.hpp"
#include "phalanx/server/outbox.hpp"

namespace phalanx::server {

/// Anybody can send a hello, so it may take less memory than the frames of one who was let in.
inline constexpr std::size_t max_hello_bytes = std::size_t{64} << 10U;

/// The form in which a client gets its ticks.
struct Encoding {
  bool lockstep = false;
  bool events = false;
  bool zstd = false;
  /// The client gets one message in this many ticks.
  std::int32_t every_ticks = 1;
};

/// A client that speaks our protocol, on its way to a match.
struct Arrival {
  std::string match;
  /// If this is set, `match` is an id, and no scenario's name.
  bool rejoins = false;
  bool spectates = false;
  /// Without a seat, the client gets the first free one: of this team, if there is one.
  std::optional<sim::Team> team;
  std::optional<sim::SeatId> seat;
  /// Under fog, the team whose view a spectator is to get, or none for everything.
  sim::Team view = sim::Team::none;
  Encoding encoding;
  std::vector<std::string> game_code;
  /// The token is secret, so `authorize` takes it out, before a match sees the arrival.
  std::string token;
  /// A token vouches for the seat, so the client replaces whoever is in it.
  bool is_vouched_for = false;
  /// This tells one token from another, and is 0 if there was none.
  std::uint64_t token_id = 0;
  /// Such a token opens only a seat that it has opened before.
  bool token_has_expired = false;
  std::uint64_t client_id = 0;
  std::uint64_t last_judged_sequence = 0;
  std::string build;
  /// The reader holds whatever came after the hello.
  // NOLINTNEXTLINE(readability-redundant-member-init): its constructor is explicit, and lists leave it out.
  proto::FrameReader frames = proto::FrameReader();
};

/// Why a client is turned away. The bytes hold the protocol's Refusal: send them, and close.
struct Rejection {
  Bytes bytes;
  /// The protocol's name for it, such as "token_expired".
  std::string reason;
  /// The log and the client are both given these words.
  std::string why;
};

/// The handshake of one connection, before any match knows of it.
class Greeter {
 public:
  struct Waiting {};
  using Answer = std::variant<Waiting, Arrival, Rejection>;

  Greeter(const Limits& limits, Time now);

  /// Call it with no bytes at `deadline()`. Any answer but `Waiting` is the last.
  Answer receive(std::string_view bytes, Time now);
  [[nodiscard]] Time deadline() const { return deadline_; }

 private:
  proto::FrameReader frames_;
  std::size_t max_later_frame_bytes_;
  Time deadline_;
};

/// `some_names` are matches that the client may have meant.
Rejection reject_unknown_match(std::string_view wanted, std::span<const std::string> some_names);
/// Under fog, the hash is that of the view which the arrival would have had.
Rejection reject_finished_match(const MatchResult& result, const Arrival& arrival = {});
/// This answers for a match that this server is giving up, or that another still owns.
Rejection reject_suspended_match();
/// Sends the client to the match's owner, unless the address is empty.
Rejection reject_match_elsewhere(const std::string& address);
/// The client is to come back, since a build that can run the match may take this one's place.
Rejection reject_unrunnable_match(const std::string& cause);
Rejection reject_too_many_connections(bool from_one_address);

}  // namespace phalanx::server
