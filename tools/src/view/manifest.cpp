#include "json.hpp"
#include "json_output.hpp"
#include "phalanx/proto/match_meta.hpp"
#include "phalanx/sim/facts.hpp"
#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/tables.hpp"
#include "stretch.hpp"

namespace phalanx::tools::view {
namespace {

/// A part of the rules, if they have it and this release can read them.
const sim::Node* part_of(const sim::Result<sim::Node>& rules, std::string_view key) {
  return rules ? rules->find(key) : nullptr;
}

/// Only the compiler knows how long each time is, and whether it counts turns. Its errors are ignored, since
/// a game's own component that this build lacks leaves the times as they are.
std::shared_ptr<const sim::Rules> compile_for_times(const RecordingFile& recording,
                                                    const sim::Result<sim::Node>& rules) {
  if (!rules || (!recording.catalog().turns && rules->find("zone") == nullptr)) return nullptr;
  sim::Diagnostics ignored;
  return sim::compile_rules(*rules, recording.registry(), ignored);
}

Json zones_json(const sim::Node* written, const sim::Rules* rules) {
  if (written == nullptr || written->kind != sim::Node::Kind::list) return Json::array();
  Json zones(document_json(*written));
  if (rules == nullptr || rules->zones.size() != zones.size()) return zones;
  const std::vector<sim::ZoneFacts> times = sim::facts_of(*rules).zones;
  for (std::size_t i = 0; i < zones.size(); ++i) {
    if (!zones[i].is_object()) continue;
    zones[i]["ticks"] = {{"after", times[i].after_ticks},
                         {"duration", times[i].duration_ticks},
                         {"every", times[i].every_ticks}};
  }
  return zones;
}

Json facts_json(const sim::Rules& rules) {
  const auto span = [](sim::Duration time) { return Json{{"inTurns", time.in_turns()}}; };
  Json effects = Json::array();
  for (const sim::EffectDef& effect : rules.effects) effects.push_back({{"duration", span(effect.duration)}});
  Json abilities = Json::array();
  for (const sim::AbilityDef& ability : rules.abilities) {
    abilities.push_back({{"cooldown", span(ability.cooldown)},
                         {"castTime", span(ability.cast_time)},
                         {"channel", span(ability.channel)},
                         {"recharge", span(ability.recharge)}});
  }
  return {{"effects", effects},
          {"abilities", abilities},
          {"corpseTime", span(rules.settings.corpse_time)},
          {"firstTeam", sim::number(rules.settings.first_team)},
          {"turnEndsWithEnemy", rules.settings.turn_ends_with_enemy}};
}

void gather_applied(const sim::Node& node, Json& names) {
  if (node.key == "apply" && !node.text.empty()) names.push_back(node.text);
  for (const sim::Node& child : node.children) gather_applied(child, names);
}

Json applications_json(const sim::Node* effects) {
  Json all = Json::array();
  if (effects == nullptr) return all;
  for (const sim::Node& effect : effects->children) {
    Json names = Json::array();
    gather_applied(effect, names);
    if (!names.empty()) all.push_back({{"effect", effect.key}, {"applies", names}});
  }
  return all;
}

Json shooters_json(const sim::Node* unit_types) {
  Json names = Json::array();
  if (unit_types == nullptr) return names;
  for (const sim::Node& type : unit_types->children) {
    const sim::Node* speed = type.find("projectile_speed");
    if (speed != nullptr && speed->number != 0) names.push_back(type.key);
  }
  return names;
}

Json straight_widths_json(const sim::Node* abilities) {
  Json widths = Json::array();
  if (abilities == nullptr) return widths;
  for (const sim::Node& ability : abilities->children) {
    const sim::Node* flight = ability.find("flight");
    if (flight == nullptr || flight->text != "straight") continue;
    const sim::Node* width = ability.find("width");
    widths.push_back(
        {{"ability", ability.key}, {"width", width != nullptr ? Json(document_json(*width)) : Json(0)}});
  }
  return widths;
}

Json schema_json(const sim::State& schema) {
  Json tables = Json::array();
  for (const sim::Table& table : schema.tables) {
    Json columns = Json::array();
    for (const sim::ColumnSchema& column : table.schema().columns) {
      const auto type = static_cast<v1::ColumnType>(sim::index(column.type) + 1);
      columns.push_back({{"name", column.name}, {"type", v1::ColumnType_Name(type)}});
    }
    tables.push_back({{"name", table.schema().name}, {"columns", columns}});
  }
  return tables;
}

Json map_json(const sim::Catalog& catalog) {
  if (!catalog.map) return nullptr;
  const sim::TerrainMap& map = *catalog.map;
  Json terrains = Json::array();
  for (const sim::Terrain& terrain : map.terrains) {
    const sim::Node* color = catalog.terrains.labels()[terrains.size()].meta.find("color");
    terrains.push_back({{"cost", terrain.cost.raw},
                        {"blocks", terrain.blocks},
                        {"effect", sim::number(terrain.effect)},
                        {"color", color != nullptr ? color->text : ""}});
  }
  return {{"grid", sim::grid_shape_names.at(sim::index(map.shape))},
          {"movement", sim::movement_names.at(sim::index(map.movement))},
          {"steps", map.steps},
          {"width", map.width},
          {"height", map.height},
          {"cellSize", map.cell_size.raw},
          {"rowHeight", map.row_height().raw},
          {"origin", {{"x", map.origin.x.raw}, {"y", map.origin.y.raw}}},
          {"terrains", terrains}};
}

Json seat_names_json(const proto::MatchMeta& meta) {
  Json names = Json::object();
  for (const auto& [seat, table] : meta.seats) {
    if (const sim::Node* name = table.find("name")) names[std::to_string(sim::number(seat))] = name->text;
  }
  return names;
}

Json private_names_json(const sim::NameList& list) {
  Json names = Json::array();
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list.labels()[i].is_private) names.push_back(list.names()[i]);
  }
  return names;
}

