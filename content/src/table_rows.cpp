#include "table_rows.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>
#include <vector>

#include "phalanx/content/number.hpp"
#include "phalanx/sim/limits.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

using sim::Node;

/// The parts between semicolons, less any empty ones at the end.
std::vector<std::string> split_parts(const TableCell& cell, sim::Diagnostics& diagnostics) {
  const std::string text = plain_forms(cell.text);
  std::vector<std::string> parts;
  for (std::size_t from = 0; from < text.size();) {
    if (parts.size() == sim::limits::max_list_entries) {
      diagnostics.error(cell.origin, "has more than " + std::to_string(parts.size()) + " parts");
      break;
    }
    const std::size_t end = std::min(text.find(';', from), text.size());
    parts.push_back(trim(std::string_view(text).substr(from, end - from)));
    from = end + 1;
  }
  while (!parts.empty() && parts.back().empty()) parts.pop_back();
  return parts;
}

bool may_group_thousands(std::string_view number, std::size_t mark) {
  return mark != std::string::npos && number.size() - mark == 4 && !number.starts_with('0') &&
         !number.starts_with("-0");
}

std::optional<Node> read_cell_number(const std::string& written, const TableCell& cell,
                                     sim::Diagnostics& diagnostics) {
  std::string text = written.substr(written.starts_with('+') && !written.starts_with("+-") ? 1 : 0);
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
  double value = 0;
  const char* end = text.data() + text.size();
  if (const auto read = std::from_chars(text.data(), end, value); read.ec != std::errc{} || read.ptr != end) {
    diagnostics.error(cell.origin,
                      text.empty() ? "a number is missing" : sim::quote(written) + " is not a number");
    return std::nullopt;
  }
  return exact_number(value, cell.origin, diagnostics);
}

Node read_enhance(const TableCell& cell, sim::Diagnostics& diagnostics) {
  Node enhance = Node::make_table(cell.origin);
  for (const std::string& part : split_parts(cell, diagnostics)) {
    if (part.empty()) continue;
    const std::size_t colon = part.find(':');
    const std::string name = trim(part.substr(0, colon));
    if (colon == std::string::npos || name.empty()) {
      diagnostics.error(cell.origin, sim::quote(part) + " must be a name and a number, such as HP:3");
    } else if (enhance.find(name) != nullptr) {
      diagnostics.error(cell.origin, sim::quote(name) + " is named twice");
    } else if (auto amount = read_cell_number(trim(part.substr(colon + 1)), cell, diagnostics)) {
      enhance.set(name, std::move(*amount));
    }
  }
  return enhance;
}

Node read_steps(const TableCell& cell, sim::Diagnostics& diagnostics) {
  const std::optional<Node> steps = read_cell_number(plain_forms(cell.text), cell, diagnostics);
  std::string duration = "permanent";
  if (steps && (steps->kind != Node::Kind::integer || steps->number < -1)) {
    diagnostics.error(
        cell.origin,
        "must be a whole number of steps, 0 for instant or -1 for permanent, not " + sim::quote(cell.text));
  } else if (steps && steps->number >= 0) {
    duration = steps->number == 0 ? "instant" : std::to_string(steps->number) + " steps";
  }
  return Node::make_text(duration, cell.origin);
}

Node read_repeat(const TableCell& cell, sim::Diagnostics& diagnostics) {
  std::string word = fold_case(cell.text);
  const std::size_t point = word.find_first_of(".,");
  if (point == 1 && word.find_first_not_of('0', 2) == std::string::npos) word.resize(1);
  const bool repeats = word == "1" || word == "true" || word == "yes";
  if (!repeats && word != "0" && word != "false" && word != "no") {
    diagnostics.error(cell.origin, "must be 1 or 0, not " + (word.empty() ? "empty" : sim::quote(cell.text)));
  }
  return Node::make_flag(repeats, cell.origin);
}

Node read_function(const std::string& text, const TableCell& cell, sim::Diagnostics& diagnostics) {
  if (text.find_first_not_of("0123456789+-.,") != std::string::npos)
    return Node::make_text(text, cell.origin);
  const std::optional<Node> index = read_cell_number(text, cell, diagnostics);
  if (index && index->kind == Node::Kind::integer) return *index;
  if (index) diagnostics.error(cell.origin, sim::quote(text) + " is neither a function's index nor its name");
  return Node::make_integer(0, cell.origin);
}

void read_work(Node& component, const TableCell& cell, sim::Diagnostics& diagnostics) {
  const std::vector<std::string> parts = split_parts(cell, diagnostics);
  component.set("kind", Node::make_text("work", cell.origin));
  component.set("function", read_function(parts.empty() ? "" : parts.front(), cell, diagnostics));
  Node& parameters = component.set("parameters", Node::make_list(cell.origin));
  for (std::size_t i = 1; i < parts.size(); ++i) {
    parameters.children.push_back(
        read_cell_number(parts[i], cell, diagnostics).value_or(Node::make_integer(0, cell.origin)));
  }
}

}  // namespace

Node read_buff_row(std::span<const TableCell> cells, sim::Diagnostics& diagnostics) {
  Node effect = Node::make_table(cells[0].origin);
  Node component = Node::make_table(cells[4].origin);
  component.set("enhance", read_enhance(cells[1], diagnostics));
  effect.set("duration", read_steps(cells[2], diagnostics));
  component.set("repeat", read_repeat(cells[3], diagnostics));
  read_work(component, cells[4], diagnostics);
  effect.set("components", Node::make_list(cells[4].origin)).children.push_back(std::move(component));
  return effect;
}

Node read_item_row(std::span<const TableCell> cells, sim::Diagnostics& /*diagnostics*/) {
  Node item = Node::make_table(cells[0].origin);
  std::size_t column = 1;
  for (const char* key : {"equip", "consume", "slot"}) {
    const TableCell& cell = cells[column++];
    if (!cell.text.empty()) item.set(key, Node::make_text(cell.text, cell.origin));
  }
  return item;
}

}  // namespace phalanx::content
