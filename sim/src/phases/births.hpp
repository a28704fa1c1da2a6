#pragma once

#include <span>

#include "effects/combat.hpp"

namespace phalanx::sim {

struct NewUnit {
  /// The spawn gives the unit's type, team and extras. Its formation is not read.
  const Spawn* spawn = nullptr;
  Point at;
  SeatId seat = SeatId::none;
};

/// Adds units with their passives in force, and leaves the combat indexed. They take ids and places in
/// the order given.
void give_birth(Combat& combat, std::span<const NewUnit> births);

/// Makes tick 0.
void deploy(Combat& combat, const Setup& setup);

/// Keeps hp, mana and ap within their maxima.
void clamp_resources(World& world, Row unit);

/// The units that this tick's summons bring.
class Summons {
 public:
  /// Decides who comes and where, while those who summoned them still have their rows.
  explicit Summons(Combat& combat);

  /// Call it once the dead have left.
  void arrive(Combat& combat) const;

 private:
  /// Drops those for which there is no room.
  void place_on_map(Combat& combat);

  List<Spawn> spawns_;
  List<NewUnit> births_;
  List<Event> events_;
};

}  // namespace phalanx::sim
