#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "named_column.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::tools {

/// All damage that each row of `roster` or of `forgotten` is credited with, in thousandths.
class DamageDealt {
 public:
  explicit DamageDealt(const sim::State& state, std::string_view table = "roster")
      : rest_(state, table, "dealt"), millions_(state, table, "dealt_millions") {}

  std::int64_t operator[](std::size_t row) const {
    return sim::RosterTable::total_dealt(rest_[row], millions_[row]);
  }

 private:
  NamedColumn rest_;
  NamedColumn millions_;
};

/// The `share` events that follow the event at `position`. There are none if its source has all the credit.
inline std::span<const sim::Event> shares_of(std::span<const sim::Event> events, std::size_t position) {
  std::size_t end = position + 1;
  while (end < events.size() && events[end].kind == sim::EventKind::share) ++end;
  return events.subspan(position + 1, end - position - 1);
}

/// Calls `credit(event, unit, amount)` for each unit's part in each hit and heal.
template <class Credit>
void for_each_credit(std::span<const sim::Event> events, Credit credit) {
  for (std::size_t i = 0; i < events.size(); ++i) {
    const sim::Event& event = events[i];
    if (event.kind != sim::EventKind::damage && event.kind != sim::EventKind::heal) continue;
    const std::span<const sim::Event> shares = shares_of(events, i);
    if (shares.empty()) credit(event, event.source, event.amount);
    for (const sim::Event& share : shares) credit(event, share.source, share.amount);
  }
}

}  // namespace phalanx::tools
