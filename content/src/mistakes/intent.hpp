#pragma once

#include <map>

#include "mistakes/content.hpp"

namespace phalanx::content::mistakes {

/// What something does for the unit that gets it. Both flags stand for a trade-off, and for what cannot be
/// told, so that neither is ever blamed.
struct HarmOrHelp {
  bool harms = false;
  bool helps = false;

  [[nodiscard]] bool only_harms() const { return harms && !helps; }
  [[nodiscard]] bool only_helps() const { return helps && !harms; }
  [[nodiscard]] HarmOrHelp reversed() const { return {helps, harms}; }
  HarmOrHelp& operator|=(HarmOrHelp other) { return *this = {harms || other.harms, helps || other.helps}; }
};

/// Tells buffs from debuffs by what they do, since tags are free names.
class Intents {
 public:
  explicit Intents(const CheckedContent& content);

  [[nodiscard]] HarmOrHelp of_effect(std::string_view name) const;
  [[nodiscard]] HarmOrHelp of_effects(std::span<const Node> names) const;
  /// For the unit that the action goes to.
  [[nodiscard]] HarmOrHelp of_action(const Node& action) const;

 private:
  [[nodiscard]] HarmOrHelp of_component(const Node& component) const;

  std::map<std::string_view, HarmOrHelp> effects_;
  std::map<std::string_view, HarmOrHelp> tags_;
};

}  // namespace phalanx::content::mistakes
