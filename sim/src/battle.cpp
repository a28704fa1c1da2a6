#include "phalanx/sim/battle.hpp"

#include "effects/held.hpp"
#include "state/validate.hpp"
#include "tick/births.hpp"
#include "world.hpp"

namespace phalanx::sim {

Battle::Battle(std::unique_ptr<World> world) : world_(std::move(world)) {}

Battle::Battle(std::shared_ptr<const Rules> rules, const Setup& setup)
    : Battle(std::make_unique<World>(std::move(rules))) {
  deploy(*world_, setup);
}

Result<Battle> Battle::restore(std::shared_ptr<const Rules> rules, State state) {
  auto world = std::make_unique<World>(std::move(rules));
  if (!world->state.has_schema_of(state))
    return Error{"the snapshot has other tables or columns than these rules make"};
  for (std::size_t i = 0; i < state.tables.size(); ++i) world->state.tables[i].swap_rows(state.tables[i]);
  if (const Result<> valid = validate(*world); !valid) return valid.error();
  world->reindex();
  world->take_census();
  return Battle(std::move(world));
}

Battle::Battle(Battle&& other) noexcept = default;
Battle& Battle::operator=(Battle&& other) noexcept = default;
Battle::~Battle() = default;

void Battle::report_events(bool on) { world_->reports_events = on; }
void Battle::use_executor(const Executor& executor) { world_->executor = &executor; }

Tick Battle::tick() const { return world_->now(); }
Outcome Battle::outcome() const { return {world_->clock.ending[0], world_->clock.winner[0]}; }
std::uint64_t Battle::hash() const { return world_->hasher.hash(world_->state, *world_->executor); }
const State& Battle::state() const { return world_->state; }
const Tables& Battle::tables() const { return *world_; }
const Executor& Battle::executor() const { return *world_->executor; }
const Rules& Battle::rules() const { return world_->rules; }

std::vector<Adjustment> Battle::adjustments(UnitId unit) {
  const Row row = world_->row_of(unit);
  world_->work_left = limits::tick_work;
  return row == no_row ? std::vector<Adjustment>() : list_adjustments(*world_, row);
}

State Battle::release() && {
  const std::unique_ptr<World> world = std::move(world_);
  return std::move(world->state);
}

}  // namespace phalanx::sim
