#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace phalanx::proto {

inline std::string little_endian(std::uint64_t value, std::size_t bytes) {
  std::string encoded;
  for (std::size_t i = 0; i < bytes; ++i) encoded.push_back(static_cast<char>(value >> (8 * i)));
  return encoded;
}

inline std::uint64_t read_little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) value = (value << 8U) | static_cast<std::uint8_t>(bytes[i]);
  return value;
}

}  // namespace phalanx::proto
