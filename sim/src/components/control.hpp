#pragma once

#include "phalanx/sim/component.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::sim::components {

/// Keeps the holder from acting, moving, casting or using items, or enemies from targeting it.
class ControlFlags final : public Component {
 public:
  explicit ControlFlags(ComponentSetup& setup) {
    setup.describe("Stuns, roots, silences or hides the holder.");
    for (const Field& entry : setup
                                  .required("blocks",
                                            "What the holder cannot do. `act` stops attacks and casts, and "
                                            "`targeting` hides it from enemies.")
                                  .list())
      blocks_ |= bit(entry.choice(control_names, Control::act));
    setup.may_block(blocks_);
    setup.foresee({.kind = Prospect::Kind::control, .subject = static_cast<std::int32_t>(blocks_)});
    setup.hook(Hook::shape);
  }

  void shape(const Instance& /*instance*/, Shape& shape) const override { shape.block(blocks_); }

 private:
  std::uint32_t blocks_ = 0;
};

}  // namespace phalanx::sim::components
