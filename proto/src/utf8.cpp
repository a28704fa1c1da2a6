#include <unicode/utf8.h>

#include "phalanx/proto/convert.hpp"

namespace phalanx::proto {

std::string valid_utf8(std::string_view text, std::size_t max_bytes) {
  std::string valid;
  while (!text.empty()) {
    std::size_t bytes = 0;
    UChar32 code = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the condition is inside ICU's macro.
    U8_NEXT(reinterpret_cast<const std::uint8_t*>(text.data()), bytes, text.size(), code);
    const std::string_view character = code < 0 ? "\ufffd" : text.substr(0, bytes);
    if (character.size() > max_bytes - valid.size()) break;
    valid += character;
    text.remove_prefix(code < 0 ? 1 : bytes);
  }
  return valid;
}

}  // namespace phalanx::proto
