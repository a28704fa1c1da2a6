#include "trace_lives.hpp"

#include "phalanx/client/abilities.hpp"
#include "replay/narrator.hpp"

namespace phalanx::tools {

Json due_json(client::Due due) {
  return due.is_never() ? Json() : Json{{due.in_turns ? "turn" : "tick", due.at}};
}

Json charges_json(const sim::Catalog& catalog, const sim::State& state, sim::UnitId unit) {
  Json charges = Json::object();
  for (const client::Cooldown& each : client::cooldowns_of(state, unit)) {
    if (each.charges) charges[name_at(catalog.abilities.names(), number(each.ability))] = *each.charges;
  }
  return charges;
}

Json corpses_json(const sim::Catalog& catalog, const sim::State& state) {
  Json corpses = Json::array();
  for (const client::Corpse& corpse : client::corpses_in(state)) {
    Json rises = due_json(corpse.rises);
    if (!rises.is_null()) {
      rises.update({{"hp", amount_json(corpse.rises_with_hp.raw)},
                    {"x", amount_json(corpse.rises_where.x.raw)},
                    {"y", amount_json(corpse.rises_where.y.raw)},
                    {"by", number(corpse.raised_by)}});
    }
    corpses.push_back({{"id", number(corpse.unit)},
                       {"type", name_at(catalog.unit_types.names(), number(corpse.type))},
                       {"team", number(corpse.team)},
                       {"x", amount_json(corpse.at.x.raw)},
                       {"y", amount_json(corpse.at.y.raw)},
                       {"rises", std::move(rises)}});
  }
  return corpses;
}

Json left_zones_json(const sim::Catalog& catalog, const sim::State& state) {
  Json zones = Json::array();
  for (const client::Zone& zone : client::zones_in(state)) {
    zones.push_back({{"effect", name_at(catalog.effects.names(), number(zone.effect))},
                     {"source", number(zone.source)},
                     {"team", number(zone.team)},
                     {"side", name_at(sim::side_names, number(zone.side))},
                     {"x", amount_json(zone.at.x.raw)},
                     {"y", amount_json(zone.at.y.raw)},
                     {"radius", amount_json(zone.radius.raw)},
                     {"ends", due_json(zone.ends)}});
  }
  return zones;
}

}  // namespace phalanx::tools
