#include "phalanx/client/options.hpp"
#include "phalanx/sim/fixed.hpp"

namespace phalanx::client {
namespace {

bool change_first_cell(sim::State& state, std::string_view table_name, std::string_view column_name) {
  for (sim::Table& table : state.tables) {
    const auto column = table.find_column(column_name);
    if (table.schema().name != table_name || !column || table.rows() == 0) continue;
    sim::Cell& cell = table.edit(*column).front();
    cell = static_cast<sim::Cell>(std::int64_t{cell} + sim::Fixed::scale);
    return true;
  }
  return false;
}

}  // namespace

Fault one_wrong_cell(sim::Tick tick) {
  return {tick, [](sim::State& state) {
            if (!change_first_cell(state, "units", "base.hp")) change_first_cell(state, "clock", "last_uid");
          }};
}

}  // namespace phalanx::client
