#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "phalanx/sim/command.hpp"
#include "phalanx/sim/grid.hpp"

// What a unit may do now, for a game's interface.

namespace phalanx::sim {

class Battle;
class TeamView;

namespace limits {
/// One list has at most this many targets, chosen among this many of the nearest on each side.
inline constexpr std::size_t max_option_targets = 256;
inline constexpr std::size_t max_option_candidates = 1024;
inline constexpr std::size_t max_option_cells = 4096;
/// The lists of one answer stop short after this much work, which is counted like a tick's.
inline constexpr std::int64_t option_work = 1'000'000;
}  // namespace limits

struct ReachableCell {
  MapCell cell;
  /// What a move to it costs.
  Fixed ap;

  friend bool operator==(const ReachableCell&, const ReachableCell&) = default;
};

struct MoveOptions {
  /// `done` if the unit can move at all.
  Verdict verdict = Verdict::malformed;
  /// In turns, where units stand on cells: each that it can reach and pay for, the cheapest first. The first
  /// is its own.
  std::vector<ReachableCell> cells;
  /// In turns, with free movement: how far it can pay to walk over ground that costs 1.
  Fixed distance;
  /// Whether `cells` stops short at a limit.
  bool is_cut = false;

  friend bool operator==(const MoveOptions&, const MoveOptions&) = default;
};

/// Whom a unit can attack, or cast an ability on.
struct ActionOptions {
  /// None for the attack.
  AbilityId ability = AbilityId::none;
  /// `done` if only the want of a target could stop it. Otherwise the lists are empty.
  Verdict verdict = Verdict::malformed;
  /// The units or corpses that a command could name, the nearest first. An ability that is cast on oneself
  /// has none.
  std::vector<UnitId> targets;
  /// For an ability that is aimed at a point, where units stand on cells: each that it could be aimed at.
  std::vector<MapCell> cells;
  /// Whether a list stops short at a limit.
  bool is_cut = false;

  friend bool operator==(const ActionOptions&, const ActionOptions&) = default;
};

/// What a unit could do if its seat's command for it ran on the next tick.
struct UnitOptions {
  UnitId unit = UnitId::none;
  /// The last tick that had run.
  Tick tick;
  /// `done` if the unit takes the seat's commands now. Otherwise the rest is empty.
  Verdict verdict = Verdict::malformed;
  /// A server would not answer just now, and the rest is empty.
  bool try_again = false;
  MoveOptions move;
  ActionOptions attack;
  /// One for each ability of the unit's present form.
  std::vector<ActionOptions> abilities;

  friend bool operator==(const UnitOptions&, const UnitOptions&) = default;
};

struct OptionsQuery {
  SeatId seat = SeatId::none;
  UnitId unit = UnitId::none;
  /// The kinds of command that the seat may send, as bits of CommandKind.
  std::uint32_t player_commands = ~0U;
  /// If this is given, the query and the answer have the ids of this view, which must be up to date.
  const TeamView* view = nullptr;
};

struct OptionsAnswer {
  UnitOptions options;
  /// What the answer cost, in steps of some nanoseconds.
  std::int64_t work = 0;
};

/// Puts a unit's possible commands through the checks that the next tick would, and changes no state.
///
/// Under fog it goes by what the seat's team knows. A formula that rolls, or that reads what the team may not
/// know, counts as met.
OptionsAnswer list_unit_options(Battle& battle, const OptionsQuery& query);

}  // namespace phalanx::sim
