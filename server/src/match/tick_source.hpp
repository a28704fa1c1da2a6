#pragma once

#include <memory>

#include "match/journal.hpp"
#include "match/messages.hpp"
#include "phalanx/proto/delta.hpp"

namespace phalanx::server {

/// Where a match's ticks come from: a battle that runs here, or a recording that is streamed.
class TickSource {
 public:
  virtual ~TickSource() = default;

  [[nodiscard]] virtual const sim::Rules& rules() const = 0;
  /// The state that clients are given.
  [[nodiscard]] virtual const sim::State& shown() const = 0;
  /// This has newer tables and columns too, if the match has been upgraded.
  [[nodiscard]] virtual const sim::State& whole() const = 0;
  /// The hash is of `shown`.
  [[nodiscard]] virtual std::uint64_t hash() const = 0;
  [[nodiscard]] virtual sim::Outcome outcome() const = 0;
  /// This is null if the ticks are not a lockstep client's to run.
  [[nodiscard]] virtual const sim::Battle* shared_battle() const = 0;
  /// This is null if no battle runs here.
  [[nodiscard]] virtual sim::Battle* battle() { return nullptr; }
  virtual void use_executor(const sim::Executor& /*executor*/) {}

  virtual void record_tick_zero(const MatchSpec& spec, Journal& journal) const = 0;
  /// Makes the next tick, gives it to `deltas`, and leaves `record` to be called.
  virtual TickContent step(const TickInput& input, proto::DeltaEncoder& deltas) = 0;
  virtual void record(const TickContent& content, Journal& journal) const = 0;
};

/// The battle is taken from the recovery if that has one, and otherwise made from the spec's scenario.
std::unique_ptr<TickSource> run_battle(const MatchSpec& spec, proto::Recovery* recovery);
/// Throws if the recording has no tick 0, and its `step` if it has no next.
std::unique_ptr<TickSource> stream_recording(std::shared_ptr<proto::Source> recording,
                                             std::shared_ptr<const sim::Rules> rules);

}  // namespace phalanx::server
