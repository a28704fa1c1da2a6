#include <algorithm>
#include <array>

#include "phalanx/sim/component.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

void read_stacking(Keys& keys, EffectDef& effect) {
  static constexpr std::array<std::string_view, 5> names{"none", "refresh", "stack", "stack_and_refresh",
                                                         "independent"};
  effect.stacking = keys.optional("stacking", "What a second application does; `refresh` by default.")
                        .choice(names, Stacking::refresh);
  effect.per_source = keys.optional("per_source", "Whether each source has its own instance.").flag();
  const Field max_stacks =
      keys.optional("max_stacks", "The most stacks, for `stack` and `stack_and_refresh`.");
  const std::int32_t most = max_stacks.integer(1, limits::max_stacks, limits::max_stacks);
  if (effect.stacking == Stacking::stack || effect.stacking == Stacking::stack_and_refresh) {
    effect.max_stacks = most;
  } else if (max_stacks && most > 1) {
    max_stacks.warn(R"(does nothing unless stacking is "stack" or "stack_and_refresh")");
  }
}

void read_refreshing(const Compilation& compilation, Keys& keys, EffectDef& effect) {
  static constexpr std::array<std::string_view, 2> refresh_names{"restart", "extend"};
  static constexpr std::array<std::string_view, 2> expiry_names{"whole", "by_stack"};
  effect.extends = keys.optional("refresh", "With `extend`, a refresh adds the duration to the time left.")
                       .choice(refresh_names, 0) == 1;
  effect.restarts_beat =
      keys.optional("restart_beat", "Whether a refresh also restarts the timer of its pulses.").flag();
  effect.expires_by_stack =
      keys.optional("expires",
                    "With `by_stack`, its end takes one stack, and the duration starts again for the rest.")
          .choice(expiry_names, 0) == 1;
  if (const Field most = keys.optional("max_duration", "The most time that `extend` can leave it with.")) {
    const Duration longest = compilation.interval(most, effect.duration);
    effect.max_duration = longest.count;
    if (!effect.extends) most.error(R"(goes only with refresh = "extend")");
    if (longest.in_turns() != effect.duration.in_turns())
      most.error("and 'duration' must both be in turns, or neither");
  }
  const Field instances = keys.optional("max_instances", "The most instances, for `independent`.");
  effect.max_instances = instances.integer(1, limits::max_held_instances, 0);
  if (instances && effect.stacking != Stacking::independent)
    instances.error(R"(goes only with stacking = "independent")");
}

void read_strength(Compilation& compilation, Keys& keys, EffectDef& effect) {
  static constexpr std::array<std::string_view, 3> rule_names{"first", "latest", "strongest"};
  effect.potency =
      keys.optional("potency",
                    "Which application's frozen amounts the instance keeps; the `first` by default.")
          .choice(rule_names, PotencyRule::first);
  const std::string group =
      keys.optional("group", "A name shared by effects of which only the strongest acts.").text();
  if (const Field strength =
          group.empty()
              ? keys.optional("strength", "A formula that ranks applications; its first potency by default.")
              : keys.required("strength"))
    effect.potencies.push_back({compile_formula(compilation, strength, {}), effect.state_slots++});
  if (group.empty()) return;
  if (compilation.groups.find(group) < 0) compilation.groups.add({group});
  effect.group = compilation.groups.find(group);
  effect.hooks.add(Hook::group);
}

void note_what_potency_reads(EffectDef& effect) {
  using Party = Formula::Party;
  const std::vector<Potency>& all = effect.potencies;
  const auto reads_source = [](const Potency& potency) { return potency.formula.reads(Party::source); };
  // Two bearers that raise each other's power by their own would otherwise do so without end.
  const auto drifts = [&](const Potency& potency) {
    const Formula& formula = potency.formula;
    return formula.rolls() || formula.has(Formula::Op::time) || formula.reads(Party::holder) ||
           std::ranges::any_of(all, [&](const Potency& other) {
             return formula.reads_value(Party::source, number(other.attribute));
           });
  };
  effect.ranks_sources = !all.empty() && reads_source(all.front()) && !all.front().formula.rolls();
  effect.potency_reads_source = std::ranges::any_of(all, reads_source);
  effect.follows_source = effect.potency_reads_source && std::ranges::none_of(all, drifts);
}

