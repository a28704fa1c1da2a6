#include "maps/element.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "maps/drawing.hpp"
#include "phalanx/content/limits.hpp"
#include "text.hpp"

namespace phalanx::content::maps {

const std::string& Element::text(std::string_view name) const {
  static const std::string absent;
  const auto found = attributes.find(name);
  return found != attributes.end() ? found->second : absent;
}

double Element::number(std::string_view name, double fallback) const {
  // A tile's id with its flips is the largest number that Tiled writes.
  constexpr double largest = 4'294'967'295;
  // Each object reads its template's numbers again, so their length is bounded.
  constexpr std::size_t most_digits = 64;
  const std::string& digits = text(name);
  if (digits.empty()) return fallback;
  double value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + std::min(digits.size(), most_digits), value);
  if (error == std::errc() && end == digits.data() + digits.size() && std::abs(value) <= largest)
    return value;
  throw Fault(origin, "the " + sim::quote(name) + " of this " + tag +
                          " must be a number that fits in 32 bits, not " + sim::quote(digits));
}

std::int64_t Element::integer(std::string_view name, std::int64_t fallback) const {
  const double value = number(name, static_cast<double>(fallback));
  if (value == std::floor(value)) return static_cast<std::int64_t>(value);
  throw Fault(origin, "the " + sim::quote(name) + " of this " + tag + " must be a whole number, not " +
                          sim::quote(text(name)));
}

bool Element::is(std::string_view name) const {
  return text(name) == "true" || text(name) == "1" || child(name) != nullptr;
}

const Element* Element::child(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Element::tag);
  return found != children.end() ? &*found : nullptr;
}

std::string Element::terrain_property() const {
  for (const Element& each : children) {
    if (each.tag == "property" && fold_case(trim(each.text("name"))) == "terrain")
      return trim(each.text("value"));
  }
  return {};
}

Element parse_element(std::string_view text, const sim::Origin& file, std::string_view wanted) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  const bool is_json = first != std::string_view::npos && text[first] == '{';
  Element root = is_json ? parse_json(text, file) : parse_xml(text, file);
  if (root.tag.empty()) root.tag = wanted;
  if (root.tag != wanted)
    throw Fault(root.origin,
                "this is not a Tiled " + std::string(wanted) + ", but a " + sim::quote(root.tag));
  return root;
}

const sim::Origin& ParsePosition::at(std::size_t offset) {
  offset = std::clamp(offset, offset_, text_.size());
  origin_.line = std::max(origin_.line, 1) +
                 static_cast<std::int32_t>(std::ranges::count(text_.substr(offset_, offset - offset_), '\n'));
  offset_ = offset;
  return origin_;
}

void ParsePosition::count(std::size_t depth) {
  if (depth > limits::max_map_depth)
    throw Fault(origin_, "the file is nested more than " + std::to_string(limits::max_map_depth) + " deep");
  if (++parts_ > limits::max_map_parts)
    throw Fault(origin_, "the file has more than " + std::to_string(limits::max_map_parts) +
                             " elements and attributes, which is the limit");
}

}  // namespace phalanx::content::maps
