#pragma once

#include <span>

#include "effects/combat.hpp"
#include "phases/corpses.hpp"

namespace phalanx::sim {

struct NewUnit {
  /// The spawn gives the unit's type, team and extras. Its formation is not read.
  const Spawn* spawn = nullptr;
  Point at;
  SeatId seat = SeatId::none;
  UnitId summoner = UnitId::none;
  Duration lifetime = Duration::permanent();
};

/// Visits the tables that have a row for each row of `units` in this battle.
template <class Visit>
void for_each_table_beside_units(World& world, Visit visit) {
  if (world.rules.keeps_last_commands) visit(world.last_commands.table());
  if (world.rules.has_cast_times) visit(world.casts.table());
  if (world.by_initiative()) visit(world.initiative.table());
  if (world.board) visit(world.map_tables->walkers.table());
}

/// Fills in a blank row of `units`, and those beside it, for a unit that is on the roster. It leaves the
/// attributes.
void take_the_field(World& world, Row unit, UnitId id, Point at);

/// Adds units with their passives in force, and leaves the combat indexed. They take ids and places in
/// the order given.
void give_birth(Combat& combat, std::span<const NewUnit> births);

/// Where the `nth` unit of a spawn is born, with its jitter. `place` is the one that it will take in its
/// team.
Point birthplace(const World& world, const Spawn& spawn, std::int32_t nth, std::int64_t place);

/// Makes tick 0.
void deploy(Combat& combat, const Setup& setup);

/// Keeps hp, mana and ap within their maxima.
void clamp_resources(World& world, Row unit);

/// The units that this round's summons and later spawns bring, and the dead that rise.
class Arrivals {
 public:
  /// Decides who comes and where, while those who summoned them still have their rows.
  explicit Arrivals(Combat& combat);

  /// Call it once the dead have left.
  void arrive(Combat& combat) const;

 private:
  /// How many of a spawn's units its team has room for. It counts them as taken, and the rest as refused.
  std::int32_t admit(Combat& combat, const Spawn& spawn, UnitId summoner, EffectId effect);
  void add_summons(Combat& combat, std::span<const Action> actions);
  void add_wave(Combat& combat, const Spawn& spawn);
  /// Drops those for which there is no room.
  void place_on_map(Combat& combat);

  List<Spawn> spawns_;
  List<NewUnit> births_;
  List<Event> events_;
  List<Rising> risings_;
  /// For each birth: where it comes from, so that no wall lies between.
  List<Point> origins_;
  /// By row of `teams`: how many more units each may have once its dead have left, and how many are coming.
  List<std::int64_t> room_;
  List<std::int64_t> coming_;
};

}  // namespace phalanx::sim
