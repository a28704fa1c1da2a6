#pragma once

#include "tick/births.hpp"

namespace phalanx::sim {

/// The units that this tick's summons bring.
class Summons {
 public:
  /// Decides who comes and where, while those who summoned them still have their rows.
  explicit Summons(World& world);

  /// Once the dead have left.
  void arrive(World& world) const;

 private:
  List<Spawn> spawns_;
  List<Birth> births_;
  List<Event> events_;
};

}  // namespace phalanx::sim
