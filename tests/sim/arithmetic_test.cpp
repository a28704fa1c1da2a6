#include "numbers/arithmetic.hpp"

#include <gtest/gtest.h>

#include <random>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim {
namespace {

TEST(Fixed, PrintsItsShortestExactDecimal) {
  EXPECT_EQ(to_string(Fixed{96'667}), "96.667");
  EXPECT_EQ(to_string(Fixed{-500}), "-0.5");
  EXPECT_EQ(to_string(Fixed{10}), "0.01");
  EXPECT_EQ(to_string(Fixed::whole(100)), "100");
}

TEST(Fixed, SaturatesAlikeOnBothSides) {
  EXPECT_EQ(Fixed::highest() + Fixed{1}, Fixed::highest());
  EXPECT_EQ(Fixed::lowest() - Fixed{1}, -Fixed::highest());
  EXPECT_EQ(Fixed::highest() * Fixed::lowest(), Fixed::lowest());
}

TEST(SquareRoot, IsTheLargestNumberWhoseSquareFits) {
  const auto check = [](std::int64_t value) {
    const auto root = static_cast<std::uint64_t>(square_root(value));
    return root * root <= magnitude(value) && (root + 1) * (root + 1) > magnitude(value);
  };
  for (std::int64_t value = 0; value < 300'000; ++value) ASSERT_TRUE(check(value)) << value;
  for (std::int64_t root = 2; root < 3'000'000'000; root += root / 97 + 1) {
    ASSERT_TRUE(check(root * root - 1) && check(root * root)) << root;
  }
  EXPECT_TRUE(check(wide_max));
}

TEST(MultiplyDivide, AgreesWithWiderArithmetic) {
  __extension__ using Wider = __int128;
  std::mt19937_64 random(1);
  const auto any = [&] {
    const auto bits = static_cast<std::int64_t>(random());
    return bits >> (random() % 64);
  };
  for (int i = 0; i < 100'000; ++i) {
    const std::int64_t a = any();
    const std::int64_t b = any();
    const std::int64_t divisor = any();
    const Wider exact = divisor == 0 ? 0 : std::clamp<Wider>(Wider{a} * b / divisor, -wide_max, wide_max);
    ASSERT_EQ(multiply_divide(a, b, divisor), static_cast<std::int64_t>(exact))
        << a << " " << b << " " << divisor;
  }
}

TEST(RateShare, SumsToTheRateOverAnyWholeSecond) {
  for (const std::int32_t first : {1, 8, 99'999'000}) {
    Fixed sum;
    for (std::int32_t i = first; i < first + 30; ++i)
      sum += rate_share(Fixed{-1001}, Duration::ticks(1), i, 30);
    EXPECT_EQ(sum, Fixed{-1001});
  }
}

}  // namespace
}  // namespace phalanx::sim
