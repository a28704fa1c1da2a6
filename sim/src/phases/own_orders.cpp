#include "phases/own_orders.hpp"

#include "phases/abilities.hpp"
#include "phases/conduct.hpp"
#include "phases/order_queues.hpp"
#include "phases/orders.hpp"
#include "phases/seats.hpp"
#include "phases/steering.hpp"
#include "phases/support.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

/// Turns the override that a unit follows into commands, and gives one only when the unit is not already
/// doing it.
class Course {
 public:
  Course(Combat& combat, UnitCommands& commands, Row unit, const Override& course, bool is_new)
      : combat_(&combat),
        commands_(&commands),
        units_(&combat.units),
        unit_(unit),
        course_(course),
        is_new_(is_new) {}

  void follow() {
    switch (course_.rule().verb) {
      case OverrideDef::Verb::guard: guard(); break;
      case OverrideDef::Verb::follow: walk_the_lane(); break;
      default: go_and_stay();
    }
  }

 private:
  void give(CommandKind kind, Point point = {}, UnitId target = UnitId::none) {
    Reason reason = course_.reason();
    reason.about = target;
    issue(*combat_, *commands_, {.kind = kind, .unit = units_->id[unit_], .target = target, .point = point},
          reason);
  }

  [[nodiscard]] bool has_set_out() const { return combat_->conduct.progress[course_.row()] != 0; }
  void note_set_out(bool has) { combat_->conduct.progress.set(course_.row(), has ? 1 : 0); }

  /// A move is over once the unit is as near as it can get, so it does not matter whether it stands on the
  /// spot.
  void go_and_stay() {
    const Order order = units_->order[unit_];
    const Point place = course_.place();
    if (has_set_out() && order != Order::attack) {
      if (order == Order::none) give(CommandKind::stop);
    } else if (units_->position(unit_) == place) {
      give(CommandKind::stop);
      note_set_out(true);
    } else if (units_->can_walk(unit_)) {
      give(CommandKind::move, place);
      note_set_out(true);
    }
  }

  [[nodiscard]] Row find_intruder() const {
    const auto is_inside = [&](Row enemy) {
      return is_within(*combat_, course_.place(), units_->position(enemy), course_.within());
    };
    const Row kept = combat_->row_of(units_->target[unit_]);
    if (kept != no_row && !units_->are_allies(kept, unit_) && !units_->is_blocked(kept, Control::targeting) &&
        is_inside(kept))
      return kept;
    if (!combat_->is_due(unit_, combat_->ticks_a_look()) && has_set_out()) return no_row;
    const auto counts = [&](Row enemy) { return is_inside(enemy) && sees(*combat_, unit_, enemy); };
    return nearest_that(*combat_, combat_->space.finder_for(*combat_, true), unit_,
                        units_->value(AttributeId::vision)[unit_], std::cref(counts));
  }

  void guard() {
    const bool casts = only_casts(*combat_, unit_);
    const Row intruder =
        casts || units_->value(AttributeId::attack)[unit_] > Fixed{} ? find_intruder() : no_row;
    if (intruder == no_row) {
      go_and_stay();
      return;
    }
    note_set_out(false);
    const bool is_at_it =
        units_->order[unit_] == Order::attack && units_->target[unit_] == units_->id[intruder];
    if (casts) {
      release(*combat_, *commands_, unit_);
    } else if (!is_at_it && !units_->is_blocked(unit_, Control::act)) {
      give(CommandKind::attack, {}, units_->id[intruder]);
    }
  }

  void walk_the_lane() {
    const OrderTable& orders = combat_->orders;
    const Row order = first_queued(*combat_, unit_);
    // The computer may pick whom the unit fights on its way.
    if (!is_new_ && units_->order[unit_] == Order::attack && obeys_an_order(*combat_, unit_) &&
        is_played_by_computer(*combat_, unit_))
      return;
    const bool was_on_its_way = !is_new_ && units_->has(unit_, UnitFlag::self_ordered);
    // Its attack-move has ended short of the waypoint, which it can come no nearer to.
    if (was_on_its_way && order == no_row && units_->order[unit_] == Order::none) {
      const std::int32_t passed = combat_->conduct.progress[course_.row()] + 1;
      combat_->conduct.progress.set(course_.row(), passed);
      if (std::cmp_greater_equal(passed, course_.rule().lane.size())) return;
    }
    if (order != no_row && Point{orders.x[order], orders.y[order]} == course_.place()) return;
    if (units_->can_walk(unit_)) {
      give(CommandKind::attack_move, course_.place());
    } else {
      release(*combat_, *commands_, unit_);
    }
  }

  Combat* combat_;
  UnitCommands* commands_;
  const UnitTable* units_;
  Row unit_;
  Override course_;
  bool is_new_;
};

void follow_conduct_of(Combat& combat, UnitCommands& commands, Row unit) {
  const std::optional<Override> before = course_of(combat, unit);
  if (!is_left_to_itself(combat, unit)) {
    if (before) combat.conduct.in_force.set(before->row(), 0);
    return;
  }
  if (is_casting(combat, unit) || forced_target(combat, unit) != no_row) return;
  const Directions directions = consult_conduct(combat, unit);
  if (directions.course) {
    Course(combat, commands, unit, *directions.course, directions.is_new).follow();
  } else if (before) {
    release(combat, commands, unit);
  }
  // It comes last, since an order to move would interrupt a cast.
  if (directions.deed)
    issue(combat, commands, command_for_deed(combat, unit, directions.deed->rule()),
          directions.deed->reason());
}

}  // namespace

bool is_left_to_itself(const World& world, Row unit) {
  if (world.units.has(unit, UnitFlag::self_ordered)) return true;
  if (obeys_an_order(world, unit) || first_queued(world, unit) != no_row) return false;
  return world.units.order[unit] != Order::hold || is_played_by_computer(world, unit);
}

void follow_conduct(Combat& combat, UnitCommands& commands) {
  const Lull lull(combat);
  const Column<UnitId>& units = combat.conduct.unit;
  for (Row row = 0; row < combat.conduct.rows() && !combat.is_overloaded(); ++row) {
    const Row unit = combat.row_of(units[row]);
    if (unit != no_row && (row == 0 || units[row - 1] != units[row]))
      follow_conduct_of(combat, commands, unit);
  }
}

}  // namespace phalanx::sim
