#pragma once

#include <cstdint>
#include <vector>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::sim {

/// A compiled formula: a program for a stack machine, with every name resolved.
struct Formula {
  enum class Op : std::uint8_t {
    constant,
    value,
    base,
    shield,
    has,
    stacks_of,
    remaining_of,
    stacks,
    remaining,
    amount,
    add,
    subtract,
    multiply,
    divide,
    min,
    max,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    equal,
    not_equal,
    negate,
    logical_not,
    truth,
    abs,
    floor,
    round,
    chance,
    jump,
    jump_if_zero,
  };

  enum class Party : std::uint8_t { holder, source, other };

  struct Step {
    Op op = Op::constant;
    Party party = Party::holder;
    /// Thousandths, an attribute, a position in `matches`, a roll's salt or a step to jump to.
    std::int64_t operand = 0;
  };

  /// An effect, a tag or, where one name is both, either.
  struct Match {
    EffectId effect = EffectId::none;
    std::int32_t tag = -1;
  };

  /// Empty for a key that was left out.
  std::vector<Step> steps;
  std::vector<Match> matches;

  static Formula constant(Fixed value) { return {{{Op::constant, Party::holder, value.raw}}, {}}; }

  explicit operator bool() const { return !steps.empty(); }
};

}  // namespace phalanx::sim
