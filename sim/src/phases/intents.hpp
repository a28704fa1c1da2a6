#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "effects/combat.hpp"

namespace phalanx::sim {

struct Attack {
  Row attacker = no_row;
  Row target = no_row;
};

/// An attack or a cast on its way to one target.
struct Shot {
  UnitId source = UnitId::none;
  UnitId target = UnitId::none;
  /// None for an attack, which carries `amount`.
  AbilityId ability = AbilityId::none;
  Point point;
  Fixed amount;
  /// For an attack: the source's type when it shot.
  UnitTypeId source_type = UnitTypeId::none;
  /// For a projectile in straight flight: how many it has hit, this one included.
  std::int32_t nth = 1;
};

/// The projectiles that this round launches and uses up.
struct ProjectileChanges {
  std::vector<Shot> shots;
  /// Rows of `projectiles`, ascending.
  std::vector<Row> spent;
  /// A row of `projectiles` and the unit that it has passed through.
  std::vector<std::pair<Row, UnitId>> pierced;
};

/// Where a unit's command comes from.
enum class Issuer : std::uint8_t {
  outside,  ///< A player or a scenario.
  queue,    ///< It is the first in the unit's queue.
  self,     ///< The unit's conduct, or the computer.
  release,  ///< The same, which now leaves the unit to itself. The command is not read.
};

/// A command for one unit.
struct UnitCommand {
  Command command;
  Issuer issuer = Issuer::outside;
  /// For one from outside: its place among the tick's commands.
  std::size_t position = 0;
  Verdict verdict = Verdict::done;
};

using UnitCommands = List<UnitCommand>;

/// What the commands leave for the later phases.
struct CommandResults {
  explicit CommandResults(Pool& pool) : equips(pool) {}

  /// How often each unit has put on each item on this tick.
  Map<std::pair<UnitId, ItemId>, std::int32_t> equips;
  bool turn_ends = false;
  /// The turn cannot end in this round, since a unit has acted in it.
  bool holds_turn = false;
  /// The rows, ascending, of the units that have commands in this round, and of those that a command made
  /// cast or pay.
  std::vector<Row> commanded;
  std::vector<Row> busy_casters;
  /// Rows of `inventory`.
  std::vector<Row> used_up_items;
};

/// What keeps a unit from steering as it would.
enum class SteeringMode : std::uint8_t {
  aimed,       ///< Its target has been chosen.
  forced,      ///< That target is forced on it.
  searching,   ///< It only walks toward that target, which it cannot see yet.
  supporting,  ///< It has no attack, and keeps within `SteeringModes::stand_offs` of that target.
  casting,
  any_enemy,  ///< It is supporting, and another enemy would do as well as that target.
  driven,     ///< An effect makes it walk, and it does nothing else.
};

struct SteeringModes {
  /// Bits of SteeringMode by row of `units`, or empty in rules that have none of them.
  std::vector<std::uint32_t> bits;
  /// By row of `units`, for those that are supporting.
  std::vector<Fixed> stand_offs;
  /// Likewise for those that are driven. The `unit` of a walk is `no_row` if there is nowhere to go.
  std::vector<Walk> forced_walks;

  [[nodiscard]] bool has(Row unit, SteeringMode mode) const {
    return !bits.empty() && (bits[unit] & bit(mode)) != 0;
  }
};

struct TargetChange {
  Row unit = no_row;
  /// `no_row` for none.
  Row target = no_row;
  bool pursues = false;
};

/// What one thread found for its run of units.
struct SteeringFindings {
  /// The units whose target is gone, out of sight or out of their reach for good, or who had none.
  std::vector<Row> undecided;
  bool any_seeks = false;
  bool any_stalled_short = false;
  /// Each ends an order to attack.
  std::vector<TargetChange> retargeted;
  /// The units that reach the goal of an order to move.
  std::vector<Row> arrived;
  /// The units that have flags from an earlier walk, and now stand.
  std::vector<Row> halted;
  std::vector<Attack> strikes;
};

/// What the units set out to do in this round.
struct Intents {
  CommandResults commands;
  SteeringModes modes;
  std::vector<SteeringFindings> steering;
  std::vector<Attack> attacks;
  ProjectileChanges projectile_changes;
};

}  // namespace phalanx::sim
