#pragma once

#include "phases/births.hpp"

namespace phalanx::sim {

/// The units that this tick's summons bring.
class Summons {
 public:
  /// Decides who comes and where, while those who summoned them still have their rows.
  explicit Summons(Combat& combat);

  /// Call it once the dead have left.
  void arrive(Combat& combat) const;

 private:
  List<Spawn> spawns_;
  List<NewUnit> births_;
  List<Event> events_;
};

}  // namespace phalanx::sim
