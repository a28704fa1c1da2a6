#include "effects/evaluate.hpp"

#include <array>

#include "effects/combat.hpp"
#include "effects/departed.hpp"
#include "effects/held.hpp"
#include "effects/preview.hpp"
#include "effects/selection.hpp"
#include "numbers/arithmetic.hpp"
#include "numbers/runs.hpp"
#include "space/distance.hpp"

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
std::int64_t roll(const Combat& combat, const FormulaScope& scope, std::int64_t salt) {
  if (combat.preview != nullptr) combat.preview->doubt();
  if (combat.rolls.are_averaged || combat.preview != nullptr) return one / 2;
  const Team team = scope.holder != UnitId::none ? combat.team_of(scope.holder) : scope.team;
  std::uint64_t bits =
      mix(combat.seed_of(team) + combat.rolls.salt, static_cast<std::uint64_t>(combat.now().count));
  bits = mix(bits, combat.source_rank(team, scope.holder));
  bits = mix(bits, combat.source_rank(team, scope.inputs.other));
  if (scope.inputs.it != UnitId::none) bits = mix(bits, combat.source_rank(team, scope.inputs.it));
  bits = mix(bits, static_cast<std::uint64_t>(salt));
  bits =
      mix(bits,
          combat.rolls.counts[{scope.holder != UnitId::none ? number(scope.holder) : -number(team), bits}]++);
  combat.spend(work_cost::roll);
  return static_cast<std::int64_t>(bits % one);
}

std::int64_t chance(const Combat& combat, const FormulaScope& scope, std::int64_t salt, std::int64_t odds) {
  return combat.rolls.are_averaged ? std::clamp<std::int64_t>(odds, 0, one)
                                   : truth(roll(combat, scope, salt) < odds);
}

std::int64_t distance_apart(const World& world, UnitId one_unit, UnitId other) {
  const std::optional<Point> a = last_position(world, one_unit);
  const std::optional<Point> b = last_position(world, other);
  return a && b ? distance(world, *a, *b) : 0;
}

bool have_a_line(const World& world, UnitId one_unit, UnitId other) {
  const std::optional<Point> a = last_position(world, one_unit);
  const std::optional<Point> b = last_position(world, other);
  return a && b && has_line_to(world, *a, *b, obstacles_to_aim(world, {}));
}

std::int64_t aggregate(const Combat& combat, const Formula::Aggregate& sum, FormulaScope scope) {
  if (const std::optional<std::int64_t> shared = shared_sum(combat, sum, scope)) return *shared;
  const List<UnitId> units = select_ids(combat, SelectorId{sum.selector}, scope, {.counts = true});
  if (sum.term.steps.empty()) return std::ssize(units) * one;
  std::int64_t total = 0;
  scope.inputs.nth = 0;
  for (const UnitId unit : units) {
    scope.inputs.it = unit;
    ++scope.inputs.nth;
    total = saturating_add(total, evaluate_formula(combat, sum.term, scope));
  }
  return total;
}

std::int64_t count_types(const Combat& combat, const Formula::Aggregate& sum, const FormulaScope& scope) {
  List<UnitTypeId> types(combat.pool);
  for (const UnitId unit : select_ids(combat, SelectorId{sum.selector}, scope, {.counts = true}))
    types.push_back(present_type(combat, unit));
  sort_and_drop_repeats(types);
  return std::ssize(types) * one;
}

/// x counts from the middle of the map, and grows the way that the reader's team faces.
std::int64_t coordinate(const World& world, const FormulaScope& scope, UnitId id, Op op) {
  const std::optional<Point> at = last_position(world, id);
  if (!at) return 0;
  const Team reader = scope.holder != UnitId::none ? world.allegiance_of(scope.holder) : scope.team;
  return op == Op::y ? at->y.raw : (at->x.wide() - world.rules.axis.raw) * world.facing_of(reader);
}

std::int64_t ask_about_effects(const Combat& combat, UnitId id, Op op, const Formula::Match& match,
                               const FormulaScope& scope) {
  std::int64_t answer = 0;
  const auto matches = [&](EffectId effect) {
    return is_match(match, number(effect), combat.rules[effect].tags);
  };
  const auto count = [&](std::int32_t stacks, Fixed remaining) {
    if (op == Op::has && stacks > 0) answer = one;
    if (op == Op::stacks_of) answer += stacks * one;
    if (op == Op::remaining_of) answer = std::max(answer, remaining.wide());
  };
  const Row unit = combat.row_of(id);
  // Of the dead, and of what is only on its way, the source is not kept.
  if (match.source) {
    const UnitId source = scope.unit(combat, *match.source);
    if (unit == no_row) return 0;
    for_each_in_force(combat, unit, matches, [&](Row row) {
      if (combat.effects.source[row] == source)
        count(combat.spending.stacks_left(combat, row), time_remaining(combat, {.row = row}));
    });
    return answer;
  }
  if (unit == no_row) {
    const DepartedEffectTable& held = combat.departed_effects;
    for (auto [row, end] = held.table().find_rows(std::array{number(id)}); row < end && combat.spend(1);
         ++row) {
      if (matches(held.effect[row]) && !combat.is_secret(combat.team_of(id), held.effect[row]))
        count(held.stacks[row], held.remaining[row]);
    }
    return answer;
  }
  const SpendingLedger& spending = combat.spending;
  for_each_in_force(combat, unit, matches, [&](Row row) {
    count(spending.stacks_left(combat, row),
          op == Op::remaining_of ? time_remaining(combat, {.row = row}) : Fixed{});
  });
  spending.for_each_mark(unit, [&](EffectId effect, std::int32_t stacks) {
    if (matches(effect)) count(stacks, {});
  });
  return answer;
}

