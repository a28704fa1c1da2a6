#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "phalanx/sim/command.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/executor.hpp"
#include "phalanx/sim/result.hpp"
#include "phalanx/sim/setup.hpp"
#include "phalanx/sim/shape.hpp"
#include "phalanx/sim/state.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::sim {

/// Raised whenever the same rules, set-up and commands could give another hash.
inline constexpr std::uint32_t revision = 3;

struct Combat;
struct Rules;

/// What one tick has to tell besides the state.
struct TickReport {
  /// One for each command, in the order given.
  std::vector<Verdict> verdicts;
  std::vector<Event> events;
};

struct Outcome {
  Ending ending = Ending::running;
  Team winner = Team::none;
};

/// A running battle. The rules and the state are all there is to it: the rest is derived.
class Battle {
 public:
  /// The battle at tick 0.
  Battle(std::shared_ptr<const Rules> rules, const Setup& setup);
  /// Goes on from a snapshot. A state that these rules could not run safely is refused.
  static Result<Battle> restore(std::shared_ptr<const Rules> rules, State state);

  Battle(Battle&& other) noexcept;
  Battle& operator=(Battle&& other) noexcept;
  ~Battle();

  /// Runs the next tick of a battle that is not over. The report holds until the next call.
  const TickReport& step(std::span<const Command> commands = {});

  /// Whether reports list events; they do at first. It changes no state.
  void report_events(bool on);
  /// The executor must outlive the battle. It changes no state.
  void use_executor(const Executor& executor);

  [[nodiscard]] Tick tick() const;
  [[nodiscard]] Outcome outcome() const;
  [[nodiscard]] bool is_over() const { return outcome().ending != Ending::running; }
  /// It remembers the hashes of the columns that do not change, so call it on one thread at a time.
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] const State& state() const;
  [[nodiscard]] const Tables& tables() const;
  [[nodiscard]] const Rules& rules() const;
  [[nodiscard]] const Executor& executor() const;

  /// What lies between a unit's bases and its values, in held order. It changes no state.
  [[nodiscard]] std::vector<Adjustment> adjustments(UnitId unit);

  /// Gives up the state, and with it the battle.
  [[nodiscard]] State release() &&;

 private:
  struct Impl;
  friend Combat& combat_of(Battle& battle);

  explicit Battle(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace phalanx::sim
