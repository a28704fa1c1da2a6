#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "match/messages.hpp"
#include "match/play_clock.hpp"

namespace phalanx::server {

/// One team's place. It outlasts the connections that take it.
struct Seat {
  std::optional<ClientId> client;
  /// Of its present or last player.
  std::uint64_t client_id = 0;
  bool has_had_player = false;
  /// Its player has not been back since a restart.
  bool is_missed = false;
  bool has_conceded = false;
  PlayTime empty_since{0};
  /// When its player was cut off, unless they said goodbye or have come back.
  std::optional<Time> cut_off_at;
};

/// Who sits where, and who is still in the match.
class Seats {
 public:
  explicit Seats(const sim::Battle& battle);

  [[nodiscard]] std::size_t size() const { return seats_.size(); }
  [[nodiscard]] std::vector<sim::Team> teams() const;
  /// Throws if there is no such seat.
  [[nodiscard]] Seat& operator[](sim::Team team) { return seats_.at(team); }

  /// Team none is a spectator's place. A seat that is taken is given only to one who may replace its player.
  [[nodiscard]] std::variant<sim::Team, Refusal> choose(const Arrival& arrival) const;
  /// Whether each has a player, or needs none.
  [[nodiscard]] bool are_filled() const;
  [[nodiscard]] bool is_anyone_missed() const;
  [[nodiscard]] std::optional<Time> last_cut_off_at() const;

  /// The seats that will forfeit if they stay empty, and have been empty for longest.
  [[nodiscard]] std::optional<PlayTime> longest_empty_since() const;
  [[nodiscard]] std::vector<sim::Team> empty_since(PlayTime time) const;
  /// The teams that have not conceded, and have a living unit.
  [[nodiscard]] std::vector<sim::Team> contenders(const sim::UnitTable& units) const;

 private:
  [[nodiscard]] sim::Team any_seat_for(std::uint64_t client_id) const;

  std::map<sim::Team, Seat> seats_;
};

}  // namespace phalanx::server
