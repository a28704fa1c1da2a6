#pragma once

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"

namespace phalanx::content {

/// The number as exact thousandths. It goes by the decimal digits that were written, so 0.3 is 300 and
/// 1.0005 rounds up, whatever their nearest doubles are. Rounding gets a warning, and a number that has
/// no such form an error.
sim::Node exact_number(double value, const sim::Origin& origin, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
