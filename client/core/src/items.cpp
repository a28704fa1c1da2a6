#include "phalanx/client/items.hpp"

#include "named_table.hpp"

namespace phalanx::client {

std::vector<CarriedItem> inventory_of(const sim::State& state, sim::UnitId unit) {
  const NamedTable table(state, "inventory");
  std::vector<CarriedItem> items;
  for (auto [row, end] = table.rows_with({number(unit)}); row < end; ++row)
    items.push_back(
        {sim::ItemId{table.cell(row, "item")}, table.cell(row, "count"), table.cell(row, "equipped")});
  return items;
}

}  // namespace phalanx::client
