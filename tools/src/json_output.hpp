#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>

#include "phalanx/sim/document.hpp"

namespace phalanx::tools {

using Json = nlohmann::ordered_json;

/// Gives a count of thousandths as a JSON number, with no fraction if it is whole.
inline Json amount_json(std::int64_t thousandths) {
  if (thousandths % 1000 == 0) return thousandths / 1000;
  return static_cast<double>(thousandths) / 1000;
}

inline Json document_json(const sim::Node& node) {
  using enum sim::Node::Kind;
  if (node.kind == text) return node.text;
  if (node.kind == integer) return node.number;
  if (node.kind == decimal) return amount_json(node.number);
  if (node.kind == flag) return node.number != 0;
  Json json = node.kind == list ? Json::array() : Json::object();
  for (const sim::Node& child : node.children)
    (node.kind == list ? json.emplace_back() : json[child.key]) = document_json(child);
  return json;
}

/// Bytes that are not UTF-8, which a file's name may have, are replaced. The line has no newline.
inline std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace phalanx::tools
