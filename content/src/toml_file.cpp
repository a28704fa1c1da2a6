#include <toml++/toml.h>

#include <algorithm>
#include <string>

#include "phalanx/content/number.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/sim/limits.hpp"
#include "sources.hpp"

namespace phalanx::content {
namespace {

std::string too_deep() {
  return "values are nested more than " + std::to_string(sim::limits::max_document_depth) + " deep";
}

/// toml++ bounds the nesting of brackets but not of dotted keys, where it would run out of stack.
std::optional<std::size_t> find_overlong_key(std::string_view text) {
  std::size_t dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') at = end_of_toml_string(text, at);
    if (letter == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (letter == '=' || letter == ',' || letter == '\n') dots = 0;
    if (letter == '.' && ++dots > sim::limits::max_document_depth) return at;
  }
  return std::nullopt;
}

class TomlConverter {
 public:
  TomlConverter(const sim::Origin& file, sim::Diagnostics& diagnostics)
      : file_(file.file), diagnostics_(&diagnostics) {}

  [[nodiscard]] sim::Origin at(const toml::source_region& region) const {
    return {file_, static_cast<std::int32_t>(region.begin.line)};
  }

  [[nodiscard]] sim::Node convert(const toml::node& value, std::size_t depth) const {
    const sim::Origin origin = at(value.source());
    if (depth > sim::limits::max_document_depth) {
      diagnostics_->error(origin, too_deep());
      return sim::Node::make_table(origin);
    }
    if (const auto* table = value.as_table()) return convert_table(*table, depth);
    if (const auto* array = value.as_array()) return convert_array(*array, depth);
    if (const auto* text = value.as_string()) return sim::Node::make_text(text->get(), origin);
    if (const auto* integer = value.as_integer()) return sim::Node::make_integer(integer->get(), origin);
    if (const auto* flag = value.as_boolean()) return sim::Node::make_flag(flag->get(), origin);
    if (const auto* real = value.as_floating_point()) return exact_number(real->get(), origin, *diagnostics_);
    diagnostics_->error(origin, "a date or a time of day has no meaning here; put it in quotes");
    return sim::Node::make_text("", origin);
  }

 private:
  [[nodiscard]] sim::Node convert_table(const toml::table& table, std::size_t depth) const {
    sim::Node node = sim::Node::make_table(at(table.source()));
    for (const auto& [key, member] : table) node.set(std::string(key.str()), convert(member, depth + 1));
    return node;
  }

  [[nodiscard]] sim::Node convert_array(const toml::array& array, std::size_t depth) const {
    sim::Node node = sim::Node::make_list(at(array.source()));
    node.children.reserve(array.size());
    for (const toml::node& entry : array) node.children.push_back(convert(entry, depth + 1));
    return node;
  }

  std::shared_ptr<const std::string> file_;
  sim::Diagnostics* diagnostics_;
};

}  // namespace

std::size_t end_of_toml_string(std::string_view text, std::size_t at) {
  const char mark = text[at];
  const std::size_t marks = text.substr(at, 3) == std::string(3, mark) ? 3 : 1;
  const std::string closing(marks, mark);
  for (at += marks; at < text.size(); ++at) {
    if (mark == '"' && text[at] == '\\') {
      ++at;
    } else if (text.substr(at, marks) == closing) {
      return marks == 1 ? at : std::min(text.find_first_not_of(mark, at), text.size()) - 1;
    }
  }
  return text.size();
}

std::optional<sim::Node> read_toml(std::string_view text, const sim::Origin& file,
                                   sim::Diagnostics& diagnostics) {
  if (const auto at = find_overlong_key(text)) {
    const auto line = std::ranges::count(text.substr(0, *at), '\n') + 1;
    diagnostics.error({file.file, static_cast<std::int32_t>(line)}, too_deep());
    return std::nullopt;
  }
  const TomlConverter converter(file, diagnostics);
  try {
    return converter.convert(toml::parse(text), 0);
  } catch (const toml::parse_error& error) {
    diagnostics.error(converter.at(error.source()),
                      "this is not valid TOML: " + printable(error.description()));
    return std::nullopt;
  }
}

}  // namespace phalanx::content
