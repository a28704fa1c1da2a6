#include <algorithm>

#include "numbers/arithmetic.hpp"
#include "phalanx/sim/state.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

/// The cosine and the sine, in millionths, of up to 180 degrees. It sums their series.
std::pair<std::int64_t, std::int64_t> cosine_and_sine(std::int64_t thousandths_of_degrees) {
  constexpr std::int64_t billion = 1'000'000'000;
  constexpr std::int64_t pi = 3'141'592'654;
  const std::int64_t angle = multiply_divide(thousandths_of_degrees, pi, Fixed::whole(180).raw);
  std::array<std::int64_t, 2> sums{};
  std::int64_t term = billion;
  for (std::int64_t power = 0; term != 0; term = multiply_divide(term, angle, billion * ++power))
    sums[static_cast<std::size_t>(power % 2)] += power % 4 < 2 ? term : -term;
  return {divide_nearest(sums[0], 1000), divide_nearest(sums[1], 1000)};
}

bool says_spot(const Field& field) {
  field.declare({.kind = ValueForm::Kind::choice, .words = std::array<std::string_view, 1>{"spot"}});
  return field.is(Node::Kind::text) && field.text() == "spot";
}

void read_direction(Keys& keys, Reads reads, Selector& selector) {
  const Field angle = keys.optional("angle", "Makes it a cone of so many degrees in all.");
  const Field width = keys.optional("width", "Makes it a line of this width.");
  const Field toward =
      keys.optional("toward", "The party that a cone or a line points at; the cast's `spot` by default.");
  if (angle) {
    const Fixed degrees = angle.size();
    if (degrees > Fixed::whole(360)) angle.error("is in degrees, and can be at most 360");
    selector.half_angle = cosine_and_sine(std::min(degrees, Fixed::whole(360)).raw / 2);
  }
  if (width) selector.width = width.size();
  if (angle && width) width.error("makes a line, so it cannot go with 'angle', which makes a cone");
  if (toward && !says_spot(toward)) selector.toward = read_party(toward, reads, Formula::Party::holder);
  if (toward && !selector.has_direction()) toward.error("goes only with 'angle' or 'width'");
  if (selector.chains && selector.has_direction()) keys.error("cannot be both a chain and a cone or a line");
}

Selector read_selector(Compilation& compilation, Keys& keys, Reads reads, Side side) {
  const auto party = [&](const Field& field) { return read_party(field, reads, Formula::Party::holder); };
  Reads candidate = reads;
  candidate.it = true;
  const Field around = keys.optional(
      "around",
      "The party, or the cast's `spot`, that distances are measured from; the `holder` by default.");
  const Field written_side =
      keys.optional("side", "Whom it picks; `enemies` by default, and `allies` for an aura.");
  Selector selector{
      .side = written_side.choice(side_names, side),
      .leaves_side_open = !written_side,
      .of =
          party(keys.optional("of", "The party whose allies or enemies they are; the `holder` by default.")),
      .around = says_spot(around) ? Formula::Party::holder : party(around),
      .includes_centre =
          keys.optional("include_centre", "Whether the party at its centre can itself be picked.").flag(),
      .chains =
          keys.optional("chain", "Whether each unit is sought `within` that distance of the one before.")
              .flag(),
      .within = compile_formula(compilation, keys.optional("within", "A formula for the greatest distance."),
                                reads),
      .filter = compile_formula(
          compilation, keys.optional("if", "A formula that each unit, as `it`, must pass."), candidate),
      .score = compile_formula(compilation,
                               keys.optional("score", "A formula that ranks the units, the highest first."),
                               candidate),
      .count = compile_formula(
          compilation,
          keys.optional("count", "A formula for how many it picks; all by default, and one for a target."),
          reads),
      .is_around_spot = says_spot(around),
      .picks_props = keys.optional("props", "Whether it takes in props too.").flag(),
      .picks_the_dead = keys.optional("dead", "Whether it picks corpses in place of the living.").flag()};
  read_direction(keys, reads, selector);
  if (selector.picks_the_dead && selector.chains) keys.error("cannot chain through the dead");
  if (selector.picks_the_dead) compilation.rules.keeps_corpses = true;
  if (const Field at =
          keys.optional("at", "The point that distances are measured from, in place of `around`.")) {
    selector.at = at.position(compilation.rules.catalog);
    if (around) at.error("cannot go with 'around'");
  }
  return selector;
}