Json names_json(const sim::Catalog& catalog) {
  return {{"attribute", catalog.attributes.names()},
          {"damage_type", catalog.damage_types.names()},
          {"unit_type", catalog.unit_types.names()},
          {"effect", catalog.effects.names()},
          {"ability", catalog.abilities.names()},
          {"item", catalog.items.names()},
          {"command", catalog.commands.names()},
          {"terrain", catalog.terrains.names()},
          {"blocks", sim::blocks_names},
          {"sighting", sim::sighting_names},
          {"order", sim::order_names},
          {"event_kind", sim::event_kind_names},
          {"cause", sim::cause_names},
          {"applied", sim::applied_names},
          {"removal", sim::removal_names},
          {"limit", sim::limit_names},
          {"suppression", sim::suppression_names},
          {"interruption", sim::interruption_names},
          {"way", sim::way_names},
          {"side", sim::side_names},
          {"demise", sim::demise_names},
          {"unit_flag", sim::unit_flag_names},
          {"control", sim::control_names},
          {"ending", sim::ending_names},
          {"command_kind", sim::command_kind_names},
          {"motive", sim::motive_names},
          {"player", sim::player_names},
          {"order_stage", sim::order_stage_names},
          {"verdict", sim::verdict_names}};
}

}  // namespace

std::string describe_recording(const RecordingFile& recording, std::int32_t stretch_ticks,
                               const std::vector<sim::Team>& views) {
  const proto::RecordingHeader& header = recording.header();
  const sim::Result<sim::Node> rules = sim::decode(header.rules);
  const std::shared_ptr<const sim::Rules> compiled = compile_for_times(recording, rules);
  return json_text({{"name", header.name},
                    {"file", recording.path().filename().string()},
                    {"seed", std::to_string(header.seed)},
                    {"revision", header.revision},
                    {"viewerRevision", sim::revision},
                    {"hashesChecked", header.hash_scheme == sim::hash_scheme},
                    {"hasEvents", recording.has_events()},
                    {"tickRate", header.catalog.tick_rate},
                    {"turns", header.catalog.turns},
                    {"fog", header.catalog.fog},
                    {"views", views},
                    {"privateAttributes", private_names_json(header.catalog.attributes)},
                    {"stretchTicks", stretch_ticks},
                    {"eventFields", event_fields},
                    {"spanFields", span_fields},
                    {"tables", schema_json(header.schema)},
                    {"zones", zones_json(part_of(rules, "zone"), compiled.get())},
                    {"facts", header.catalog.turns && compiled ? facts_json(*compiled) : Json()},
                    {"applications", applications_json(part_of(rules, "effect"))},
                    {"shooters", shooters_json(part_of(rules, "unit"))},
                    {"straightFlights", straight_widths_json(part_of(rules, "ability"))},
                    {"seatNames", seat_names_json(proto::read_match_meta(recording.source()))},
                    {"map", map_json(header.catalog)},
                    {"names", names_json(header.catalog)}});
}

std::string map_cells(const RecordingFile& recording) {
  const auto& map = recording.catalog().map;
  if (!map) return {};
  return {reinterpret_cast<const char*>(map->cells.data()), map->cells.size()};
}

}  // namespace phalanx::tools::view
