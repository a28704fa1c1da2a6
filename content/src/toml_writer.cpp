#include "phalanx/content/toml_writer.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "phalanx/content/blueprint.hpp"
#include "script.hpp"

namespace phalanx::content {
namespace {

std::string toml_string(const std::string& text) {
  std::ostringstream written;
  const toml::value<std::string> value(text);
  written << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return written.str();
}

std::string toml_key(const std::string& key) {
  constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  return !key.empty() && key.find_first_not_of(bare) == std::string::npos ? key : toml_string(key);
}

/// Wider than a Fixed, as a number in `meta` may be.
std::string toml_decimal(std::int64_t thousandths) {
  const std::string fraction = sim::to_string(sim::Fixed::thousandths(std::abs(thousandths % 1000)));
  return (thousandths < 0 ? "-" : "") + std::to_string(std::abs(thousandths / 1000)) + fraction.substr(1);
}

std::string toml_member(const sim::Node& member) {
  return toml_key(member.key) + " = " + toml_value(member, {"kind", "on"});
}

std::string toml_section(const std::string& heading, const sim::Node& table) {
  std::string text = "\n" + heading + "\n";
  for (const sim::Node& member : table.children) {
    if (member.kind != sim::Node::Kind::list || (member.key != "components" && member.key != "rows")) {
      text += toml_member(member) + "\n";
      continue;
    }
    text += member.key + " = [\n";
    for (const sim::Node& entry : member.children) text += "  " + toml_value(entry, {"kind", "on"}) + ",\n";
    text += "]\n";
  }
  return text;
}

sim::Node amounts_node(const std::vector<sim::Fixed>& amounts) {
  sim::Node list = sim::Node::make_list();
  for (const sim::Fixed amount : amounts) list.children.push_back(sim::Node::make_decimal(amount.raw));
  return list;
}

/// Writes who gives a command, and to whom.
void write_units(const sim::Command& command, sim::Node& entry) {
  using sim::Node;
  if (command.from_seat() != sim::SeatId::none)
    entry.set("seat", Node::make_integer(number(command.from_seat())));
  if (command.unit != sim::UnitId::none) entry.set("unit", Node::make_integer(number(command.unit)));
  if (command.queue) entry.set("queue", Node::make_flag(true));
  if (command.units.empty()) return;
  Node& group = entry.set("units", Node::make_list());
  for (const sim::UnitId member : command.units) {
    // A battle skips a number that no unit can have, and a file may not hold one.
    if (number(member) > 0) group.children.push_back(Node::make_integer(number(member)));
  }
}

}  // namespace

std::string toml_value(const sim::Node& node, std::initializer_list<std::string_view> first) {
  using Kind = sim::Node::Kind;
  if (node.kind == Kind::text) return toml_string(node.text);
  if (node.kind == Kind::integer) return std::to_string(node.number);
  if (node.kind == Kind::decimal) return toml_decimal(node.number);
  if (node.kind == Kind::flag) return node.number != 0 ? "true" : "false";

  std::vector<const sim::Node*> children;
  children.reserve(node.children.size());
  for (const sim::Node& child : node.children) children.push_back(&child);
  std::ranges::stable_sort(children, {},
                           [&](const sim::Node* child) { return std::ranges::find(first, child->key); });
  std::string text;
  for (const sim::Node* child : children)
    text += (text.empty() ? "" : ", ") + (node.kind == Kind::list ? toml_value(*child) : toml_member(*child));
  if (node.kind == Kind::list) return "[" + text + "]";
  return text.empty() ? "{}" : "{ " + text + " }";
}

std::string toml_rules(const sim::Node& rules) {
  std::string text;
  for (const sim::Node& section : rules.children) {
    const std::string name = toml_key(section.key);
    if (name == "rules" || name == "aliases" || name == "map" || name == "computer") {
      text += toml_section("[" + name + "]", section);
      continue;
    }
    const bool is_list = section.kind == sim::Node::Kind::list;
    for (const sim::Node& each : section.children)
      text += toml_section(is_list ? "[[" + name + "]]" : "[" + name + "." + toml_key(each.key) + "]", each);
  }
  return text;
}

std::string toml_command(sim::Tick tick, const sim::Command& command, const sim::Catalog& catalog) {
  using enum sim::CommandKind;
  using sim::Node;
  Node entry = Node::make_table();
  entry.set("tick", Node::make_integer(tick.count));
  if (!sim::is_for_the_battle(command.kind)) write_units(command, entry);

  const std::string key(command_keys.at(sim::index(command.kind)));
  const Node target = Node::make_integer(number(command.target));
  const Node point = amounts_node({command.point.x, command.point.y});
  if (const sim::NameList* names = subjects_of(command.kind, catalog)) {
    entry.set(key, Node::make_text(std::string(names->name(command.subject))));
  } else if (sim::is_for_the_battle(command.kind)) {
    entry.set(key, Node::make_integer(command.subject));
  } else if (sim::is_a_move(command.kind)) {
    entry.set(key, point);
  } else {
    entry.set(key, command.kind == attack ? target : Node::make_flag(true));
  }
  const bool takes_target = command.kind == cast || command.kind == apply || command.kind == custom;
  if (takes_target && command.target != sim::UnitId::none) entry.set("target", target);
  if (command.kind == cast_at || (command.kind == custom && command.point != sim::Point{}))
    entry.set("at", point);
  if (command.kind == custom && !command.arguments.empty())
    entry.set("arguments", amounts_node(command.arguments));
  return toml_value(entry, {"tick", "seat", "unit", "units", key});
}

}  // namespace phalanx::content
