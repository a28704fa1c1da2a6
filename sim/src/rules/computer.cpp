#include "phalanx/sim/state.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

constexpr Fixed default_caution{500};
constexpr Fixed default_variety{100};
constexpr std::int32_t default_pace_ms = 400;

Preference read_filter_and_score(Compilation& compilation, Keys& keys) {
  return {
      compile_formula(
          compilation,
          keys.optional(
              "if", "A formula that each choice must pass. `holder` is the unit, and `other` its target."),
          {.other = true}),
      compile_formula(compilation,
                      keys.optional("score",
                                    "A formula that replaces a choice's score, which it reads as `amount`. "
                                    "Nothing at 0 or less is done."),
                      {.other = true, .hit = true})};
}

}  // namespace

Preference read_preference(Compilation& compilation, const Field& table) {
  Keys keys(table, "'computer'");
  Preference preference = read_filter_and_score(compilation, keys);
  keys.reject_unknown();
  return preference;
}

void read_computer(Compilation& compilation, const Field& table) {
  Keys keys(table, "[computer]");
  compilation.next_salt = hash_bytes("computer");
  const Field variety =
      keys.optional("variety", "By what part the team's seed may shift a score in turns; 0.1 by default.");
  ComputerSettings computer{
      .preference = read_filter_and_score(compilation, keys),
      .caution = compile_formula(
          compilation,
          keys.optional("caution", "A formula of `holder` for how much danger counts; 0.5 by default."), {}),
      .pace_ticks = compilation.ticks(
          keys.optional("pace", "The time between two commands in a turn; 400ms by default."),
          compilation.rules.catalog.tick_rate * default_pace_ms / 1000),
      .variety = variety.size(default_variety)};
  if (!computer.caution) computer.caution = Formula::constant(default_caution);
  if (computer.variety > Fixed::whole(1)) variety.error("must be from 0 to 1");
  keys.reject_unknown();
  compilation.rules.computer = std::move(computer);
}

}  // namespace phalanx::sim
