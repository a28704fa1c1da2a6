#pragma once

#include "phalanx/sim/game_command.hpp"
#include "world.hpp"

namespace phalanx::sim {

/// One unit's items while its commands of one tick run.
class Belongings {
 public:
  Belongings(World& world, Row unit);

  /// `kind` is consume, equip, unequip or drop.
  Verdict use(Actor& actor, CommandKind kind, ItemId item);
  /// Gives and takes the effects of what is now worn and was not, and the reverse.
  void finish();

 private:
  Verdict equip(Row row);
  void use_up(Row row);

  World* world_;
  Row unit_;
  Row first_ = 0;
  Row last_ = 0;
  List<std::int32_t> equipped_before_{world_->pool};
};

}  // namespace phalanx::sim
