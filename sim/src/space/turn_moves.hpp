#pragma once

#include "map/flood.hpp"
#include "space/space.hpp"

// A move in a turn, which is instant and is paid for by its length.

namespace phalanx::sim {

struct TurnMove {
  Verdict verdict = Verdict::done;
  Point end;
  /// In thousandths: the costs of the cells that it enters, or else its length with each part times its
  /// terrain's cost.
  std::int64_t cost = 0;
};

/// Fills `occupancy`, unless it already follows this round's moves.
void note_who_stands_where(const World& world, Space& space);

/// The cheapest way to a goal. It need not look at ways that cost more than `most_cost`.
TurnMove plan_turn_move(const World& world, Space& space, Row unit, Point goal, std::int64_t most_cost);

struct TurnReach {
  /// The cheapest first.
  List<Flood::Reached> cells;
  bool is_cut = false;
};

/// Where units stand on cells: each to which `plan_turn_move` finds a way, among the `most_cells` cheapest.
TurnReach find_turn_reach(const World& world, Space& space, Row unit, std::int64_t most_cost,
                          std::size_t most_cells);

/// Cuts the move that was planned last short where it runs into what the unit's team had not seen.
TurnMove meet_the_unseen(const World& world, Space& space, Row unit, const TurnMove& planned);

/// Makes the move that was planned last.
void make_turn_move(World& world, Space& space, Row unit, const TurnMove& move);

}  // namespace phalanx::sim
