#pragma once

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/definitions.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/player.hpp"
#include "phalanx/sim/prospect.hpp"

namespace phalanx::sim {

class Component;
class GameCommand;
namespace components {
class Script;
}
/// The rules while they are being compiled.
struct Compilation;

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
  /// With `extends`, a refresh adds to the time left, up to this many ticks or turns.
  std::int32_t max_duration = limits::max_ticks;
  bool extends = false;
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
  bool ends_when_broken = false;
  std::vector<ShieldSlots> shields;
  /// The slots that hold a unit's id.
  std::vector<std::size_t> unit_slots;
  /// The first selector by which it reaches units near its holder, if any.
  SelectorId surroundings = SelectorId::none;
  bool per_source = false;
  bool dispellable = true;
  /// How it makes its holder walk, as seen from its source. It counts with `Hook::drive`.
  Way walk = Way::away;
  Tags tags;
  Tags suppresses;
  /// The signals that end it.
  Hooks until;
  std::vector<Part> parts;
  /// What its components say that they will do.
  std::vector<Prospect> prospects;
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

/// A rule of a unit's own conduct.
struct OverrideDef {
  enum class Verb : std::uint8_t { retreat, guard, follow, cast, consume };

  Verb verb = Verb::retreat;
  Formula condition;
  /// With this, the override holds from when its condition first does until this does.
  Formula until;
  /// With this, it is only for a unit that a human plays, or only for one that none does.
  std::optional<Player> player;
  /// Absent for where the unit was born or, with `is_here`, where it stands when the override takes hold.
  std::optional<Point> place;
  bool is_here = false;
  /// Of a guard. Absent for the unit's vision.
  std::optional<Fixed> within;
  std::vector<Point> lane;
  /// An ability or an item.
  std::int32_t subject = 0;

  /// The others say where a unit goes, and only one of those holds at a time.
  [[nodiscard]] bool is_one_deed() const { return verb == Verb::cast || verb == Verb::consume; }
};

/// What a designer says about one kind of the computer's choices. Both read the target as `other`.
struct Preference {
  Formula filter;
  /// It reads the score so far as `amount`.
  Formula score;
};

/// The `[computer]` table.
struct ComputerSettings {
  Preference preference;
  /// How much danger counts against gain.
  Formula caution;
  /// Between two of its commands in a turn.
  std::int32_t pace_ticks = 1;
  /// By what part the team's seed may shift a score in a turn.
  Fixed variety;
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
  /// The highest among its abilities.
  Fixed cast_projectile_speed;
  /// The terrains that it moves on as on floor.
  TerrainSet crosses = 0;
  std::vector<OverrideId> conduct;
  /// For its attacks.
  Preference computer;
  bool is_prop = false;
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
  Preference computer;
  /// What the caster does wherever a cast lands, if anything, and what that tells the computer.
  std::shared_ptr<const components::Script> actions;
  std::vector<Prospect> prospects;
  /// 0 for an ability without charges.
  std::int32_t charges = 0;
  Duration recharge;
  /// How long it goes on once it is released, and how often it lands meanwhile.
  Duration channel;
  Duration pulse;
  /// Its projectile flies for its whole range, and hits the bodies that it meets.
  bool flies_straight = false;
  Fixed width;
  /// How many of those it passes through.
  std::int32_t pierces = 0;

  [[nodiscard]] bool takes_time() const { return cast_time.is_counted() || channel.is_counted(); }
};

struct ItemDef {
  EffectId equip = EffectId::none;
  EffectId consume = EffectId::none;
  /// Items with one number share a slot; -1 takes none.
  std::int32_t slot = -1;
  Preference computer;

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

/// The `[rules]` table, less what the catalog holds.
struct Settings {
  Team first_team{1};
  bool turn_ends_with_enemy = false;
  /// 0 for no limit.
  std::int32_t turn_ticks = 0;
  Duration table_step = Duration::ticks(1);
  std::int32_t max_summons = limits::default_max_summons;
  std::int32_t max_remembered = limits::default_max_remembered;
  /// For each team; 0 for no limit.
  std::int32_t turn_limit = 0;
  /// With this the turns go to units, the highest first.
  Formula turn_order;
  /// These are worked out for a team.
  Formula victory;
  std::vector<Formula> tiebreaks;
  /// Whether a server salts each tick's rolls.
  bool secret_chance = false;
  Duration corpse_time;
};

/// The part of Rules that only the engine reads.
struct CompiledRules {
  Settings settings;
  ComputerSettings computer;
  NameList tags{"tag"};
  /// The first of `overrides` have names.
  NameList override_names{"conduct"};
  std::vector<OverrideDef> overrides;
  std::vector<AttributeDef> attributes;
  std::vector<Formula> damage_formulas;
  /// By damage type.
  std::vector<bool> ignores_shields;
  std::vector<UnitDef> unit_types;
  std::vector<EffectDef> effects;
  std::vector<AbilityDef> abilities;
  std::vector<ItemDef> items;
  std::vector<ZoneDef> zones;
  std::vector<AuraDef> auras;
  std::vector<Selector> selectors;
  std::vector<std::shared_ptr<const GameCommand>> commands;

  /// The x about which whatever rounds a position is symmetric: 0, or the middle of the map.
  Fixed axis;

  /// What any effect does, so that a battle skips the mechanics that its rules never use.
  Hooks hooks;
  /// Bits of Control.
  std::uint32_t blocks = 0;
  std::size_t state_slots = 0;
  bool keeps_last_commands = false;
  bool has_cast_times = false;
  bool selects_targets = false;
  bool keeps_distances = false;
  bool has_terrain_effects = false;
  bool has_props = false;
  bool has_charges = false;
  bool reads_casts = false;
  bool leaves_zones = false;
  bool keeps_homes = false;
  bool keeps_corpses = false;
  bool transforms = false;
  bool converts = false;
  /// None unless the rules have that attribute.
  AttributeId true_sight = AttributeId::none;

  [[nodiscard]] const EffectDef& operator[](EffectId id) const { return effects[index(id)]; }
  [[nodiscard]] const UnitDef& operator[](UnitTypeId id) const { return unit_types[index(id)]; }
  [[nodiscard]] const AbilityDef& operator[](AbilityId id) const { return abilities[index(id)]; }
  [[nodiscard]] const ItemDef& operator[](ItemId id) const { return items[index(id)]; }
  [[nodiscard]] const OverrideDef& operator[](OverrideId id) const { return overrides[index(id)]; }
  [[nodiscard]] const Selector& operator[](SelectorId id) const { return selectors[index(id)]; }
  [[nodiscard]] const AttributeDef& operator[](AttributeId id) const { return attributes[index(id)]; }
};

}  // namespace phalanx::sim
