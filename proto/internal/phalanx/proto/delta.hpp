#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/result.hpp"
#include "phalanx/sim/state.hpp"
#include "phalanx/v1/state.pb.h"

/// The encoding is specified in docs/state.md.
namespace phalanx::proto {

/// No delta may grow a state past this. It is twice what a battle may start with.
inline constexpr std::size_t max_state_cells = 512'000'000;

/// The states have one schema.
v1::Delta make_delta(const sim::State& before, const sim::State& after);
v1::Delta make_snapshot(const sim::State& state);

/// Parses what a `DeltaEncoder` gives.
v1::Delta parse_own_delta(std::string_view bytes);

/// A malformed delta leaves the state as it was. No cell's value is relied on, not even a key's, so a
/// corrupted replica takes a delta like any other and is found out by its hash.
sim::Result<> apply_delta(const v1::Delta& delta, sim::State& state, std::size_t max_cells = max_state_cells);

/// The state that a snapshot holds. Only the tables and columns of `schema` count, and not its rows.
sim::Result<sim::State> read_snapshot(const v1::Delta& snapshot, const sim::State& schema,
                                      std::size_t max_cells = max_state_cells);

/// Follows a changing state, with a copy of it as it last was.
class DeltaEncoder {
 public:
  explicit DeltaEncoder(sim::State start);

  /// The encoded delta from the state last given. It holds until the next call.
  std::string_view advance(const sim::State& state, const sim::Executor& executor = sim::serial_executor);
  /// Does the same for one battle throughout. It reads only the columns that the battle has written to.
  std::string_view advance(const sim::Battle& battle);
  [[nodiscard]] const sim::State& last() const { return last_; }

 private:
  std::string_view advance_by_editions(const sim::State& state, const sim::Executor& executor);

  sim::State last_;
  /// By table: the edition of the battle's that `last_` is a copy of, or 0.
  std::vector<std::uint64_t> editions_;
  std::string delta_;
};

}  // namespace phalanx::proto
