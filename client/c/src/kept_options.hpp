#pragma once

#include <deque>
#include <vector>

#include "phalanx/phalanx.h"
#include "phalanx/sim/unit_options.hpp"

namespace phalanx::c {

/// A unit's options as C reads them, with the lists that they point into.
class KeptOptions {
 public:
  explicit KeptOptions(const sim::UnitOptions& options);
  KeptOptions(const KeptOptions&) = delete;
  KeptOptions& operator=(const KeptOptions&) = delete;
  ~KeptOptions() = default;

  [[nodiscard]] const phx_unit_options* get() const { return &whole_; }

 private:
  phx_action_options keep(const sim::ActionOptions& action, const char* verdict);

  std::vector<phx_reachable_cell> moves_;
  std::deque<std::vector<std::int32_t>> targets_;
  std::deque<std::vector<phx_cell>> cells_;
  std::vector<phx_action_options> abilities_;
  phx_unit_options whole_{};
};

}  // namespace phalanx::c
