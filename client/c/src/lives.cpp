#include "handle.hpp"

using namespace phalanx::c;
using phalanx::client::CarriedItem;
using phalanx::client::Cast;
using phalanx::client::Cooldown;
using phalanx::client::Corpse;
using phalanx::client::Projectile;
using phalanx::client::Zone;
using phalanx::sim::UnitId;

static_assert(PHX_EVERYONE == number(phalanx::sim::Side::all));

namespace {

phx_due due_to_c(phalanx::client::Due due) { return {due.at, due.in_turns ? 1 : 0}; }
phx_point place_to_c(phalanx::sim::Point point) { return {point.x.raw, point.y.raw}; }

}  // namespace

phx_zone phalanx::c::to_c(const Zone& zone) {
  return {zone.left_tick.count, number(zone.source), zone.order,      number(zone.effect), number(zone.team),
          number(zone.side),    place_to_c(zone.at), zone.radius.raw, due_to_c(zone.ends)};
}

int32_t phx_read_life(phx_client* client, int32_t frame, int32_t unit, phx_life* life) {
  return with_client(client, -1, [&](phx_client& handle) {
    const phalanx::client::Frame& seen = frame_of(handle, frame);
    const auto found = seen.life_of(UnitId{unit});
    if (!found) throw std::invalid_argument("there is no such unit");
    const phalanx::client::Unit* living = seen.find(UnitId{unit});
    needed(life, "the life has nowhere to go") = {number(found->own_type), number(found->own_team),
                                                  living != nullptr && living->is_prop ? 1 : 0,
                                                  number(found->summoner), due_to_c(found->ends)};
    return 0;
  });
}

int32_t phx_read_corpses(phx_client* client, int32_t frame, phx_corpse* corpses, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<Corpse>(frame_of(handle, frame).corpses(), corpses, room, [](const Corpse& corpse) {
      return phx_corpse{number(corpse.unit),
                        number(corpse.type),
                        number(corpse.team),
                        place_to_c(corpse.at),
                        corpse.rots_at,
                        due_to_c(corpse.rises),
                        place_to_c(corpse.rises_where),
                        corpse.rises_with_hp.raw,
                        number(corpse.raised_by)};
    });
  });
}

int32_t phx_read_zones(phx_client* client, int32_t frame, phx_zone* zones, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<Zone>(frame_of(handle, frame).zones(), zones, room,
                          [](const Zone& zone) { return to_c(zone); });
  });
}

int32_t phx_read_casts(phx_client* client, int32_t frame, phx_cast* casts, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<Cast>(frame_of(handle, frame).casts(), casts, room, [](const Cast& cast) {
      return phx_cast{number(cast.unit),         number(cast.ability), number(cast.target),
                      place_to_c(cast.point),    cast.ends_at,         cast.next_pulse_at,
                      cast.is_aim_hidden ? 1 : 0};
    });
  });
}

int32_t phx_read_cooldowns(phx_client* client, int32_t frame, int32_t unit, phx_cooldown* cooldowns,
                           int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<Cooldown>(frame_of(handle, frame).cooldowns_of(UnitId{unit}), cooldowns, room,
                              [](const Cooldown& each) {
                                return phx_cooldown{number(each.ability), each.ready_at,
                                                    each.charges.value_or(-1), each.recharged_at};
                              });
  });
}

int32_t phx_read_projectiles(phx_client* client, int32_t frame, phx_projectile* projectiles, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<Projectile>(frame_of(handle, frame).projectiles(), projectiles, room,
                                [](const Projectile& each) {
                                  return phx_projectile{each.launch_tick.count,
                                                        number(each.source),
                                                        each.order,
                                                        number(each.source_type),
                                                        number(each.ability),
                                                        number(each.target),
                                                        place_to_c(each.at),
                                                        place_to_c(each.goal.value_or(phalanx::sim::Point{})),
                                                        each.goal ? 0 : 1};
                                });
  });
}

int32_t phx_read_inventory(phx_client* client, int32_t frame, int32_t unit, phx_carried_item* items,
                           int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<CarriedItem>(frame_of(handle, frame).inventory_of(UnitId{unit}), items, room,
                                 [](const CarriedItem& each) {
                                   return phx_carried_item{number(each.item), each.count, each.equipped};
                                 });
  });
}