/// A unit's cell in one of two columns: that of the living, or that of the departed.
template <class T>
T cell_of(const World& world, UnitId id, const Column<T>& living, const Column<T>& departed) {
  if (const Row row = world.row_of(id); row != no_row) return living[row];
  const Row row = departed_row(world, id);
  return row != no_row ? departed[row] : T{};
}

std::int64_t read_unit_property(const Combat& combat, const FormulaProgram& formula,
                                const Formula::Step& step, const FormulaScope& scope) {
  const UnitId id = scope.unit(combat, step.party);
  if (id == UnitId::none) return 0;
  if (combat.preview != nullptr) combat.preview->note_read(formula, step, scope);
  switch (step.op) {
    case Op::team: return number(combat.allegiance_of(id)) * one;
    case Op::x:
    case Op::y: return coordinate(combat, scope, id, step.op);
    case Op::casting: return truth(combat.row_of(id) != no_row && combat.was_casting(combat.row_of(id)));
    case Op::value: return value_of(combat, id, static_cast<AttributeId>(step.operand)).raw;
    case Op::base: return base_of(combat, id, static_cast<AttributeId>(step.operand)).raw;
    case Op::shield: return cell_of(combat, id, combat.units.shield, combat.departed.shield).raw;
    case Op::blocked:
      return truth((cell_of(combat, id, combat.units.blocked, combat.departed.blocked) &
                    bit(static_cast<Control>(step.operand))) != 0);
    case Op::distance:
      return distance_apart(combat, id, scope.unit(combat, static_cast<Formula::Party>(step.operand)));
    case Op::same: return truth(id == scope.unit(combat, static_cast<Formula::Party>(step.operand)));
    case Op::in_sight:
      return truth(have_a_line(combat, id, scope.unit(combat, static_cast<Formula::Party>(step.operand))));
    case Op::is: {
      const UnitTypeId type = present_type(combat, id);
      return truth(is_match(formula.matches[static_cast<std::size_t>(step.operand)], number(type),
                            combat.rules[type].tags));
    }
    default:
      return ask_about_effects(combat, id, step.op, formula.matches[static_cast<std::size_t>(step.operand)],
                               scope);
  }
}

std::int64_t load(const Combat& combat, const FormulaProgram& formula, const Formula::Step& step,
                  const FormulaScope& scope) {
  switch (step.op) {
    case Op::constant: return step.operand;
    case Op::amount: return scope.inputs.amount.raw;
    case Op::stacks: return scope.instance != nullptr ? scope.instance->stacks() * one : scope.stacks.raw;
    case Op::remaining:
      return scope.instance != nullptr ? scope.instance->remaining().raw : scope.remaining.raw;
    case Op::nth: return scope.inputs.nth * one;
    case Op::time: return combat.now().count * one / combat.rules.catalog.tick_rate;
    case Op::random: return roll(combat, scope, step.operand);
    case Op::aggregate:
      return aggregate(combat, formula.aggregates[static_cast<std::size_t>(step.operand)], scope);
    case Op::count_types:
      return count_types(combat, formula.aggregates[static_cast<std::size_t>(step.operand)], scope);
    default: return read_unit_property(combat, formula, step, scope);
  }
}

}  // namespace

std::int64_t evaluate_formula(const Combat& combat, const FormulaProgram& formula,
                              const FormulaScope& scope) {
  if (!combat.spend(static_cast<std::int64_t>(formula.steps.size()))) return 0;
  std::array<std::int64_t, stack_depth> below;
  std::size_t depth = 0;
  std::int64_t top = 0;
  // Ops are declared in groups: loads, then those of two operands, then those of one.
  for (std::size_t next = 0; next < formula.steps.size();) {
    const Formula::Step& step = formula.steps[next++];
    if (step.op <= Op::amount) {
      below[depth++] = top;
      top = load(combat, formula, step, scope);
    } else if (step.op <= Op::not_equal) {
      top = binary(step.op, below[--depth], top);  // NOLINT(clang-analyzer-core.*): the parser pushed it.
    } else if (step.op <= Op::round) {
      top = unary(step.op, top);
    } else if (step.op == Op::chance) {
      top = chance(combat, scope, step.operand, top);
    } else {
      if (step.op == Op::jump || top == 0) next = static_cast<std::size_t>(step.operand);
      if (step.op == Op::jump_if_zero) top = below[--depth];  // NOLINT(clang-analyzer-core.*): likewise.
    }
  }
  return top;
}

}  // namespace phalanx::sim
