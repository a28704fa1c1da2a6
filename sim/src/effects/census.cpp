#include "effects/census.hpp"

#include <algorithm>

#include "effects/combat.hpp"
#include "effects/evaluate.hpp"
#include "numbers/arithmetic.hpp"
#include "phalanx/sim/shared_formula.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {

void Census::reset(const Key& key) {
  key_ = key;
  listed_ = 0;
  is_taken_ = false;
  is_ranked_ = false;
  members_.clear();
  sums_.clear();
}

std::int64_t Census::judge(const Combat& combat, const FormulaProgram& formula, Row unit) const {
  return evaluate_formula(combat, formula, {.inputs = {.it = combat.units.id[unit]}, .team = key_.team});
}

bool Census::has(const Combat& combat, Row unit) const {
  const Selector& selector = combat.rules[key_.selector];
  return combat.units.is_on_side(unit, key_.team, selector.side) &&
         (!key_.needs_sight || combat.is_seen_by(key_.team, unit)) && combat.deaths.is_dead[unit] == 0 &&
         (selector.picks_props || !combat.units.has(unit, UnitFlag::prop)) &&
         (!selector.filter || judge(combat, selector.filter, unit) != 0);
}

void Census::take(const Combat& combat) {
  if (std::exchange(is_taken_, true)) return;
  const List<Row> side = combat.space.finder_for(combat, false)
                             .all_within(combat, key_.team, {}, {}, combat.rules[key_.selector].side);
  if (!combat.spend(work_cost::candidate * std::ssize(side))) return;
  for (const Row unit : side) {
    if (has(combat, unit)) members_.push_back({0, static_cast<Row>(members_.size()), unit});
  }
}

void Census::rank(const Combat& combat) {
  if (std::exchange(is_ranked_, true)) return;
  take(combat);
  if (const Formula& score = combat.rules[key_.selector].score) {
    for (Member& member : members_) member.demerit = -judge(combat, score, member.unit);
    std::ranges::sort(members_);
  }
  tree_.entries().clear();
  for (Row rank = 0; rank < members_.size(); ++rank)
    tree_.entries().push_back({combat.units.position(members_[rank].unit), rank});
  tree_.build();
}

Row Census::best(const Combat& combat, Point from, std::optional<Fixed> within,
                 const PointTree::Filter& accepts) {
  rank(combat);
  const auto accepts_rank = [&](Row rank) { return accepts(members_[rank].unit); };
  PointTree::Nearest first{within ? squared(*within) : wide_max};
  PointTree::Nearest nearest = first;
  tree_.find_first(combat.metric, from, no_row, first, std::cref(accepts_rank));
  if (first.row == no_row) return no_row;
  const auto worse = std::ranges::upper_bound(members_, members_[first.row].demerit, {}, &Member::demerit);
  tree_.find_nearest_below(combat.metric, from, static_cast<Row>(worse - members_.begin()), nearest,
                           std::cref(accepts_rank));
  return nearest.row != no_row ? members_[nearest.row].unit : no_row;
}

std::optional<std::int64_t> Census::add_up(const Combat& combat, const FormulaProgram& term) const {
  std::int64_t total = 0;
  std::int64_t span = 0;
  for (const Member& member : members_) {
    const std::int64_t each = judge(combat, term, member.unit);
    total = saturating_add(total, each);
    span = saturating_add(span, std::max(each, -each));
  }
  return span < wide_max ? std::optional(total) : std::nullopt;
}

std::optional<std::int64_t> Census::sum(const Combat& combat, const FormulaProgram& term, Row left_out) {
  take(combat);
  const bool leaves_one_out = left_out != no_row && has(combat, left_out);
  if (term.steps.empty()) return (std::ssize(members_) - (leaves_one_out ? 1 : 0)) * Fixed::scale;
  combat.spend(std::ssize(sums_));
  auto known = std::ranges::find(sums_, &term, &Sum::term);
  if (known == sums_.end()) known = sums_.insert(known, {&term, add_up(combat, term)});
  const std::optional<std::int64_t> total = known->total;
  return total && leaves_one_out ? *total - judge(combat, term, left_out) : total;
}

Census* Censuses::find(const Census::Key& key) {
  if (!is_lull_) return nullptr;
  const auto [found, is_new] = positions_.try_emplace(key, positions_.size());
  if (found->second == all_.size()) all_.push_back(std::make_unique<Census>());
  Census* census = all_[found->second].get();
  if (is_new) census->reset(key);
  return census;
}

Lull::Lull(const Combat& combat) : censuses_(&combat.censuses) {
  ensure(!std::exchange(censuses_->is_lull_, true), "one lull ends before the next begins");
}

Lull::~Lull() {
  censuses_->is_lull_ = false;
  censuses_->positions_.clear();
}

bool is_shared(const Combat& combat, const FormulaProgram& formula) {
  using enum Formula::Op;
  const auto is_spendable = [](const Formula::Step& step) {
    return step.op == value || step.op == base || step.op == has || step.op == stacks_of;
  };
  return reads_only_it(formula) &&
         (!combat.spending.has_occasion() || std::ranges::none_of(formula.steps, is_spendable));
}

}  // namespace phalanx::sim
