#pragma once

#include <optional>

#include "match/simulation.hpp"

namespace phalanx::server {

/// One team's view of a battle under fog, tick by tick.
class ViewFeed final : public Feed {
 public:
  ViewFeed(const Simulation& simulation, sim::Team team) : simulation_(&simulation), team_(team) {}

  [[nodiscard]] sim::Tick tick() const override { return simulation_->tick(); }
  [[nodiscard]] std::uint64_t hash() const override { return simulation_->view_of(team_).hash(); }
  [[nodiscard]] const sim::State& state() const override { return simulation_->view_of(team_).state(); }

  /// From now on `advance` must be given each tick, until `sleep`.
  void wake();
  void sleep() { deltas_.reset(); }
  /// Gives the team's part of the tick that has just run. That holds until the next call.
  TickContent advance(const TickContent& whole);

 private:
  const Simulation* simulation_;
  sim::Team team_;
  std::optional<proto::DeltaEncoder> deltas_;
  TickInput input_;
  sim::TickReport report_;
};

}  // namespace phalanx::server
