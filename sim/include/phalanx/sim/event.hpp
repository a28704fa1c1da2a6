#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::sim {

/// Why an action happened.
enum class Cause : std::int32_t {
  none,
  attack,    ///< An attack's hit, and the application of its `on_hit` effects.
  ability,   ///< A cast's applications, and what their `apply` triggers do.
  command,   ///< An item, a scenario's `apply` or a game's command, and what their `apply` triggers do.
  pulse,     ///< A periodic component, or regeneration.
  reaction,  ///< Any other trigger, or lifesteal.
  field,     ///< An aura or a zone.
};

inline constexpr std::array<std::string_view, 7> cause_names{"none",  "attack",   "ability", "command",
                                                             "pulse", "reaction", "field"};

enum class EventKind : std::int32_t {
  /// `source` attacks `target`.
  attack,
  /// `source` casts ability `subject` on `target`.
  cast,
  /// A hit of damage type `subject`: `raw`, then `reacted`, then `amount`, of which shields took `absorbed`.
  damage,
  /// Of `raw`, then `reacted`, `amount` was restored.
  heal,
  /// `source` is credited `amount` of the damage or heal before it, which several share.
  share,
  /// An `add` of `amount` to the base of attribute `subject`, before clamping.
  change,
  /// `source` applied `effect`; `subject` is an Applied, `amount` the stacks afterwards.
  apply,
  /// `effect` left `target`; `subject` is a Removal.
  remove,
  /// `effect` is down to `amount` stacks.
  lose_stacks,
  /// `effect` on `target` stopped acting; `subject` is a Suppression.
  suppress,
  /// It acts again.
  resume,
  /// `target` died; `source` is its killer, if any, and `subject` a Demise.
  death,
  /// `source` summoned `target`, of unit type `subject`.
  summon,
  /// The turn of team `subject` began; by initiative, that of its unit `target`.
  turn,
  /// `amount` things of `effect` for `target` were refused at the Limit `subject`.
  limit,
  /// `source` begins to cast ability `subject` on `target`.
  cast_start,
  /// `target` gave up casting ability `subject`; `amount` is an Interruption.
  interrupt,
  /// `target` is moved by `amount`, in the Way `subject` as seen from `source` or, if that is none, from the
  /// point `raw`, `reacted`.
  move,
  /// `target` was dying, and has `amount` hp again.
  survive,
  /// `target` evaded the attack of `source`, by its `effect`.
  miss,
  /// `source` turned `amount` cells into terrain `subject`, at `target` if that is a unit.
  terrain,
  /// `target`, of unit type `subject`, came in a later spawn.
  arrive,
  /// The computer, or its own conduct, gave `source` a command of the CommandKind `subject`, on `target`,
  /// with the ability or item `amount`, at the point `raw`, `reacted`. For the end of a turn `amount` is the
  /// seat.
  order,
  /// Why `source` got the order before it: the Motive `subject`, which concerns `target`. For a choice by
  /// score, `amount` is the gain `raw` less the danger `reacted`, and the next best scored `absorbed`. For an
  /// override, `amount` is its place in the unit's conduct, from 1.
  motive,
  /// `source` left a zone of `effect` and radius `amount` at `raw`, `reacted`, for the Side `subject`.
  zone,
  /// `target` rose from the dead with `amount` hp; `source` raised it.
  rise,
  /// `target` took the form of unit type `subject`, which may be its own again.
  transform,
  /// `target` now fights for team `subject`, which may be its own again.
  convert,
  /// `source` changed the wait for ability `subject` of `target` to `amount` seconds or turns.
  cooldown,
  /// An instance of `effect` on `source` is copied to `target`; `subject` is 1 if it is taken away.
  copy,
  /// The channel of `source` sends ability `subject` to `target` once more.
  channel,
};

inline constexpr std::array<std::string_view, 31> event_kind_names{
    "attack",      "cast",     "damage",    "heal",    "share",    "change", "apply",  "remove",
    "lose_stacks", "suppress", "resume",    "death",   "summon",   "turn",   "limit",  "cast_start",
    "interrupt",   "move",     "survive",   "miss",    "terrain",  "arrive", "order",  "motive",
    "zone",        "rise",     "transform", "convert", "cooldown", "copy",   "channel"};

/// A unit is dismissed by an action, or when its lifetime is over.
enum class Demise : std::int32_t { killed, dismissed };
inline constexpr std::array<std::string_view, 2> demise_names{"killed", "dismissed"};

/// The first five are the computer's, and the rest are those of overrides.
enum class Motive : std::int32_t {
  finish,    ///< It expects to kill.
  harm,      ///< It expects to hurt or hinder.
  help,      ///< It expects to heal or strengthen.
  advance,   ///< It can do nothing from here, and goes toward an enemy.
  withdraw,  ///< It is safer there.
  retreat,
  guard,
  follow,
  use,  ///< An override casts an ability or consumes an item.
};
inline constexpr std::array<std::string_view, 9> motive_names{
    "finish", "harm", "help", "advance", "withdraw", "retreat", "guard", "follow", "use"};

enum class Applied : std::int32_t {
  added,
  refreshed,
  stacked,
  stacked_and_refreshed,
  joined,
  instant,
  ignored,
  blocked
};
inline constexpr std::array<std::string_view, 8> applied_names{
    "added", "refreshed", "stacked", "stacked_and_refreshed", "joined", "instant", "ignored", "blocked"};

enum class Removal : std::int32_t { expired, dispelled, no_stacks, unequipped, holder_died };
inline constexpr std::array<std::string_view, 5> removal_names{"expired", "dispelled", "no_stacks",
                                                               "unequipped", "holder_died"};

enum class Suppression : std::int32_t { immunity, outranked };
inline constexpr std::array<std::string_view, 2> suppression_names{"immunity", "outranked"};

enum class Interruption : std::int32_t { control, target_lost, command, moved, action };
inline constexpr std::array<std::string_view, 5> interruption_names{"control", "target_lost", "command",
                                                                    "moved", "action"};

enum class Way : std::int32_t { away, toward, behind, onto };
inline constexpr std::array<std::string_view, 4> way_names{"away", "toward", "behind", "onto"};

/// `amount` is an attribute, a hit or another number that would have passed `Fixed::highest()`.
enum class Limit : std::int32_t { reactions, instances, stacks, summons, amount };
inline constexpr std::array<std::string_view, 5> limit_names{"reactions", "instances", "stacks", "summons",
                                                             "amount"};

/// A line of the combat log. Events report on a tick, and are no part of the state or its hash.
struct Event {
  EventKind kind = EventKind::attack;
  Cause cause = Cause::none;
  UnitId source = UnitId::none;
  UnitId target = UnitId::none;
  /// The effect that the event is about, or whose component brought it about.
  EffectId effect = EffectId::none;
  EffectUid effect_uid = EffectUid::none;
  std::int32_t subject = 0;
  Fixed amount;
  Fixed raw;
  Fixed reacted;
  Fixed absorbed;

  friend bool operator==(const Event&, const Event&) = default;
};

}  // namespace phalanx::sim
