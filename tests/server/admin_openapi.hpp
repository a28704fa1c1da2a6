#pragma once

#include <fnmatch.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <string>

/// Holds requests and answers to the part of OpenAPI that docs/openapi.json uses for their shapes.
namespace phalanx::server::openapi {

using nlohmann::json;

inline const json& document() {
  static const json parsed = json::parse(std::ifstream(PHALANX_SOURCE_DIR "/docs/openapi.json"));
  return parsed;
}

inline json resolve(const json& part) {
  if (!part.contains("$ref")) return part;
  return document().at(json::json_pointer(part.at("$ref").get<std::string>().substr(1)));
}

inline bool has_type(const json& value, const std::string& type) {
  return type == "integer" ? value.is_number_integer() : type == value.type_name();
}

inline bool fits(const json& value, const json& written);

inline bool members_fit(const json& value, const json& schema) {
  const json properties = schema.value("properties", json::object());
  const json others = schema.value("additionalProperties", json::object());
  for (const auto& [key, member] : value.items()) {
    const json& own = properties.contains(key) ? properties.at(key) : others;
    if (!own.is_object() || !fits(member, own)) return false;
  }
  const json required = schema.value("required", json::array());
  return std::ranges::all_of(required,
                             [&](const json& key) { return value.contains(key.get<std::string>()); });
}

inline bool fits(const json& value, const json& written) {
  const json schema = resolve(written);
  if (schema.empty()) return true;
  if (schema.contains("oneOf")) {
    return std::ranges::any_of(schema.at("oneOf"), [&](const json& one) { return fits(value, one); });
  }
  if (value.is_null()) return schema.value("nullable", false);
  if (!has_type(value, schema.at("type").get<std::string>())) return false;
  if (schema.contains("enum")) return std::ranges::count(schema.at("enum"), value) == 1;
  if (value.is_array()) {
    return std::ranges::all_of(value, [&](const json& entry) { return fits(entry, schema.at("items")); });
  }
  return !value.is_object() || members_fit(value, schema);
}

inline const json* find_operation(std::string method, const std::string& target) {
  for (char& letter : method) letter = static_cast<char>(letter | ' ');
  const std::string path = target.substr(0, target.find('?'));
  for (const auto& [written, operations] : document().at("paths").items()) {
    std::string pattern = written;
    if (const auto open = pattern.find('{'); open != std::string::npos)
      pattern.replace(open, pattern.find('}') + 1 - open, "?*");
    if (::fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME) == 0 && operations.contains(method))
      return &operations.at(method);
  }
  return nullptr;
}

inline void expect_content_fits(const json& holder, const std::string& text) {
  const json content = resolve(holder).at("content");
  if (!content.contains("application/json")) return;
  EXPECT_TRUE(fits(json::parse(text), content.at("application/json").at("schema")))
      << "not as described: " << text;
}

inline void expect_described(const std::string& method, const std::string& target, const std::string& request,
                             int status, const std::string& answer) {
  const json* operation = find_operation(method, target);
  if (operation == nullptr || status == 404) {
    EXPECT_GE(status, 400) << target;
    EXPECT_TRUE(fits(json::parse(answer), document().at("components").at("schemas").at("Error"))) << answer;
    // A path with an encoded '/' only looks like a route's.
    if (operation == nullptr || answer.find("no_such_route") != std::string::npos) return;
  }
  const json& responses = operation->at("responses");
  ASSERT_TRUE(responses.contains(std::to_string(status))) << method << " " << target << " gave " << status;
  expect_content_fits(responses.at(std::to_string(status)), answer);
  if (status < 300 && !request.empty()) expect_content_fits(operation->at("requestBody"), request);
}

}  // namespace phalanx::server::openapi
