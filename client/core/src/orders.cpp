#include "phalanx/client/orders.hpp"

#include "named_table.hpp"

namespace phalanx::client {
namespace {

sim::Command command_of(const sim::Event& order) {
  const sim::CommandKind kind{order.subject};
  const std::int32_t whole = order.amount.raw / sim::Fixed::scale;
  if (kind == sim::CommandKind::end_turn) return {.kind = kind, .seat = sim::SeatId{whole}};
  return {.kind = kind,
          .unit = order.source,
          .target = order.target,
          .subject = whole,
          .point = {order.raw, order.reacted}};
}

}  // namespace

std::vector<QueuedOrder> orders_of(const sim::State& state, sim::UnitId unit) {
  const NamedTable table(state, "orders");
  std::vector<QueuedOrder> orders;
  for (auto [row, end] = table.rows_with({number(unit)}); row < end; ++row) {
    orders.push_back({.kind = sim::CommandKind{table.cell(row, "kind")},
                      .target = sim::UnitId{table.cell(row, "target")},
                      .subject = table.cell(row, "subject"),
                      .point = {{table.cell(row, "x")}, {table.cell(row, "y")}},
                      .stage = sim::OrderStage{table.cell(row, "stage")}});
  }
  return orders;
}

std::vector<Decision> decisions_in(std::span<const sim::Event> events) {
  std::vector<Decision> decisions;
  for (const sim::Event& event : events) {
    if (event.kind == sim::EventKind::order) decisions.push_back({.command = command_of(event)});
    if (event.kind != sim::EventKind::motive || decisions.empty()) continue;
    Decision& last = decisions.back();
    if (last.command.unit != event.source) continue;
    last.motive = sim::Motive{event.subject};
    last.concerns = event.target;
    last.score = event.amount;
  }
  return decisions;
}

}  // namespace phalanx::client
