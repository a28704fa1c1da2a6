#include "phases/abilities.hpp"
#include "phases/computer/appraisal.hpp"
#include "phases/computer/danger.hpp"
#include "phases/computer/players.hpp"
#include "phases/computer/scouting.hpp"
#include "phases/computer/thinking.hpp"
#include "phases/computer/turn_plans.hpp"
#include "phases/conduct.hpp"
#include "phases/seats.hpp"
#include "space/distance.hpp"
#include "space/stands.hpp"
#include "space/turn_moves.hpp"

namespace phalanx::sim {
namespace {

/// After so many turns of waiting for the enemy to come, the computer goes in whatever the danger.
constexpr std::int32_t patient_turns = 3;

/// A place to stand, and what to do before or after going there.
struct TurnPlan {
  const Stand* stand = nullptr;
  Deeds deeds;
  bool acts_first = false;
  Score gain = 0;
  Score danger = 0;
  bool gets_nearer = false;

  [[nodiscard]] Score score() const { return gain - danger; }
};

class TurnPlayer {
 public:
  TurnPlayer(Combat& combat, Row unit, std::optional<Override> course)
      : combat_(&combat),
        units_(&combat.units),
        unit_(unit),
        scene_(combat, unit),
        danger_(scene_),
        options_(list_options(scene_)),
        course_(course),
        stands_(combat.pool),
        ap_(combat.units.base(AttributeId::ap)[unit]),
        team_(combat.team_row(combat.units.allegiance[unit])) {}

  bool play(UnitCommands& commands) {
    choose_goal();
    find_stands();
    List<TurnPlan> plans = make_plans();
    // A free move's true cost can be a little more than was reckoned.
    constexpr int most_tries = 4;
    for (int tries = 0; tries < most_tries && !plans.empty(); ++tries) {
      const auto best = std::ranges::max_element(plans, {}, &TurnPlan::score);
      const TurnPlan plan = *best;
      plans.erase(best);
      if (plan.stand == &stands_.front() || plan.acts_first || can_pay_for(*plan.stand))
        return carry_out(plan, plans, commands);
    }
    return false;
  }

 private:
  [[nodiscard]] bool follows(OverrideDef::Verb verb) const { return course_ && course_->rule().verb == verb; }
  [[nodiscard]] Fixed value(AttributeId attribute) const { return units_->value(attribute)[unit_]; }
  [[nodiscard]] Point here() const { return units_->position(unit_); }
  [[nodiscard]] bool is_harmless() const { return scene_.output(unit_) == 0; }

  [[nodiscard]] bool is_in_guarded_area(Point point) const {
    return !course_ || !follows(OverrideDef::Verb::guard) ||
           is_within(*combat_, course_->place(), point, course_->within());
  }

  [[nodiscard]] bool is_its_business(Row enemy) const {
    if (follows(OverrideDef::Verb::retreat)) return false;
    const bool is_in_sight =
        reaches(*combat_, unit_, enemy, value(AttributeId::vision)) && sees(*combat_, unit_, enemy);
    return !course_ || (is_in_sight && is_in_guarded_area(units_->position(enemy)));
  }

  /// It goes for what gains most for the way, and else for its override's place or the nearest enemy.
  void choose_goal() {
    const Score stride = std::max<Score>(cost_for(value(AttributeId::max_ap)), whole_score);
    Score best = 0;
    for (const Option& option : options_) {
      if (option.target == unit_ || !is_its_business(option.target)) continue;
      const Score way = stride + distance(*combat_, here(), units_->position(option.target));
      const Score worth = multiply_divide(option.gain(), stride, way) /
                              (is_connected(*combat_, combat_->space, unit_, option.target) ? 1 : 16) +
                          1;
      if (worth <= best) continue;
      best = worth;
      quarry_ = &option;
    }
    if (quarry_ != nullptr) {
      goal_unit_ = quarry_->target;
    } else if (!course_ && !is_harmless() && !scene_.enemies().empty()) {
      goal_unit_ = scene_.enemies().front();
    }
  }

  [[nodiscard]] bool keeps_to_course() const { return course_ && goal_unit_ == no_row; }

  /// How far some action points take it.
  [[nodiscard]] std::int64_t cost_for(Fixed ap) const {
    const Fixed price = value(AttributeId::move_ap);
    return price > Fixed{} ? ap.wide() * Fixed::scale / price.raw : Fixed::whole(limits::max_position).raw;
  }
  [[nodiscard]] Fixed price_of(std::int64_t cost) const {
    return Fixed::thousandths(divide_up(cost * value(AttributeId::move_ap).raw, Fixed::scale));
  }

