#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "match/clients.hpp"
#include "match/deployment_ground.hpp"

namespace phalanx::server {

/// Holds where each unit stands for now and which seats are ready, and shows each client its team's part.
class DeploymentPhase {
 public:
  /// `draft` is the battle as it would begin if nobody placed anything.
  DeploymentPhase(Context& context, Journal& journal, const Lifecycle& lifecycle, Clients& clients,
                  const content::Deployment& deployment, const Simulation& draft);

  /// Checks, journals and answers a placement.
  void on_placement(Client& client, v1::Placement placement);
  /// Applies a placement that has passed the checks. Returns false if it changed nothing.
  bool place(sim::SeatId seat, const v1::Placement& placement);
  void make_ready(sim::SeatId seat) { seats_.at(seat).is_ready = true; }
  /// The phase finishes at its time limit, or as soon as every seat is ready.
  [[nodiscard]] Time finishes_at() const;

  [[nodiscard]] Bytes frames_for(const Client& client) const {
    return clients_->frames_for(client, seen_by(client));
  }
  void send_to_all(const Client* except = nullptr);

  /// Rewrites the set-up and its document so that they alone give tick 0. Units keep their ids.
  [[nodiscard]] content::Scenario applied_to(content::Scenario scenario) const;

 private:
  struct Unit {
    sim::Team team = sim::Team::none;
    sim::UnitTypeId type = sim::UnitTypeId::none;
    sim::Point at;
    /// On cells it is the least that there is, or 0, since any body takes just one cell.
    sim::Fixed radius;
    /// This seat may move it. There is none for a unit that is nobody's, or whose spawn comes again.
    sim::SeatId placer = sim::SeatId::none;
  };

  struct TeamState {
    /// These are positions in `units_`, in rising order.
    std::vector<std::size_t> units;
    std::optional<content::DeploymentZone> zone;
    std::int32_t facing = 1;
  };

  struct SeatState {
    sim::Team team = sim::Team::none;
    bool is_ready = true;
    /// Each move is written to the recording, so there must be an end to them.
    std::int64_t moves_left = 0;
  };

  /// Turns an id that the team knows into a position in `units_`. Under fog that is an id of the team's
  /// view, which numbers its own units first and in their order. One that names no unit gives the size.
  [[nodiscard]] std::size_t position_in_units(sim::Team team, std::int32_t id) const;
  /// The id by which a team knows the unit at this position of its own list.
  [[nodiscard]] std::int32_t id_of(const TeamState& team, std::size_t nth) const;
  void note_units(const Simulation& draft);
  void note_ground(const Simulation& draft);
  void snap(sim::Team team, v1::Placement& placement) const;
  /// Says why a placement cannot be taken, in words for its sender that tell nothing of another team.
  [[nodiscard]] std::optional<std::string> check(sim::SeatId seat, const v1::Placement& placement) const;
  [[nodiscard]] std::optional<std::string> check(sim::SeatId seat, const v1::PlacedUnit& placed) const;
  [[nodiscard]] std::optional<std::string> check_overlap(sim::Team placer,
                                                         const v1::Placement& placement) const;
  [[nodiscard]] bool is_ready(sim::SeatId seat) const {
    return !seats_.contains(seat) || seats_.at(seat).is_ready;
  }
  [[nodiscard]] v1::ServerMessage seen_by(const Client& client) const;
  /// Shows a placement to the other players of its team, and charges its sender for that.
  void send_to_allies(Client& sender);
  [[nodiscard]] bool moves_anything(sim::Team team, const v1::Placement& placement) const;

  Context* context_;
  Journal* journal_;
  const Lifecycle* lifecycle_;
  Clients* clients_;
  PlayTime time_limit_;
  /// Unit `n` is at `n - 1`.
  std::vector<Unit> units_;
  std::map<sim::Team, TeamState> teams_;
  std::map<sim::SeatId, SeatState> seats_;
  /// There is none on an open field.
  std::optional<DeploymentGround> ground_;
  bool has_fog_;
  bool has_moved_ = false;
};

}  // namespace phalanx::server
