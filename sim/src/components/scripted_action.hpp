#pragma once

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// A point that an action names.
struct ActionPlace {
  enum class Kind : std::uint8_t { party, spot, home, position };

  Kind kind = Kind::party;
  Formula::Party party = Formula::Party::holder;
  Point position;
};

/// One entry of a `do` list.
struct ScriptedAction {
  enum class Verb : std::uint8_t {
    damage,
    heal,
    add,
    apply,
    dispel,
    remove_stacks,
    summon,
    move,
    terrain,
    zone,
    raise,
    dismiss,
    interrupt,
    cooldown,
    copy,
    transfer,
  };

  Verb verb = Verb::damage;
  Formula::Party to = Formula::Party::holder;
  /// In place of `to`.
  SelectorId selector = SelectorId::none;
  /// Who is credited in place of the usual party.
  std::optional<Formula::Party> by;
  /// An amount, a number of stacks or of units, a distance or a radius.
  Formula amount;
  /// A damage type, attribute, effect, unit type, way or terrain. A damage type of none is the event's.
  std::int32_t subject = 0;
  /// These two pick instances, on `from` if they are to be copied.
  Tags tags;
  std::int32_t count = 0;
  Formula::Party from = Formula::Party::holder;
  /// Where it happens, or the anchor of a move. Absent for by the unit that the action goes to.
  std::optional<ActionPlace> at;
  /// How long it lasts or waits, and an optional factor on that.
  Duration time;
  Formula time_scale;
  Side side = Side::enemies;
  /// The terrains that it is laid over.
  TerrainSet only = ~TerrainSet{0};
  /// Empty for all.
  std::vector<AbilityId> abilities;
};

ScriptedAction read_action(ComponentSetup& setup, const Field& entry, Reads reads);

}  // namespace phalanx::sim::components
