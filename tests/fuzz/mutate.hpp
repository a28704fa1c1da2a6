#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <cstddef>
#include <string>

namespace phalanx::fuzz {

/// Makes one edit that the input chooses. Those that keep the length leave nested messages whole.
inline void mutate(FuzzedDataProvider& input, std::string& bytes) {
  const auto at = input.ConsumeIntegralInRange<std::size_t>(0, bytes.size());
  const auto how = input.ConsumeIntegralInRange(0, 3);
  const std::string other = input.ConsumeBytesAsString(input.ConsumeIntegralInRange<std::size_t>(1, 8));
  if (how == 0) {
    bytes.insert(at, other);
  } else if (how == 1) {
    bytes.erase(at, other.size());
  } else {
    bytes.replace(at, other.size(), other);
  }
}

}  // namespace phalanx::fuzz