  void find_stands() {
    List<std::int64_t> stops(combat_->pool);
    const Fixed attack_price = value(AttributeId::attack_ap);
    for (Fixed ap = ap_; ap > Fixed{} && stops.size() < Scene::most_attacks;
         ap -= std::max(attack_price, Fixed{ap_.raw / 4 + 1}))
      stops.push_back(cost_for(ap));
    if (value(AttributeId::move_ap) == Fixed{})
      stops.assign(1, combat_->board ? cost_for(ap_) : value(AttributeId::vision).raw);
    if (units_->is_blocked(unit_, Control::move) || !computer_may_give(*combat_, unit_, CommandKind::move))
      stops.clear();
    List<Approach> approaches(combat_->pool);
    for (const Option& option : options_) {
      if (option.range && option.target != unit_ && approaches.size() < 2 * limits::units_in_mind)
        approaches.push_back(
            {units_->position(option.target), reach_of(*combat_, unit_, option.target, *option.range)});
    }
    StandQuery query{unit_, stops, approaches, std::nullopt, cost_for(value(AttributeId::max_ap))};
    if (goal_unit_ != no_row) query.goal = units_->position(goal_unit_);
    if (course_ && goal_unit_ == no_row) query.goal = course_->place();
    if (!query.goal && !is_harmless()) query.goal = place_to_scout(*combat_, combat_->space, unit_);
    stands_ = list_stands(*combat_, combat_->space, query);
    // There is no need to come nearer than its range.
    for (Stand& stand : stands_) {
      if (quarry_ != nullptr && is_open_from(scene_, *quarry_, stand.at)) stand.way_left = 0;
    }
  }

  [[nodiscard]] bool can_pay_for(const Stand& stand) const {
    const TurnMove move = plan_turn_move(*combat_, combat_->space, unit_, stand.at, cost_for(ap_));
    return move.verdict == Verdict::done && price_of(move.cost) <= ap_ && move.end != here();
  }

  /// From 1 down to 0, as the team's turns go by with no fighting.
  [[nodiscard]] Score patience() const {
    const std::int32_t waited = combat_->teams.turns_ended[team_] - combat_->teams.busy_turn[team_];
    return is_harmless() ? whole_score : part_of(std::max(patient_turns - waited, 0), patient_turns);
  }

  /// A long march is no waiting. It is so far that backing away and coming again cannot pass for one.
  [[nodiscard]] bool is_far_from_its_goal() const {
    const Score cell = combat_->on_cells() ? combat_->metric.cell_size.raw : whole_score;
    const Score turns_walk = times(cost_for(value(AttributeId::max_ap)), cell);
    return goal_unit_ != no_row &&
           distance(*combat_, here(),
                    units_->position(scene_.enemies().empty() ? goal_unit_ : scene_.enemies().front())) >
               4 * turns_walk + value(AttributeId::range).raw;
  }

  /// A turn's walk toward the fight is worth a part of a turn in it. An override's way counts for far more
  /// than anything else.
  [[nodiscard]] Score progress(const Stand& stand, Score furthest) const {
    const Score nearer = stands_.front().way_left - stand.way_left;
    const Score part =
        part_of(nearer, std::max(furthest, std::min(cost_for(value(AttributeId::max_ap)), 2 * furthest)));
    constexpr Score obedience = 1000;
    return times(part, keeps_to_course() ? obedience * scene_.typical()
                                         : std::max(scene_.output(unit_), scene_.typical()) / 4);
  }

