#pragma once

#include <vector>

#include "phalanx/sim/tables.hpp"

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
  [[nodiscard]] Acquaintance of(Cell unit) const {
    return is_listed(unit) ? acquaintance_[static_cast<std::size_t>(unit)] : Acquaintance::stranger;
  }
  /// 0 for a stranger.
  [[nodiscard]] Cell number_of(Cell unit) const {
    return is_listed(unit) ? numbers_[static_cast<std::size_t>(unit)] : 0;
  }
  /// The number by which a cell may name a unit just now, or 0.
  [[nodiscard]] Cell name_of(Cell unit) const {
    return is_listed(unit) ? names_[static_cast<std::size_t>(unit)] : 0;
  }
  /// By number less 1.
  [[nodiscard]] std::span<const Cell> units() const { return units_; }
  /// The row of `sightings` that has number 1.
  [[nodiscard]] Row first_sighting() const { return first_sighting_; }

 private:
  /// Numbers all that the team has ever seen, as if it saw none of them now.
  void recall(const State& battle);
  void meet_the_seen(const State& battle);
  [[nodiscard]] bool is_listed(Cell unit) const { return static_cast<std::size_t>(unit) < numbers_.size(); }

  Team team_;
  /// These three go by unit id.
  std::vector<Cell> numbers_;
  std::vector<Cell> names_;
  std::vector<Acquaintance> acquaintance_;
  /// What that was before the last change.
  std::vector<Acquaintance> earlier_acquaintance_;
  std::vector<Cell> units_;
  Row first_sighting_ = 0;
  std::array<std::uint64_t, 5> read_editions_{};
  std::uint64_t edition_ = 0;
  std::uint64_t own_edition_ = 0;
};

/// An instance's number in a team's view, or 0 if it has none.
Cell instance_number(const Table& seen_instances, Team team, Cell holder, Cell effect, Cell uid);

}  // namespace phalanx::sim
