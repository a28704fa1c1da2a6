#include "phalanx/sim/tables.hpp"

#include <algorithm>
#include <numeric>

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

std::int64_t TeamTable::units_born() const {
  return std::accumulate(places_taken.cells().begin(), places_taken.cells().end(), std::int64_t{0});
}

void RosterTable::add_dealt(Row row, Fixed amount) {
  std::int64_t rest = dealt[row].wide() + amount.raw;
  for (; rest > Fixed::max_raw && dealt_millions[row] < Fixed::max_raw; rest -= million)
    dealt_millions.set(row, dealt_millions[row] + 1);
  dealt.set(row, Fixed::thousandths(rest));
}

void ForgottenTable::add_unit(Row row, std::int64_t thousandths_dealt) {
  constexpr std::int64_t most = RosterTable::total_dealt(0, Fixed::max_raw);
  const std::int64_t total = std::clamp<std::int64_t>(total_dealt(row) + thousandths_dealt, 0, most);
  count.set(row, count[row] + 1);
  dealt.set(row, Fixed::thousandths(total % RosterTable::million));
  dealt_millions.set(row, static_cast<std::int32_t>(total / RosterTable::million));
}

EffectTable::EffectTable(State& state, std::size_t state_slots) : TypedTable(state, "effects", 3) {
  for (std::size_t slot = 0; slot < state_slots; ++slot) {
    slots.push_back(declare<Cell>("state." + std::to_string(slot)));
  }
}

}  // namespace phalanx::sim
