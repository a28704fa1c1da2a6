#include "effects/selection.hpp"

#include <algorithm>

#include "effects/departed.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

class Selection {
 public:
  Selection(const Combat& combat, SelectorId id, const FormulaScope& scope, const SearchOptions& search)
      : combat_(&combat), selector_(&combat.rules[id]), scope_(scope), search_(search), viewer_(search.body) {
    const UnitId sided = scope.unit(selector_->of) != UnitId::none ? scope.unit(selector_->of) : scope.holder;
    team_ = sided != UnitId::none ? combat.team_of(sided) : scope.team;
    if (!selector_->at && !search.is_area) centre_ = combat.row_of(scope.unit(selector_->around));
    const bool is_around_the_seeker = selector_->around == Formula::Party::holder || search.is_area;
    if (selector_->at) {
      from_ = selector_->at;
    } else if (search.from && is_around_the_seeker) {
      from_ = search.from;
    } else if (!search.is_area) {
      from_ = last_position(combat, scope.unit(selector_->around));
    }
    if (selector_->at || !is_around_the_seeker) search_.body = no_row;
    if (selector_->within && !search.anywhere)
      within_ = std::max(Fixed{}, Fixed::thousandths(evaluate_formula(combat, selector_->within, scope)));
  }

  List<Row> run() {
    List<Row> picked(combat_->pool);
    const std::size_t most = wanted();
    if (search_.first != no_row && most > 0) picked.push_back(search_.first);
    if (picked.size() >= most || combat_->is_overloaded()) return picked;
    if (picked.empty() && most == 1 && is_plain_nearest()) {
      const auto in_sight = [&](Row unit) { return is_in_sight(unit); };
      const Row nearest =
          combat_->space.finder_for(*combat_, search_.aims && selector_->side == Side::enemies)
              .nearest(*combat_, centre_, from_.value_or(Point{}), first_distance(), selector_->side,
                       search_.obstacles != 0 ? PointTree::Filter(std::cref(in_sight)) : PointTree::Filter());
      if (nearest != no_row) picked.push_back(nearest);
      if (nearest != no_row || !reaches_by_touch()) return picked;
    }
    if (selector_->chains) {
      follow_chain(picked, most);
    } else {
      add_best(picked, most, from_, first_distance(), reaches_by_touch());
    }
    return picked;
  }

  bool admits(Row unit) {
    const bool is_ally = combat_->units.team[unit] == team_;
    if (selector_->side != Side::all && is_ally != (selector_->side == Side::allies)) return false;
    return is_near(unit) && passes(unit);
  }

  [[nodiscard]] std::optional<Fixed> first_distance() const {
    if (!within_ || (selector_->chains && search_.reach)) return search_.reach;
    return std::min(*within_, search_.reach.value_or(*within_));
  }

 private:
  struct Candidate {
    std::int64_t demerit = 0;
    std::int64_t remoteness = 0;
    /// 0 for the centre, and then in source order.
    std::size_t place = 0;
    Row row = no_row;

    friend auto operator<=>(const Candidate&, const Candidate&) = default;
  };

  std::size_t wanted() {
    if (!selector_->count) return search_.aims ? 1 : combat_->units.rows();
    return static_cast<std::size_t>(std::clamp<std::int64_t>(
        evaluate_formula(*combat_, selector_->count, scope_) / Fixed::scale, 0, combat_->units.rows()));
  }

  /// Whether the seeker could touch a unit that is past the distance.
  [[nodiscard]] bool reaches_by_touch() const {
    const std::optional<Fixed> distance = first_distance();
    return distance && search_.body != no_row && !spans_any_two(*combat_, *distance);
  }

  [[nodiscard]] bool is_near(Row unit) const {
    const std::optional<Fixed> distance = first_distance();
    if (!distance) return true;
    const Fixed reach =
        search_.body != no_row ? reach_of(*combat_, search_.body, unit, *distance) : *distance;
    return from_ && is_within(*combat_, *from_, combat_->units.position(unit), reach);
  }

  [[nodiscard]] bool includes_centre() const { return selector_->includes_centre && !search_.wants_another; }

