#include "handle.hpp"

using namespace phalanx::c;
using phalanx::sim::AbilityId;
using phalanx::sim::Duration;
using phalanx::sim::EffectId;
using phalanx::sim::Facts;
using phalanx::sim::UnitId;

static_assert(PHX_AIM_POINT == number(phalanx::sim::AimKind::point));

namespace {

const Facts& facts_in(const phx_client& handle) { return handle.game->session().facts(); }

template <class Entry>
const Entry& entry_in(const std::vector<Entry>& list, std::int32_t id) {
  require(id >= 0 && id < std::ssize(list), "the server has given no facts for that id");
  return list[id];
}

phx_span span_to_c(Duration duration) {
  return {duration == Duration::permanent() ? INT32_MAX : duration.count, duration.in_turns() ? 1 : 0};
}

/// `find` is given the frame's state and the facts.
template <class Find>
std::int32_t read_time_left(phx_client* client, std::int32_t frame, phx_span* left, const char* otherwise,
                            Find find) {
  return with_client(client, -1, [&](phx_client& handle) {
    const std::optional<Duration> found = find(frame_of(handle, frame).state(), facts_in(handle));
    if (!found) throw std::invalid_argument(otherwise);
    needed(left, "the time has nowhere to go") = span_to_c(*found);
    return 0;
  });
}

}  // namespace

int32_t phx_read_ability_facts(phx_client* client, int32_t ability, phx_ability_facts* facts) {
  return with_client(client, -1, [&](phx_client& handle) {
    const phalanx::sim::AbilityFacts& known = entry_in(facts_in(handle).abilities, ability);
    needed(facts, "the facts have nowhere to go") = {
        .aim = number(known.aim),
        .range = known.range ? known.range->raw : -1,
        .area = known.area.raw,
        .mana = known.mana.raw,
        .ap = known.ap.raw,
        .cooldown = span_to_c(known.cooldown),
        .cast_time = span_to_c(known.cast_time),
        .channel = span_to_c(known.channel),
        .charges = known.charges,
        .recharge = span_to_c(known.recharge),
        .is_automatic = known.automatic ? 1 : 0,
        .straight_width = known.straight_width ? known.straight_width->raw : -1};
    return 0;
  });
}

int32_t phx_read_ability_effects(phx_client* client, int32_t ability, int32_t* effects, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<EffectId>(entry_in(facts_in(handle).abilities, ability).effects, effects, room,
                              [](EffectId effect) { return number(effect); });
  });
}

int32_t phx_read_effect_facts(phx_client* client, int32_t effect, phx_effect_facts* facts) {
  return with_client(client, -1, [&](phx_client& handle) {
    const phalanx::sim::EffectFacts& known = entry_in(facts_in(handle).effects, effect);
    needed(facts, "the facts have nowhere to go") = {span_to_c(known.duration), known.max_stacks};
    return 0;
  });
}

int32_t phx_read_item_facts(phx_client* client, int32_t item, phx_item_facts* facts) {
  return with_client(client, -1, [&](phx_client& handle) {
    const phalanx::sim::ItemFacts& known = entry_in(facts_in(handle).items, item);
    needed(facts, "the facts have nowhere to go") = {number(known.consume), number(known.equip),
                                                     known.can_be_worn ? 1 : 0};
    return 0;
  });
}

int32_t phx_takes_command(phx_client* client, int32_t kind) {
  return with_client(client, -1, [&](phx_client& handle) {
    require(kind >= 0 && kind < std::ssize(phalanx::sim::command_kind_names),
            "there is no such kind of command");
    return facts_in(handle).takes(phalanx::sim::CommandKind{kind}) ? 1 : 0;
  });
}

int32_t phx_effect_time_left(phx_client* client, int32_t frame, const phx_effect* effect, phx_span* left) {
  return read_time_left(
      client, frame, left, "the frame has no such effect, or the server gave no facts",
      [&](const auto& state, const Facts& facts) {
        const phx_effect& given = needed(effect, "the effect is null");
        return phalanx::client::time_left(
            state, facts, {phalanx::sim::EffectUid{given.uid}, EffectId{given.effect}, UnitId{given.holder}});
      });
}

int32_t phx_cast_time_left(phx_client* client, int32_t frame, int32_t unit, phx_span* left) {
  return read_time_left(client, frame, left, "the unit is not casting, or the server gave no facts",
                        [&](const auto& state, const Facts& facts) {
                          return phalanx::client::cast_time_left(state, facts, UnitId{unit});
                        });
}

int32_t phx_cooldown_left(phx_client* client, int32_t frame, int32_t unit, int32_t ability, phx_span* left) {
  return read_time_left(client, frame, left, "the unit shows no such ability, or the server gave no facts",
                        [&](const auto& state, const Facts& facts) {
                          return phalanx::client::cooldown_left(state, facts, UnitId{unit},
                                                                AbilityId{ability});
                        });
}

int32_t phx_recharge_left(phx_client* client, int32_t frame, int32_t unit, int32_t ability, phx_span* left) {
  return read_time_left(client, frame, left, "the unit shows no such ability, or the server gave no facts",
                        [&](const auto& state, const Facts& facts) {
                          return phalanx::client::recharge_left(state, facts, UnitId{unit},
                                                                AbilityId{ability});
                        });
}

int32_t phx_read_turn(phx_client* client, int32_t frame, phx_turn* turn) {
  return with_client(client, -1, [&](phx_client& handle) {
    const auto found = phalanx::client::turn_in(frame_of(handle, frame).state(), facts_in(handle));
    if (!found) throw std::invalid_argument("it is nobody's turn");
    needed(turn, "the turn has nowhere to go") = {number(found->team), number(found->unit),
                                                  found->began.count, facts_in(handle).turn_ticks,
                                                  found->ticks_left.value_or(-1)};
    return 0;
  });
}
