#include "tables/buff_rows.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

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
  const std::optional<bool> repeats = as_flag(cell.text);
  if (!repeats) {
    diagnostics.error(cell.origin,
                      "must be 1 or 0, not " + (cell.text.empty() ? "empty" : sim::quote(cell.text)));
  }
  return Node::make_flag(repeats.value_or(false), cell.origin);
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

bool is_numeral(std::string_view text) {
  return text.find_first_not_of("0123456789+-.,") == std::string::npos &&
         text.find_first_of("0123456789") != std::string::npos;
}

/// A space after the colon is the mark of prose, as in "Tier: 2".
bool is_enhancement(std::string_view text) {
  const std::size_t colon = text.find(':');
  return colon != std::string::npos && !is_numeral(text.substr(0, colon)) &&
         is_numeral(text.substr(colon + 1));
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

bool is_part_of_buff_cell(std::string_view heading, std::string_view text, char delimiter) {
  if (heading == "Enhance") return is_enhancement(text);
  return heading == "BuffWorkFunction" && delimiter == ';' && is_numeral(text);
}

}  // namespace phalanx::content