  /// The index can answer this without listing anyone.
  [[nodiscard]] bool is_plain_nearest() const {
    return !selector_->filter && !selector_->score && search_.condition == nullptr && !includes_centre() &&
           selector_->side != Side::all && centre_ != no_row && combat_->units.team[centre_] == team_ &&
           combat_->deaths.rows.empty();
  }

  std::int64_t judge(const Formula& formula, Row unit) {
    FormulaScope scope = scope_;
    scope.inputs.it = combat_->units.id[unit];
    return evaluate_formula(*combat_, formula, scope);
  }

  [[nodiscard]] bool is_in_sight(Row unit) const {
    return viewer_ == no_row || has_line_to(*combat_, viewer_, unit, search_.obstacles);
  }

  bool passes(Row unit) {
    if (combat_->deaths.is_dead[unit] != 0 || !is_in_sight(unit)) return false;
    if (search_.aims && combat_->units.team[unit] != team_ &&
        combat_->units.is_blocked(unit, Control::targeting))
      return false;
    if (search_.condition != nullptr &&
        evaluate_formula(*combat_, *search_.condition,
                         {scope_.holder, scope_.source, {combat_->units.id[unit]}}) == 0)
      return false;
    return !selector_->filter || judge(selector_->filter, unit) != 0;
  }

  void add_best(List<Row>& picked, std::size_t most, std::optional<Point> from, std::optional<Fixed> within,
                bool by_touch_too) {
    // A unit that has been forgotten is nowhere, so nobody is near it.
    if (within && !from) return;
    const UnitFinder& finder = combat_->space.finder_for(*combat_, false);
    List<Row> near = finder.all_within(*combat_, team_, from.value_or(Point{}), within, selector_->side);
    if (by_touch_too && within && from) {
      for (const Row unit : touched_by(*combat_, finder, team_, search_.body, *from, selector_->side)) {
        if (!is_within(*combat_, *from, combat_->units.position(unit), *within)) near.push_back(unit);
      }
    }
    if (!combat_->spend(work_cost::candidate * (1 + std::ssize(near)) +
                        std::ssize(near) * std::ssize(picked)))
      return;
    List<Candidate> candidates(combat_->pool);
    for (const Row unit : near) {
      if ((unit == centre_ && !includes_centre()) || std::ranges::count(picked, unit) > 0 || !passes(unit))
        continue;
      candidates.push_back({selector_->score ? -judge(selector_->score, unit) : 0,
                            from ? remoteness(*combat_, *from, combat_->units.position(unit)) : 0,
                            unit == centre_ ? 0 : candidates.size() + 1, unit});
    }
    const auto last =
        candidates.begin() + static_cast<std::ptrdiff_t>(std::min(most - picked.size(), candidates.size()));
    std::ranges::partial_sort(candidates, last);
    std::ranges::transform(candidates.begin(), last, std::back_inserter(picked), &Candidate::row);
  }

  void follow_chain(List<Row>& picked, std::size_t most) {
    if (picked.empty()) add_best(picked, 1, from_, first_distance(), reaches_by_touch());
    for (std::size_t links = 0; picked.size() > links && picked.size() < most;) {
      links = picked.size();
      viewer_ = picked.back();
      add_best(picked, links + 1, combat_->units.position(picked.back()), within_, false);
    }
  }

  const Combat* combat_;
  const Selector* selector_;
  FormulaScope scope_;
  SearchOptions search_;
  Row viewer_;
  Team team_ = Team::none;
  Row centre_ = no_row;
  std::optional<Point> from_;
  std::optional<Fixed> within_;
};

}  // namespace

List<Row> select_units(const Combat& combat, SelectorId id, const FormulaScope& scope,
                       const SearchOptions& search) {
  return Selection(combat, id, scope, search).run();
}

std::optional<Fixed> search_distance(const Combat& combat, SelectorId id, const FormulaScope& scope,
                                     const SearchOptions& search) {
  return Selection(combat, id, scope, search).first_distance();
}

bool could_select(const Combat& combat, SelectorId id, const FormulaScope& scope, const SearchOptions& search,
                  Row unit) {
  return Selection(combat, id, scope, search).admits(unit);
}

}  // namespace phalanx::sim
