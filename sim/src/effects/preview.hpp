#pragma once

#include <optional>

#include "effects/combat.hpp"
#include "effects/evaluate.hpp"

namespace phalanx::sim {

/// While it lasts, the battle is on its next tick, for checks that are run on a team's behalf and change
/// nothing. Their formulas tell the team neither its luck nor a secret: one that needs either is in *doubt*,
/// and is given up.
class Preview {
 public:
  Preview(Combat& combat, Team team, std::int64_t work);
  Preview(const Preview&) = delete;
  Preview& operator=(const Preview&) = delete;
  ~Preview();

  /// Leaves no work for the rest of the present check, so that not even its cost depends on the secret.
  void doubt();
  /// Ends a check, and says whether it was in doubt.
  bool take_doubt();

  /// These two doubt if the team does not know what is about to be read.
  void note_read(const FormulaProgram& formula, const Formula::Step& step, const FormulaScope& scope);
  void note_search(Team eyes, UnitId around, bool is_of_the_dead);

  /// An index of the units that the team sees, so that the others add nothing to the work of a search.
  const UnitFinder& finder();

 private:
  [[nodiscard]] bool knows_of(UnitId unit) const;
  [[nodiscard]] bool is_private(const FormulaProgram& formula, const Formula::Step& step, UnitId unit) const;

  Combat* combat_;
  Team team_;
  std::int64_t work_before_;
  std::optional<std::int64_t> work_at_doubt_;
  std::optional<UnitFinder> seen_;
};

/// Ends a check that ran formulas. Outside a preview it gives `holds`, and in one a doubt counts as holding.
inline bool may_hold(const Combat& combat, bool holds) {
  return (combat.preview != nullptr && combat.preview->take_doubt()) || holds;
}

}  // namespace phalanx::sim
