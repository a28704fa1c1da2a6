#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/content/scenario.hpp"
#include "phalanx/sim/battle.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::server {

/// The deployment phase: where each unit stands for now, and which teams are ready.
class Muster {
 public:
  /// `draft` is the battle as it would begin if nobody placed anything.
  Muster(const content::Deployment& deployment, const sim::Battle& draft, std::uint32_t max_placements);

  /// Why a placement cannot be taken, in words for its sender. They tell nothing of another team.
  [[nodiscard]] std::optional<std::string> objection(sim::Team team, const v1::Placement& placement) const;
  /// Takes one that has no objection. False if it changed nothing.
  bool place(sim::Team team, const v1::Placement& placement);
  void make_ready(sim::Team team) { sides_.at(team).is_ready = true; }

  [[nodiscard]] std::int32_t time_limit_ticks() const { return time_limit_ticks_; }
  [[nodiscard]] bool is_ready(sim::Team team) const;
  [[nodiscard]] bool is_everyone_ready() const;
  /// All that this team may see, or for none a spectator.
  [[nodiscard]] v1::Deployment seen_by(sim::Team team) const;

  /// Rewrites the set-up and its document so that they alone give tick 0. Units keep their ids.
  void write_into(content::Scenario& scenario) const;

 private:
  struct Unit {
    sim::Team team = sim::Team::none;
    sim::UnitTypeId type = sim::UnitTypeId::none;
    sim::Point at;
  };

  struct Side {
    std::optional<content::DeploymentZone> zone;
    bool is_ready = true;
    /// Each move is written to the recording, so there must be an end to them.
    std::int64_t moves_left = 0;
  };

  [[nodiscard]] std::optional<std::string> objection(sim::Team team, const v1::PlacedUnit& placed) const;
  [[nodiscard]] bool moves_anything(const v1::Placement& placement) const;

  std::int32_t time_limit_ticks_;
  /// Unit `n` is at `n - 1`.
  std::vector<Unit> units_;
  std::map<sim::Team, Side> sides_;
  bool has_moved_ = false;
};

}  // namespace phalanx::server
