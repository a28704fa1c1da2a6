#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/client/notice.hpp"
#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::sample {

struct HeldEffect {
  std::string_view name;
  sim::Cell uid = 0;
  sim::Cell stacks = 0;
  bool is_debuff = false;
};

struct UnitView {
  sim::Cell id = 0;
  /// These are the team that it fights for and the form that it has.
  sim::Cell team = 0;
  std::string_view type;
  double x = 0;
  double y = 0;
  double hp = 0;
  double max_hp = 0;
  double shield = 0;
  double ap = 0;
  bool is_prop = false;
  /// The ability that it is casting or channelling, if any.
  std::string_view cast;
  bool channels = false;
  /// Debuffs first. Passives are left out.
  std::vector<HeldEffect> effects;

  [[nodiscard]] sim::Point at() const {
    return {sim::Fixed::thousandths(std::llround(x * sim::Fixed::scale)),
            sim::Fixed::thousandths(std::llround(y * sim::Fixed::scale))};
  }
  [[nodiscard]] bool has_debuff() const { return !effects.empty() && effects.front().is_debuff; }
};

/// The living units, read by the names of their columns. Names point into the catalog.
std::vector<UnitView> read_figures(const sim::State& state, const sim::Catalog& catalog);

/// The corpses, which have only an id, a team, a type and a place.
std::vector<UnitView> read_corpses(const sim::State& state, const sim::Catalog& catalog);

/// Under fog: those that are out of sight, as they were last seen, with as little as a corpse has.
std::vector<UnitView> read_last_seen(const sim::State& state, const sim::Catalog& catalog);

/// A seat's units while it deploys, and then its allies'. They have a place, and no health yet.
std::vector<UnitView> read_figures(const client::Deploying& deploying, sim::Team team,
                                   const sim::Catalog& catalog);

/// Gives 0 if there is no such column.
sim::Cell clock_cell(const sim::State& state, std::string_view column);

/// "archer 7", or "someone unseen" for none.
std::string unit_name(const sim::State& state, const sim::Catalog& catalog, sim::UnitId unit);

}  // namespace phalanx::sample
