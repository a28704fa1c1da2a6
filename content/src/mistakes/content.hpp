#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "merge.hpp"
#include "phalanx/content/scenario.hpp"

namespace phalanx::content::mistakes {

using sim::Node;

/// The checks follow effects that apply effects this far, which bounds their work on an uploaded pack.
inline constexpr int longest_chain = 8;

/// A scenario or a pack that loaded without errors. The checks read its documents, since only those tell a
/// default from a choice and have the lines.
struct CheckedContent {
  const Documents* documents = nullptr;
  const sim::Rules* rules = nullptr;
  /// Null for a pack.
  const Scenario* scenario = nullptr;

  /// `kind` is "effect", "unit" and so on, or "zone".
  [[nodiscard]] std::span<const Node> definitions(std::string_view kind) const;
  [[nodiscard]] const Node& definition(std::string_view kind, std::string_view name) const;
  [[nodiscard]] std::span<const Node> spawns() const;
  [[nodiscard]] std::span<const Node> commands() const;
  /// The actions of every component and every ability.
  [[nodiscard]] std::vector<const Node*> actions() const;
  /// The unit types that an action summons, and those that a `transform` gives as a form.
  [[nodiscard]] std::set<std::string_view> summoned_types() const;
  [[nodiscard]] std::set<std::string_view> forms() const;
  /// A game's own code may do anything, so little is sure never to happen beside it.
  [[nodiscard]] bool has_own_code() const { return !rules->needs.empty(); }
};

/// The entries of a table's list. A lone value is a list of one, and an absent one is empty.
std::span<const Node> entries(const Node& table, std::string_view key);
/// Empty if the key is absent.
std::string_view text_at(const Node& table, std::string_view key);
/// Nothing for an absent value or a formula.
std::optional<double> number_of(const Node* value);
std::optional<double> number_at(const Node& table, std::string_view key);
bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words);
/// Whether the component is a trigger that listens for no events but these.
bool listens_only_for(const Node& component, std::initializer_list<std::string_view> events);
const sim::AbilityDef& compiled_ability(const CheckedContent& content, std::string_view name);
/// "effect 'burn'".
std::string titled(std::string_view kind, const Node& definition);

/// What a selector says of sides, whether it is written in place, named or built in.
struct SelectorSides {
  /// Empty if that is left to the default.
  std::string_view side;
  std::string_view of;
  bool picks_the_dead = false;
};

/// The table of a selector that is written in place or named. For any other value it has no keys.
const Node& selector_table(const CheckedContent& content, const Node* selector);
/// Nothing for an absent value, or for a word that is no selector, such as "holder" or "self".
std::optional<SelectorSides> sides_of(const CheckedContent& content, const Node* selector);
/// The side that gets an ability's effects. It is empty where that is enemies by default, and "self" where
/// they go to the caster.
std::string_view side_of_ability(const CheckedContent& content, const Node& ability);
/// The side that an action in an ability's `do` goes to, in the same terms.
std::string_view side_of_own_action(const CheckedContent& content, const Node& ability, const Node& action);
/// The side that gets an aura's effect. It is empty where that is allies by default.
std::string_view side_of_aura(const CheckedContent& content, const Node& aura);

}  // namespace phalanx::content::mistakes
