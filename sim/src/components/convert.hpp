#pragma once

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// The holder fights for the team that the effect's source had when it applied the effect, and obeys that
/// source's owner.
class Convert final : public Component {
 public:
  explicit Convert(ComponentSetup& setup)
      : team_(setup.slot<Team>()), seat_(setup.slot<SeatId>()), is_for_good_(setup.is_permanent()) {
    setup.describe("The holder fights for the team of the effect's source, and obeys that source's owner.");
    setup.may_convert();
    setup.hook(Hook::shape);
    setup.foresee({.kind = Prospect::Kind::conversion});
  }

  void start(Instance& instance) const override {
    instance.set(team_, instance.source().team());
    instance.set(seat_, instance.source().seat());
  }

  void shape(const Instance& instance, Shape& shape) const override {
    if (instance.get(team_) != Team::none)
      shape.change_side({instance.get(team_), instance.get(seat_), is_for_good_});
  }

 private:
  Slot<Team> team_;
  Slot<SeatId> seat_;
  bool is_for_good_;
};

}  // namespace phalanx::sim::components
