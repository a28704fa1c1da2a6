#include "effects/selection.hpp"

#include <algorithm>

#include "effects/departed.hpp"
#include "effects/preview.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

class Selection {
 public:
  Selection(const Combat& combat, SelectorId id, const FormulaScope& scope, const SearchOptions& search)
      : combat_(&combat),
        id_(id),
        selector_(&combat.rules[id]),
        scope_(scope),
        search_(search),
        viewer_(search.body) {
    const UnitId of = scope.unit(combat, selector_->of);
    const UnitId sided = of != UnitId::none ? of : scope.holder;
    team_ = sided != UnitId::none ? combat.allegiance_of(sided) : scope.team;
    if (search.is_area) scope_.spot = search.from;
    // An area reaches whoever is there, but nobody chooses or counts what they cannot see.
    const bool chooses = search.aims || search.counts || selector_->count || selector_->chains ||
                         !selector_->within || combat.rolls.are_averaged;
    if (combat.has_fog() && chooses && !search.is_sweep && scope.holder != UnitId::none) eyes_ = team_;
    if (combat.preview != nullptr)
      combat.preview->note_search(team_, scope.unit(combat, selector_->around),
                                  selector_->picks_the_dead && search.counts);
    // The computer knows no more when it works out what an enemy would pick.
    if (combat.thinker != Team::none) eyes_ = combat.thinker;
    find_centre();
    if (selector_->has_direction() && from_) heading_ = find_heading(*from_);
    if (selector_->within && !search.anywhere)
      within_ = std::max(Fixed{}, Fixed::thousandths(evaluate_formula(combat, selector_->within, scope_)));
  }

