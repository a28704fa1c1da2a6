#pragma once

#include <vector>

#include "world/world.hpp"

namespace phalanx::sim {

/// Where each unit will stand when the round ends. Every change of position passes through here.
class Moves {
 public:
  /// Everyone stays where they stand, until told otherwise.
  void begin(const World& world);

  [[nodiscard]] Point operator[](Row unit) const { return destinations_[unit]; }
  [[nodiscard]] std::size_t size() const { return destinations_.size(); }
  /// Threads may call it for different units.
  void set(Row unit, Point destination) { destinations_[unit] = destination; }

  /// Writes the destinations into the table.
  void commit(World& world) const;
  /// Puts a unit somewhere at once: one that is new, or that a wall has pushed out.
  static void place(World& world, Row unit, Point at);

 private:
  std::vector<Point> destinations_;
};

}  // namespace phalanx::sim
