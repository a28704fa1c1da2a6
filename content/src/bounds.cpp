#include <algorithm>

#include "phalanx/content/toml_writer.hpp"
#include "script.hpp"

namespace phalanx::content {
namespace {

/// The largest whole number whose thousandths fit in 64 bits.
constexpr std::int64_t largest_amount = Bounds{}.max / sim::Fixed::scale;

std::int64_t read_amount(const sim::Field& field) {
  field.declare({sim::ValueForm::Kind::number});
  const std::int64_t number = field.node()->number;
  if (field.is(sim::Node::Kind::decimal)) return number;
  // Any other kind of value gets `amount`'s complaint.
  if (!field.is(sim::Node::Kind::integer)) return field.amount().wide();
  const std::int64_t kept = std::clamp(number, -largest_amount, largest_amount);
  if (kept != number) {
    const std::string largest = std::to_string(largest_amount);
    field.error("must be from -" + largest + " to " + largest + ", not " + std::to_string(number));
  }
  return kept * sim::Fixed::scale;
}

template <class ReadNumber>
Bounds read_bounds(const sim::Field& field, ReadNumber read_number) {
  if (!field.is(sim::Node::Kind::table)) {
    const std::int64_t exact = read_number(field);
    return {exact, exact};
  }
  const std::size_t errors_before = field.diagnostics().errors();
  sim::Keys keys(field, "the bounds of " + sim::quote(field.name()), "bounds");
  Bounds bounds;
  if (const sim::Field min = keys.optional("min", "The least that it may be.")) bounds.min = read_number(min);
  if (const sim::Field max = keys.optional("max", "The most that it may be.")) bounds.max = read_number(max);
  keys.reject_unknown();
  if (field.node()->children.empty()) keys.error("need 'min', 'max' or both");
  if (bounds.min > bounds.max && field.diagnostics().errors() == errors_before) {
    keys.error("can never be met: 'min' is " + spell_thousandths(bounds.min) + ", which is above 'max', " +
               spell_thousandths(bounds.max));
  }
  return bounds;
}

}  // namespace

Bounds read_amount_bounds(const sim::Field& field) { return read_bounds(field, read_amount); }

Bounds read_count_bounds(const sim::Field& field, std::int32_t most) {
  return read_bounds(field, [most](const sim::Field& count) {
    return std::int64_t{count.integer(0, most, 0)} * sim::Fixed::scale;
  });
}

std::string spell_thousandths(std::int64_t thousandths) {
  return toml_value(sim::Node::make_decimal(thousandths));
}

std::string spell_bounds(const Bounds& bounds) {
  if (bounds.min == bounds.max) return spell_thousandths(bounds.min);
  sim::Node table;
  if (bounds.min != Bounds{}.min) table.set("min", sim::Node::make_decimal(bounds.min));
  if (bounds.max != Bounds{}.max) table.set("max", sim::Node::make_decimal(bounds.max));
  return toml_value(table, {"min", "max"});
}

}  // namespace phalanx::content
