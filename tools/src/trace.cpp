#include "trace.hpp"

#include <utility>
#include <vector>

#include "named_column.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::tools {
namespace {

/// Most attributes are the same from one unit to the next, so their text is kept.
class TracedAttribute {
 public:
  TracedAttribute(std::string_view name, NamedColumn values) : name_(name), values_(values) {}

  /// Call it for each row in turn.
  const std::string& member(std::size_t row) {
    if (row == 0 || values_[row] != values_[row - 1]) {
      JsonWriter json;
      json.key(name_).amount({values_[row]});
      member_ = std::move(json).finish();
    }
    return member_;
  }

 private:
  std::string_view name_;
  NamedColumn values_;
  std::string member_;
};

/// Null for an id that has no name.
template <class Names>
void write_name(JsonWriter& json, const Names& names, std::int32_t id) {
  if (id >= 0 && std::cmp_less(id, names.size())) {
    json.text(names[static_cast<std::size_t>(id)]);
  } else {
    json.null();
  }
}

class UnitTracer {
 public:
  UnitTracer(const sim::Catalog& catalog, const sim::State& state) : catalog_(&catalog), state_(&state) {
    for (std::size_t i = 0; i < catalog.attributes.size(); ++i) {
      const std::string column = sim::value_column(catalog, static_cast<sim::AttributeId>(i));
      attributes_.emplace_back(catalog.attributes.names()[i], NamedColumn(state, "units", column));
    }
  }

  void write_all(JsonWriter& json) {
    json.key("units").open('[');
    for (std::size_t row = 0; row < id_.rows(); ++row) write_unit(json, row);
    json.close(']');
  }

 private:
  void write_unit(JsonWriter& json, std::size_t row) {
    json.open('{').key("id").integer(id_[row]);
    write_name(json.key("type"), catalog_->unit_types.names(), type_[row]);
    json.key("team").integer(team_[row]).key("x").amount({x_[row]}).key("y").amount({y_[row]});
    json.key("attributes").open('{');
    for (TracedAttribute& attribute : attributes_) json.token(attribute.member(row));
    json.close('}').key("shield").amount({shield_[row]}).key("blocked").open('[');
    for (std::size_t flag = 0; flag < sim::control_names.size(); ++flag) {
      if ((static_cast<std::uint32_t>(blocked_[row]) >> flag & 1U) != 0) json.text(sim::control_names[flag]);
    }
    json.close(']');
    if (casting_.rows() > 0) write_name(json.key("casting"), catalog_->abilities.names(), casting_[row]);
    write_effects(json, id_[row]);
    json.close('}');
  }

  /// Units and effects both go by unit id, so one pass serves all.
  void write_effects(JsonWriter& json, sim::Cell unit) {
    json.key("effects").open('[');
    for (; next_effect_ < holder_.rows() && holder_[next_effect_] <= unit; ++next_effect_) {
      if (holder_[next_effect_] != unit) continue;
      json.open('{').key("uid").integer(uid_[next_effect_]);
      write_name(json.key("effect"), catalog_->effects.names(), effect_[next_effect_]);
      json.key("stacks").integer(stacks_[next_effect_]).close('}');
    }
    json.close(']');
  }

