// Finds the components that cannot act in the time that their effect is held, or whose event never comes.
#include <algorithm>
#include <set>

#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {
namespace {

class EffectCheck {
 public:
  EffectCheck(const CheckedContent& content, const Node& effect, const Delivery& delivery, Findings& findings)
      : content_(&content),
        effect_(&effect),
        compiled_(&content.rules->effects[content.rules->catalog.effects.find(effect.key)]),
        delivery_(delivery),
        title_(titled("effect", effect)),
        findings_(&findings) {}

  void run() const {
    const std::span<const Node> components = entries(*effect_, "components");
    for (std::size_t i = 0; i < components.size(); ++i) {
      if (compiled_->is_instant()) {
        check_in_instant(components[i], compiled_->parts[i]);
      } else {
        check_own_events(components[i]);
        check_beat(components[i], compiled_->parts[i].beat);
        check_revival(components[i]);
      }
    }
  }

 private:
  void check_in_instant(const Node& component, const sim::Part& part) const {
    const auto acts_at_once = [](sim::Hooks hooks) {
      return hooks.has(sim::Signal::apply) || hooks.has(sim::Signal::expire);
    };
    // Loading has already warned of pulses, and of an instant effect in which nothing acts.
    if (!acts_at_once(compiled_->hooks) || part.beat.every.is_counted()) return;
    const std::string_view kind = text_at(component, "kind");
    const bool needs_holding =
        is_any_of(kind, {"modifier", "shield", "control", "forced_target", "immunity", "aura", "pre_damage",
                         "pre_heal", "pre_apply", "evade", "forced_walk", "transform", "convert"});
    if (!needs_holding && (kind != "trigger" || acts_at_once(part.hooks))) return;
    findings_->add(component, title_ + " is instant and never held, so this " + std::string(kind) +
                                  " does nothing; move it to an effect with a 'duration'");
  }

  void check_own_events(const Node& component) const {
    if (listens_only_for(component, {"apply"}) || text_at(component, "from") == "apply") {
      const bool is_applied =
          delivery_.applied || delivery_.by_field || delivery_.by_gear || content_->has_own_code();
      if (delivery_.at_birth || is_applied) {
        findings_->judge(!is_applied, component,
                         title_ +
                             " is only held from birth, as a passive or as gear, which raises no 'apply', so "
                             "this never runs");
      }
    }
    if (listens_only_for(component, {"spawn", "rise"}) && delivery_.comes()) {
      findings_->judge(!delivery_.at_birth && !delivery_.by_gear && !content_->has_own_code(), component,
                       title_ +
                           " is never held from birth, so it comes too late for 'spawn' or 'rise'; make it a "
                           "passive, or listen for 'apply'");
    }
    if (listens_only_for(component, {"expire"})) {
      const bool ends =
          compiled_->duration.is_counted() || !entries(*effect_, "until").empty() || delivery_.by_field;
      findings_->judge(
          !ends, component,
          title_ +
              " is permanent, so it never raises 'expire'; give it a 'duration', or listen for 'removed'");
    }
  }

  void check_beat(const Node& component, const sim::Beat& beat) const {
    const sim::Duration duration = compiled_->duration;
    if (!duration.is_counted() || beat.every.unit != duration.unit) return;
    if (compiled_->extends || compiled_->expires_by_stack) return;
    const std::int64_t first = beat.first_after_ticks > 0 ? beat.first_after_ticks : beat.every.count;
    const std::int64_t last = first + std::int64_t{std::max(beat.pulses - 1, 0)} * beat.every.count;
    if (last <= duration.count) return;
    findings_->judge(
        !delivery_.by_field && !delivery_.by_gear, component,
        first > duration.count
            ? "'every' is longer than the 'duration' of " + title_ + ", which ends before its first pulse"
            : "the 'duration' of " + title_ + " ends before its last segments are paid");
  }

  void check_revival(const Node& component) const {
    if (!listens_only_for(component, {"death"})) return;
    for (const Node& action : entries(component, "do")) {
      const bool restores = action.find("heal") != nullptr || text_at(action, "attribute") == "hp";
      if (!restores || (action.find("to") != nullptr && text_at(action, "to") != "holder")) continue;
      findings_->add(action, title_ +
                                 " heals its holder on 'death', but the dead stay dead; listen for 'dying', "
                                 "use 'raise', or give it a 'to'");
    }
  }

  const CheckedContent* content_;
  const Node* effect_;
  const sim::EffectDef* compiled_;
  Delivery delivery_;
  std::string title_;
  Findings* findings_;
};

void find_unraised_events(const CheckedContent& content, Findings& findings) {
  std::set<std::string_view> kinds;
  for (const Node& effect : content.definitions("effect")) {
    for (const Node& component : entries(effect, "components")) kinds.insert(text_at(component, "kind"));
  }
  const bool raises = std::ranges::any_of(
      content.actions(), [](const Node* action) { return action->find("raise") != nullptr; });
  // What each event needs, and whether these rules have it.
  const std::map<std::string_view, std::pair<const char*, bool>> needs{
      {"cast_start", {"ability", !content.rules->abilities.empty()}},
      {"cast", {"ability", !content.rules->abilities.empty()}},
      {"interrupted", {"'cast_time' or 'channel'", content.rules->has_cast_times}},
      {"rise", {"'raise' action", raises}},
      {"broken", {"shield", kinds.contains("shield")}},
      {"miss", {"evade component", kinds.contains("evade")}}};
  const auto judge = [&](std::span<const Node> events) {
    // An effect may well list all that could end it, or all that it answers, so only a lone event is judged.
    const auto need = events.size() == 1 ? needs.find(events.front().text) : needs.end();
    if (need == needs.end()) return;
    const auto [what, is_there] = need->second;
    findings.judge(!is_there, events.front(),
                   sim::quote(need->first) + " never comes, since these rules have no " + what);
  };
  for (const Node& effect : content.definitions("effect")) {
    judge(entries(effect, "until"));
    for (const Node& component : entries(effect, "components")) judge(entries(component, "on"));
  }
}

}  // namespace

void find_idle_components(const CheckedContent& content, const Deliveries& deliveries, Findings& findings) {
  for (const Node& effect : content.definitions("effect"))
    EffectCheck(content, effect, deliveries.at(effect.key), findings).run();
  if (!content.has_own_code()) find_unraised_events(content, findings);
}

}  // namespace phalanx::content::mistakes
