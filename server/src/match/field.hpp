#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "match/journal.hpp"
#include "match/messages.hpp"
#include "phalanx/proto/delta.hpp"

namespace phalanx::server {

/// The battle, and its last whole tick. If a step throws, `tick`, `hash` and `state` still hold.
class Field {
 public:
  explicit Field(sim::Battle battle)
      : battle_(std::move(battle)), deltas_(battle_.state()), tick_(battle_.tick()), hash_(battle_.hash()) {}

  /// Runs and records the next tick. What it gives holds until the next call, and as long as the input.
  TickContent step(const TickInput& input, Journal& journal);

  void use_executor(const sim::Executor& executor) { battle_.use_executor(executor); }

  [[nodiscard]] const sim::Battle& battle() const { return battle_; }
  [[nodiscard]] const sim::Rules& rules() const { return battle_.rules(); }
  [[nodiscard]] sim::Tick tick() const { return tick_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  [[nodiscard]] const sim::State& state() const { return deltas_.last(); }
  [[nodiscard]] std::size_t starting_units() const;
  [[nodiscard]] std::int32_t dropped_reactions() const { return battle_.tables().clock.dropped_reactions[0]; }

  /// Made once for all who join on this tick.
  const Bytes& packed_snapshot(bool zstd, std::size_t max_frame_bytes);
  [[nodiscard]] std::vector<UnitResult> unit_results(std::span<const std::string> references) const;

 private:
  sim::Battle battle_;
  proto::DeltaEncoder deltas_;
  sim::Tick tick_;
  std::uint64_t hash_;
  /// Plain and compressed.
  std::array<Bytes, 2> snapshots_;
};

}  // namespace phalanx::server
