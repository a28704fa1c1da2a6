#include "phalanx/content/number.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "phalanx/sim/limits.hpp"

namespace phalanx::content {
namespace {

/// Up to here a double tells all thousandths apart.
constexpr double largest_exact = 1e12;
constexpr std::size_t kept_places = 3;

/// The shortest digits that read back as the same double.
std::string shortest_digits(double value, std::chars_format format) {
  std::array<char, 400> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format).ptr};
}

}  // namespace

sim::Node exact_number(double value, const sim::Origin& origin, sim::Diagnostics& diagnostics) {
  if (std::isnan(value) || std::abs(value) > largest_exact) {
    const std::string bound = std::to_string(sim::limits::max_value);
    diagnostics.error(origin, "a number must be from -" + bound + " to " + bound + ", not " +
                                  shortest_digits(value, std::chars_format::general));
    return sim::Node::make_integer(1, origin);
  }
  std::string digits = shortest_digits(std::abs(value), std::chars_format::fixed);
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  const bool rounded = digits.size() > point + kept_places;
  digits.resize(point + kept_places + 1, '0');
  const std::int64_t thousandths = (std::stoll(digits) + 5) / 10 * (value < 0 ? -1 : 1);
  if (rounded) {
    diagnostics.warn(origin,
                     shortest_digits(value, std::chars_format::general) + " is rounded to " +
                         shortest_digits(static_cast<double>(thousandths) / 1000, std::chars_format::fixed) +
                         ", since numbers have three decimal places");
  }
  return sim::Node::make_decimal(thousandths, origin);
}

}  // namespace phalanx::content
