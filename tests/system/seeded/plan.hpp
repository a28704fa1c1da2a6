#pragma once

#include <vector>

#include "system/seeded/fake_device.hpp"

namespace phalanx::testing {

/// The match, its limits and its clients. Timeouts are about a tenth of the defaults, to keep runs short.
struct Plan {
  /// When the faults stop.
  Time calm_at;
  HostPlan host;
  /// The players come first.
  std::vector<DevicePlan> devices;
};

Plan random_plan(Chance& chance);

}  // namespace phalanx::testing
