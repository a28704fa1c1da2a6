#include "numbers/arithmetic.hpp"

#include "phalanx/sim/component.hpp"

namespace phalanx::sim {
namespace {

// Not every compiler that games use has a 128-bit integer.
std::uint64_t long_multiply_divide(std::uint64_t a, std::uint64_t b, std::uint64_t divisor) {
  constexpr std::uint64_t half = 0xFFFFFFFFU;
  const std::uint64_t cross = (a >> 32U) * (b & half) + (((a & half) * (b & half)) >> 32U);
  const std::uint64_t other_cross = (a & half) * (b >> 32U) + (cross & half);
  std::uint64_t high = (a >> 32U) * (b >> 32U) + (cross >> 32U) + (other_cross >> 32U);
  std::uint64_t low = a * b;
  if (high == 0) return low / divisor;
  if (high >= divisor) return wide_max;
  for (int round = 0; round < 64; ++round) {
    high = (high << 1U) | (low >> 63U);
    low <<= 1U;
    if (high >= divisor) {
      high -= divisor;
      low |= 1U;
    }
  }
  return low;
}

}  // namespace

std::int64_t multiply_divide(std::int64_t a, std::int64_t b, std::int64_t divisor) {
  if (divisor == 0) return 0;
  const bool negative = ((a < 0) != (b < 0)) != (divisor < 0);
  const bool fits = ((magnitude(a) | magnitude(b)) >> 32U) == 0;
  return with_sign(negative, fits ? quotient(magnitude(a) * magnitude(b), magnitude(divisor))
                                  : long_multiply_divide(magnitude(a), magnitude(b), magnitude(divisor)));
}

Fixed rate_share(Fixed per_second, Duration every, std::int32_t number, std::int32_t tick_rate) {
  if (every.in_turns()) return per_second * every.count;
  const std::int64_t begun = (number - 1) % tick_rate * (every.count % tick_rate) % tick_rate;
  return Fixed::thousandths(divide_down(per_second.wide() * (begun + every.count), tick_rate) -
                            divide_down(per_second.wide() * begun, tick_rate));
}

}  // namespace phalanx::sim
