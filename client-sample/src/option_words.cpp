#include "option_words.hpp"

#include <fmt/format.h>

#include "phalanx/client/timers.hpp"
#include "scene.hpp"

namespace phalanx::sample {
namespace {

constexpr std::size_t most_options_named = 24;

std::string verdict_name(sim::Verdict verdict) { return std::string(sim::verdict_names.at(index(verdict))); }

std::string duration_text(sim::Duration duration) {
  if (duration == sim::Duration::permanent()) return "the whole battle";
  return fmt::format("{} {}{}", duration.count, duration.in_turns() ? "turn" : "tick",
                     duration.count == 1 ? "" : "s");
}

/// "a, b and 7 more"
template <class Item, class Name>
std::string some_of(const std::vector<Item>& items, bool is_cut, Name name) {
  std::vector<std::string> names;
  for (const Item& item : std::span(items).first(std::min(items.size(), most_options_named)))
    names.push_back(name(item));
  std::string text = fmt::format("{}", fmt::join(names, ", "));
  if (items.size() > names.size())
    return fmt::format("{} and {}{} more", text, is_cut ? "at least " : "", items.size() - names.size());
  return is_cut ? text + " and perhaps more" : text;
}

std::string move_text(const sim::MoveOptions& move, const sim::Catalog& catalog) {
  if (move.verdict != sim::Verdict::done) return verdict_name(move.verdict);
  if (!catalog.turns) return "anywhere";
  if (move.cells.empty())
    return move.distance == sim::Fixed::highest() ? "anywhere" : "up to " + to_string(move.distance);
  return some_of(move.cells, move.is_cut, [](const sim::ReachableCell& each) {
    return fmt::format("cell {} {} ({} ap)", each.cell.column, each.cell.row, to_string(each.ap));
  });
}

std::string targets_text(const client::Session& session, const sim::ActionOptions& action) {
  if (action.verdict != sim::Verdict::done) return verdict_name(action.verdict);
  if (action.targets.empty()) return action.is_cut ? "too many to check" : "no target";
  return some_of(action.targets, action.is_cut,
                 [&](sim::UnitId target) { return unit_name(session.state(), session.catalog(), target); });
}

/// " (range 9, 1 ap, cooldown 2 turns)", or nothing.
std::string costs_text(const sim::AbilityFacts& ability) {
  std::vector<std::string> parts;
  if (ability.range) parts.push_back("range " + to_string(*ability.range));
  if (ability.mana != sim::Fixed{}) parts.push_back(to_string(ability.mana) + " mana");
  if (ability.ap != sim::Fixed{}) parts.push_back(to_string(ability.ap) + " ap");
  if (ability.cast_time != sim::Duration{}) parts.push_back("cast time " + duration_text(ability.cast_time));
  if (ability.cooldown != sim::Duration{}) parts.push_back("cooldown " + duration_text(ability.cooldown));
  return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

std::string cast_text(const client::Session& session, sim::UnitId unit, const sim::ActionOptions& cast,
                      sim::AimKind aim) {
  if (cast.verdict == sim::Verdict::cooling_down) {
    for (const auto find : {client::cooldown_left, client::recharge_left}) {
      const sim::Duration left =
          find(session.state(), session.facts(), unit, cast.ability).value_or(sim::Duration{});
      if (left != sim::Duration{}) return "cooling_down for " + duration_text(left);
    }
  }
  if (cast.verdict != sim::Verdict::done || aim == sim::AimKind::unit) return targets_text(session, cast);
  if (aim == sim::AimKind::self) return "ready";
  const std::string points =
      cast.cells.empty() ? "at a point" : fmt::format("at {} cells", cast.cells.size());
  return cast.targets.empty() ? points : points + ", or on " + targets_text(session, cast);
}

}  // namespace

std::vector<std::string> option_lines(const client::Session& session, const sim::UnitOptions& options) {
  if (options.try_again || options.verdict != sim::Verdict::done) {
    return {fmt::format(
        "options {}: {}", number(options.unit),
        options.try_again ? "no answer just now; try again" : "refused, " + verdict_name(options.verdict))};
  }
  const sim::Catalog& catalog = session.catalog();
  std::vector<std::string> lines{fmt::format("tick {}: the options of {}", options.tick.count,
                                             unit_name(session.state(), catalog, options.unit)),
                                 "  move: " + move_text(options.move, catalog),
                                 "  attack: " + targets_text(session, options.attack)};
  for (const sim::ActionOptions& cast : options.abilities) {
    const std::vector<sim::AbilityFacts>& known = session.facts().abilities;
    const sim::AbilityFacts ability = index(cast.ability) < known.size()
                                          ? known[index(cast.ability)]
                                          : sim::AbilityFacts{.aim = sim::AimKind::unit};
    lines.push_back(fmt::format("  {}{}: {}", catalog.abilities.name(number(cast.ability)),
                                costs_text(ability), cast_text(session, options.unit, cast, ability.aim)));
  }
  return lines;
}

}  // namespace phalanx::sample
