#pragma once

#include "phalanx/sim/component.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::sim::components {

/// The holder walks away from the effect's source or toward it, whatever it would choose or is told.
class ForcedWalk final : public Component {
 public:
  explicit ForcedWalk(ComponentSetup& setup) {
    setup.describe("The holder walks away from the effect's source or toward it, whatever it is told.");
    setup.force_walk(setup.required("way", "Which way the holder walks, as seen from the effect's source.")
                         .choice(std::span(way_names).first(2), Way::away));
    setup.foresee(
        {.kind = Prospect::Kind::control, .subject = static_cast<std::int32_t>(bit(Control::move))});
    if (setup.catalog().turns)
      setup.keys().error(
          "needs real time, since nobody walks by itself in turns; use a move action on turn_start");
  }
};

}  // namespace phalanx::sim::components
