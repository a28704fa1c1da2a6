#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/document.hpp"

namespace phalanx::content::maps {

/// A part of a Tiled file, in one form for both of its formats. The tags are those of the XML, but as in the
/// JSON, properties have no wrapper, and a layer or a chunk has its tiles in the attribute `data`.
struct Element {
  std::string tag;
  sim::Origin origin;
  std::map<std::string, std::string, std::less<>> attributes;
  std::vector<Element> children;

  /// Empty if the attribute is absent.
  [[nodiscard]] const std::string& text(std::string_view name) const;
  /// These throw a Fault if the attribute is no such number.
  [[nodiscard]] double number(std::string_view name, double fallback = 0) const;
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback = 0) const;
  /// Whether it has a child with this tag, or an attribute of this name that is true.
  [[nodiscard]] bool is(std::string_view name) const;
  /// The first with this tag, or null.
  [[nodiscard]] const Element* child(std::string_view name) const;
  /// Tiled 1.9 wrote `class` where the releases before and after it write `type`.
  [[nodiscard]] const std::string& class_name() const {
    return text(text("class").empty() ? "type" : "class");
  }
  /// The value of its `terrain` property, or nothing.
  [[nodiscard]] std::string terrain_property() const;
};

/// Parses the XML or the JSON of a "map", a "tileset" or a "template". It throws a Fault if it is another.
Element parse_element(std::string_view text, const sim::Origin& file, std::string_view wanted);

/// What both parsers keep track of: the line that they are on, and the limits.
class ParsePosition {
 public:
  ParsePosition(std::string_view text, sim::Origin file) : text_(text), origin_(std::move(file)) {}

  /// The offsets must not fall from call to call.
  const sim::Origin& at(std::size_t offset);
  /// Counts one more element or attribute.
  void count(std::size_t depth);

 private:
  std::string_view text_;
  sim::Origin origin_;
  std::size_t offset_ = 0;
  std::size_t parts_ = 0;
};

Element parse_xml(std::string_view text, const sim::Origin& file);
/// The root has no tag unless the file tells its type.
Element parse_json(std::string_view text, const sim::Origin& file);

}  // namespace phalanx::content::maps
