#include "life_words.hpp"

#include <fmt/format.h>

#include "phalanx/client/abilities.hpp"
#include "phalanx/sample/describe.hpp"

namespace phalanx::sample {
namespace {

std::string due_text(client::Due due) { return fmt::format("{} {}", due.in_turns ? "turn" : "tick", due.at); }

}  // namespace

std::vector<std::string> life_notes(const client::Session& session, const UnitView& unit) {
  const sim::Catalog& catalog = session.catalog();
  const sim::UnitId id{unit.id};
  std::vector<std::string> notes;
  if (unit.is_prop) notes.emplace_back("prop");
  if (const std::optional<client::Life> life = client::life_of(session.state(), id)) {
    const std::string_view own_type = catalog.unit_types.name(number(life->own_type));
    if (own_type != unit.type) notes.push_back(fmt::format("was {}", own_type));
    if (number(life->own_team) != unit.team)
      notes.push_back(fmt::format("from team {}", number(life->own_team)));
    if (life->summoner != sim::UnitId::none)
      notes.push_back("of " + unit_name(session.state(), catalog, life->summoner));
    if (!life->ends.is_never()) notes.push_back("until " + due_text(life->ends));
  }
  if (!unit.cast.empty())
    notes.push_back(fmt::format("{} {}", unit.channels ? "channels" : "casts", unit.cast));
  for (const client::Cooldown& each : client::cooldowns_of(session.state(), id)) {
    if (each.charges)
      notes.push_back(fmt::format("{} ×{}", catalog.abilities.name(number(each.ability)), *each.charges));
  }
  return notes;
}

std::vector<std::string> ground_lines(const client::Session& session) {
  const sim::Catalog& catalog = session.catalog();
  std::vector<std::string> lines;
  for (const client::Corpse& corpse : client::corpses_in(session.state())) {
    lines.push_back(fmt::format("{}: team {}, dead at {}", unit_name(session.state(), catalog, corpse.unit),
                                number(corpse.team), place_text(corpse.at, catalog)));
    if (!corpse.rises.is_never())
      lines.back() += (corpse.rises.in_turns ? ", rises after " : ", rises on ") + due_text(corpse.rises);
  }
  for (const client::Zone& zone : client::zones_in(session.state())) {
    lines.push_back(fmt::format("zone of {}: team {}, for {}, at {}, radius {}",
                                catalog.effects.name(number(zone.effect)), number(zone.team),
                                sim::side_names.at(index(zone.side)), place_text(zone.at, catalog),
                                to_string(zone.radius)));
    if (!zone.ends.is_never()) lines.back() += ", until " + due_text(zone.ends);
  }
  return lines;
}

}  // namespace phalanx::sample
