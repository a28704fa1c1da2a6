#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

#include "phalanx/proto/recording.hpp"

namespace phalanx::tools::view {

using Json = nlohmann::json;

/// A file's name need not be UTF-8.
inline std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline Json fault_json(const std::optional<proto::Fault>& fault) {
  if (!fault) return nullptr;
  return {{"kind", proto::fault_names.at(sim::index(fault->kind))}, {"message", fault->message}};
}

}  // namespace phalanx::tools::view
