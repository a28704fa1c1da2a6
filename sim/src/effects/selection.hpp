#pragma once

#include <optional>

#include "effects/combat.hpp"
#include "effects/evaluate.hpp"

namespace phalanx::sim {

/// What the place where a selector is used adds to it.
struct SearchOptions {
  /// In place of where its centre stands.
  std::optional<Point> from;
  /// How far from there units may be. In a chain it binds only the first, in place of `within`.
  std::optional<Fixed> reach;
  /// Picks targets: one unless it has a `count`, and no enemy that cannot be targeted.
  bool aims = false;
  /// The centre is only a spot, so whoever stands on it can be picked.
  bool is_area = false;
  /// A unit that has been picked already, and comes first.
  Row first = no_row;
  /// The seeker, if the search also takes in whatever that touches.
  Row body = no_row;
  /// Leaves out the selector's `within`.
  bool anywhere = false;
  /// Leaves out the centre, even if the selector includes it.
  bool wants_another = false;
  /// A further filter, which reads each unit as `other`.
  const Formula* condition = nullptr;
  /// The terrains that must not lie between `body` and a unit, or between two links of a chain.
  TerrainSet obstacles = 0;
  /// A command names the unit, so it may be a prop.
  bool is_named = false;
  /// A formula counts them, so under fog only those that are seen.
  bool counts = false;
  /// A projectile runs into them, seen or not.
  bool is_sweep = false;
};

/// The rows of the living units that a selector picks, best first. Ties break by source order.
List<Row> select_units(const Combat& combat, SelectorId id, const FormulaScope& scope,
                       const SearchOptions& search = {});

/// How far from its centre the first unit may be, if there is a limit.
std::optional<Fixed> search_distance(const Combat& combat, SelectorId id, const FormulaScope& scope,
                                     const SearchOptions& search);

/// Whether a unit is on the selector's side, within its distance and through its filter.
bool could_select(const Combat& combat, SelectorId id, const FormulaScope& scope, const SearchOptions& search,
                  Row unit);

/// A sum over a whole side, if a census has it for every seeker of the team.
std::optional<std::int64_t> shared_sum(const Combat& combat, const Formula::Aggregate& sum,
                                       const FormulaScope& scope);

/// These two also serve a selector of the dead.
List<UnitId> select_ids(const Combat& combat, SelectorId id, const FormulaScope& scope,
                        const SearchOptions& search = {});
bool could_select_corpse(const Combat& combat, SelectorId id, const FormulaScope& scope,
                         const SearchOptions& search, UnitId corpse);

}  // namespace phalanx::sim
