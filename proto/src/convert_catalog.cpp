#include <map>
#include <memory>
#include <utility>

#include "convert_map.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::proto {
namespace {

using LabelMessages = google::protobuf::RepeatedPtrField<v1::Label>;

sim::Node read_meta(const v1::Meta& message);

sim::Node read_meta_list(const MetaMessages& entries) {
  sim::Node list = sim::Node::make_list();
  for (const v1::Meta& entry : entries) list.children.push_back(read_meta(entry));
  return list;
}

// Protobuf's parser bounds the depth.
sim::Node read_meta(const v1::Meta& message) {
  switch (message.value_case()) {
    case v1::Meta::kList: return read_meta_list(message.list().values());
    case v1::Meta::kText: return sim::Node::make_text(message.text());
    case v1::Meta::kInteger: return sim::Node::make_integer(message.integer());
    case v1::Meta::kThousandths: return sim::Node::make_decimal(message.thousandths());
    case v1::Meta::kFlag: return sim::Node::make_flag(message.flag());
    default: return read_meta_table(message.table().values());
  }
}

void add_labels(const sim::NameList& list, LabelMessages& messages) {
  for (const sim::Label& label : list.labels()) {
    v1::Label& message = *messages.Add();
    message.set_name(valid_utf8(label.name));
    for (const std::string& tag : label.tags) message.add_tags(valid_utf8(tag));
    add_metas(label.meta, *message.mutable_meta());
    message.set_is_private(label.is_private);
  }
}

}  // namespace

void add_metas(const sim::Node& parent, MetaMessages& messages) {
  using Kind = sim::Node::Kind;
  for (const sim::Node& node : parent.children) {
    v1::Meta& message = *messages.Add();
    message.set_key(valid_utf8(node.key));
    switch (node.kind) {
      case Kind::table: add_metas(node, *message.mutable_table()->mutable_values()); break;
      case Kind::list: add_metas(node, *message.mutable_list()->mutable_values()); break;
      case Kind::text: message.set_text(valid_utf8(node.text)); break;
      case Kind::integer: message.set_integer(node.number); break;
      case Kind::decimal: message.set_thousandths(node.number); break;
      case Kind::flag: message.set_flag(node.number != 0); break;
    }
  }
}

sim::Node read_meta_table(const MetaMessages& members) {
  // Sorted first, so that members in any order cost no more than that.
  std::map<std::string_view, const v1::Meta*> by_key;
  for (const v1::Meta& member : members) by_key[member.key()] = &member;
  sim::Node table = sim::Node::make_table();
  for (const auto& [key, member] : by_key) table.set(std::string(key), read_meta(*member));
  return table;
}

v1::Catalog to_proto(const sim::Catalog& catalog) {
  v1::Catalog message;
  message.set_tick_rate(catalog.tick_rate);
  message.set_turns(catalog.turns);
  message.set_fog(catalog.fog);
  add_labels(catalog.attributes, *message.mutable_attributes());
  add_labels(catalog.damage_types, *message.mutable_damage_types());
  add_labels(catalog.unit_types, *message.mutable_unit_types());
  add_labels(catalog.effects, *message.mutable_effects());
  add_labels(catalog.abilities, *message.mutable_abilities());
  add_labels(catalog.items, *message.mutable_items());
  add_labels(catalog.commands, *message.mutable_commands());
  add_labels(catalog.terrains, *message.mutable_terrains());
  if (catalog.map) *message.mutable_map() = map_to_proto(*catalog.map);
  return message;
}

sim::Result<sim::Catalog> from_proto(const v1::Catalog& message) {
  if (message.tick_rate() < 1 || message.tick_rate() > sim::limits::max_tick_rate)
    return sim::Error{"malformed catalog: a tick rate of " + std::to_string(message.tick_rate())};
  sim::Catalog catalog{.tick_rate = message.tick_rate(), .turns = message.turns(), .fog = message.fog()};
  for (const auto& [list, labels] : {std::pair{&catalog.attributes, &message.attributes()},
                                     {&catalog.damage_types, &message.damage_types()},
                                     {&catalog.unit_types, &message.unit_types()},
                                     {&catalog.effects, &message.effects()},
                                     {&catalog.abilities, &message.abilities()},
                                     {&catalog.items, &message.items()},
                                     {&catalog.commands, &message.commands()},
                                     {&catalog.terrains, &message.terrains()}}) {
    for (const v1::Label& label : *labels)
      list->add({label.name(),
                 {label.tags().begin(), label.tags().end()},
                 read_meta_table(label.meta()),
                 label.is_private()});
  }
  if (!message.has_map()) return catalog;
  auto map = map_from_proto(message.map(), catalog);
  if (!map) return sim::Error{"malformed map: " + map.error().message};
  catalog.map = std::make_shared<const sim::TerrainMap>(*std::move(map));
  return catalog;
}

}  // namespace phalanx::proto
