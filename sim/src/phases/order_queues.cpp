#include "phases/order_queues.hpp"

#include <array>

#include "phases/abilities.hpp"
#include "phases/orders.hpp"
#include "phases/pursuit.hpp"
#include "phases/steering.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

QueuedOrder order_in(const OrderTable& orders, Row row) {
  return {orders.kind[row],
          orders.target[row],
          orders.subject[row],
          {orders.x[row], orders.y[row]},
          orders.stage[row]};
}

/// An order waits out whatever would refuse it only for now.
bool must_wait(const World& world, Row unit, CommandKind kind) {
  const UnitTable& units = world.units;
  if (kind >= CommandKind::consume && kind <= CommandKind::drop) return units.is_blocked(unit, Control::item);
  if (forced_target(world, unit) != no_row) return true;
  if (is_a_move(kind)) return units.is_blocked(unit, Control::move);
  const bool is_cast = kind == CommandKind::cast || kind == CommandKind::cast_at;
  return (kind != CommandKind::stop && units.is_blocked(unit, Control::act)) ||
         (is_cast && units.is_blocked(unit, Control::cast));
}

/// Whether the orders behind this one can start on the same tick, so that the unit is not idle in between.
bool is_over_at_once(const World& world, const QueuedOrder& order) {
  if (order.kind == CommandKind::attack) return world.row_of(order.target) == no_row;
  if (order.kind == CommandKind::cast || order.kind == CommandKind::cast_at)
    return !world.rules[AbilityId{order.subject}].takes_time();
  return !is_a_move(order.kind);
}

void start_orders_of(const World& world, Row unit, Row row, UnitCommands& commands) {
  const OrderTable& orders = world.orders;
  const UnitId id = world.units.id[unit];
  for (; row < orders.rows() && orders.unit[row] == id && !must_wait(world, unit, orders.kind[row]); ++row) {
    const QueuedOrder order = order_in(orders, row);
    commands.push_back({{.kind = order.kind,
                         .unit = id,
                         .target = order.target,
                         .subject = order.subject,
                         .point = order.point},
                        Issuer::queue});
    if (!is_over_at_once(world, order)) return;
  }
}

bool has_enemy_in_sight(const Combat& combat, Row unit) {
  const UnitTable& units = combat.units;
  const UnitDef& type = combat.rules[units.type[unit]];
  if (units.value(AttributeId::attack)[unit] == Fixed{} && type.abilities.empty()) return false;
  const Fixed vision = units.value(AttributeId::vision)[unit];
  const Row target = combat.row_of(units.target[unit]);
  if (target != no_row && !units.are_allies(target, unit) && !units.is_blocked(target, Control::targeting) &&
      reaches(combat, unit, target, vision))
    return true;
  if (type.target != SelectorId::none) {
    const SearchOptions in_sight{
        .reach = vision, .aims = true, .body = unit, .obstacles = obstacles_for(combat, unit)};
    return !select_units(combat, type.target, {units.id[unit], units.id[unit]}, in_sight).empty();
  }
  const UnitFinder& targets = combat.space.finder_for(combat, true);
  return (combat.board ? nearest_in_the_open(combat, targets, unit)
                       : nearest_in_reach(combat, targets, unit, vision)) != no_row;
}

}  // namespace

List<QueuedOrder> QueueEdits::read(UnitId unit) const {
  List<QueuedOrder> queue(world_->pool);
  for (auto [row, end] = world_->orders.table().find_rows(std::array{number(unit)}); row < end; ++row)
    queue.push_back(order_in(world_->orders, row));
  return queue;
}

void QueueEdits::write(UnitId unit, std::span<const QueuedOrder> queue) {
  if (std::ranges::equal(queue, read(unit))) return;
  const auto [first, end] = world_->orders.table().find_rows(std::array{number(unit)});
  const Row stay_before = first - static_cast<Row>(leaving_.size());
  for (Row row = first; row < end; ++row) leaving_.push_back(row);
  for (std::int32_t position = 0; const QueuedOrder& order : queue) {
    coming_.push_back(stay_before + static_cast<Row>(coming_.size()));
    orders_.push_back({unit, position++, order});
  }
}

void QueueEdits::commit() {
  if (leaving_.empty() && coming_.empty()) return;
  OrderTable& orders = world_->orders;
  orders.table().replace(leaving_, coming_, *world_->executor);
  for (std::size_t i = 0; i < coming_.size(); ++i) {
    const Row row = coming_[i];
    const auto& [unit, position, order] = orders_[i];
    orders.unit.set(row, unit);
    orders.position.set(row, position);
    orders.kind.set(row, order.kind);
    orders.target.set(row, order.target);
    orders.subject.set(row, order.subject);
    orders.x.set(row, order.point.x);
    orders.y.set(row, order.point.y);
    orders.stage.set(row, order.stage);
  }
}

bool is_idle(const World& world, Row unit) {
  return !obeys_an_order(world, unit) && !is_casting(world, unit);
}

Row first_queued(const World& world, Row unit) {
  const auto [first, end] = world.orders.table().find_rows(std::array{number(world.units.id[unit])});
  return first < end ? first : no_row;
}

void start_queued_orders(World& world, UnitCommands& commands) {
  const OrderTable& orders = world.orders;
  List<Row> arrived(world.pool);
  for (Row row = 0; row < orders.rows(); ++row) {
    if (row > 0 && orders.unit[row - 1] == orders.unit[row]) continue;
    const Row unit = world.row_of(orders.unit[row]);
    const bool has_arrived =
        orders.stage[row] == OrderStage::walking && world.units.order[unit] != Order::move;
    if (has_arrived) arrived.push_back(row);
    if ((has_arrived || orders.stage[row] == OrderStage::waiting) && is_idle(world, unit))
      start_orders_of(world, unit, has_arrived ? row + 1 : row, commands);
  }
  if (!arrived.empty()) world.orders.table().erase(arrived);
}

void steer_attack_moves(Combat& combat) {
  // Units that walk take turns to look, since most of them find nothing.
  constexpr std::int64_t looks_a_second = 10;
  const std::int64_t ticks_between =
      std::max<std::int64_t>(combat.rules.catalog.tick_rate / looks_a_second, 1);
  OrderTable& orders = combat.orders;
  for (Row row = 0; row < orders.rows(); ++row) {
    const OrderStage stage = orders.stage[row];
    const Row unit = combat.row_of(orders.unit[row]);
    if (stage == OrderStage::waiting || (stage == OrderStage::walking && !combat.is_due(unit, ticks_between)))
      continue;
    const bool fights = has_enemy_in_sight(combat, unit);
    if (fights == (stage == OrderStage::fighting)) continue;
    orders.stage.set(row, fights ? OrderStage::fighting : OrderStage::walking);
    give_order(combat, unit, fights ? Order::none : Order::move, UnitId::none,
               fights ? Point{} : Point{orders.x[row], orders.y[row]});
  }
}

}  // namespace phalanx::sim
