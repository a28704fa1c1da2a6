#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "phalanx/sim/duration.hpp"
#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/formula.hpp"
#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/selector.hpp"

namespace phalanx::sim {

class Component;

using Tags = std::bitset<limits::max_tags>;

/// The events that triggers listen for. A holder hears those of one wave in this order.
enum class Signal : std::uint8_t {
  apply,
  expire,
  before_attack,
  cast,
  damage_dealt,
  damage_taken,
  healed,
  increase,
  decrease,
  broken,
  miss,
  after_attack,
  turn_end,
  turn_start,
  dying,
  kill,
  death,
  removed,
};

inline constexpr std::array<std::string_view, 18> signal_names{
    "apply",    "expire",     "before_attack", "cast",   "damage_dealt", "damage_taken",
    "healed",   "increase",   "decrease",      "broken", "miss",         "after_attack",
    "turn_end", "turn_start", "dying",         "kill",   "death",        "removed"};

/// Whether an event is between the holder and another party, even one that is not known.
constexpr bool has_other_party(Signal signal) {
  using enum Signal;
  return signal != apply && signal != expire && signal != increase && signal != decrease &&
         signal != turn_end && signal != turn_start;
}

/// Whether only the effect that it befalls hears of it.
constexpr bool is_own(Signal signal) {
  return signal == Signal::apply || signal == Signal::expire || signal == Signal::removed;
}

constexpr bool has_amount(Signal signal) {
  return signal >= Signal::damage_dealt && signal <= Signal::decrease;
}
constexpr bool has_cause(Signal signal) { return signal < Signal::turn_end; }

/// The other calls that a component can ask for; see Component.
enum class Hook : std::uint8_t {
  shape,
  follow,
  pre_damage,
  pre_heal,
  pre_apply,
  evade,
  absorb,
  immunity,
  group,
  compel,
  tick_pulse,
  turn_pulse
};

/// A set of hooks and signals.
class Hooks {
 public:
  void add(Signal signal) { bits_ |= mask(signal); }
  void add(Hook hook) { bits_ |= mask(hook); }
  void add(Hooks other) { bits_ |= other.bits_; }
  [[nodiscard]] bool has(Signal signal) const { return (bits_ & mask(signal)) != 0; }
  [[nodiscard]] bool has(Hook hook) const { return (bits_ & mask(hook)) != 0; }

 private:
  static constexpr std::uint32_t mask(Signal signal) { return 1U << index(signal); }
  static constexpr std::uint32_t mask(Hook hook) { return 1U << (index(hook) + signal_names.size()); }

  std::uint32_t bits_ = 0;
};

/// When a component pulses.
struct Beat {
  /// In ticks or turns. A pulse in turns falls at the holder's `turn_end`.
  Duration every;
  /// How many ticks after the application the first pulse falls; 0 for a whole interval.
  std::int32_t first_after_ticks = 0;
  /// 0 for no end.
  std::int32_t pulses = 0;
  /// Whether a refresh starts a beat in ticks again.
  bool restarts = false;
};

/// A component in an effect, with the calls that it asked for.
struct Part {
  std::shared_ptr<const Component> component;
  Hooks hooks;
  Beat beat;
};

enum class Stacking : std::uint8_t { none, refresh, stack, stack_and_refresh, independent };

/// Which application's potency an instance keeps.
enum class PotencyRule : std::uint8_t { first, latest, strongest };

/// A formula whose result each instance keeps in a slot.
struct Potency {
  Formula formula;
  std::size_t slot = 0;
  /// The further a result lies from this, the stronger it is. An effect's `strength` has none: more is
  /// stronger.
  std::optional<Fixed> neutral;
  /// The attribute that it modifies, if any.
  AttributeId attribute = AttributeId::none;
};

/// Where an instance keeps one shield.
struct ShieldSlots {
  /// For one stack.
  std::size_t full = 0;
  std::size_t left = 0;
};

struct EffectDef {
  Duration duration = Duration::permanent();
  /// False where the duration comes from the components.
  bool duration_scales = true;
  Stacking stacking = Stacking::refresh;
  std::int32_t max_stacks = 1;
  /// Of an independent effect; 0 for no limit.
  std::int32_t max_instances = 0;
  /// A refresh adds to the time left, up to `max_duration` ticks or turns.
  bool extends = false;
  std::int32_t max_duration = limits::max_ticks;
  bool restarts_beat = false;
  /// Its end takes one stack, and the time starts again for the rest.
  bool expires_by_stack = false;
  /// Of the effects with one number only the strongest acts; -1 is no group.
  std::int32_t group = -1;
  /// The first says how strong an instance is. It is the effect's `strength`, if that is given.
  std::vector<Potency> potencies;
  PotencyRule potency = PotencyRule::first;
  /// Whether the first potency depends on the source, so that one aura's bearer can be stronger than
  /// another's.
  bool ranks_sources = false;
  bool potency_reads_source = false;
  /// Whether an aura's instance can follow its bearer from tick to tick without feeding on its own result.
  bool follows_source = false;
  std::vector<ShieldSlots> shields;
  bool ends_when_broken = false;
  /// The first selector by which it reaches units near its holder, if any.
  SelectorId surroundings = SelectorId::none;
  bool per_source = false;
  bool dispellable = true;
  Tags tags;
  Tags suppresses;
  /// The signals that end it.
  Hooks until;
  std::vector<Part> parts;
  /// Those of all its parts, and `until`.
  Hooks hooks;
  std::size_t state_slots = 0;

