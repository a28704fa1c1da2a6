#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "rules/ascii.hpp"

namespace phalanx::sim {

inline constexpr std::int64_t millionths_in_one = 1'000'000;

/// Takes an unsigned number such as "12" or "0.25" off the front of `text`, in millionths. One that is
/// past every limit comes back as 10^12 and some.
constexpr std::optional<std::int64_t> take_millionths(std::string_view& text) {
  std::int64_t whole = 0;
  std::int64_t fraction = 0;
  bool any_digit = false;
  for (; !text.empty() && is_digit(text.front()); text.remove_prefix(1)) {
    whole = std::min(whole * 10 + (text.front() - '0'), millionths_in_one * millionths_in_one);
    any_digit = true;
  }
  if (text.size() >= 2 && text[0] == '.' && is_digit(text[1])) {
    text.remove_prefix(1);
    for (std::int64_t worth = millionths_in_one / 10; !text.empty() && is_digit(text.front()); worth /= 10) {
      fraction += worth * (text.front() - '0');
      text.remove_prefix(1);
    }
    any_digit = true;
  }
  if (!any_digit) return std::nullopt;
  return whole * millionths_in_one + fraction;
}

}  // namespace phalanx::sim
