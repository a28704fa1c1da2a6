#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/registry.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::client {

enum class Mode : std::uint8_t {
  mirror,    ///< Applies the server's deltas to a replica.
  lockstep,  ///< Gets only commands, and runs the simulation itself.
};

/// Damage to the client's own state just before it checks a tick, to show that desyncs are caught.
struct Fault {
  sim::Tick tick;
  std::function<void(sim::State&)> change;
};

struct Options {
  /// May be empty if the server has one match.
  std::string match;
  /// With none, the client takes the first free seat, or watches if there is none.
  sim::Team team = sim::Team::none;
  bool spectate = false;
  Mode mode = Mode::mirror;
  bool events = true;
  bool zstd = true;
  /// The game's own components, which only lockstep needs.
  sim::Registry registry;
  std::vector<Fault> faults;
  /// Bounds one message, after joining its parts and after decompressing it.
  std::size_t max_message_bytes = std::size_t{1} << 30;
  /// Bounds the state, at four bytes a cell. The default admits the largest battle.
  std::size_t max_state_cells = 512'000'000;
  /// Bounds the ticks that are held back while a snapshot is awaited.
  std::size_t max_held_bytes = std::size_t{256} << 20;
};

}  // namespace phalanx::client
