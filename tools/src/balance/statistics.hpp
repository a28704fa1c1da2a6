#pragma once

#include <algorithm>
#include <cmath>

namespace phalanx::tools {

/// A figure with its 95% confidence interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

inline constexpr double z_95 = 1.959964;

/// Wilson's score interval, which also holds for rates of 0 and 1.
inline Estimate estimate_rate(double hits, double runs) {
  const double rate = hits / runs;
  const double weight = z_95 * z_95 / runs;
  const double centre = (rate + weight / 2) / (1 + weight);
  const double half = z_95 * std::sqrt((rate * (1 - rate) + weight / 4) / runs) / (1 + weight);
  return {rate, std::clamp(centre - half, 0.0, rate), std::clamp(centre + half, rate, 1.0)};
}

/// How a rate changes between two trials with the same seeds, by Agresti and Min's interval for pairs.
inline Estimate estimate_change(double gained, double lost, double runs) {
  const double pairs = runs + 2;
  const double centre = (gained - lost) / pairs;
  const double half = z_95 * std::sqrt(gained + lost + 1 - (gained - lost) * centre) / pairs;
  return {(gained - lost) / runs, std::max(-1.0, centre - half), std::min(1.0, centre + half)};
}

}  // namespace phalanx::tools
