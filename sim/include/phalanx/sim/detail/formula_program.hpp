#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::sim {

/// The inside of a Formula: a program for a stack machine, with every name resolved.
struct FormulaProgram {
  enum class Op : std::uint8_t {
    constant,
    value,
    base,
    shield,
    has,
    stacks_of,
    remaining_of,
    is,
    blocked,
    team,
    x,
    y,
    casting,
    same,
    in_sight,
    distance,
    aggregate,
    count_types,
    random,
    time,
    nth,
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

  enum class Party : std::uint8_t { holder, source, other, it, summoner };

  struct Step {
    Op op = Op::constant;
    Party party = Party::holder;
    /// Thousandths, an attribute, a position in `matches` or `aggregates`, a party, a roll's salt or a step
    /// to jump to.
    std::int64_t operand = 0;
  };

  /// An effect or a unit type, a tag or, where one name is both, either.
  struct Match {
    std::int32_t definition = -1;
    std::int32_t tag = -1;
    /// With this, only the instances whose source is that party.
    std::optional<Party> source;
  };

  struct Aggregate;

  /// Empty for a key that was left out.
  std::vector<Step> steps;
  std::vector<Match> matches;
  std::vector<Aggregate> aggregates;

  /// A selection counts as reading every party.
  [[nodiscard]] bool reads(Party party) const;
  [[nodiscard]] bool reads_value(Party party, std::int32_t attribute) const;
  [[nodiscard]] bool has(Op op) const;
  [[nodiscard]] bool rolls() const { return has(Op::random) || has(Op::chance); }
};

/// The sum of a term over the units of a selector. With no term, their number.
struct FormulaProgram::Aggregate {
  std::int32_t selector = -1;
  FormulaProgram term;
};

}  // namespace phalanx::sim
