#include "mistakes/content.hpp"

#include <algorithm>

namespace phalanx::content::mistakes {

std::span<const Node> CheckedContent::definitions(std::string_view kind) const {
  const Node* section = documents->rules.find(kind);
  return section != nullptr ? std::span(section->children) : std::span<const Node>();
}

const Node& CheckedContent::definition(std::string_view kind, std::string_view name) const {
  const Node* section = documents->rules.find(kind);
  const Node* found = section != nullptr ? section->find(name) : nullptr;
  static const Node empty;
  return found != nullptr ? *found : empty;
}

std::span<const Node> CheckedContent::spawns() const { return entries(documents->setup, "spawn"); }

std::span<const Node> CheckedContent::commands() const { return entries(documents->script, "command"); }

std::vector<const Node*> CheckedContent::actions() const {
  std::vector<const Node*> all;
  const auto add_those_of = [&](const Node& owner) {
    for (const Node& action : entries(owner, "do")) all.push_back(&action);
  };
  for (const Node& effect : definitions("effect"))
    std::ranges::for_each(entries(effect, "components"), add_those_of);
  std::ranges::for_each(definitions("ability"), add_those_of);
  return all;
}

std::set<std::string_view> CheckedContent::summoned_types() const {
  std::set<std::string_view> types;
  for (const Node* action : actions()) {
    if (const Node* type = action->find("summon")) types.insert(type->text);
  }
  return types;
}

std::set<std::string_view> CheckedContent::forms() const {
  std::set<std::string_view> types;
  for (const Node& effect : definitions("effect")) {
    for (const Node& component : entries(effect, "components")) {
      if (text_at(component, "kind") == "transform") types.insert(text_at(component, "unit"));
    }
  }
  return types;
}

std::span<const Node> entries(const Node& table, std::string_view key) {
  const Node* value = table.find(key);
  if (value == nullptr) return {};
  return value->kind == Node::Kind::list ? std::span(value->children) : std::span(value, 1);
}

std::string_view text_at(const Node& table, std::string_view key) {
  const Node* value = table.find(key);
  return value != nullptr ? std::string_view(value->text) : std::string_view();
}

std::optional<double> number_of(const Node* value) {
  if (value == nullptr) return std::nullopt;
  if (value->kind == Node::Kind::integer) return static_cast<double>(value->number);
  if (value->kind == Node::Kind::decimal) return static_cast<double>(value->number) / sim::Fixed::scale;
  return std::nullopt;
}

std::optional<double> number_at(const Node& table, std::string_view key) {
  return number_of(table.find(key));
}

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool listens_only_for(const Node& component, std::initializer_list<std::string_view> events) {
  const std::span<const Node> on = entries(component, "on");
  return text_at(component, "kind") == "trigger" && !on.empty() &&
         std::ranges::all_of(on, [&](const Node& event) { return is_any_of(event.text, events); });
}

const sim::AbilityDef& compiled_ability(const CheckedContent& content, std::string_view name) {
  return content.rules->abilities[content.rules->catalog.abilities.find(name)];
}

std::string titled(std::string_view kind, const Node& definition) {
  return std::string(kind) + " " + sim::quote(definition.key);
}

const Node& selector_table(const CheckedContent& content, const Node* selector) {
  if (selector != nullptr && selector->kind == Node::Kind::table) return *selector;
  return content.definition("selector", selector != nullptr ? selector->text : "");
}

std::optional<SelectorSides> sides_of(const CheckedContent& content, const Node* selector) {
  if (selector == nullptr) return std::nullopt;
  if (selector->kind == Node::Kind::text) {
    if (is_any_of(selector->text, {"allies", "nearest_ally"})) return SelectorSides{"allies"};
    if (is_any_of(selector->text, {"enemies", "nearest_enemy"})) return SelectorSides{"enemies"};
    if (selector->text == "all") return SelectorSides{"all"};
  }
  const Node& table = selector_table(content, selector);
  if (table.key.empty()) return std::nullopt;
  const Node* dead = table.find("dead");
  return SelectorSides{text_at(table, "side"), text_at(table, "of"), dead != nullptr && dead->number != 0};
}

std::string_view side_of_ability(const CheckedContent& content, const Node& ability) {
  const Node* area = ability.find("area");
  if (const auto sides = sides_of(content, area); sides && !sides->side.empty()) return sides->side;
  if (const auto sides = sides_of(content, ability.find("target"))) return sides->side;
  return area != nullptr || compiled_ability(content, ability.key).aims_at_point ? "" : "self";
}

std::string_view side_of_own_action(const CheckedContent& content, const Node& ability, const Node& action) {
  if (const auto sides = sides_of(content, action.find("to"))) return sides->side;
  if (!is_any_of(text_at(action, "to"), {"other", "it"})) return "self";
  if (const auto sides = sides_of(content, ability.find("target"))) return sides->side;
  return compiled_ability(content, ability.key).aims_at_point ? "" : "self";
}

std::string_view side_of_aura(const CheckedContent& content, const Node& aura) {
  const auto sides = sides_of(content, aura.find("to"));
  return sides ? sides->side : text_at(aura, "affects");
}

}  // namespace phalanx::content::mistakes