  const sim::Catalog* catalog_;
  const sim::State* state_;
  NamedColumn id_{*state_, "units", "id"};
  NamedColumn type_{*state_, "units", "type"};
  NamedColumn team_{*state_, "units", "team"};
  NamedColumn x_{*state_, "units", "x"};
  NamedColumn y_{*state_, "units", "y"};
  NamedColumn shield_{*state_, "units", "shield"};
  NamedColumn blocked_{*state_, "units", "blocked"};
  NamedColumn casting_{*state_, "casts", "ability"};
  std::vector<TracedAttribute> attributes_;
  NamedColumn holder_{*state_, "effects", "holder"};
  NamedColumn effect_{*state_, "effects", "effect"};
  NamedColumn uid_{*state_, "effects", "uid"};
  NamedColumn stacks_{*state_, "effects", "stacks"};
  std::size_t next_effect_ = 0;
};

void write_projectiles(JsonWriter& json, const sim::Catalog& catalog, const sim::State& state) {
  const auto column = [&](std::string_view name) { return NamedColumn(state, "projectiles", name); };
  const std::array cells{column("source"), column("target"), column("ability"), column("x"), column("y")};
  const auto& [source, target, ability, x, y] = cells;
  json.key("projectiles").open('[');
  for (std::size_t row = 0; row < source.rows(); ++row) {
    json.open('{').key("source").integer(source[row]).key("target").integer(target[row]);
    write_name(json.key("ability"), catalog.abilities.names(), ability[row]);
    json.key("x").amount({x[row]}).key("y").amount({y[row]}).close('}');
  }
  json.close(']');
}

void write_particulars(JsonWriter& json, const sim::Catalog& catalog, const sim::Event& event) {
  using enum sim::EventKind;
  switch (event.kind) {
    case interrupt:
      write_name(json.key("reason"), sim::interruption_names, event.amount.raw / sim::Fixed::scale);
      [[fallthrough]];
    case cast_start:
    case cast: write_name(json.key("ability"), catalog.abilities.names(), event.subject); break;
    case damage:
      write_name(json.key("amount").amount(event.amount).key("type"), catalog.damage_types.names(),
                 event.subject);
      json.key("raw")
          .amount(event.raw)
          .key("reacted")
          .amount(event.reacted)
          .key("absorbed")
          .amount(event.absorbed);
      break;
    case heal:
      json.key("amount")
          .amount(event.amount)
          .key("raw")
          .amount(event.raw)
          .key("reacted")
          .amount(event.reacted);
      break;
    case move:
      write_name(json.key("amount").amount(event.amount).key("way"), sim::way_names, event.subject);
      break;
    case suppress: write_name(json.key("reason"), sim::suppression_names, event.subject); break;
    case survive:
    case share: json.key("amount").amount(event.amount); break;
    case change:
      write_name(json.key("amount").amount(event.amount).key("attribute"), catalog.attributes.names(),
                 event.subject);
      break;
    case apply:
      write_name(json.key("stacks").amount(event.amount).key("result"), sim::applied_names, event.subject);
      break;
    case remove: write_name(json.key("reason"), sim::removal_names, event.subject); break;
    case lose_stacks: json.key("stacks").amount(event.amount); break;
    case summon: write_name(json.key("type"), catalog.unit_types.names(), event.subject); break;
    case turn: json.key("team").integer(event.subject); break;
    case limit: write_name(json.key("limit"), sim::limit_names, event.subject); break;
    case attack:
    case miss:
    case resume:
    case death: break;
  }
}

}  // namespace

void write_event_members(JsonWriter& json, const sim::Catalog& catalog, const sim::Event& event) {
  write_name(json.key("kind"), sim::event_kind_names, sim::number(event.kind));
  json.key("source").integer(sim::number(event.source)).key("target").integer(sim::number(event.target));
  write_particulars(json, catalog, event);
  write_name(json.key("effect"), catalog.effects.names(), sim::number(event.effect));
  json.key("effect_uid").integer(sim::number(event.effect_uid));
  write_name(json.key("cause"), sim::cause_names, sim::number(event.cause));
}

std::string trace_line(const sim::Catalog& catalog, const sim::State& state,
                       std::span<const sim::Event> events) {
  JsonWriter json;
  json.open('{').key("tick").integer(NamedColumn(state, "clock", "tick")[0]);
  json.key("hash").text(sim::hash_text(sim::hash(state)));
  if (catalog.turns) json.key("active_team").integer(NamedColumn(state, "clock", "active_team")[0]);
  UnitTracer(catalog, state).write_all(json);
  write_projectiles(json, catalog, state);
  json.key("events").open('[');
  for (const sim::Event& event : events) {
    write_event_members(json.open('{'), catalog, event);
    json.close('}');
  }
  json.close(']').close('}');
  return std::move(json).finish();
}

}  // namespace phalanx::tools
