#include "phalanx/sim/keys.hpp"

#include <algorithm>
#include <utility>

#include "phalanx/sim/limits.hpp"

namespace phalanx::sim {
namespace {

std::string describe_value(const Node& node) {
  switch (node.kind) {
    case Node::Kind::table: return "a table";
    case Node::Kind::list: return "a list";
    case Node::Kind::text: return "the text " + quote(node.text);
    case Node::Kind::integer: return std::to_string(node.number);
    case Node::Kind::flag: return node.number != 0 ? "true" : "false";
    case Node::Kind::decimal: break;
  }
  const Fixed fraction = Fixed::thousandths(node.number % Fixed::scale);
  const std::string digits = to_string(std::max(fraction, -fraction)).substr(1);
  return (node.number < 0 && node.number > -Fixed::scale ? "-" : "") +
         std::to_string(node.number / Fixed::scale) + digits;
}

std::string join_names(std::span<const std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : ", ").append(name);
  return text;
}

std::string advice_on_key(std::string_view key, std::span<const std::string> known,
                          const Diagnostics& diagnostics) {
  const std::string home(diagnostics.home_of(key));
  if (home.empty()) return diagnostics.suggest(key, known);
  const std::string guessed = diagnostics.guess(key, known);
  return (guessed.empty() ? "; it belongs " : guessed + " If not, it belongs ") + home;
}

using Form = ValueForm::Kind;
using Presence = KeyListener::Presence;

Origin origin_of(const Node* node) { return node != nullptr ? node->origin : Origin{}; }

}  // namespace

Field::Field(const Node* node, std::string name, Diagnostics& diagnostics)
    : node_(node), name_(std::move(name)), diagnostics_(&diagnostics) {}

const Node* Field::node() const {
  if (node_ != nullptr && diagnostics_->listener() != nullptr) diagnostics_->listener()->on_inspected(*node_);
  return node_;
}

bool Field::is(Node::Kind kind) const { return node() != nullptr && node_->kind == kind; }

void Field::declare(const ValueForm& form) const {
  if (node_ != nullptr && diagnostics_->listener() != nullptr)
    diagnostics_->listener()->on_read(*node_, form);
}

void Field::error(std::string_view complaint) const {
  diagnostics_->error(origin_of(node_), quote(name_).append(" ").append(complaint));
}

void Field::warn(std::string_view complaint) const {
  diagnostics_->warn(origin_of(node_), quote(name_).append(" ").append(complaint));
}

bool Field::expect(Node::Kind kind, std::string_view wanted) const {
  if (node_ != nullptr && node_->kind != kind) {
    error("must be " + std::string(wanted) + ", not " + describe_value(*node_));
  }
  return has_kind(kind);
}

bool Field::flag(bool fallback) const {
  declare({Form::flag});
  return expect(Node::Kind::flag, "true or false") ? node_->number != 0 : fallback;
}

std::string Field::text(std::string_view fallback) const {
  declare({Form::text});
  return expect(Node::Kind::text, "text in quotes") ? node_->text : std::string(fallback);
}

std::int32_t Field::integer(std::int32_t least, std::int32_t most, std::int32_t fallback) const {
  declare({Form::integer, least, most});
  if (!expect(Node::Kind::integer, "a whole number")) return fallback;
  if (node_->number >= least && node_->number <= most) return static_cast<std::int32_t>(node_->number);
  error("must be from " + std::to_string(least) + " to " + std::to_string(most) + ", not " +
        describe_value(*node_));
  return fallback;
}

Fixed Field::number_within(std::int32_t bound, Fixed fallback) const {
  const bool decimal = has_kind(Node::Kind::decimal);
  if (!decimal && !expect(Node::Kind::integer, "a number")) return fallback;
  const std::int64_t most = decimal ? std::int64_t{bound} * Fixed::scale : bound;
  if (node_->number < -most || node_->number > most) {
    error("must be from -" + std::to_string(bound) + " to " + std::to_string(bound) + ", not " +
          describe_value(*node_));
    return fallback;
  }
  return Fixed::thousandths(decimal ? node_->number : node_->number * Fixed::scale);
}

Fixed Field::amount(Fixed fallback) const {
  declare({Form::number, -limits::max_value, limits::max_value});
  return number_within(limits::max_value, fallback);
}

Fixed Field::size(Fixed fallback) const {
  declare({Form::number, 0, limits::max_value});
  const Fixed value = number_within(limits::max_value, fallback);
  if (value >= Fixed{}) return value;
  error("must not be negative");
  return fallback;
}

Point Field::point(Point fallback) const {
  declare({Form::point, -limits::max_position, limits::max_position});
  if (!expect(Node::Kind::list, "a pair such as [1, 2]")) return fallback;
  if (node_->children.size() != 2) {
    error("must have two numbers, x and y, not " + std::to_string(node_->children.size()));
    return fallback;
  }
  const std::vector<Field> pair = list();
  return {pair[0].number_within(limits::max_position, {}), pair[1].number_within(limits::max_position, {})};
}

