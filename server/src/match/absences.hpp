#pragma once

#include <optional>
#include <vector>

#include "match/seats.hpp"

namespace phalanx::server {

/// Says what a match's policy makes of its empty seats: when the computer stands in, and when they forfeit.
/// It keeps nothing, so a restart comes to the same answers from the seats and the battle.
class Absences {
 public:
  Absences(const MatchPolicy& policy, const Lifecycle& lifecycle, const Seats& seats,
           const Simulation& simulation)
      : policy_(&policy), lifecycle_(&lifecycle), seats_(&seats), simulation_(&simulation) {}

  /// Gives a `stand_in` for each seat that has been empty for long enough, and a `hand_back` for each whose
  /// player has returned, unless the battle has had it.
  [[nodiscard]] std::vector<sim::Command> due_handovers() const;

  /// A seat forfeits once it has been empty for `abandon_after` of play time. But while every player who is
  /// still in the match is away, none forfeits before the last, so that dropping later wins nothing.
  [[nodiscard]] std::optional<Time> next_forfeit_at() const;
  [[nodiscard]] std::vector<sim::SeatId> due_to_forfeit() const;

 private:
  [[nodiscard]] PlayTime empty_since(const Seat& seat) const;
  /// Gives nothing if the seat is not on its way to a forfeit.
  [[nodiscard]] std::optional<PlayTime> forfeit_counts_from(const Seat& seat) const;
  /// Says since when the seats that forfeit next have all been empty.
  [[nodiscard]] std::optional<PlayTime> next_forfeit_counts_from() const;

  const MatchPolicy* policy_;
  const Lifecycle* lifecycle_;
  const Seats* seats_;
  const Simulation* simulation_;
};

}  // namespace phalanx::server
