#pragma once

#include <utility>

#include "phalanx/sim/command.hpp"
#include "phalanx/sim/component_setup.hpp"
#include "phalanx/sim/context.hpp"

namespace phalanx::sim {

/// A unit while its commands of one tick run. It is the context's holder.
class Actor : public Context {
 public:
  using Context::Context;

  /// The base, less what this tick's earlier commands paid from it.
  [[nodiscard]] Fixed left(AttributeId attribute) const;
  /// Lowers the base like any `add`. Check `left` first.
  void pay(AttributeId attribute, Fixed cost);
  /// Bits of Control.
  [[nodiscard]] std::uint32_t blocked() const;

 private:
  List<std::pair<AttributeId, Fixed>> paid_{pool()};
};

/// A command that a game adds. Like a component it is stateless, and bound by the three laws.
class GameCommand {
 public:
  virtual ~GameCommand() = default;

  /// The engine has checked that the unit is the sender's, and that it is their turn. Unless the verdict
  /// is `done`, whatever was paid or queued is taken back.
  virtual Verdict run(Actor& actor, const Command& command) const = 0;
};

}  // namespace phalanx::sim
