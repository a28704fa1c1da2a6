#pragma once

#include <span>
#include <vector>

#include "phalanx/sim/command.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/seat_tables.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::client {

/// A command that a unit has yet to carry out.
struct QueuedOrder {
  sim::CommandKind kind = sim::CommandKind::move;
  sim::UnitId target = sim::UnitId::none;
  std::int32_t subject = 0;
  sim::Point point;
  /// Only an attack-move stays in the queue once it has begun.
  sim::OrderStage stage = sim::OrderStage::waiting;

  friend bool operator==(const QueuedOrder&, const QueuedOrder&) = default;
};

/// A unit's queue, the first first. Any state is safe to give.
std::vector<QueuedOrder> orders_of(const sim::State& state, sim::UnitId unit);

/// A command that the computer gave, or a unit's own conduct, and why.
struct Decision {
  /// For the end of a turn only `kind` and `seat` are set, and `motive` and the rest mean nothing.
  sim::Command command;
  sim::Motive motive = sim::Motive::advance;
  /// The unit that the motive is about, if any.
  sim::UnitId concerns = sim::UnitId::none;
  /// The computer's score for this choice or, for an override, its place in the unit's conduct, from 1.
  sim::Fixed score;
};

/// Pairs each `order` event with its `motive`.
std::vector<Decision> decisions_in(std::span<const sim::Event> events);

}  // namespace phalanx::client
