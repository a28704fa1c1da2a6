#include "trace.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "named_column.hpp"
#include "own_orders.hpp"
#include "phalanx/content/blueprint.hpp"
#include "phalanx/sim/tables.hpp"
#include "seat_totals.hpp"
#include "trace_fog.hpp"
#include "trace_lives.hpp"
#include "unit_columns.hpp"

namespace phalanx::tools {
namespace {

/// Gives null for an id that has no name.
template <class Names>
Json name_json(const Names& names, std::int32_t id) {
  if (id < 0 || std::cmp_greater_equal(id, names.size())) return nullptr;
  return names[static_cast<std::size_t>(id)];
}

/// Gives a command's kind, with the ability, item, point or seat that it has.
Json order_json(const sim::Catalog& catalog, const sim::Command& command) {
  Json json{{"command", name_json(sim::command_kind_names, number(command.kind))}};
  if (const sim::NameList* subjects = content::subjects_of(command.kind, catalog))
    json[subjects == &catalog.items ? "item" : "ability"] = name_json(subjects->names(), command.subject);
  if (sim::is_a_move(command.kind) || command.kind == sim::CommandKind::cast_at) {
    json["x"] = amount_json(command.point.x.raw);
    json["y"] = amount_json(command.point.y.raw);
  }
  if (command.kind == sim::CommandKind::end_turn) json["seat"] = command.subject;
  return json;
}

Json motive_json(const sim::Event& event) {
  const Json motive = name_json(sim::motive_names, event.subject);
  if (is_of_override(event)) return {{"motive", motive}, {"override", amount_json(event.amount.raw)}};
  return {{"motive", motive},
          {"score", amount_json(event.amount.raw)},
          {"gain", amount_json(event.raw.raw)},
          {"danger", amount_json(event.reacted.raw)},
          {"next_best", amount_json(event.absorbed.raw)}};
}

class UnitTracer {
 public:
  UnitTracer(const sim::Catalog& catalog, const sim::State& state) : catalog_(&catalog), state_(&state) {
    for (std::size_t i = 0; i < catalog.attributes.size(); ++i) {
      const std::string column = sim::value_column(catalog, static_cast<sim::AttributeId>(i));
      attributes_.emplace_back(catalog.attributes.names()[i], NamedColumn(state, "units", column));
    }
  }

  Json units() && {
    Json all = Json::array();
    for (std::size_t row = 0; row < id_.rows(); ++row) all.push_back(unit_at(row));
    return all;
  }

 private:
  Json unit_at(std::size_t row) {
    // The members are appended, because setting each by its key would search all those before it.
    Json::object_t attributes;
    attributes.reserve(attributes_.size());
    for (const auto& [name, values] : attributes_) attributes.emplace_back(name, amount_json(values[row]));
    Json blocked = Json::array();
    for (std::size_t flag = 0; flag < sim::control_names.size(); ++flag) {
      if ((static_cast<std::uint32_t>(blocked_[row]) >> flag & 1U) != 0)
        blocked.push_back(sim::control_names[flag]);
    }
    // An object that grows copies its members, so room is made for all of them first.
    Json::object_t unit;
    unit.reserve(21);
    unit["id"] = id_[row];
    unit["type"] = name_json(catalog_->unit_types.names(), type_[row]);
    unit["team"] = side_[row];
    unit["seat"] = seat_[row];
    add_life(unit, row);
    unit["x"] = amount_json(x_[row]);
    unit["y"] = amount_json(y_[row]);
    if (catalog_->map) unit["cell"] = cell_at(row);
    unit["attributes"] = std::move(attributes);
    unit["shield"] = amount_json(shield_[row]);
    unit["blocked"] = std::move(blocked);
    if (casting_.rows() > 0) unit["casting"] = name_json(catalog_->abilities.names(), casting_[row]);
    if (next_pulse_[row] != 0) unit["channelling"] = true;
    if (has_charges_) {
      if (Json charges = charges_json(*catalog_, *state_, sim::UnitId{id_[row]}); !charges.empty())
        unit["charges"] = std::move(charges);
    }
    unit["effects"] = effects_of(id_[row]);
    if (ordered_.find(id_[row])) unit["orders"] = orders_of(id_[row]);
    for (const UnitOverride& each :
         ruled_.find(id_[row]) ? conduct_of(*state_, sim::UnitId{id_[row]}) : std::vector<UnitOverride>()) {
      if (each.is_in_force) unit["override"] = each.place;
    }
    return unit;
  }

  void add_life(Json::object_t& unit, std::size_t row) const {
    const std::size_t listed = listed_.find(id_[row]).value_or(listed_.rows());
    if (own_type_[listed] != type_[row])
      unit["own_type"] = name_json(catalog_->unit_types.names(), own_type_[listed]);
    if (team_[row] != side_[row]) unit["own_team"] = team_[row];
    if (has_flag(flags_[row], sim::UnitFlag::prop)) unit["prop"] = true;
    if (summoner_[listed] == 0) return;
    unit["summoner"] = summoner_[listed];
    unit["ends"] = due_json(client::life_of(*state_, sim::UnitId{id_[row]}).value_or(client::Life{}).ends);
  }

