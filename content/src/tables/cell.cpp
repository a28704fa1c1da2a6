#include "tables/cell.hpp"

#include <charconv>

#include "phalanx/content/number.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

bool may_group_thousands(std::string_view number, std::size_t mark) {
  return mark != std::string::npos && number.size() - mark == 4 && !number.starts_with('0') &&
         !number.starts_with("-0");
}

std::string without_plus(const std::string& number) {
  return number.substr(number.starts_with('+') && !number.starts_with("+-") ? 1 : 0);
}

template <class Number>
std::optional<Number> parse_all(const std::string& text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), end, value);
  return read.ec == std::errc{} && read.ptr == end ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<sim::Node> read_cell_number(const std::string& written, const TableCell& cell,
                                          sim::Diagnostics& diagnostics) {
  std::string text = without_plus(written);
  if (const std::size_t comma = text.find(','); comma != std::string::npos) {
    if (may_group_thousands(text, comma) || !cell.may_have_decimal_comma) {
      diagnostics.error(cell.origin,
                        "the comma in " + sim::quote(written) +
                            " is ambiguous; write numbers as 1500 or 1.5, with ';' between them");
      return std::nullopt;
    }
    text[comma] = '.';
  } else if (cell.may_have_decimal_comma && may_group_thousands(text, text.find('.'))) {
    diagnostics.warn(cell.origin, "the point in " + sim::quote(written) +
                                      " is read as a decimal point; if it groups thousands, leave it out");
  }
  // A long id in `meta` keeps every digit, as it does in TOML.
  if (const auto whole = parse_all<std::int64_t>(text)) return sim::Node::make_integer(*whole, cell.origin);
  const std::optional<double> value = parse_all<double>(text);
  if (!value) {
    diagnostics.error(cell.origin,
                      text.empty() ? "a number is missing" : sim::quote(written) + " is not a number");
    return std::nullopt;
  }
  return exact_number(*value, cell.origin, diagnostics);
}

bool looks_like_number(std::string text) {
  if (text.find_first_not_of("0123456789+-.,eE") != std::string::npos) return false;
  if (const std::size_t comma = text.find(','); comma != std::string::npos) text[comma] = '.';
  return parse_all<double>(without_plus(text)).has_value();
}

std::optional<bool> as_flag(std::string_view text) {
  std::string word = fold_case(text);
  if (word.find_first_of(".,") == 1 && word.find_first_not_of('0', 2) == std::string::npos) word.resize(1);
  if (word == "1" || word == "true" || word == "yes") return true;
  if (word == "0" || word == "false" || word == "no") return false;
  return std::nullopt;
}

std::string as_name(const std::string& text) {
  return text == "TRUE" || text == "FALSE" ? fold_case(text) : text;
}

}  // namespace phalanx::content