  List<Row> run() {
    List<Row> picked(combat_->pool);
    if (selector_->picks_the_dead) return picked;
    const std::size_t most = wanted(combat_->units.rows());
    if (search_.first != no_row && most > 0) picked.push_back(search_.first);
    if (picked.size() >= most || combat_->is_overloaded()) return picked;
    if (picked.empty() && most == 1 && is_plain_nearest()) {
      const auto in_sight = [&](Row unit) {
        return is_in_sight(unit) && !combat_->units.has(unit, UnitFlag::prop);
      };
      const Row nearest =
          combat_->space.finder_for(*combat_, search_.aims && selector_->side == Side::enemies)
              .nearest(*combat_, centre_, from_.value_or(Point{}), first_distance(), selector_->side,
                       search_.obstacles != 0 || combat_->rules.has_props
                           ? PointTree::Filter(std::cref(in_sight))
                           : PointTree::Filter());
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

  List<UnitId> run_on_the_dead() {
    const CorpseTable& corpses = combat_->corpses;
    List<DeadCandidate> found(combat_->pool);
    for (Row row = 0; row < corpses.rows() && combat_->spend(1); ++row) {
      if (lies_within_reach(corpses.unit[row]) && combat_->spend(work_cost::candidate))
        found.push_back({.will_rise = corpses.will_rise(row),
                         .rank = combat_->source_rank(team_, corpses.unit[row]),
                         .id = corpses.unit[row]});
    }
    // A formula may roll, so the corpses are judged in source order.
    std::ranges::sort(found, {}, &DeadCandidate::rank);
    std::erase_if(found, [&](const DeadCandidate& each) { return !admits_corpse(each.id); });
    for (DeadCandidate& each : found) {
      if (selector_->score) each.demerit = -judge(selector_->score, each.id);
      if (from_)
        each.remoteness = remoteness(*combat_, *from_, last_position(*combat_, each.id).value_or(Point{}));
    }
    std::ranges::sort(found);
    List<UnitId> picked(std::min(wanted(corpses.rows()), found.size()), combat_->pool);
    std::ranges::transform(std::span(found).first(picked.size()), picked.begin(), &DeadCandidate::id);
    return picked;
  }

  std::optional<std::int64_t> shared_sum(const FormulaProgram& term) {
    const bool takes_a_whole_side =
        !selector_->count && !selector_->chains && !selector_->has_direction() && !selector_->picks_the_dead;
    Census* census = takes_a_whole_side && is_shared(*combat_, term) ? find_census() : nullptr;
    if (census == nullptr) return std::nullopt;
    return census->sum(*combat_, term, includes_centre() ? no_row : centre_);
  }

  bool admits(Row unit) {
    return !selector_->picks_the_dead && combat_->units.is_on_side(unit, team_, selector_->side) &&
           is_near(unit) && passes(unit);
  }

  bool admits_corpse(UnitId id) {
    if (eyes_ != Team::none ? !combat_->knows_corpse(eyes_, id) : !combat_->is_corpse(id)) return false;
    const bool is_prop = combat_->rules[combat_->roster.type[combat_->roster_row(id)]].is_prop;
    const Point at = last_position(*combat_, id).value_or(Point{});
    return lies_within_reach(id) && (!is_prop || selector_->picks_props) && lies_ahead(at) &&
           (!from_ || has_line_to(*combat_, *from_, at, search_.obstacles)) &&
           (!selector_->filter || judge(selector_->filter, id) != 0);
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

  struct DeadCandidate {
    /// One that is to rise anyway comes last.
    bool will_rise = false;
    std::int64_t demerit = 0;
    std::int64_t remoteness = 0;
    std::uint64_t rank = 0;
    UnitId id = UnitId::none;

    friend auto operator<=>(const DeadCandidate&, const DeadCandidate&) = default;
  };

  /// Whether a corpse is on the selector's side, and within its distance.
  [[nodiscard]] bool lies_within_reach(UnitId corpse) const {
    if (selector_->side != Side::all &&
        (combat_->team_of(corpse) == team_) != (selector_->side == Side::allies))
      return false;
    const std::optional<Fixed> distance = first_distance();
    return !distance || (from_ && is_within(*combat_, *from_,
                                            last_position(*combat_, corpse).value_or(Point{}), *distance));
  }

  void find_centre() {
    const UnitId around = scope_.unit(*combat_, selector_->around);
    // An area lies around its spot, but a cone or a line starts from the caster.
    const bool is_at_spot = selector_->is_around_spot || (search_.is_area && !selector_->has_direction());
    const bool is_around_the_seeker =
        search_.is_area || (selector_->around == Formula::Party::holder && !is_at_spot);
    if (selector_->at) {
      from_ = selector_->at;
    } else if (is_at_spot) {
      from_ = scope_.spot ? scope_.spot
                          : last_position(*combat_,
                                          scope_.inputs.other != UnitId::none ? scope_.inputs.other : around);
    } else {
      centre_ = combat_->row_of(around);
      from_ = search_.from && is_around_the_seeker && !search_.is_area ? search_.from
                                                                       : last_position(*combat_, around);
    }
    if (selector_->at || !is_around_the_seeker) search_.body = no_row;
  }

  /// Toward the first that is somewhere else, or else the way that the team faces.
  [[nodiscard]] Heading find_heading(Point from) const {
    const Row holder = combat_->row_of(scope_.holder);
    const std::array ends{
        selector_->toward ? last_position(*combat_, scope_.unit(*combat_, *selector_->toward)) : scope_.spot,
        last_position(*combat_, scope_.inputs.other),
        last_position(*combat_, holder != no_row ? combat_->units.target[holder] : UnitId::none)};
    for (const std::optional<Point>& end : ends) {
      if (end && *end != from) return Heading::between(from, *end);
    }
    return Heading::of(combat_->facing_of(team_), 0);
  }

  /// Whether a point is in the cone or on the line, if the selector is one. The edges count.
  [[nodiscard]] bool lies_ahead(Point at) const {
    if (!selector_->has_direction()) return true;
    if (!from_) return false;
    const std::int64_t ahead = heading_.ahead(*from_, at);
    const auto aside = static_cast<std::int64_t>(magnitude(heading_.leftward(*from_, at)));
    const std::int64_t rounding = 2 + (std::max(ahead, -ahead) + aside) / Heading::one * 2;
    if (selector_->width) return ahead >= 0 && 2 * (aside - rounding) <= selector_->width->raw;
    const auto [cosine, sine] = selector_->half_angle.value_or(std::pair(0, 0));
    return (ahead >= 0 || cosine <= 0) && (aside * cosine - ahead * sine) / 1'000'000 <= rounding;
  }

  std::size_t wanted(Row all) {
    if (!selector_->count) return search_.aims ? 1 : all;
    return static_cast<std::size_t>(std::clamp<std::int64_t>(
        evaluate_formula(*combat_, selector_->count, scope_) / Fixed::scale, 0, all));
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
           selector_->side != Side::all && centre_ != no_row && combat_->units.allegiance[centre_] == team_ &&
           (!combat_->has_fog() || eyes_ == team_) && !selector_->picks_props &&
           !selector_->has_direction() && combat_->deaths.rows.empty();
  }

  std::int64_t judge(const Formula& formula, UnitId unit) {
    FormulaScope scope = scope_;
    scope.inputs.it = unit;
    return evaluate_formula(*combat_, formula, scope);
  }

  [[nodiscard]] bool is_in_sight(Row unit) const {
    return viewer_ == no_row || has_line_to(*combat_, viewer_, unit, search_.obstacles);
  }

  bool passes(Row unit) {
    if (eyes_ != Team::none && !combat_->is_seen_by(eyes_, unit)) return false;
    const bool is_unwanted_prop = combat_->units.has(unit, UnitFlag::prop) && !selector_->picks_props &&
                                  !search_.is_named && unit != centre_;
    if (combat_->deaths.is_dead[unit] != 0 || is_unwanted_prop ||
        !lies_ahead(combat_->units.position(unit)) || !is_in_sight(unit))
      return false;
    if (search_.aims && combat_->units.allegiance[unit] != team_ &&
        combat_->units.is_blocked(unit, Control::targeting))
      return false;
    if (search_.condition != nullptr &&
        evaluate_formula(*combat_, *search_.condition,
                         {scope_.holder, scope_.source, {combat_->units.id[unit]}}) == 0)
      return false;
    return !selector_->filter || judge(selector_->filter, combat_->units.id[unit]) != 0;
  }

  /// Null unless the filter and the score are the same for every seeker of the team.
  [[nodiscard]] Census* find_census() const {
    const bool reads_as_the_team =
        scope_.holder == UnitId::none ? scope_.team == team_ : combat_->allegiance_of(scope_.holder) == team_;
    const bool is_its_own_prop =
        centre_ != no_row && includes_centre() && combat_->units.has(centre_, UnitFlag::prop);
    // An index tries units in an order that a reflected battle does not share.
    const Formula* condition = search_.condition;
    const bool condition_may_roll =
        condition != nullptr && (condition->rolls() || !condition->aggregates.empty());
    if (combat_->preview != nullptr || combat_->thinker != Team::none || !reads_as_the_team ||
        is_its_own_prop || condition_may_roll || !is_shared(*combat_, selector_->filter) ||
        !is_shared(*combat_, selector_->score))
      return nullptr;
    return combat_->censuses.find({id_, team_, eyes_ != Team::none});
  }

  /// Some units within the distance, among which are the best few. Those that tie are in source order.
  List<Row> shortlist(const UnitFinder& finder, std::span<const Row> picked, std::size_t few,
                      std::optional<Point> from, std::optional<Fixed> within) {
    constexpr std::size_t most_sought_singly = 8;
    Census* census = from && picked.size() + few <= most_sought_singly ? find_census() : nullptr;
    if (census == nullptr || !from || !census->pays(*combat_)) {
      List<Row> all = finder.all_within(*combat_, team_, from.value_or(Point{}), within, selector_->side);
      if (census != nullptr) census->note_search(all.size());
      return all;
    }
    List<Row> best(combat_->pool);
    const auto accepts = [&](Row unit) {
      return combat_->spend(work_cost::candidate) && unit != centre_ &&
             std::ranges::count(picked, unit) == 0 && std::ranges::count(best, unit) == 0 && passes(unit);
    };
    while (best.size() < few) {
      const Row next = census->best(*combat_, *from, within, std::cref(accepts));
      if (next == no_row) break;
      best.push_back(next);
    }
    if (centre_ != no_row && combat_->units.is_on_side(centre_, team_, selector_->side) &&
        (!within || is_within(*combat_, *from, combat_->units.position(centre_), *within)))
      best.push_back(centre_);
    return best;
  }

  void add_best(List<Row>& picked, std::size_t most, std::optional<Point> from, std::optional<Fixed> within,
                bool by_touch_too) {
    // A unit that has been forgotten is nowhere, so nobody is near it.
    if (within && !from) return;
    const UnitFinder& finder =
        combat_->preview != nullptr ? combat_->preview->finder() : combat_->space.finder_for(*combat_, false);
    List<Row> near = shortlist(finder, picked, most - picked.size(), from, within);
    if (by_touch_too && within && from) {
      for (const Row unit : touched_by(*combat_, finder, team_, search_.body, *from, selector_->side)) {
        if (!is_within(*combat_, *from, combat_->units.position(unit), *within)) near.push_back(unit);
      }
    }
    // A preview's limit stands for a time, and a candidate takes far longer than a step of a formula.
    const std::int64_t work_each = work_cost::candidate * (combat_->preview != nullptr ? 8 : 1);
    if (!combat_->spend(work_each * (1 + std::ssize(near)) + std::ssize(near) * std::ssize(picked))) return;
    List<Candidate> candidates(combat_->pool);
    for (const Row unit : near) {
      if ((unit == centre_ && !includes_centre()) || std::ranges::count(picked, unit) > 0 || !passes(unit))
        continue;
      candidates.push_back({selector_->score ? -judge(selector_->score, combat_->units.id[unit]) : 0,
                            from ? remoteness(*combat_, *from, combat_->units.position(unit)) : 0,
                            unit == centre_ ? 0 : candidates.size() + 1, unit});
    }
    const auto last =
        candidates.begin() + static_cast<std::ptrdiff_t>(std::min(most - picked.size(), candidates.size()));
    if (last == candidates.end()) {
      std::ranges::sort(candidates);
    } else {
      std::ranges::partial_sort(candidates, last);
    }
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
  SelectorId id_;
  const Selector* selector_;
  FormulaScope scope_;
  SearchOptions search_;
  Row viewer_;
  Team team_ = Team::none;
  /// Under fog, the team that must see whom it picks, if any.
  Team eyes_ = Team::none;
  Row centre_ = no_row;
  std::optional<Point> from_;
  std::optional<Fixed> within_;
  Heading heading_;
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

List<UnitId> select_ids(const Combat& combat, SelectorId id, const FormulaScope& scope,
                        const SearchOptions& search) {
  Selection selection(combat, id, scope, search);
  if (combat.rules[id].picks_the_dead) return selection.run_on_the_dead();
  const List<Row> rows = selection.run();
  List<UnitId> ids(rows.size(), combat.pool);
  std::ranges::transform(rows, ids.begin(), [&](Row row) { return combat.units.id[row]; });
  return ids;
}

std::optional<std::int64_t> shared_sum(const Combat& combat, const Formula::Aggregate& sum,
                                       const FormulaScope& scope) {
  const SelectorId id{sum.selector};
  // A distance is a formula too, and must not be rolled twice.
  if (combat.rules[id].within || combat.preview != nullptr) return std::nullopt;
  return Selection(combat, id, scope, {.counts = true}).shared_sum(sum.term);
}

bool could_select_corpse(const Combat& combat, SelectorId id, const FormulaScope& scope,
                         const SearchOptions& search, UnitId corpse) {
  return Selection(combat, id, scope, search).admits_corpse(corpse);
}

}  // namespace phalanx::sim
