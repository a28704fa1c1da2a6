#pragma once

#include <CLI/CLI.hpp>

#include <charconv>
#include <cstdint>
#include <string>
#include <type_traits>

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::sample {

/// Pass this to `transform` for every flag that takes an integer. CLI11 alone would read 010 as 8, and a
/// number too large as the largest that there is.
template <class Number = std::int64_t>
CLI::Validator whole_number(std::type_identity_t<Number> least, std::type_identity_t<Number> most) {
  const auto check = [least, most](std::string& text) -> std::string {
    Number value = 0;
    const char* end = text.data() + text.size();
    const auto read = std::from_chars(text.data(), end, value);
    if (read.ec != std::errc{} || read.ptr != end || value < least || value > most) {
      return "must be a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
             ", not " + sim::quote(text);
    }
    text = std::to_string(value);
    return {};
  };
  return {check, ""};
}

}  // namespace phalanx::sample
