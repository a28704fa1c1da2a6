#include "trace_fog.hpp"

#include <map>

#include "phalanx/client/sight.hpp"
#include "replay/narrator.hpp"
#include "trace.hpp"
#include "unit_columns.hpp"

namespace phalanx::tools {
namespace {

void add_true_ids_to_units(Json& units, const sim::Catalog& catalog, const sim::State& view) {
  std::map<sim::Cell, sim::Cell> true_uids;
  const NamedColumn numbers(view, "seen_instances", "number");
  const NamedColumn uids(view, "seen_instances", "uid");
  for (std::size_t row = 0; row < numbers.rows(); ++row) true_uids[numbers[row]] = uids[row];
  for (Json& unit : units) {
    const sim::Cell id = unit["id"];
    unit["true_id"] = true_unit_id(view, id);
    for (Json& effect : unit["effects"]) effect["true_uid"] = true_uids[effect["uid"]];
    if (!client::has_secrets(view, sim::UnitId{id})) continue;
    for (std::size_t i = 0; i < catalog.attributes.size(); ++i) {
      if (catalog.attributes.labels()[i].is_private)
        unit["attributes"][catalog.attributes.names()[i]] = nullptr;
    }
  }
}

Json sightings_json(const sim::Catalog& catalog, const sim::State& view) {
  Json sightings = Json::array();
  for (const client::Sighting& each : client::sightings_in(view)) {
    const bool is_in_sight = each.status == sim::Sighting::in_sight;
    sightings.push_back({{"id", number(each.unit)},
                         {"true_id", true_unit_id(view, number(each.unit))},
                         {"type", name_at(catalog.unit_types.names(), number(each.type))},
                         {"team", number(each.team)},
                         {"status", name_at(sim::sighting_names, number(each.status))},
                         {"came_tick", each.came_tick.count},
                         {"left_tick", is_in_sight ? Json() : Json(each.left_tick.count)},
                         {"x", amount_json(each.at.x.raw)},
                         {"y", amount_json(each.at.y.raw)}});
  }
  return sightings;
}

Json sight_rows_json(const sim::TerrainMap& map, const sim::State& view) {
  constexpr std::string_view marks = "#-.";
  std::vector<std::string> rows(map.height);
  for (std::size_t i = 0; const client::CellSight cell : client::sight_cells(map, view))
    rows[i++ / map.width] += marks[sim::index(cell)];
  return rows;
}

}  // namespace

void add_who_sees(Json& units, const sim::State& battle) {
  const auto column = [&](std::string_view name) { return NamedColumn(battle, "sightings", name); };
  const std::array cells{column("team"), column("number"), column("unit"), column("status"),
                         column("came_tick")};
  const auto& [team, view_id, unit, status, came] = cells;
  const NamedColumn ids(battle, "units", "id");
  for (Json& each : units) each["seen_by"] = Json::array();
  for (std::size_t row = 0; row < team.rows(); ++row) {
    const std::optional<std::size_t> living = ids.find(unit[row]);
    if (!living || status[row] != number(sim::Sighting::in_sight)) continue;
    units[*living]["seen_by"].push_back(
        {{"team", team[row]}, {"view_id", view_id[row]}, {"since", came[row]}});
  }
}

Json viewed_event_json(const sim::Catalog& catalog, const Viewpoint& seen, const sim::Event& event) {
  const sim::State& state = seen.state();
  Json json = event_json(catalog, event, logs_aimed_points(state));
  if (seen.team() == sim::Team::none) return json;
  if (json.contains("x") && hides_point(state, event)) json["x"] = json["y"] = nullptr;
  if (event.kind == sim::EventKind::move && event.amount == sim::Fixed{}) json["amount"] = nullptr;
  json["true_source"] = true_unit_id(state, number(event.source));
  json["true_target"] = true_unit_id(state, number(event.target));
  json["true_effect_uid"] =
      event.effect_uid == sim::EffectUid::none ? 0 : true_effect_uid(state, number(event.effect_uid));
  return json;
}

Json viewed_tick_json(const sim::Catalog& catalog, const Viewpoint& seen) {
  const sim::State& state = seen.state();
  Json line = trace_json(catalog, state, {});
  for (const sim::Event& event : seen.events())
    line["events"].push_back(viewed_event_json(catalog, seen, event));
  if (seen.team() == sim::Team::none) return line;
  line["hash"] = sim::hash_text(seen.hash());
  add_true_ids_to_units(line["units"], catalog, state);
  line["view"] = number(seen.team());
  line["sightings"] = sightings_json(catalog, state);
  if (catalog.map) line["sight"] = sight_rows_json(*catalog.map, state);
  return line;
}

}  // namespace phalanx::tools