std::vector<Field> Field::list(std::size_t most) const {
  declare({Form::list});
  if (node_ == nullptr) return {};
  if (node_->kind != Node::Kind::list) return {*this};
  std::vector<Field> entries;
  if (node_->children.size() > most) {
    error("has " + std::to_string(node_->children.size()) + " entries, and the limit is " +
          std::to_string(most));
    return entries;
  }
  for (const Node& child : node_->children) entries.emplace_back(&child, name_, *diagnostics_);
  return entries;
}

std::vector<Field> Field::list() const { return list(limits::max_list_entries); }

std::vector<Field> Field::members() const {
  declare({Form::members});
  std::vector<Field> fields;
  if (!expect(Node::Kind::table, "a table")) return fields;
  for (const Node& child : node_->children) fields.emplace_back(&child, child.key, *diagnostics_);
  return fields;
}

std::size_t Field::position_in(std::span<const std::string_view> names, std::size_t fallback) const {
  declare({.kind = Form::choice, .words = names});
  if (!expect(Node::Kind::text, "one of " + join_names(names))) return fallback;
  const auto found = std::ranges::find(names, node_->text);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  const std::vector<std::string> candidates(names.begin(), names.end());
  const std::string guessed = diagnostics_->guess(node_->text, candidates);
  error("cannot be " + quote(node_->text) + (guessed.empty() ? "." : guessed) + " It is one of " +
        join_names(names));
  return fallback;
}

std::int32_t Field::find_in(const NameList& names) const {
  suggest(names);
  if (!expect(Node::Kind::text, "a name in quotes")) return -1;
  const std::int32_t id = names.find(node_->text);
  if (id >= 0) {
    diagnostics_->note_use(names.kind(), node_->text);
  } else {
    const std::string kind = names.kind() == "damage" ? "damage type" : names.kind();
    error("names the unknown " + kind + " " + quote(node_->text) +
          diagnostics_->suggest(node_->text, names.names()));
  }
  return id;
}

Keys::Keys(const Field& table, std::string what, std::string_view shared_name)
    : what_(std::move(what)), diagnostics_(&table.diagnostics()) {
  if (!table) return;
  if (diagnostics_->listener() != nullptr) diagnostics_->listener()->on_table(*table.node_, shared_name);
  if (table.has_kind(Node::Kind::table)) {
    table_ = table.node_;
  } else {
    diagnostics_->error(table.node_->origin, what_ + " must be a table, not " + describe_value(*table.node_));
  }
}

Field Keys::ask(Key key, Presence presence) {
  known_.emplace_back(key.name);
  if (table_ != nullptr && diagnostics_->listener() != nullptr)
    diagnostics_->listener()->on_key(*table_, key, presence);
  return {table_ != nullptr ? table_->find(key.name) : nullptr, std::string(key.name), *diagnostics_};
}

Field Keys::optional(std::string_view key, std::string_view help) {
  return ask({key, help}, Presence::optional);
}

Field Keys::required(std::string_view key, std::string_view help) {
  Field field = ask({key, help}, Presence::required);
  if (!field && table_ != nullptr) error("needs " + quote(key));
  return field;
}

std::size_t Keys::one_of(std::span<const std::string_view> keys) {
  std::vector<std::string_view> present;
  std::size_t position = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!ask({keys[i]}, Presence::one_of)) continue;
    present.push_back(keys[i]);
    position = i;
  }
  if (present.size() == 1) return position;
  if (table_ == nullptr) return keys.size();
  error(present.empty() ? "needs one of " + join_names(keys) : "can have only one of " + join_names(present));
  return keys.size();
}

std::size_t Keys::one_of(std::span<const Key> keys) {
  std::vector<std::string_view> names(keys.size());
  std::ranges::transform(keys, names.begin(), &Key::name);
  const std::size_t position = one_of(names);
  if (position < keys.size()) ask(keys[position], Presence::one_of);
  return position;
}

void Keys::describe(std::string_view help) const {
  if (table_ != nullptr && diagnostics_->listener() != nullptr)
    diagnostics_->listener()->on_described(*table_, help);
}

void Keys::reject_unknown() const {
  if (table_ == nullptr) return;
  if (diagnostics_->listener() != nullptr) diagnostics_->listener()->on_closed(*table_);
  for (const Node& member : table_->children) {
    if (std::ranges::find(known_, member.key) != known_.end()) continue;
    diagnostics_->error(member.origin, "unknown key " + quote(member.key) + " in " + what_ +
                                           advice_on_key(member.key, known_, *diagnostics_));
  }
}

void Keys::error(std::string_view complaint) const {
  diagnostics_->error(origin_of(table_), what_ + " " + std::string(complaint));
}

void Keys::warn(std::string_view complaint) const {
  diagnostics_->warn(origin_of(table_), what_ + " " + std::string(complaint));
}

}  // namespace phalanx::sim
