#include <boost/nowide/utf/utf.hpp>

#include "phalanx/proto/convert.hpp"

namespace phalanx::proto {

std::string valid_utf8(std::string_view text, std::size_t max_bytes) {
  namespace utf = boost::nowide::utf;
  std::string valid;
  while (!text.empty()) {
    std::string_view::const_iterator next = text.begin();
    const bool is_valid = utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()));
    const std::size_t bytes = is_valid ? static_cast<std::size_t>(next - text.begin()) : 1;
    const std::string_view character = is_valid ? text.substr(0, bytes) : "\ufffd";
    if (character.size() > max_bytes - valid.size()) break;
    valid += character;
    text.remove_prefix(bytes);
  }
  return valid;
}

}  // namespace phalanx::proto
