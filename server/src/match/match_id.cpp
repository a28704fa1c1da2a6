#include <algorithm>

#include "phalanx/server/spec.hpp"

namespace phalanx::server {

bool is_valid_match_id(std::string_view id) {
  constexpr std::size_t max_id_bytes = 64;
  const auto may_begin = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
  };
  const auto may_follow = [&](char c) { return may_begin(c) || c == '-' || c == '_' || c == '.'; };
  return !id.empty() && id.size() <= max_id_bytes && may_begin(id.front()) &&
         std::ranges::all_of(id, may_follow);
}

}  // namespace phalanx::server
