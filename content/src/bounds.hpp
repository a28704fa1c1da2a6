#pragma once

#include <cstdint>
#include <string>

#include "phalanx/content/expectation.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::content {

/// Each reads a number, or a table with `min`, `max` or both. Amounts may be far larger than those of the
/// rules, since sums are.
Bounds read_amount_bounds(const sim::Field& field);
Bounds read_count_bounds(const sim::Field& field, std::int32_t most);

std::string spell_thousandths(std::int64_t thousandths);
/// "96.667", "{ min = 1, max = 2 }" or "{ max = 2 }".
std::string spell_bounds(const Bounds& bounds);

}  // namespace phalanx::content
