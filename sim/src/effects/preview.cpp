#include "effects/preview.hpp"

namespace phalanx::sim {

Preview::Preview(Combat& combat, Team team, std::int64_t work)
    : combat_(&combat), team_(team), work_before_(std::exchange(combat.work_left, work)) {
  combat.note_largest_radius();
  combat.clear_round();
  combat.clock.tick.set(0, combat.now() + 1);
  combat.preview = this;
}

Preview::~Preview() {
  combat_->preview = nullptr;
  combat_->clock.tick.set(0, combat_->now() + -1);
  combat_->work_left = work_before_;
}

void Preview::doubt() {
  if (!work_at_doubt_) work_at_doubt_ = std::exchange(combat_->work_left, -1);
}

bool Preview::take_doubt() {
  if (!work_at_doubt_) return false;
  combat_->work_left = *work_at_doubt_;
  work_at_doubt_.reset();
  return true;
}

bool Preview::knows_of(UnitId unit) const {
  if (unit == UnitId::none) return true;
  const Row row = combat_->row_of(unit);
  return row != no_row ? combat_->is_seen_by(team_, row) : combat_->knows_corpse(team_, unit);
}

bool Preview::is_private(const FormulaProgram& formula, const Formula::Step& step, UnitId unit) const {
  if (unit == UnitId::none || combat_->allegiance_of(unit) == team_) return false;
  const Rules& rules = combat_->rules;
  const auto operand = static_cast<std::size_t>(step.operand);
  const bool is_dead = combat_->row_of(unit) == no_row;
  if (step.op == Formula::Op::value || step.op == Formula::Op::base)
    return rules.catalog.attributes.labels()[operand].is_private;
  if (step.op == Formula::Op::shield || step.op == Formula::Op::blocked) return is_dead;
  if (step.op != Formula::Op::has && step.op != Formula::Op::stacks_of &&
      step.op != Formula::Op::remaining_of)
    return false;
  const Formula::Match& match = formula.matches[operand];
  combat_->spend(std::ssize(rules.effects) / 4);
  for (std::int32_t id = 0; std::cmp_less(id, rules.effects.size()); ++id) {
    if (rules.catalog.effects.labels()[static_cast<std::size_t>(id)].is_private &&
        is_match(match, id, rules[EffectId{id}].tags))
      return true;
  }
  return is_dead;
}

void Preview::note_read(const FormulaProgram& formula, const Formula::Step& step, const FormulaScope& scope) {
  if (!combat_->has_fog()) return;
  const UnitId unit = scope.unit(*combat_, step.party);
  const bool reads_two = step.op == Formula::Op::distance || step.op == Formula::Op::in_sight;
  if (!knows_of(unit) || is_private(formula, step, unit) ||
      (reads_two && !knows_of(scope.unit(*combat_, static_cast<Formula::Party>(step.operand)))))
    doubt();
}

void Preview::note_search(Team eyes, UnitId around, bool is_of_the_dead) {
  // A search for corpses does work for the unseen ones too.
  if (combat_->has_fog() && (eyes != team_ || !knows_of(around) || is_of_the_dead)) doubt();
}

const UnitFinder& Preview::finder() {
  if (seen_) return *seen_;
  List<Row> rows(combat_->pool);
  for (Row unit = 0; unit < combat_->units.rows(); ++unit) {
    if (combat_->is_seen_by(team_, unit)) rows.push_back(unit);
  }
  constexpr std::int64_t work_a_unit = 16;
  UnitFinder& finder = seen_.emplace();
  finder.index(*combat_, combat_->spend(work_a_unit * std::ssize(rows)) ? rows : std::span<const Row>());
  return finder;
}

}  // namespace phalanx::sim