void list_selectors_in(const FormulaProgram& formula, std::vector<std::size_t>& found) {
  for (const Formula::Aggregate& aggregate : formula.aggregates) {
    if (aggregate.selector >= 0) found.push_back(static_cast<std::size_t>(aggregate.selector));
    list_selectors_in(aggregate.term, found);
  }
}

// A selector that counts itself, by however many steps, gets deeper with every round.
void check_nesting(const Rules& rules, std::span<const Field> definitions) {
  std::vector<std::vector<std::size_t>> counted(rules.selectors.size());
  for (std::size_t i = 0; i < counted.size(); ++i) {
    const Selector& selector = rules.selectors[i];
    for (const Formula* formula : {&selector.within, &selector.filter, &selector.score, &selector.count})
      list_selectors_in(*formula, counted[i]);
  }
  std::vector<std::size_t> depths(counted.size());
  for (std::size_t round = 0; round <= limits::max_selector_depth; ++round) {
    for (std::size_t i = 0; i < counted.size(); ++i) {
      for (const std::size_t inner : counted[i]) depths[i] = std::max(depths[i], depths[inner] + 1);
    }
  }
  for (std::size_t i = 0; i < definitions.size(); ++i) {
    if (depths[built_in_selectors.size() + i] <= limits::max_selector_depth) continue;
    definitions[i].error("counts itself, or selectors within selectors more than " +
                         std::to_string(limits::max_selector_depth) + " deep");
  }
}

}  // namespace

Formula::Party read_party(const Field& field, Reads reads, Formula::Party fallback) {
  const Formula::Party party = field.choice(party_names, fallback);
  if (field && !reads.has(party))
    field.warn("is " + quote(field.text()) + ", but there is no such party here");
  return party;
}

void read_named_selectors(Compilation& compilation, std::span<const Field> definitions) {
  std::vector<Selector>& selectors = compilation.rules.selectors;
  for (const Side side : {Side::allies, Side::enemies, Side::all})
    selectors.push_back({.side = side, .includes_centre = true});
  for (const Side side : {Side::allies, Side::enemies})
    selectors.push_back({.side = side, .count = Formula::constant(Fixed::whole(1))});
  for (const Field& definition : definitions) {
    const std::string what = "selector " + quote(definition.name());
    compilation.next_salt = hash_bytes(what);
    Keys keys(definition, what);
    keys.optional("meta", meta_help);
    selectors.push_back(
        read_selector(compilation, keys, {.other = true, .event_amount = true, .it = true}, Side::enemies));
    keys.reject_unknown();
  }
  check_nesting(compilation.rules, definitions);
}

SelectorId Compilation::selector(const Field& field, Reads reads, Side side) {
  if (!field.is(Node::Kind::table)) {
    const auto id = field.id_in<SelectorId>(selector_names);
    if (id == SelectorId::none || index(id) >= rules.selectors.size() || !rules[id].leaves_side_open ||
        rules[id].side == side)
      return id;
    Selector turned = rules[id];
    turned.side = side;
    return add_selector(std::move(turned));
  }
  Keys keys(field, "the selector " + quote(field.name()), "inline-selector");
  Selector read = read_selector(*this, keys, reads, side);
  keys.reject_unknown();
  return add_selector(std::move(read));
}

SelectorId Compilation::add_selector(Selector selector) {
  rules.selectors.push_back(std::move(selector));
  return static_cast<SelectorId>(rules.selectors.size() - 1);
}

}  // namespace phalanx::sim
