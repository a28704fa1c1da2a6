#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "phalanx/sim/command.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/seat_tables.hpp"
#include "phalanx/sim/state.hpp"

// Reads units' queues and conduct from a state, and the orders of the computer and of overrides from events.

namespace phalanx::tools {

struct QueuedOrder {
  sim::Command command;
  sim::OrderStage stage = sim::OrderStage::waiting;
};

struct UnitOverride {
  /// Its place in the unit's conduct, from 1, as a `motive` event gives it.
  std::int32_t place = 0;
  sim::OverrideId rule = sim::OverrideId::none;
  bool is_in_force = false;
};

std::vector<QueuedOrder> queue_of(const sim::State& state, sim::UnitId unit);
std::vector<UnitOverride> conduct_of(const sim::State& state, sim::UnitId unit);

/// The command that an `order` event tells of. For the end of a turn its subject is the seat.
inline sim::Command command_of(const sim::Event& order) {
  return {.kind = sim::CommandKind{order.subject},
          .unit = order.source,
          .target = order.target,
          .subject = order.amount.raw / sim::Fixed::scale,
          .point = {order.raw, order.reacted}};
}

/// The `motive` event that follows the order at `position`, or null.
inline const sim::Event* motive_of(std::span<const sim::Event> events, std::size_t position) {
  const bool has_one = position + 1 < events.size() && events[position + 1].kind == sim::EventKind::motive;
  return has_one ? &events[position + 1] : nullptr;
}

inline bool is_of_override(const sim::Event& motive) {
  return sim::Motive{motive.subject} >= sim::Motive::retreat;
}

}  // namespace phalanx::tools
