#pragma once

#include <memory>
#include <span>
#include <vector>

#include "phalanx/sim/command.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::sim {

/// What one team sees of a battle under fog: a state with the battle's own tables and columns, so the same
/// hash, deltas and diffs serve it. It depends on nothing but the state that it was last given, and needs no
/// rules.
///
/// Units and effect instances have the team's own numbers in it. A cell that the team may not know is 0.
class TeamView {
 public:
  /// Says whether a state is under fog, and has the tables of this revision.
  [[nodiscard]] static bool can_show(const Catalog& catalog, const State& battle);

  /// The battle must be one that it can show.
  TeamView(const Catalog& catalog, const State& battle, Team team);
  TeamView(TeamView&& other) noexcept;
  TeamView& operator=(TeamView&& other) noexcept;
  ~TeamView();

  /// Works everything out anew.
  void look_at(const State& battle);
  /// The same for the very object that it was last given, after a tick or a delta. It passes over the columns
  /// that have not been written since.
  void follow(const State& battle);

  [[nodiscard]] Team team() const;
  [[nodiscard]] const State& state() const;
  [[nodiscard]] const Tables& tables() const;
  /// It remembers the hashes of the columns that do not change, so call it on one thread at a time.
  [[nodiscard]] std::uint64_t hash() const;

  /// What the team saw of the events of the tick that led to `battle`, which must be the state that it was
  /// last given.
  [[nodiscard]] std::vector<Event> events(const State& battle, std::span<const Event> all) const;

  /// These give `unknown_unit` for a unit that the team has never seen or has forgotten, and none for none.
  [[nodiscard]] UnitId to_battle(UnitId in_view) const;
  [[nodiscard]] UnitId to_view(UnitId in_battle) const;
  [[nodiscard]] Command to_battle(Command in_view) const;
  [[nodiscard]] Command to_view(Command in_battle) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace phalanx::sim
