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

  [[nodiscard]] bool has(Formula::Party party) const {
    return std::array{holder, holder, other, it}[index(party)];
  }
};

/// A component's keys, and its way to ask for state and calls. Keys that it never reads are errors.
class ComponentSetup : public Vocabulary {
 public:
  ComponentSetup(Compilation& compilation, const Field& place, Keys& keys, EffectId effect);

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

  template <class T>
  Slot<T> slot() {
    static_assert(sizeof(T) == sizeof(Cell));
    return {reserve_slot()};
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
  void give_aura(const Field& effect, Fixed radius, Side affects, SelectorId selector = SelectorId::none);
  /// An effect with no `duration` lasts as long as its components ask, or else for good.
  void last_at_least(std::int32_t ticks);

  /// Tells the computer what the component will do, so that it can weigh the effect.
  void foresee(Prospect prospect);

  [[nodiscard]] const Part& part() const { return part_; }

 private:
  std::size_t reserve_slot();
  void note_surroundings(SelectorId id) const;
  [[nodiscard]] EffectDef& definition() const;

  Keys* keys_;
  EffectId effect_;
  Part part_;
};

}  // namespace phalanx::sim
