#include "phases/abilities.hpp"
#include "phases/computer/appraisal.hpp"
#include "phases/computer/danger.hpp"
#include "phases/computer/options.hpp"
#include "phases/computer/players.hpp"
#include "phases/computer/scouting.hpp"
#include "phases/computer/thinking.hpp"
#include "phases/conduct.hpp"
#include "phases/order_queues.hpp"
#include "phases/orders.hpp"
#include "phases/seats.hpp"
#include "phases/steering.hpp"
#include "space/distance.hpp"
#include "space/stands.hpp"

namespace phalanx::sim {
namespace {

/// The best of some options, and the score of the next.
struct Choice {
  const Option* option = nullptr;
  Score next_best = 0;

  void consider(const Option& other) {
    if (option == nullptr || other.gain() > option->gain()) {
      next_best = option != nullptr ? option->gain() : 0;
      option = &other;
    } else {
      next_best = std::max(next_best, other.gain());
    }
  }
};

class RealTimePlayer {
 public:
  RealTimePlayer(Combat& combat, Row unit, UnitCommands& commands)
      : combat_(&combat),
        units_(&combat.units),
        unit_(unit),
        commands_(&commands),
        scene_(combat, unit),
        options_(list_options(scene_)) {}

  void play() {
    Choice attack;
    Choice deed;
    for (const Option& option : options_) {
      if (is_open_from(scene_, option, units_->position(unit_)))
        (option.is_attack() ? attack : deed).consider(option);
    }
    const std::optional<Override> course = course_of(*combat_, unit_);
    if (combat_->has_fog() && !course &&
        (scene_.enemies().empty() || first_queued(*combat_, unit_) != no_row)) {
      scout();
    } else if (units_->order[unit_] != Order::move &&
               (!course || course->rule().verb == OverrideDef::Verb::follow)) {
      const bool steps_aside = !course && attack.option != nullptr && step_aside(*attack.option);
      if (!steps_aside) pick_target(attack);
    }
    if (deed.option != nullptr) give(deed);
  }

 private:
  [[nodiscard]] Fixed value(AttributeId attribute) const { return units_->value(attribute)[unit_]; }

  [[nodiscard]] bool may_walk(CommandKind kind) const {
    return units_->can_walk(unit_) && computer_may_give(*combat_, unit_, kind);
  }

  /// It searches for as long as its team sees no enemy.
  void scout() {
    if (!scene_.enemies().empty()) {
      commands_->push_back({{.unit = units_->id[unit_]}, Issuer::release});
      return;
    }
    const Row order = first_queued(*combat_, unit_);
    const std::optional<Point> place = may_walk(CommandKind::attack_move) && scene_.output(unit_) > 0
                                           ? place_to_scout(*combat_, combat_->space, unit_)
                                           : std::nullopt;
    if (!place || *place == units_->position(unit_) ||
        (order != no_row && Point{combat_->orders.x[order], combat_->orders.y[order]} == *place))
      return;
    issue(*combat_, *commands_,
          {.kind = CommandKind::attack_move, .unit = units_->id[unit_], .point = *place},
          {.motive = Motive::advance});
  }

  void give(const Choice& choice) {
    const Option& option = *choice.option;
    const Fixed gain = Fixed::thousandths(option.gain());
    issue(*combat_, *commands_, command_for(scene_, option),
          {motive_for(scene_, option, 1),
           units_->id[option.target],
           gain,
           gain,
           {},
           Fixed::thousandths(choice.next_best)});
  }

  /// It only chooses among the enemies that are in range, so that it never walks past one to get at another.
  void pick_target(const Choice& attack) {
    const auto present = std::ranges::find_if(options_, [&](const Option& option) {
      return option.is_attack() && units_->id[option.target] == units_->target[unit_] &&
             is_open_from(scene_, option, units_->position(unit_));
    });
    const Score to_beat = present != options_.end() ? present->gain() * 5 / 4 : 0;
    if (attack.option != nullptr && attack.option->gain() > to_beat) {
      give(attack);
    } else if (present == options_.end() && units_->order[unit_] != Order::none) {
      commands_->push_back({{.unit = units_->id[unit_]}, Issuer::release});
    }
  }

  /// In beats.
  [[nodiscard]] Score time_until_attack() const {
    const Score speed = value(AttributeId::attack_speed).raw;
    const Score left = units_->windup[unit_].raw - speed * (combat_->now() - units_->windup_tick[unit_]);
    return multiply_divide(std::max<Score>(left, 0), whole_score, speed * combat_->rules.catalog.tick_rate);
  }

  /// Between two attacks a unit leaves harmful ground, or backs away from an enemy, so long as its target
  /// stays in range.
  bool step_aside(const Option& attack) {
    if (!may_walk(CommandKind::move)) return false;
    const Danger danger(scene_);
    Appraisal appraisal(scene_);

    const Point here = units_->position(unit_);
    const Score worth_here = appraisal.of_ground(here) - danger.at(here);
    if (worth_here >= 0) return false;

    const Score pace = combat_->on_cells() ? value(AttributeId::move_speed).wide() * whole_score /
                                                 combat_->metric.cell_size.raw
                                           : value(AttributeId::move_speed).raw;
    const std::array stops{std::max<Score>(pace, combat_->on_cells() ? whole_score : 0), pace / 2};
    const std::array approaches{
        Approach{units_->position(attack.target),
                 reach_of(*combat_, unit_, attack.target, value(AttributeId::range))}};
    Reason best{.motive = Motive::withdraw,
                .score = Fixed::thousandths(worth_here + scene_.typical() / 8),
                .next_best = Fixed::thousandths(worth_here)};
    std::optional<Point> place;
    for (const Stand& stand : list_stands(*combat_, combat_->space, {unit_, stops, approaches})) {
      if (!is_open_from(scene_, attack, stand.at)) continue;
      const Score time_lost =
          std::max<Score>(multiply_divide(stand.cost, whole_score, pace) - time_until_attack(), 0);
      const Fixed gain =
          Fixed::thousandths(appraisal.of_ground(stand.at) - times(time_lost, scene_.output(unit_)));
      const Fixed risk = Fixed::thousandths(danger.at(stand.at));
      if (gain - risk <= best.score) continue;
      best = {best.motive, UnitId::none, gain - risk, gain, risk, best.next_best};
      place = stand.at;
    }
    if (place)
      issue(*combat_, *commands_, {.kind = CommandKind::move, .unit = units_->id[unit_], .point = *place},
            best);
    return place.has_value();
  }

  Combat* combat_;
  const UnitTable* units_;
  Row unit_;
  UnitCommands* commands_;
  Scene scene_;
  List<Option> options_;
};

}  // namespace

void play_in_real_time(Combat& combat, Row unit, UnitCommands& commands) {
  if (!is_left_to_itself(combat, unit) || is_casting(combat, unit) || forced_target(combat, unit) != no_row)
    return;
  const Thinking thinking(combat, unit);
  RealTimePlayer(combat, unit, commands).play();
}

}  // namespace phalanx::sim
