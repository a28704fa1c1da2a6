#pragma once

#include "effects/census.hpp"
#include "effects/draft_state.hpp"
#include "effects/spending.hpp"
#include "effects/wave_state.hpp"
#include "space/space.hpp"

namespace phalanx::sim {

class Preview;

/// Who is going down in this round.
struct Deaths {
  /// The units whose hp fell to 0 or below at some point.
  std::vector<Row> fallen;
  /// The rows, ascending, of those that have raised `dying`.
  std::vector<Row> dying;
  /// The units that are to die with no killer, and those that have.
  std::vector<Row> to_dismiss;
  std::vector<Row> dismissed;
  /// The units that have raised `death`: a list, and a flag by row of `units`.
  std::vector<Row> rows;
  std::vector<std::uint8_t> is_dead;
};

/// What goes into this tick's rolls besides the state.
struct Rolls {
  explicit Rolls(Pool& pool) : counts(pool) {}

  /// The sum of the tick's `salt` commands.
  std::uint64_t salt = 0;
  /// While the computer thinks, nothing is rolled: `chance(p)` gives p and `random()` a half. So it cannot
  /// see its luck.
  bool are_averaged = false;
  /// How often each roll has been made, by its holder or else by minus its team.
  Map<std::pair<std::int32_t, std::uint64_t>, std::uint64_t> counts;
};

/// The world, with all that formulas and components can reach. Its lists are kept between ticks only for
/// their memory. A function that takes a `const Combat&` may work out formulas and selectors, and changes no
/// table.
struct Combat : World {
  using World::World;

  Space space;
  Waves waves;
  Drafts drafts{pool};
  SpendingLedger spending{pool};
  Deaths deaths;
  /// Under fog, by row of `teams` and then by entry of the roster: where the unit comes among that team's
  /// rows of `sightings`, from 1, or else 0. That is also the order of their numbers in its view.
  std::vector<std::vector<std::int32_t>> view_order;
  mutable Rolls rolls{pool};
  mutable Censuses censuses{pool};
  /// Null unless a unit's options are being listed.
  Preview* preview = nullptr;
  /// Working memory for a unit's modifiers, and for marks by entry of the roster, which are all 0 between
  /// uses.
  Shape shape;
  std::vector<std::uint8_t> unit_marks;

  /// The `ability` column of `casts` as the round began, if a formula reads it. Casts begin and end unit by
  /// unit.
  std::vector<Cell> casts_before;

  [[nodiscard]] bool was_casting(Row unit) const {
    return unit < casts_before.size() && casts_before[unit] >= 0;
  }
  void note_casts() {
    if (rules.reads_casts) casts_before.assign(casts.ability.cells().begin(), casts.ability.cells().end());
  }

  /// Rebuilds the indexes after rows have come or gone. Commit leaves the lists by row blank, so they need
  /// only the right length.
  void index_rows(bool units_changed) {
    units_changed ? reindex() : reindex_effects();
    drafts.of_row.resize(effects.rows(), no_row);
    drafts.new_instances.resize(units.rows());
    deaths.is_dead.resize(units.rows());
    if (units_changed) note_casts();
  }

  /// Forgets what the last round gathered.
  void clear_round() {
    space.forget_places();
    space.moves.begin(*this);
    space.forced_moves.clear();
    if (space.map) space.map->follows_turn = false;
    waves.reactions_by_root.clear();
    waves.missed.assign(1, 0);
    waves.overheals.clear();
    waves.summons.clear();
    waves.details.resize(1);
    waves.spots.clear();
    waves.zones.clear();
    waves.rises.clear();
    waves.dismissed_corpses.clear();
    waves.reveals.clear();
    space.steps_itself.clear();
    deaths.to_dismiss.clear();
    deaths.dismissed.clear();
    spending.clear();
    note_casts();
    deaths.fallen.clear();
    deaths.dying.clear();
  }
};

}  // namespace phalanx::sim