  [[nodiscard]] bool is_instant() const { return duration.unit == Duration::Unit::instant; }
};

struct AttributeDef {
  /// Whether the rules give a `default`.
  bool has_own_default = false;
  /// Absent for hp, mana and ap, which start at their maximum.
  std::optional<Fixed> initial;
  Fixed min = Fixed::lowest();
  Fixed max = Fixed::highest();
};

struct UnitDef {
  std::vector<std::pair<AttributeId, Fixed>> overrides;
  DamageTypeId damage_type = DamageTypeId::physical;
  std::vector<EffectId> passives;
  std::vector<EffectId> on_hit;
  std::vector<AbilityId> abilities;
  std::vector<ItemId> items;
  std::vector<ItemId> equipped;
  Tags tags;
  /// None for the nearest enemy.
  SelectorId target = SelectorId::none;
  /// How often it asks the selector again while it has a target; 0 for never.
  std::int32_t retarget_ticks = 0;
  Fixed keep_distance;
  /// 0 for attacks that land at once.
  Fixed projectile_speed;
};

struct AbilityDef {
  /// None for the caster.
  SelectorId target = SelectorId::none;
  /// At a spot, which by its own choice is where its target stands.
  bool aims_at_point = false;
  /// Who gets the effects in place of the target.
  SelectorId area = SelectorId::none;
  /// Whom the caster must be near: its target, or else whoever its area or its effects reach.
  SelectorId needs_near = SelectorId::none;
  Formula condition;
  Duration cast_time;
  Fixed projectile_speed;
  std::optional<Fixed> range;
  Fixed mana;
  Fixed ap;
  Duration cooldown;
  bool automatic = true;
  std::vector<EffectId> effects;
};

struct ItemDef {
  EffectId equip = EffectId::none;
  EffectId consume = EffectId::none;
  /// Items with one number share a slot; -1 takes none.
  std::int32_t slot = -1;

  [[nodiscard]] bool can_be_worn() const { return equip != EffectId::none || slot >= 0; }
  [[nodiscard]] bool shares_slot_with(const ItemDef& other) const { return slot >= 0 && slot == other.slot; }
};

struct AuraDef {
  /// The effect whose holders give off the aura.
  EffectId carrier = EffectId::none;
  EffectId effect = EffectId::none;
  Fixed radius;
  Side affects = Side::allies;
  /// In place of those two.
  SelectorId selector = SelectorId::none;
};

/// Ground or weather: a circle, a rectangle or the whole field.
struct ZoneDef {
  std::string name;
  Tags tags;
  /// None for a zone that is only there for a game's components to find.
  EffectId effect = EffectId::none;
  /// The zone is every point within `radius` of the rectangle from `low` to `high`.
  Point low{Fixed::lowest(), Fixed::lowest()};
  Point high{Fixed::highest(), Fixed::highest()};
  Fixed radius;
  /// None for every team.
  Team team = Team::none;
  /// It is there for `lasts_ticks` ticks after tick `starts`, and again every `period_ticks` (0: once).
  Tick starts;
  std::int32_t lasts_ticks = limits::max_ticks;
  std::int32_t period_ticks = 0;

  [[nodiscard]] bool is_active(Tick tick) const;
  [[nodiscard]] bool is_within(Point point, Fixed distance) const;
};

/// The `[rules]` table, less what the catalog holds.
struct Settings {
  Team first_team{1};
  bool turn_ends_with_enemy = false;
  /// 0 for no limit.
  std::int32_t turn_ticks = 0;
  Duration table_step = Duration::ticks(1);
  std::int32_t max_summons = limits::default_max_summons;
  /// For each team; 0 for no limit.
  std::int32_t turn_limit = 0;
  /// These are worked out for a team.
  Formula victory;
  std::vector<Formula> tiebreaks;
  /// Whether a server salts each tick's rolls.
  bool secret_chance = false;
};

}  // namespace phalanx::sim
