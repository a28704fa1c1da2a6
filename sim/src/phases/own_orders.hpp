#pragma once

#include "phases/intents.hpp"

// What conduct and the computer share: giving a unit a command, and saying why.

namespace phalanx::sim {

struct Reason {
  Motive motive = Motive::harm;
  UnitId about = UnitId::none;
  /// For an override, its place in the unit's conduct.
  Fixed score;
  Fixed gain;
  Fixed danger;
  Fixed next_best;
};

inline void log_order(World& world, const Command& command) {
  world.log({.kind = EventKind::order,
             .source = command.unit,
             .target = command.target,
             .subject = number(command.kind),
             .amount = Fixed::whole(command.subject),
             .raw = command.point.x,
             .reacted = command.point.y});
}

inline void issue(World& world, UnitCommands& commands, const Command& command, const Reason& reason) {
  commands.push_back({command, Issuer::self});
  log_order(world, command);
  world.log({.kind = EventKind::motive,
             .source = command.unit,
             .target = reason.about,
             .subject = number(reason.motive),
             .amount = reason.score,
             .raw = reason.gain,
             .reacted = reason.danger,
             .absorbed = reason.next_best});
}

/// Takes back the order that a unit's conduct or the computer gave it.
inline void release(const World& world, UnitCommands& commands, Row unit) {
  if (world.units.has(unit, UnitFlag::self_ordered))
    commands.push_back({{.unit = world.units.id[unit]}, Issuer::release});
}

/// Whether a unit has no order from outside left to carry out, in real time. A `stop` never ends, so it does
/// not bind a seat that the computer plays.
bool is_left_to_itself(const World& world, Row unit);

/// In real time: lists the commands that units get from their conduct.
void follow_conduct(Combat& combat, UnitCommands& commands);

}  // namespace phalanx::sim
