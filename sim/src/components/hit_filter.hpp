#pragma once

#include <algorithm>
#include <vector>

#include "phalanx/sim/component.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::sim::components {

/// The optional keys `cause` and `type`, each a name or a list, with which a component picks its hits.
class HitFilter {
 public:
  explicit HitFilter(ComponentSetup& setup)
      : types_(setup.optional("type", "The damage types of the hits that count; all by default.")
                   .ids_in<DamageTypeId>(setup.catalog().damage_types)) {
    // Files cannot name Cause::none, which comes first.
    for (const Field& entry :
         setup.optional("cause", "What must have brought it about; anything by default.").list()) {
      causes_ |= bit(Cause{1 + entry.choice(std::span(cause_names).subspan(1), 0)});
    }
  }

  [[nodiscard]] bool admits(Cause cause, DamageTypeId type) const {
    return (causes_ == 0 || (causes_ & bit(cause)) != 0) &&
           (types_.empty() || std::ranges::find(types_, type) != types_.end());
  }

 private:
  std::vector<DamageTypeId> types_;
  std::uint32_t causes_ = 0;
};

}  // namespace phalanx::sim::components