  List<TurnPlan> make_plans() {
    const List<const Option*> open_here = open_from(scene_, options_, here());
    Score furthest = 1;
    for (const Stand& stand : stands_)
      furthest = std::max(furthest, stands_.front().way_left - stand.way_left);
    Appraisal appraisal(scene_);
    const Score weight = patience();
    const Score exertion = appraisal.of_exertion(false, value(AttributeId::move_ap) > Fixed{});
    List<TurnPlan> plans(combat_->pool);
    for (const Stand& stand : stands_) {
      const bool stays = &stand == &stands_.front();
      if (!stays && !keeps_to_course() && !is_in_guarded_area(stand.at)) continue;
      const Fixed ap_left = ap_ - price_of(stand.cost);
      TurnPlan plan{&stand, best_deeds(open_from(scene_, options_, stand.at), ap_left)};
      if (const Deeds before = best_deeds(open_here, ap_left);
          before.gain > 0 && before.gain >= plan.deeds.gain)
        plan = {&stand, before, true};
      const Point seen_by_team{(stand.at.x - combat_->rules.axis) * combat_->teams.facing[team_], stand.at.y};
      const Score fancy = whim(scene_, mix(static_cast<std::uint32_t>(seen_by_team.x.raw),
                                           static_cast<std::uint32_t>(seen_by_team.y.raw)));
      // It would rather stay than move for nothing.
      const Score effort =
          stays ? 0
                : scene_.typical() / 64 + 1 - exertion -
                      times(scene_.typical() / 8, fancy - combat_->rules.computer.variety.raw) / 2;
      plan.gets_nearer = stand.way_left < stands_.front().way_left;
      plan.gain =
          plan.deeds.gain + times(appraisal.of_ground(stand.at), weight) + progress(stand, furthest) - effort;
      plan.danger = times(danger_.at(stand.at, plan.deeds.fallen()), weight);

      plans.push_back(plan);
    }
    return plans;
  }

  [[nodiscard]] Reason reason_for(const TurnPlan& plan, const List<TurnPlan>& others, bool moves) const {
    if (moves && course_ && keeps_to_course() && plan.gets_nearer) return course_->reason();
    Reason reason{.motive = plan.gets_nearer ? Motive::advance : Motive::withdraw,
                  .about = plan.gets_nearer && goal_unit_ != no_row ? units_->id[goal_unit_] : UnitId::none,
                  .score = Fixed::thousandths(plan.score()),
                  .gain = Fixed::thousandths(plan.gain),
                  .danger = Fixed::thousandths(plan.danger)};
    const Option* deed = moves && plan.deeds.attack != nullptr ? plan.deeds.attack : plan.deeds.first();
    if (deed != nullptr) {
      reason.motive = motive_for(scene_, *deed, deed->is_attack() ? plan.deeds.attacks : 1);
      reason.about = units_->id[deed->target];
    }
    if (!others.empty())
      reason.next_best = Fixed::thousandths(std::ranges::max(others, {}, &TurnPlan::score).score());
    return reason;
  }

  bool carry_out(const TurnPlan& plan, const List<TurnPlan>& others, UnitCommands& commands) {
    const bool moves = plan.stand != &stands_.front() && !plan.acts_first;
    const Option* deed = plan.deeds.first();
    if (!moves && deed == nullptr) {
      give_up_on_waypoint();
      return false;
    }
    const bool strikes = !moves && !scene_.is_friend(deed->target);
    if (strikes || (moves && plan.gets_nearer && is_far_from_its_goal()))
      combat_->teams.busy_turn.set(team_, combat_->teams.turns_ended[team_]);
    const Command command =
        moves ? Command{.kind = CommandKind::move, .unit = units_->id[unit_], .point = plan.stand->at}
              : command_for(scene_, *deed);
    issue(*combat_, commands, command, reason_for(plan, others, moves));
    return true;
  }

  /// A unit that has all its points and can get no nearer to a waypoint has come as near as it ever will.
  void give_up_on_waypoint() {
    if (!course_ || !follows(OverrideDef::Verb::follow) || !keeps_to_course() || stands_.size() == 1 ||
        ap_ < value(AttributeId::max_ap))
      return;
    combat_->conduct.progress.set(course_->row(), combat_->conduct.progress[course_->row()] + 1);
  }

  Combat* combat_;
  const UnitTable* units_;
  Row unit_;
  Scene scene_;
  Danger danger_;
  List<Option> options_;
  std::optional<Override> course_;
  /// The option that it goes for if it can do nothing yet, and the unit that it goes toward.
  const Option* quarry_ = nullptr;
  Row goal_unit_ = no_row;
  List<Stand> stands_;
  Fixed ap_;
  Row team_;
};

}  // namespace

bool play_in_turn(Combat& combat, Row unit, UnitCommands& commands) {
  if (is_casting(combat, unit)) return false;
  const Directions directions = consult_conduct(combat, unit);
  if (directions.deed) {
    issue(combat, commands, command_for_deed(combat, unit, directions.deed->rule()),
          directions.deed->reason());
    return true;
  }
  const Thinking thinking(combat, unit);
  return TurnPlayer(combat, unit, directions.course).play(commands);
}

}  // namespace phalanx::sim
