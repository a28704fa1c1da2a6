#include "formula/evaluate.hpp"

#include <array>

#include "arithmetic.hpp"
#include "effects/held.hpp"
#include "space/selection.hpp"
#include "world.hpp"

namespace phalanx::sim {
namespace {

using Op = Formula::Op;

constexpr std::int64_t one = Fixed::scale;

// Each level of nesting leaves at most four values waiting: an argument, and the left sides of a
// comparison, a sum and a product.
constexpr std::size_t stack_depth = 4 * (limits::max_formula_depth + 1);

constexpr std::int64_t truth(bool holds) { return holds ? one : 0; }

std::int64_t binary(Op op, std::int64_t a, std::int64_t b) {
  switch (op) {
    case Op::add: return saturating_add(a, b);
    case Op::subtract: return saturating_add(a, -b);
    case Op::multiply: return multiply_divide(a, b, one);
    case Op::divide: return multiply_divide(a, one, b);
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::less: return truth(a < b);
    case Op::less_or_equal: return truth(a <= b);
    case Op::greater: return truth(a > b);
    case Op::greater_or_equal: return truth(a >= b);
    case Op::equal: return truth(a == b);
    default: return truth(a != b);
  }
}

std::int64_t unary(Op op, std::int64_t a) {
  switch (op) {
    case Op::negate: return -a;
    case Op::logical_not: return truth(a == 0);
    case Op::truth: return truth(a != 0);
    case Op::abs: return std::max(a, -a);
    case Op::floor: return saturating_add(a - a % one, a % one < 0 ? -one : 0);
    default: return multiply_divide(divide_nearest(a, one), one, 1);
  }
}

// No id goes into a roll, only what a reflected battle has too.
std::int64_t roll(World& world, const Scope& scope, std::int64_t salt) {
  const Team team = scope.holder != UnitId::none ? world.team_of(scope.holder) : scope.team;
  std::uint64_t bits =
      mix(world.seed_of(team) + world.intents.salt, static_cast<std::uint64_t>(world.now().count));
  bits = mix(bits, world.source_rank(team, scope.holder));
  bits = mix(bits, world.source_rank(team, scope.inputs.other));
  if (scope.inputs.it != UnitId::none) bits = mix(bits, world.source_rank(team, scope.inputs.it));
  bits = mix(bits, static_cast<std::uint64_t>(salt));
  bits =
      mix(bits,
          world.intents.rolls[{scope.holder != UnitId::none ? number(scope.holder) : -number(team), bits}]++);
  world.spend(work_cost::roll);
  return static_cast<std::int64_t>(bits % one);
}

bool is_match(const Formula::Match& match, std::int32_t definition, const Tags& tags) {
  return definition == match.definition || (match.tag >= 0 && tags[static_cast<std::size_t>(match.tag)]);
}

std::int64_t distance_between(const World& world, UnitId one_unit, UnitId other) {
  const Row a = world.row_of(one_unit);
  const Row b = world.row_of(other);
  return a == no_row || b == no_row
             ? 0
             : square_root(distance_squared(world.units.position(a), world.units.position(b)));
}

std::int64_t aggregate(World& world, const Formula::Aggregate& sum, Scope scope) {
  const List<Row> units = select_units(world, SelectorId{sum.selector}, scope);
  if (!sum.term) return std::ssize(units) * one;
  std::int64_t total = 0;
  scope.inputs.nth = 0;
  for (const Row unit : units) {
    scope.inputs.it = world.units.id[unit];
    ++scope.inputs.nth;
    total += evaluate_formula(world, sum.term, scope).raw;
  }
  return total;
}

std::int64_t ask_about_effects(World& world, Row unit, Op op, const Formula::Match& match) {
  std::int64_t answer = 0;
  const auto matches = [&](EffectId effect) {
    return is_match(match, number(effect), world.rules[effect].tags);
  };
  for_each_in_force(world, unit, matches, [&](Row row) {
    if (op == Op::has) answer = one;
    if (op == Op::stacks_of) answer += world.effects.stacks[row] * one;
    if (op == Op::remaining_of) answer = std::max(answer, time_remaining(world, {.row = row}).wide());
  });
  return answer;
}

std::int64_t read_unit_property(World& world, const Formula& formula, const Formula::Step& step,
                                const Scope& scope) {
  const UnitId id = scope.unit(step.party);
  if (step.op == Op::team) return number(id != UnitId::none ? world.team_of(id) : Team::none) * one;
  const Row unit = world.row_of(id);
  if (unit == no_row) return 0;
  switch (step.op) {
    case Op::value: return world.units.value(static_cast<AttributeId>(step.operand))[unit].raw;
    case Op::base: return world.units.base(static_cast<AttributeId>(step.operand))[unit].raw;
    case Op::shield: return world.units.shield[unit].raw;
    case Op::blocked: return truth(world.units.is_blocked(unit, static_cast<Control>(step.operand)));
    case Op::distance:
      return distance_between(world, id, scope.unit(static_cast<Formula::Party>(step.operand)));
    case Op::is: {
      const UnitTypeId type = world.units.type[unit];
      return truth(is_match(formula.matches[static_cast<std::size_t>(step.operand)], number(type),
                            world.rules[type].tags));
    }
    default:
      return ask_about_effects(world, unit, step.op, formula.matches[static_cast<std::size_t>(step.operand)]);
  }
}

std::int64_t load(World& world, const Formula& formula, const Formula::Step& step, const Scope& scope) {
  switch (step.op) {
    case Op::constant: return step.operand;
    case Op::amount: return scope.inputs.amount.raw;
    case Op::stacks: return scope.instance != nullptr ? scope.instance->stacks() * one : 0;
    case Op::remaining: return scope.instance != nullptr ? scope.instance->remaining().raw : 0;
    case Op::nth: return scope.inputs.nth * one;
    case Op::time: return world.now().count * one / world.rules.catalog.tick_rate;
    case Op::random: return roll(world, scope, step.operand);
    case Op::aggregate:
      return aggregate(world, formula.aggregates[static_cast<std::size_t>(step.operand)], scope);
    default: return read_unit_property(world, formula, step, scope);
  }
}

}  // namespace

Fixed evaluate_formula(World& world, const Formula& formula, const Scope& scope) {
  if (!world.spend(static_cast<std::int64_t>(formula.steps.size()))) return {};
  std::array<std::int64_t, stack_depth> below;
  std::size_t depth = 0;
  std::int64_t top = 0;
  // Ops are declared in groups: loads, then those of two operands, then those of one.
  for (std::size_t next = 0; next < formula.steps.size();) {
    const Formula::Step& step = formula.steps[next++];
    if (step.op <= Op::amount) {
      below[depth++] = top;
      top = load(world, formula, step, scope);
    } else if (step.op <= Op::not_equal) {
      top = binary(step.op, below[--depth], top);  // NOLINT(clang-analyzer-core.*): the parser pushed it.
    } else if (step.op <= Op::round) {
      top = unary(step.op, top);
    } else if (step.op == Op::chance) {
      top = truth(roll(world, scope, step.operand) < top);
    } else {
      if (step.op == Op::jump || top == 0) next = static_cast<std::size_t>(step.operand);
      if (step.op == Op::jump_if_zero) top = below[--depth];  // NOLINT(clang-analyzer-core.*): likewise.
    }
  }
  return Fixed::thousandths(top);
}

}  // namespace phalanx::sim
