#include "phalanx/sim/battle.hpp"

#include "effects/held.hpp"
#include "phases/births.hpp"
#include "phases/fog.hpp"
#include "phases/phases.hpp"
#include "space/terrain.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

Battle::Battle(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

Battle::Battle(std::shared_ptr<const Rules> rules, const Setup& setup)
    : Battle(std::make_unique<Impl>(std::move(rules))) {
  deploy(impl_->combat, setup);
}

Result<Battle> Battle::restore(std::shared_ptr<const Rules> rules, State state) {
  auto impl = std::make_unique<Impl>(std::move(rules));
  Combat& combat = impl->combat;
  if (!combat.state.has_schema_of(state))
    return Error{"the snapshot has other tables or columns than these rules make"};
  for (std::size_t i = 0; i < state.tables.size(); ++i) combat.state.tables[i].swap_rows(state.tables[i]);
  combat.roster_index.follow(combat.roster.id.cells());
  if (const Result<> valid = validate(combat); !valid) return valid.error();
  combat.index_rows(true);
  open_map(combat, combat.space);
  combat.count_living();
  open_fog(combat);
  return Battle(std::move(impl));
}

Battle::Battle(Battle&& other) noexcept = default;
Battle& Battle::operator=(Battle&& other) noexcept = default;
Battle::~Battle() = default;

void Battle::report_events(bool on) { impl_->combat.reports_events = on; }
void Battle::use_executor(const Executor& executor) { impl_->combat.executor = &executor; }

Tick Battle::tick() const { return impl_->combat.now(); }
Outcome Battle::outcome() const { return {impl_->combat.clock.ending[0], impl_->combat.clock.winner[0]}; }
std::uint64_t Battle::hash() const {
  return impl_->hasher.hash(impl_->combat.state, *impl_->combat.executor);
}
const State& Battle::state() const { return impl_->combat.state; }
const Tables& Battle::tables() const { return impl_->combat; }
const Executor& Battle::executor() const { return *impl_->combat.executor; }
const Rules& Battle::rules() const { return impl_->combat.rules; }

std::vector<Adjustment> Battle::adjustments(UnitId unit) {
  const Row row = impl_->combat.row_of(unit);
  impl_->combat.work_left = limits::tick_work;
  return row == no_row ? std::vector<Adjustment>() : list_adjustments(impl_->combat, row);
}

Combat& combat_of(Battle& battle) { return battle.impl_->combat; }

State Battle::release() && {
  const std::unique_ptr<Impl> impl = std::move(impl_);
  return std::move(impl->combat.state);
}

}  // namespace phalanx::sim
