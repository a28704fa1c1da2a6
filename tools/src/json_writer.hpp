#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "phalanx/sim/fixed.hpp"

namespace phalanx::tools {

/// Writes JSON straight to text. A JSON library would pass each amount through a double and build a
/// tree for every tick.
class JsonWriter {
 public:
  /// '{' or '['.
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& key(std::string_view name);
  JsonWriter& text(std::string_view value);
  JsonWriter& integer(std::int64_t value) { return token(std::to_string(value)); }
  JsonWriter& amount(sim::Fixed value) { return token(sim::to_string(value)); }
  JsonWriter& null() { return token("null"); }
  /// A value or a member that is JSON already.
  JsonWriter& token(std::string_view written);

  [[nodiscard]] std::string finish() && { return std::move(out_); }

 private:
  std::string out_;
  bool needs_comma_ = false;
};

}  // namespace phalanx::tools
