#pragma once

#include <vector>

#include "phalanx/sim/tables.hpp"
#include "tables/id_index.hpp"

namespace phalanx::sim {

/// What a team may be told of a unit.
enum class Acquaintance : std::uint8_t {
  stranger,
  remembered,  ///< It has seen the unit, and does not see it now.
  seen,        ///< An enemy, or an enemy's corpse.
  late,        ///< One of its own that it has seen die, and whose corpse is gone.
  own,
};

/// One team's numbers for the units and instances of a state, and how well it knows each unit.
class Knowledge {
 public:
  explicit Knowledge(Team team) : team_(team) {}

  /// With `afresh` it trusts nothing that it has read before.
  void read(const State& battle, bool afresh);

  [[nodiscard]] Team team() const { return team_; }
  /// It rises whenever anything that it says of units may have changed.
  [[nodiscard]] std::uint64_t edition() const { return edition_; }
  /// This rises whenever the team may have gained or lost a unit, and not for what it sees of enemies.
  [[nodiscard]] std::uint64_t own_edition() const { return own_edition_; }
  [[nodiscard]] Acquaintance of(Cell unit) const { return acquaintance_[roster_.entry_of(unit)]; }
  /// 0 for a stranger.
  [[nodiscard]] Cell number_of(Cell unit) const { return numbers_[roster_.entry_of(unit)]; }
  /// The number by which a cell may name a unit just now, or 0.
  [[nodiscard]] Cell name_of(Cell unit) const { return names_[roster_.entry_of(unit)]; }
  /// The units that the team remembers, in the order of their numbers.
  [[nodiscard]] std::span<const Cell> units() const { return units_; }
  [[nodiscard]] Cell highest_number() const { return highest_number_; }
  /// `unknown_unit` if none has that number.
  [[nodiscard]] UnitId unit_numbered(Cell number) const {
    const Row entry = sightings_.entry_of(number);
    return entry != 0 ? UnitId{units_[entry - 1]} : unknown_unit;
  }
  /// These two give a row of the battle, for a unit that is no stranger.
  [[nodiscard]] Row roster_row(Cell unit) const { return roster_.entry_of(unit) - 1; }
  [[nodiscard]] Row sighting_row(Cell unit) const {
    return first_sighting_ + sightings_.entry_of(number_of(unit)) - 1;
  }

 private:
  /// Numbers all that the team remembers, as if it saw none of them now.
  void recall(const State& battle);
  void meet_the_seen(const State& battle);

  Team team_;
  IdIndex roster_;
  /// Of the team's own numbers.
  IdIndex sightings_;
  /// These three go by entry of the roster.
  std::vector<Cell> numbers_;
  std::vector<Cell> names_;
  std::vector<Acquaintance> acquaintance_;
  /// What that was before the last change.
  std::vector<Acquaintance> earlier_acquaintance_;
  std::vector<Cell> units_;
  Row first_sighting_ = 0;
  Cell highest_number_ = 0;
  std::array<std::uint64_t, 6> read_editions_{};
  std::uint64_t edition_ = 0;
  std::uint64_t own_edition_ = 0;
};

/// An instance's number in a team's view, or 0 if it has none.
Cell instance_number(const Table& seen_instances, Team team, Cell holder, Cell effect, Cell uid);

}  // namespace phalanx::sim