void read_until(const Compilation& compilation, const Field& field, EffectDef& effect) {
  for (const Field& entry : field.list()) {
    const Signal signal = compilation.signal(entry);
    if (is_own(signal)) entry.error("cannot be the effect's own apply, expire or removed");
    effect.until.add(signal);
  }
  effect.hooks.add(effect.until);
}

void read_component(Compilation& compilation, const Field& entry, EffectId id) {
  const std::string owner = " of effect " + quote(compilation.rules.catalog.effects.name(number(id)));
  const Node* kind_node = entry.node()->find("kind");
  Keys keys(entry, (kind_node != nullptr ? "component " + quote(kind_node->text) : "a component") + owner,
            "component");
  const Field kind = keys.required("kind", "What the component does, which decides its other keys.");
  const std::string name = kind.text();
  if (!kind.is(Node::Kind::text)) return;
  const auto* make =
      find_registered(compilation, compilation.registry->components(), kind, name, "component");
  if (make == nullptr) return;

  ComponentSetup setup(compilation, entry, keys, id);
  std::shared_ptr<const Component> component = (*make)(setup);
  keys.reject_unknown();
  EffectDef& effect = compilation.rules.effects[index(id)];
  effect.parts.push_back(setup.part());
  effect.parts.back().component = std::move(component);
  effect.parts.back().beat.restarts = setup.part().beat.restarts || effect.restarts_beat;
  effect.hooks.add(setup.part().hooks);
}

}  // namespace

void read_effect(Compilation& compilation, Keys& keys, EffectId id) {
  Rules& rules = compilation.rules;
  EffectDef& effect = rules.effects[index(id)];
  // The keys `id`, `table_row`, `tags` and `private` were used when the names were declared.
  (void)keys.optional("id", "A number that sets its place in held order.")
      .integer(-limits::max_value, limits::max_value, 0);
  (void)keys.optional("table_row", "Its place among the rows of buff tables. A CSV table sets this itself.")
      .integer(1, limits::max_value, 1);
  keys.optional("tags", "Names of your choice, for dispels, immunities and formulas.");
  (void)keys.optional("private", "Under fog, whether its holder's enemies are kept from it.").flag();
  effect.tags = compilation.tags_of(rules.catalog.effects.labels()[index(id)]);

  const Field duration = keys.optional("duration", "How long it lasts; for good by default.");
  effect.duration = compilation.duration(duration, Duration::permanent());
  effect.duration_scales = static_cast<bool>(duration);
  effect.dispellable = keys.optional("dispellable", "With `false`, no dispel removes it.").flag(true);
  read_stacking(keys, effect);
  read_refreshing(compilation, keys, effect);
  read_strength(compilation, keys, effect);
  read_until(compilation, keys.optional("until", "Events of the holder that end it early."), effect);
  for (const Field& entry : keys.optional("components", "What the effect does.").list())
    read_component(compilation, entry, id);

  note_what_potency_reads(effect);
  effect.ends_when_broken = !effect.shields.empty() && (effect.shields.size() == effect.parts.size() ||
                                                        effect.until.has(Signal::broken));

  if (effect.state_slots > limits::max_state_slots) {
    keys.error("keeps " + std::to_string(effect.state_slots) + " cells of state, and the limit is " +
               std::to_string(limits::max_state_slots) + "; split it in two");
  }
  if (effect.is_instant() && (effect.hooks.has(Hook::tick_pulse) || effect.hooks.has(Hook::turn_pulse))) {
    keys.warn("is instant, so it never pulses");
  } else if (effect.is_instant() && !effect.parts.empty() && !effect.hooks.has(Signal::apply) &&
             !effect.hooks.has(Signal::expire)) {
    keys.warn("is instant and has no trigger on apply or expire, so it does nothing");
  }
  rules.hooks.add(effect.hooks);
  rules.state_slots = std::max(rules.state_slots, effect.state_slots);
}

}  // namespace phalanx::sim
