// Finds the components that need a source, in an effect that has none or whose source is its own holder.
#include <algorithm>

#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {
namespace {

bool reads_source(const Node& node) {
  return node.text.find("source.") != std::string::npos || std::ranges::any_of(node.children, reads_source);
}

/// Where an event has no other party, a move is measured between the holder and the source.
bool moves_by_source(const Node& component, const Node& action) {
  if (action.find("move") == nullptr || action.find("anchor") != nullptr) return false;
  if (action.find("to") != nullptr && !is_any_of(text_at(action, "to"), {"holder", "source"})) return false;
  return text_at(component, "kind") == "periodic" ||
         listens_only_for(component, {"apply", "expire", "spawn", "rise", "moved"});
}

void check_source(const Node& effect, const Node& component, const Delivery& delivery, Findings& findings) {
  const std::string title = titled("effect", effect);
  if (reads_source(component)) {
    const char* ground = delivery.by_terrain ? "the ground" : "a zone";
    findings.judge(
        !delivery.has_source(), component,
        title + " comes only from " + ground + ", which has no source, so 'source' reads as 0 here");
  }
  const std::string start = title + " never comes from a unit other than its holder, so ";
  if (const std::string_view kind = text_at(component, "kind");
      is_any_of(kind, {"forced_target", "forced_walk", "convert"})) {
    findings.judge(
        !delivery.from_another, component,
        start + "this " + std::string(kind) + " does nothing; give it to enemies by an ability or an aura");
  }
  for (const Node& action : entries(component, "do")) {
    if (!moves_by_source(component, action)) continue;
    findings.judge(!delivery.from_another, action,
                   start + R"(this move has no anchor; apply it to a target, and move to = "source")");
  }
}

}  // namespace

void find_missing_sources(const CheckedContent& content, const Deliveries& deliveries, Findings& findings) {
  if (content.has_own_code()) return;
  for (const Node& effect : content.definitions("effect")) {
    const Delivery& delivery = deliveries.at(effect.key);
    if (!delivery.comes()) continue;
    for (const Node& component : entries(effect, "components"))
      check_source(effect, component, delivery, findings);
  }
}

}  // namespace phalanx::content::mistakes
