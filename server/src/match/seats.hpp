#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <variant>
#include <vector>

#include "match/lifecycle.hpp"
#include "match/messages.hpp"
#include "match/simulation.hpp"

namespace phalanx::server {

/// A place from which orders are given. It outlasts the connections that take it.
struct Seat {
  sim::SeatId id = sim::SeatId::none;
  sim::Team team = sim::Team::none;
  /// The computer plays it from start to end. A stand-in leaves the seat a human's.
  bool is_computer = false;
  std::optional<ClientId> client;
  /// This is the key of its present or last player.
  std::uint64_t rejoin_key = 0;
  /// This is the last token that took the seat, or 0.
  std::uint64_t token_id = 0;
  bool has_had_player = false;
  bool is_away_since_restart = false;
  /// Once the seat has given up, this is the tick on which the battle is told.
  std::optional<sim::Tick> concedes_on;
  EndReason conceded_by = EndReason::surrender;
  PlayTime empty_since{0};
  /// This is empty if its player said goodbye or has come back.
  std::optional<Time> disconnected_at;

  /// Says whether the seat is a human's, and has not given up.
  [[nodiscard]] bool is_in_play() const { return !is_computer && !concedes_on; }
  [[nodiscard]] bool lacks_player() const { return is_in_play() && !client; }
};

/// Who sits where, and who is still in the match.
class Seats {
 public:
  Seats(const Context& context, Journal& journal, const Lifecycle& lifecycle, const Simulation& simulation);

  /// They come in the order of their numbers.
  [[nodiscard]] auto all() const { return std::views::values(seats_); }
  [[nodiscard]] std::size_t count_humans() const;
  /// Throws if there is no such seat.
  [[nodiscard]] Seat& operator[](sim::SeatId id) { return seats_.at(id); }
  [[nodiscard]] std::vector<SeatStatus> statuses() const;

  /// Seat none is a spectator's place. A seat that is taken is given only to one who may replace its player.
  [[nodiscard]] std::variant<sim::SeatId, Rejection> choose(const Arrival& arrival) const;
  void take(sim::SeatId id, ClientId client, const Arrival& arrival);
  void vacate(sim::SeatId id);
  /// Any seat may have lost a player to a restart, even one whose taking was never stored.
  void on_restart();
  /// A computer's seat counts as filled, and so does one that has conceded.
  [[nodiscard]] bool are_filled() const;
  [[nodiscard]] bool is_anyone_away_since_restart() const;
  [[nodiscard]] std::optional<Time> last_disconnected_at() const;

  void concede(const v1::ConcessionNote& note);
  /// Adds a `concede` for each seat whose concession the battle is due to get on its next tick.
  void add_concessions(std::vector<sim::Command>& commands) const;
  [[nodiscard]] bool plays(sim::SeatId id) const { return seats_.contains(id) && !seats_.at(id).concedes_on; }
  [[nodiscard]] std::optional<EndReason> last_concession() const { return last_concession_; }
  /// A team has given up when it has seats, and all of them have.
  [[nodiscard]] bool has_given_up(sim::Team team) const;
  /// Lists the teams that have not given up, and have a unit that keeps them alive. A team with no
  /// seat, such as a map's wild beasts, is listed only if no other is.
  [[nodiscard]] std::vector<sim::Team> contenders() const;

 private:
  [[nodiscard]] std::variant<sim::SeatId, Rejection> choose_numbered(sim::SeatId id,
                                                                     const Arrival& arrival) const;
  [[nodiscard]] std::variant<sim::SeatId, Rejection> choose_in_team(sim::Team team,
                                                                    std::uint64_t rejoin_key) const;
  /// Gives the seat that knows this key, or else the first free one, or else none.
  [[nodiscard]] sim::SeatId find_seat(std::optional<sim::Team> team, std::uint64_t rejoin_key) const;
  [[nodiscard]] bool has_seats(sim::Team team) const;
  [[nodiscard]] bool has_conceded_in_battle(sim::SeatId id) const;

  const Context* context_;
  Journal* journal_;
  const Lifecycle* lifecycle_;
  const Simulation* simulation_;
  std::map<sim::SeatId, Seat> seats_;
  std::optional<EndReason> last_concession_;
};

/// Gives "seat 2" or "a spectator", for the log.
std::string seat_name(sim::SeatId seat);

/// A placement's or a concession's note leaves its seat out if that is numbered as the team.
template <class Note>
sim::SeatId noted_seat(const Note& note) {
  return sim::SeatId{note.seat() != 0 ? note.seat() : note.team()};
}

template <class Note>
void note_seat(Note& note, sim::SeatId seat, sim::Team team) {
  note.set_team(number(team));
  if (number(seat) != number(team)) note.set_seat(number(seat));
}

}  // namespace phalanx::server
