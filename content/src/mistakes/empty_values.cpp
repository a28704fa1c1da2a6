// Finds the zeros and empty lists that leave a definition with nothing to do.
#include "mistakes/mistakes.hpp"
#include "phalanx/content/toml_writer.hpp"

namespace phalanx::content::mistakes {
namespace {

/// Counts are truncated to whole numbers, so for them anything under 1 is none.
void find_zeros(const Node& table, std::initializer_list<std::string_view> keys, const std::string& owner,
                Findings& findings) {
  for (const std::string_view key : keys) {
    const Node* value = table.find(key);
    if (value == nullptr) continue;
    if (value->kind == Node::Kind::list && value->children.empty())
      findings.add(*value, sim::quote(key) + " is empty, so this part of " + owner + " never acts");
    const std::optional<double> number = number_of(value);
    if (!number) continue;
    const bool is_counted = is_any_of(key, {"count", "stacks", "remove_stacks"});
    if (key == "if" ? *number == 0 : *number <= 0 || (is_counted && *number < 1))
      findings.add(*value, sim::quote(key) + " is " + toml_value(*value) + ", so this part of " + owner +
                               " never acts");
  }
}

void find_zeros_in_selector(const Node* selector, const std::string& owner, Findings& findings) {
  if (selector != nullptr) find_zeros(*selector, {"count", "if"}, owner, findings);
}

void find_zeros_in_actions(const Node& table, const std::string& owner, Findings& findings) {
  for (const Node& action : entries(table, "do")) {
    find_zeros(action,
               {"damage", "heal", "raise", "count", "stacks", "remove_stacks", "dispel", "copy", "transfer",
                "duration_scale"},
               owner, findings);
    find_zeros_in_selector(action.find("to"), owner, findings);
  }
}

void find_zeros_in_component(const Node& component, const std::string& owner, Findings& findings) {
  const std::string_view kind = text_at(component, "kind");
  if (is_any_of(kind, {"trigger", "periodic"})) find_zeros(component, {"on", "do"}, owner, findings);
  if (kind == "shield") find_zeros(component, {"amount"}, owner, findings);
  if (kind == "aura") find_zeros(component, {"radius"}, owner, findings);
  find_zeros(component, {"if", "blocks", "per_second", "total"}, owner, findings);
  find_zeros_in_selector(component.find("to"), owner, findings);
  find_zeros_in_actions(component, owner, findings);
}

}  // namespace

void find_empty_values(const CheckedContent& content, Findings& findings) {
  for (const Node& selector : content.definitions("selector"))
    find_zeros_in_selector(&selector, titled("selector", selector), findings);
  for (const Node& unit : content.definitions("unit"))
    find_zeros_in_selector(unit.find("target"), titled("unit", unit), findings);
  for (const Node& effect : content.definitions("effect")) {
    for (const Node& component : entries(effect, "components"))
      find_zeros_in_component(component, titled("effect", effect), findings);
  }
  const sim::Hooks heard = content.rules->hooks;
  for (const Node& ability : content.definitions("ability")) {
    const std::string owner = titled("ability", ability);
    find_zeros(ability, {"if"}, owner, findings);
    for (const char* key : {"target", "area"}) find_zeros_in_selector(ability.find(key), owner, findings);
    find_zeros_in_actions(ability, owner, findings);
    if (!entries(ability, "effects").empty() || !entries(ability, "do").empty()) continue;
    const bool has_cost = number_at(ability, "mana") > 0 || number_at(ability, "ap") > 0;
    const bool is_heard = heard.has(sim::Signal::cast) || heard.has(sim::Signal::cast_start) ||
                          heard.has(sim::Signal::interrupted) || content.rules->reads_casts ||
                          (has_cost && heard.has(sim::Signal::decrease));
    findings.judge(!is_heard, ability, owner + " has no 'effects' and no 'do', so casting it does nothing");
  }
}

}  // namespace phalanx::content::mistakes
