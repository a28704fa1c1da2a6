#include "space/selection.hpp"

#include <algorithm>
#include <tuple>

#include "arithmetic.hpp"
#include "space/reach.hpp"
#include "state/departed.hpp"

namespace phalanx::sim {
namespace {

class Selection {
 public:
  Selection(World& world, SelectorId id, const Scope& scope, const Search& search)
      : world_(&world), selector_(&world.rules[id]), scope_(scope), search_(search) {
    const UnitId sided = scope.unit(selector_->of) != UnitId::none ? scope.unit(selector_->of) : scope.holder;
    team_ = sided != UnitId::none ? world.team_of(sided) : scope.team;
    if (!selector_->at && !search.is_area) centre_ = world.row_of(scope.unit(selector_->around));
    const bool is_around_the_seeker = selector_->around == Formula::Party::holder || search.is_area;
    if (selector_->at) {
      from_ = selector_->at;
    } else if (search.from && is_around_the_seeker) {
      from_ = search.from;
    } else if (!search.is_area) {
      from_ = last_position(world, scope.unit(selector_->around));
    }
    if (selector_->at || !is_around_the_seeker) search_.body = no_row;
    if (selector_->within && !search.anywhere)
      within_ = std::max(Fixed{}, Fixed::thousandths(evaluate_formula(world, selector_->within, scope)));
  }

  List<Row> run() {
    List<Row> picked(world_->pool);
    const std::size_t most = wanted();
    if (search_.first != no_row && most > 0) picked.push_back(search_.first);
    if (picked.size() >= most || world_->is_overloaded()) return picked;
    if (picked.empty() && most == 1 && is_plain_nearest()) {
      const Row nearest =
          world_->finder_for(search_.aims && selector_->side == Side::enemies)
              .nearest(*world_, centre_, from_.value_or(Point{}), first_distance(), selector_->side);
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
    const bool is_ally = world_->units.team[unit] == team_;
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
    std::int64_t distance_squared = 0;
    /// 0 for the centre, and then in source order.
    std::size_t place = 0;
    Row row = no_row;

    friend auto operator<=>(const Candidate&, const Candidate&) = default;
  };

  std::size_t wanted() {
    if (!selector_->count) return search_.aims ? 1 : world_->units.rows();
    return static_cast<std::size_t>(std::clamp<std::int64_t>(
        evaluate_formula(*world_, selector_->count, scope_) / Fixed::scale, 0, world_->units.rows()));
  }

  /// Whether the seeker could touch a unit that is past the distance.
  [[nodiscard]] bool reaches_by_touch() const {
    const std::optional<Fixed> distance = first_distance();
    return distance && search_.body != no_row && !spans_any_two(*world_, *distance);
  }

  [[nodiscard]] bool is_near(Row unit) const {
    const std::optional<Fixed> distance = first_distance();
    if (!distance) return true;
    const Fixed reach = search_.body != no_row ? reach_of(*world_, search_.body, unit, *distance) : *distance;
    return from_ && distance_squared(*from_, world_->units.position(unit)) <= squared(reach);
  }

  [[nodiscard]] bool includes_centre() const { return selector_->includes_centre && !search_.wants_another; }

  /// The index can answer this without listing anyone.
  [[nodiscard]] bool is_plain_nearest() const {
    return !selector_->filter && !selector_->score && search_.condition == nullptr && !includes_centre() &&
           selector_->side != Side::all && centre_ != no_row && world_->units.team[centre_] == team_ &&
           world_->intents.dead_rows.empty();
  }

  std::int64_t judge(const Formula& formula, Row unit) {
    Scope scope = scope_;
    scope.inputs.it = world_->units.id[unit];
    return evaluate_formula(*world_, formula, scope);
  }

  bool passes(Row unit) {
    if (world_->intents.dead[unit] != 0) return false;
    if (search_.aims && world_->units.team[unit] != team_ &&
        world_->units.is_blocked(unit, Control::targeting))
      return false;
    if (search_.condition != nullptr &&
        evaluate_formula(*world_, *search_.condition,
                         {scope_.holder, scope_.source, {world_->units.id[unit]}}) == 0)
      return false;
    return !selector_->filter || judge(selector_->filter, unit) != 0;
  }

  void add_best(List<Row>& picked, std::size_t most, std::optional<Point> from, std::optional<Fixed> within,
                bool by_touch_too) {
    // A unit that has been forgotten is nowhere, so nobody is near it.
    if (within && !from) return;
    const UnitFinder& finder = world_->finder_for(false);
    List<Row> near = finder.all_within(*world_, team_, from.value_or(Point{}), within, selector_->side);
    if (by_touch_too && within && from) {
      for (const Row unit : finder.bodies_within(*world_, team_, *from, touch_margin(*world_, search_.body),
                                                 selector_->side)) {
        if (distance_squared(*from, world_->units.position(unit)) > squared(*within)) near.push_back(unit);
      }
    }
    if (!world_->spend(work_cost::candidate * (1 + std::ssize(near)) + std::ssize(near) * std::ssize(picked)))
      return;
    List<Candidate> candidates(world_->pool);
    for (const Row unit : near) {
      if ((unit == centre_ && !includes_centre()) || std::ranges::count(picked, unit) > 0 || !passes(unit))
        continue;
      candidates.push_back({selector_->score ? -judge(selector_->score, unit) : 0,
                            from ? distance_squared(*from, world_->units.position(unit)) : 0,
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
      add_best(picked, links + 1, world_->units.position(picked.back()), within_, false);
    }
  }

  World* world_;
  const Selector* selector_;
  Scope scope_;
  Search search_;
  Team team_ = Team::none;
  Row centre_ = no_row;
  std::optional<Point> from_;
  std::optional<Fixed> within_;
};

}  // namespace

List<Row> select_units(World& world, SelectorId id, const Scope& scope, const Search& search) {
  return Selection(world, id, scope, search).run();
}

std::optional<Fixed> search_distance(World& world, SelectorId id, const Scope& scope, const Search& search) {
  return Selection(world, id, scope, search).first_distance();
}

bool could_select(World& world, SelectorId id, const Scope& scope, const Search& search, Row unit) {
  return Selection(world, id, scope, search).admits(unit);
}

}  // namespace phalanx::sim
