#include "own_orders.hpp"

#include "named_column.hpp"

namespace phalanx::tools {

std::vector<QueuedOrder> queue_of(const sim::State& state, sim::UnitId unit) {
  const NamedColumn units(state, "orders", "unit");
  std::vector<QueuedOrder> queue;
  for (std::size_t row = units.find(number(unit)).value_or(units.rows());
       row < units.rows() && units[row] == number(unit); ++row) {
    const auto cell = [&](std::string_view column) { return NamedColumn(state, "orders", column)[row]; };
    queue.push_back({{.kind = sim::CommandKind{cell("kind")},
                      .unit = unit,
                      .target = sim::UnitId{cell("target")},
                      .subject = cell("subject"),
                      .point = {{cell("x")}, {cell("y")}}},
                     sim::OrderStage{cell("stage")}});
  }
  return queue;
}

std::vector<UnitOverride> conduct_of(const sim::State& state, sim::UnitId unit) {
  const NamedColumn units(state, "conduct", "unit");
  const NamedColumn rule(state, "conduct", "rule");
  const NamedColumn in_force(state, "conduct", "in_force");
  std::vector<UnitOverride> conduct;
  for (std::size_t row = units.find(number(unit)).value_or(units.rows());
       row < units.rows() && units[row] == number(unit); ++row)
    conduct.push_back(
        {static_cast<std::int32_t>(conduct.size()) + 1, sim::OverrideId{rule[row]}, in_force[row] != 0});
  return conduct;
}

}  // namespace phalanx::tools
