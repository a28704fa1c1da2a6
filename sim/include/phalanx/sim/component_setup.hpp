#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "phalanx/sim/context.hpp"
#include "phalanx/sim/definitions.hpp"
#include "phalanx/sim/detail/compiled_rules.hpp"
#include "phalanx/sim/keys.hpp"
#include "phalanx/sim/registry.hpp"

namespace phalanx::sim {

/// Turns names into ids while rules load, so that nothing is looked up during a tick. A name that the
/// rules lack is reported, and the rules are then never run.
class Vocabulary {
 public:
  Vocabulary(Compilation& compilation, Field place) : compilation_(&compilation), place_(std::move(place)) {}

  [[nodiscard]] const Catalog& catalog() const;
  /// As buff tables name them: in any letter case, or by an alias.
  [[nodiscard]] AttributeId attribute(std::string_view name) const;
  [[nodiscard]] EffectId effect(std::string_view name) const;
  /// The set with this one tag; empty if no effect or zone has it.
  [[nodiscard]] Tags tag(std::string_view name) const;
  /// Makes `UnitView::last_command` work. Refused commands then change the hash.
  void keep_last_commands();
  /// These make `UnitView::home`, `Context::revive` and `Context::leave_zone` work.
  void keep_homes();
  void keep_corpses();
  void keep_zones();
  void error(std::string_view complaint) const;

 protected:
  [[nodiscard]] Compilation& compilation() const { return *compilation_; }

 private:
  Compilation* compilation_;
  Field place_;
};

/// What a formula can read where it stands, besides its instance.
struct Reads {
  bool other = false;
  bool event_amount = false;
  /// `amount`, the hit so far.
  bool hit = false;
  /// A unit of a selection.
  bool it = false;
  /// False in a team's formula.
  bool holder = true;
  /// The damage type of a hit.
  bool hit_type = false;

  [[nodiscard]] bool has(Formula::Party party) const {
    return std::array{holder, holder, other, it, holder}[index(party)];
  }
};

/// A component's keys, and its way to ask for state and calls. Keys that it never reads are errors.
class ComponentSetup : public Vocabulary {
 public:
  ComponentSetup(Compilation& compilation, const Field& place, Keys& keys, EffectId effect);
  /// For an ability's own actions, which belong to no effect. What they declare goes into `stand_in`.
  ComponentSetup(Compilation& compilation, const Field& place, Keys& keys, EffectDef& stand_in);

  [[nodiscard]] Keys& keys() const { return *keys_; }
  /// `help` explains a key in an editor, and `describe` the component as a whole.
  [[nodiscard]] Field optional(std::string_view key, std::string_view help = {}) const {
    return keys_->optional(key, help);
  }
  [[nodiscard]] Field required(std::string_view key, std::string_view help = {}) const {
    return keys_->required(key, help);
  }
  void describe(std::string_view help) const { keys_->describe(help); }

  /// A number or a formula in quotes. Empty if the field is absent.
  [[nodiscard]] Formula formula(const Field& field, Reads reads = {}) const;
  /// Whether a value that may be a party or a selector is the latter.
  [[nodiscard]] bool names_selector(const Field& field) const;
  /// A selector's name, or a table. `side` is for a table that has none.
  [[nodiscard]] SelectorId selector(const Field& field, Reads reads = {}, Side side = Side::enemies) const;
  [[nodiscard]] static Formula::Party party(const Field& field, Reads reads, Formula::Party fallback);
  /// A duration in ticks or turns.
  [[nodiscard]] Duration interval(const Field& field, Duration fallback = Duration::ticks(1)) const;
  /// The same, or "permanent".
  [[nodiscard]] Duration lifetime(const Field& field) const;
  /// An effect that can be held.
  [[nodiscard]] EffectId lasting_effect(const Field& field) const;
  [[nodiscard]] DamageTypeId damage_type(const Field& field) const;
  /// An attribute that can have modifiers.
  [[nodiscard]] AttributeId modifiable(const Field& field) const;
  [[nodiscard]] Signal signal(const Field& field) const;
  [[nodiscard]] Tags tags(const Field& field) const;
  [[nodiscard]] TerrainId terrain(const Field& field) const;
  [[nodiscard]] TerrainSet terrains(const Field& field) const;
  /// By index or by name. Empty if there is none.
  [[nodiscard]] Registry::WorkMaker work_function(const Field& field) const;
  [[nodiscard]] Duration table_step() const;
  [[nodiscard]] bool is_instant() const;
  /// Whether neither time nor an event ends the effect.
  [[nodiscard]] bool is_permanent() const;
  [[nodiscard]] bool is_in_an_effect() const { return effect_ != EffectId::none; }
  [[nodiscard]] bool picks_the_dead(SelectorId selector) const;

  /// The battle does not forget a unit while a `Slot<UnitId>` holds it.
  template <class T>
  Slot<T> slot() {
    static_assert(sizeof(T) == sizeof(Cell));
    return {reserve_slot(std::is_same_v<T, UnitId>)};
  }
  /// A slot that the engine fills from the formula, as the effect's `potency` says. A result is the stronger
  /// the further it lies from `neutral`. Name the attribute if the result modifies one.
  Slot<Fixed> potency(Formula formula, Fixed neutral = {}, AttributeId attribute = AttributeId::none);
  /// Declares a shield of `amount` a stack, and gives the slot with what is left of it. The engine fills
  /// that, and raises `broken` when all of an instance's shields are at 0.
  Slot<Fixed> shield(Formula amount);
  void hook(Hook hook) { part_.hooks.add(hook); }
  void listen(Signal signal) { part_.hooks.add(signal); }
  void pulse(const Beat& beat);
  /// Held effects with one of these tags do nothing while this effect is held.
  void suppress(const Tags& tags);
  /// Bits of Control that `shape` may set. A unit cannot be hidden from targeting without it.
  void may_block(std::uint32_t controls);
  /// Likewise for `Shape::take_form` and `Shape::change_side`.
  void may_transform();
  void may_convert();
  /// The holder walks away from the effect's source or toward it, and does nothing else by itself.
  void force_walk(Way way);
  void give_aura(const Field& effect, Fixed radius, Side affects, SelectorId selector = SelectorId::none);
  /// An effect with no `duration` lasts as long as its components ask, or else for good.
  void last_at_least(std::int32_t ticks);

  /// Tells the computer what the component will do, so that it can weigh the effect.
  void foresee(Prospect prospect);

  [[nodiscard]] const Part& part() const { return part_; }

 private:
  std::size_t reserve_slot(bool holds_a_unit);
  void note_surroundings(SelectorId id) const;
  [[nodiscard]] EffectDef& definition() const { return *definition_; }

  Keys* keys_;
  EffectId effect_;
  EffectDef* definition_;
  Part part_;
};

}  // namespace phalanx::sim
