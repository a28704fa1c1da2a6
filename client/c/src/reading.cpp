#include <algorithm>
#include <array>

#include "handle.hpp"

namespace phalanx::c {
namespace {

const sim::NameList& list_of(const phx_client& handle, std::int32_t list) {
  const sim::Catalog& catalog = handle.game->session().catalog();
  const std::array lists{&catalog.unit_types,   &catalog.effects,    &catalog.abilities, &catalog.items,
                         &catalog.damage_types, &catalog.attributes, &catalog.commands,  &catalog.terrains};
  require(list >= 0 && list < std::ssize(lists), "there is no such list");
  return *lists[list];
}

const sim::Label& label_of(const phx_client& handle, std::int32_t list, std::int32_t id) {
  const std::vector<sim::Label>& labels = list_of(handle, list).labels();
  require(id >= 0 && id < std::ssize(labels), "the list has no such id");
  return labels[id];
}

std::string meta_text(const sim::Node& node) {
  using Kind = sim::Node::Kind;
  require(node.kind != Kind::table && node.kind != Kind::list,
          "that part of its meta is no text, number or flag");
  if (node.kind == Kind::flag) return node.number != 0 ? "true" : "false";
  if (node.kind == Kind::text) return node.text;
  if (node.kind == Kind::integer) return std::to_string(node.number);
  const std::int64_t whole = node.number / sim::Fixed::scale;
  const std::string fraction = to_string(sim::Fixed::thousandths(node.number % sim::Fixed::scale));
  return whole == 0 ? fraction
                    : std::to_string(whole) + fraction.substr(std::min(fraction.find('.'), fraction.size()));
}

}  // namespace

const char* keep_meta(phx_client& handle, const sim::Node& table, const char* key) {
  handle.meta = meta_text(needed(table.find(text_of(key)), "its meta has no such key"));
  return handle.meta.c_str();
}

phx_unit to_c(const client::Unit& unit) {
  return {number(unit.id),     number(unit.type), number(unit.team), unit.at.x.raw,   unit.at.y.raw,
          number(unit.target), unit.hp.raw,       unit.max_hp.raw,   unit.shield.raw, unit.blocked};
}

phx_effect to_c(const client::Effect& effect) {
  return {number(effect.uid), number(effect.effect),        number(effect.holder),     number(effect.source),
          effect.stacks,      effect.is_suppressed ? 1 : 0, effect.applied_tick.count, effect.ends_at};
}

}  // namespace phalanx::c

using namespace phalanx::c;

int32_t phx_read_units(phx_client* client, int32_t frame, phx_unit* units, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out(frame_of(handle, frame).units(), units, room,
                    [](const auto& unit) { return to_c(unit); });
  });
}

int32_t phx_read_effects(phx_client* client, int32_t frame, phx_effect* effects, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out(frame_of(handle, frame).effects(), effects, room,
                    [](const auto& effect) { return to_c(effect); });
  });
}

int32_t phx_read_column(phx_client* client, int32_t frame, const char* table, const char* column,
                        int32_t* cells, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out(frame_of(handle, frame).state().column(text_of(table), text_of(column)), cells, room,
                    std::identity());
  });
}

int32_t phx_read_attribute(phx_client* client, int32_t frame, int32_t unit, const char* name,
                           int32_t* value) {
  return with_client(client, -1, [&](phx_client& handle) {
    const auto found = frame_of(handle, frame).attribute(phalanx::sim::UnitId{unit}, text_of(name));
    if (!found) throw std::invalid_argument("there is no such unit or attribute");
    needed(value, "the value has nowhere to go") = found->raw;
    return 0;
  });
}

double phx_blend(phx_client* client) {
  return with_client(client, 1.0, [](phx_client& handle) { return handle.game->blend(); });
}

const char* phx_name(phx_client* client, int32_t list, int32_t id) {
  return with_client<const char*>(
      client, nullptr, [&](phx_client& handle) { return label_of(handle, list, id).name.c_str(); });
}

int32_t phx_find(phx_client* client, int32_t list, const char* name) {
  return with_client(client, -1, [&](phx_client& handle) {
    const int32_t id = list_of(handle, list).find(text_of(name));
    require(id >= 0, "the list has no such name");
    return id;
  });
}

const char* phx_meta(phx_client* client, int32_t list, int32_t id, const char* key) {
  return with_client<const char*>(client, nullptr, [&](phx_client& handle) {
    return keep_meta(handle, label_of(handle, list, id).meta, key);
  });
}
