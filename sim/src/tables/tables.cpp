#include "phalanx/sim/tables.hpp"

namespace phalanx::sim {

void AttributeTable::declare_attributes(const Catalog& catalog) {
  for (std::size_t i = 0; i < catalog.attributes.size(); ++i) {
    const auto attribute = static_cast<AttributeId>(i);
    const Shown shown = catalog.attributes.labels()[i].is_private ? Shown::to_own_team : Shown::to_all;
    bases_.push_back(declare<Fixed>(base_column(catalog, attribute), shown));
    values_.push_back(is_resource(attribute) ? bases_.back()
                                             : declare<Fixed>(value_column(catalog, attribute), shown));
  }
}

void RosterTable::add_dealt(Row row, Fixed amount) {
  std::int64_t rest = dealt[row].wide() + amount.raw;
  for (; rest > Fixed::max_raw && dealt_millions[row] < Fixed::max_raw; rest -= million)
    dealt_millions.set(row, dealt_millions[row] + 1);
  dealt.set(row, Fixed::thousandths(rest));
}

EffectTable::EffectTable(State& state, std::size_t state_slots) : TypedTable(state, "effects", 3) {
  for (std::size_t slot = 0; slot < state_slots; ++slot) {
    slots.push_back(declare<Cell>("state." + std::to_string(slot)));
  }
}

}  // namespace phalanx::sim