  [[nodiscard]] Json orders_of(sim::Cell unit) const {
    Json orders = Json::array();
    for (const QueuedOrder& order : queue_of(*state_, sim::UnitId{unit})) {
      Json& json = orders.emplace_back(order_json(*catalog_, order.command));
      json["target"] = number(order.command.target);
      json["stage"] = name_json(sim::order_stage_names, number(order.stage));
    }
    return orders;
  }

  [[nodiscard]] Json cell_at(std::size_t row) const {
    const sim::Cell facing = facing_[teams_.find(team_[row]).value_or(0)];
    const sim::MapCell cell = catalog_->map->cell_at({{x_[row]}, {y_[row]}}, facing);
    return {cell.column, cell.row};
  }

  /// Units and effects both go by unit id, so one pass serves all.
  Json effects_of(sim::Cell unit) {
    Json effects = Json::array();
    for (; next_effect_ < holder_.rows() && holder_[next_effect_] <= unit; ++next_effect_) {
      if (holder_[next_effect_] != unit) continue;
      effects.push_back({{"uid", uid_[next_effect_]},
                         {"effect", name_json(catalog_->effects.names(), effect_[next_effect_])},
                         {"stacks", stacks_[next_effect_]}});
    }
    return effects;
  }

  const sim::Catalog* catalog_;
  const sim::State* state_;
  NamedColumn id_{*state_, "units", "id"};
  NamedColumn type_{*state_, "units", "type"};
  NamedColumn team_{*state_, "units", "team"};
  NamedColumn side_ = sides_in(*state_);
  NamedColumn flags_{*state_, "units", "flags"};
  NamedColumn listed_{*state_, "roster", "id"};
  NamedColumn own_type_{*state_, "roster", "type"};
  NamedColumn summoner_{*state_, "roster", "summoner"};
  NamedColumn next_pulse_{*state_, "casts", "next_pulse_at"};
  bool has_charges_ = std::ranges::any_of(state_->column("cooldowns", "charges"), std::identity()) ||
                      std::ranges::any_of(state_->column("cooldowns", "recharged_at"), std::identity());
  NamedColumn seat_ = owners_in(*state_, "units");
  NamedColumn ordered_{*state_, "orders", "unit"};
  NamedColumn ruled_{*state_, "conduct", "unit"};
  NamedColumn x_{*state_, "units", "x"};
  NamedColumn y_{*state_, "units", "y"};
  NamedColumn teams_{*state_, "teams", "id"};
  NamedColumn facing_{*state_, "teams", "facing"};
  NamedColumn shield_{*state_, "units", "shield"};
  NamedColumn blocked_{*state_, "units", "blocked"};
  NamedColumn casting_{*state_, "casts", "ability"};
  std::vector<std::pair<std::string_view, NamedColumn>> attributes_;
  NamedColumn holder_{*state_, "effects", "holder"};
  NamedColumn effect_{*state_, "effects", "effect"};
  NamedColumn uid_{*state_, "effects", "uid"};
  NamedColumn stacks_{*state_, "effects", "stacks"};
  std::size_t next_effect_ = 0;
};

Json projectiles_json(const sim::Catalog& catalog, const sim::State& state) {
  const auto column = [&](std::string_view name) { return NamedColumn(state, "projectiles", name); };
  const std::array cells{column("source"), column("target"), column("ability"), column("x"), column("y")};
  const auto& [source, target, ability, x, y] = cells;
  Json projectiles = Json::array();
  for (std::size_t row = 0; row < source.rows(); ++row) {
    projectiles.push_back({{"source", source[row]},
                           {"target", target[row]},
                           {"ability", name_json(catalog.abilities.names(), ability[row])},
                           {"x", amount_json(x[row])},
                           {"y", amount_json(y[row])}});
  }
  return projectiles;
}

Json terrain_changes_json(const sim::Catalog& catalog, const sim::State& state) {
  const NamedColumn column(state, "terrain_changes", "column");
  const NamedColumn row(state, "terrain_changes", "row");
  const NamedColumn terrain(state, "terrain_changes", "terrain");
  Json changes = Json::array();
  for (std::size_t i = 0; i < row.rows(); ++i)
    changes.push_back(
        {{"cell", {column[i], row[i]}}, {"terrain", name_json(catalog.terrains.names(), terrain[i])}});
  return changes;
}

/// Gives the members that only some kinds of event have.
Json details_json(const sim::Catalog& catalog, const sim::Event& event) {
  using enum sim::EventKind;
  const auto subject = [&](const auto& names) { return name_json(names, event.subject); };
  const Json amount = amount_json(event.amount.raw);
  const Json raw = amount_json(event.raw.raw);
  const Json reacted = amount_json(event.reacted.raw);
  switch (event.kind) {
    case interrupt:
      return {{"reason", name_json(sim::interruption_names, event.amount.raw / sim::Fixed::scale)},
              {"ability", subject(catalog.abilities.names())}};
    case channel:
    case cast_start:
    case cast: return {{"ability", subject(catalog.abilities.names())}};
    case damage:
      return {{"amount", amount},
              {"type", subject(catalog.damage_types.names())},
              {"raw", raw},
              {"reacted", reacted},
              {"absorbed", amount_json(event.absorbed.raw)}};
    case heal: return {{"amount", amount}, {"raw", raw}, {"reacted", reacted}};
    case move: return {{"amount", amount}, {"way", subject(sim::way_names)}};
    case suppress: return {{"reason", subject(sim::suppression_names)}};
    case rise:
    case survive:
    case share: return {{"amount", amount}};
    case change: return {{"amount", amount}, {"attribute", subject(catalog.attributes.names())}};
    case apply: return {{"stacks", amount}, {"result", subject(sim::applied_names)}};
    case remove: return {{"reason", subject(sim::removal_names)}};
    case lose_stacks: return {{"stacks", amount}};
    case order: return order_json(catalog, command_of(event));
    case motive: return motive_json(event);
    case transform:
    case arrive:
    case summon: return {{"type", subject(catalog.unit_types.names())}};
    case convert:
    case turn: return {{"team", event.subject}};
    case limit: return {{"limit", subject(sim::limit_names)}};
    case terrain: return {{"terrain", subject(catalog.terrains.names())}, {"cells", amount}};
    case zone: return {{"side", subject(sim::side_names)}, {"x", raw}, {"y", reacted}, {"radius", amount}};
    case cooldown: return {{"ability", subject(catalog.abilities.names())}, {"amount", amount}};
    case copy: return {{"taken", event.subject == 1}};
    case death: return {{"reason", subject(sim::demise_names)}};
    case attack:
    case miss:
    case resume: break;
  }
  return Json::object();
}

/// Says whether the event names a point in place of a unit.
bool has_point(const sim::Event& event, bool has_aimed_points) {
  using enum sim::EventKind;
  if (event.kind == move) return event.source == sim::UnitId::none;
  const bool is_aimed = event.kind == cast || event.kind == cast_start || event.kind == channel;
  return has_aimed_points && is_aimed && event.target == sim::UnitId::none;
}

}  // namespace

Json event_json(const sim::Catalog& catalog, const sim::Event& event, bool has_aimed_points) {
  Json json{{"kind", name_json(sim::event_kind_names, sim::number(event.kind))},
            {"source", sim::number(event.source)},
            {"target", sim::number(event.target)}};
  json.update(details_json(catalog, event));
  if (has_point(event, has_aimed_points))
    json.update({{"x", amount_json(event.raw.raw)}, {"y", amount_json(event.reacted.raw)}});
  json["effect"] = name_json(catalog.effects.names(), sim::number(event.effect));
  json["effect_uid"] = sim::number(event.effect_uid);
  json["cause"] = name_json(sim::cause_names, sim::number(event.cause));
  return json;
}

std::string trace_line(const sim::Catalog& catalog, const sim::State& state,
                       std::span<const sim::Event> events) {
  return json_line(trace_json(catalog, state, events));
}

Json trace_json(const sim::Catalog& catalog, const sim::State& state, std::span<const sim::Event> events) {
  Json::object_t line;
  line.reserve(11);
  line["tick"] = NamedColumn(state, "clock", "tick")[0];
  line["hash"] = sim::hash_text(sim::hash(state));
  if (catalog.turns) line["active_team"] = NamedColumn(state, "clock", "active_team")[0];
  if (const sim::Cell unit = NamedColumn(state, "clock", "active_unit")[0]; unit != 0)
    line["active_unit"] = unit;
  line["seats"] = seats_json(state);
  line["units"] = UnitTracer(catalog, state).units();
  if (catalog.fog && client::view_team(state) == sim::Team::none) add_who_sees(line["units"], state);
  line["projectiles"] = projectiles_json(catalog, state);
  if (Json corpses = corpses_json(catalog, state); !corpses.empty()) line["corpses"] = std::move(corpses);
  if (Json zones = left_zones_json(catalog, state); !zones.empty()) line["zones"] = std::move(zones);
  if (catalog.map) line["terrain_changes"] = terrain_changes_json(catalog, state);
  Json& logged = line["events"] = Json::array();
  for (const sim::Event& event : events)
    logged.push_back(event_json(catalog, event, logs_aimed_points(state)));
  return line;
}

}  // namespace phalanx::tools
