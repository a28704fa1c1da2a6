#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>

namespace phalanx::tools {

using Json = nlohmann::ordered_json;

/// Gives a count of thousandths as a JSON number, with no fraction if it is whole.
inline Json amount_json(std::int64_t thousandths) {
  if (thousandths % 1000 == 0) return thousandths / 1000;
  return static_cast<double>(thousandths) / 1000;
}

/// Bytes that are not UTF-8, which a file's name may have, are replaced. The line has no newline.
inline std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace phalanx::tools
