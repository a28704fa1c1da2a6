#include "tables/cell_value.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "phalanx/sim/limits.hpp"
#include "sources.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

using sim::Node;

constexpr std::array<std::string_view, 6> spreadsheet_errors{"#DIV/0!", "#N/A",  "#NAME?",
                                                             "#NUM!",   "#REF!", "#VALUE!"};

std::string with_replaced(std::string_view text, std::string_view what, char by) {
  std::string replaced;
  for (std::size_t found = text.find(what); found != std::string::npos; found = text.find(what)) {
    replaced.append(text.substr(0, found)).push_back(by);
    text.remove_prefix(found + what.size());
  }
  return replaced.append(text);
}

bool opens_toml(std::string_view text) { return text.substr(0, 1).find_first_of("[{\"") == 0; }

/// The length of the text before the first `;` that is outside all strings and brackets.
std::size_t length_of_toml_part(std::string_view text) {
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == ';' && depth <= 0) return at;
    if (letter == '"' || letter == '\'') at = end_of_toml_string(text, at);
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
  }
  return text.size();
}

/// Where the text may be prose, a `;` with a space after it is the punctuation of a sentence.
std::size_t length_of_part(std::string_view text, bool may_be_prose) {
  const bool is_toml = opens_toml(text.substr(std::min(text.find_first_not_of(" \n"), text.size())));
  std::size_t end = is_toml ? length_of_toml_part(text) : text.find(';');
  while (may_be_prose && end < text.size() - 1 && (text[end + 1] == ' ' || text[end + 1] == '\n'))
    end = text.find(';', end + 1);
  return std::min(end, text.size());
}

void place_at(Node& node, const sim::Origin& origin) {
  node.origin = origin;
  for (Node& child : node.children) place_at(child, origin);
}

std::optional<Node> parse_toml_value(const std::string& text, sim::Diagnostics& diagnostics) {
  std::optional<Node> document = read_toml("value = " + text, {}, diagnostics);
  if (!document) return std::nullopt;
  if (document->children.size() != 1) diagnostics.error({}, "the cell holds more than one value");
  if (diagnostics.errors() > 0) return std::nullopt;
  document->children.front().key.clear();
  return std::move(document->children.front());
}

/// A spreadsheet may curl the quotes that are typed into it.
std::string with_straight_quotes(const std::string& text) {
  const std::string doubles = with_replaced(with_replaced(text, "\u201C", '"'), "\u201D", '"');
  return with_replaced(with_replaced(doubles, "\u2018", '\''), "\u2019", '\'');
}

class CellReader {
 public:
  CellReader(const TableCell& cell, const KeyType& type, sim::Diagnostics& diagnostics)
      : cell_(&cell), type_(type), diagnostics_(&diagnostics) {}

  [[nodiscard]] std::optional<Node> read() const {
    // Prose and TOML strings keep their full-width semicolons.
    const bool is_verbatim = type_.is_free || opens_toml(cell_->text);
    const std::string text = is_verbatim ? cell_->text : with_replaced(cell_->text, "\uFF1B", ';');
    Node list = Node::make_list(cell_->origin);
    bool is_split = false;
    for (std::string_view rest = text; !rest.empty();) {
      const std::size_t length = length_of_part(rest, type_.is_free);
      const std::string part = trim(rest.substr(0, length));
      is_split = is_split || length < rest.size();
      rest.remove_prefix(std::min(length + 1, rest.size()));
      if (part.empty()) continue;
      if (list.children.size() == sim::limits::max_list_entries) {
        diagnostics_->error(cell_->origin,
                            "has more than " + std::to_string(list.children.size()) + " parts");
        return std::nullopt;
      }
      std::optional<Node> value = opens_toml(part) ? read_toml_part(part) : read_plain_part(part);
      if (!value) return std::nullopt;
      list.children.push_back(std::move(*value));
    }
    const bool is_spelt_out = text.find_first_of("[\"") == 0;
    if (is_split || (type_.list && !is_spelt_out)) return list;
    return std::move(list.children.at(0));
  }

 private:
  [[nodiscard]] std::optional<Node> read_toml_part(const std::string& part) const {
    sim::Diagnostics found;
    std::optional<Node> value = parse_toml_value(part, found);
    if (!value && type_.is_free) return Node::make_text(part, cell_->origin);
    if (!value) {
      found = {};
      value = parse_toml_value(with_straight_quotes(part), found);
    }
    for (const sim::Diagnostic& each : found.all()) {
      if (each.severity == sim::Diagnostic::Severity::error) {
        diagnostics_->error(cell_->origin, each.message);
      } else {
        diagnostics_->warn(cell_->origin, each.message);
      }
    }
    if (value) place_at(*value, cell_->origin);
    return value;
  }

  [[nodiscard]] std::optional<Node> read_plain_part(const std::string& part) const {
    if (std::ranges::count(spreadsheet_errors, part) > 0) {
      diagnostics_->error(cell_->origin,
                          sim::quote(part) + " is what a spreadsheet saves when its own formula fails");
      return std::nullopt;
    }
    if (type_.is_free) return read_free_part(part);
    // A spreadsheet may turn a typed minus into a dash.
    const std::string plain = with_replaced(plain_forms(part), "\u2013", '-');
    if (type_.number && looks_like_number(plain)) return read_cell_number(plain, *cell_, *diagnostics_);
    if (const auto flag = type_.flag ? as_flag(part) : std::nullopt)
      return Node::make_flag(*flag, cell_->origin);
    if (!type_.number) return Node::make_text(as_name(part), cell_->origin);
    return read_formula_or_duration(plain);
  }

  /// Nothing says what the key takes, so only what is plainly a number or a flag is one: not 007, nor "No".
  [[nodiscard]] std::optional<Node> read_free_part(const std::string& part) const {
    const std::string word = fold_case(part);
    if (word == "true" || word == "false") return Node::make_flag(word == "true", cell_->origin);
    const std::string plain = plain_forms(part);
    const bool is_code = plain.starts_with('0') && plain.find_first_of("0123456789", 1) == 1;
    const bool has_other_comma = plain.find(',') != std::string::npos && !cell_->may_have_decimal_comma;
    if (is_code || has_other_comma || !looks_like_number(plain)) return Node::make_text(part, cell_->origin);
    return read_cell_number(plain, *cell_, *diagnostics_);
  }

  /// A duration may have a decimal comma, as in `0,5s`.
  [[nodiscard]] std::optional<Node> read_formula_or_duration(std::string text) const {
    const std::string number = text.substr(0, text.find_first_not_of("0123456789,"));
    if (const std::size_t comma = number.find(','); comma != std::string::npos && looks_like_number(number)) {
      if (!read_cell_number(number, *cell_, *diagnostics_)) return std::nullopt;
      text[comma] = '.';
    }
    return Node::make_text(std::move(text), cell_->origin);
  }

  const TableCell* cell_;
  KeyType type_;
  sim::Diagnostics* diagnostics_;
};

}  // namespace

std::optional<Node> read_cell_value(const TableCell& cell, const KeyType& type,
                                    sim::Diagnostics& diagnostics) {
  return CellReader(cell, type, diagnostics).read();
}

}  // namespace phalanx::content
