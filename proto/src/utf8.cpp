#include <algorithm>
#include <array>
#include <bit>

#include "phalanx/proto/convert.hpp"

namespace phalanx::proto {
namespace {

/// The bytes of the first character, or 0 if it is not well formed.
std::size_t character_bytes(std::string_view text) {
  constexpr std::array<std::uint32_t, 5> lowest_code{0, 0, 0x80, 0x800, 0x1'0000};

  const auto lead = static_cast<std::uint8_t>(text.front());
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return 1;
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return 0;
  std::uint32_t code = lead & (0x7fU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    const auto byte = static_cast<std::uint8_t>(next);
    if ((byte & 0xc0U) != 0x80) return 0;
    code = (code << 6U) | (byte & 0x3fU);
  }
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < lowest_code[bytes] || code > 0x10'ffff || surrogate ? 0 : bytes;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::size_t bytes = character_bytes(text);
    valid += bytes == 0 ? "\ufffd" : text.substr(0, bytes);
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return valid;
}

}  // namespace phalanx::proto
