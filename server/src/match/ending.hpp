#pragma once

#include <optional>
#include <string>
#include <vector>

#include "match/seats.hpp"
#include "match/simulation.hpp"

namespace phalanx::server {

/// Why a match is to end, unless its battle does so first.
struct EndDecision {
  EndReason reason = EndReason::finished;
  sim::Team winner = sim::Team::none;
  std::string message;
};

/// Decides when a match ends early, and holds its result until the journal has stored it. It alone moves
/// the life cycle to `ending` and to `over`.
class MatchEnding {
 public:
  MatchEnding(Context& context, Journal& journal, Lifecycle& lifecycle, Seats& seats,
              const Simulation& simulation)
      : context_(&context),
        journal_(&journal),
        lifecycle_(&lifecycle),
        seats_(&seats),
        simulation_(&simulation) {}

  /// Returns false if the seat cannot concede, or already has.
  bool concede(sim::SeatId seat, EndReason reason);
  /// Gives the ending that concessions or a replayed recording call for, if they do.
  [[nodiscard]] std::optional<EndDecision> early_decision() const;
  [[nodiscard]] EndDecision never_started() const;

  /// Writes the decision down before it is carried out, so that a restart comes to the same one.
  void note(const EndDecision& decision);
  /// Makes the result from the present tick, and finishes the recording.
  void conclude(const EndDecision& decision);
  /// Completes a result and takes it, but writes nothing, so even a match that failed to `conclude` can end.
  void set_result(MatchResult result);
  /// Puts the result in the outbox, if there is one and the journal is stored.
  void publish_result();

  /// The result is empty until the match has ended, and has no units once it is published.
  [[nodiscard]] const MatchResult& result() const { return result_; }
  [[nodiscard]] std::optional<Time> lingers_until(bool has_clients) const;

 private:
  /// Gives the team that wins once only computers are left: the one contender that no human has deserted.
  [[nodiscard]] sim::Team computers_winner(std::vector<sim::Team> contenders) const;

  Context* context_;
  Journal* journal_;
  Lifecycle* lifecycle_;
  Seats* seats_;
  const Simulation* simulation_;
  MatchResult result_;
  Time published_at_;
};

}  // namespace phalanx::server
