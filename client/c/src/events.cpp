#include <utility>

#include "handle.hpp"

namespace phalanx::c {
namespace {

class EventWriter {
 public:
  explicit EventWriter(phx_client& handle) : handle_(&handle) {}

  void add(phx_event event, std::string text = {}, std::string detail = {}) const {
    const auto keep = [&](std::string& words) {
      return words.empty() ? "" : handle_->event_texts.emplace_back(std::move(words)).c_str();
    };
    event.text = keep(text);
    event.detail = keep(detail);
    handle_->events.push_back(event);
  }

  [[nodiscard]] std::int32_t now() const { return handle_->game->current().tick().count; }

  void operator()(const client::Ticked& ticked) const {
    for (const sim::Event& event : ticked.events) {
      handle_->log.push_back({ticked.tick.count, number(event.kind) + PHX_LOG_ATTACK, number(event.cause),
                              number(event.source), number(event.target), number(event.effect),
                              number(event.effect_uid), event.subject, event.amount.raw, event.raw.raw,
                              event.reacted.raw, event.absorbed.raw});
    }
  }

  void operator()(const client::PhaseChanged& change) const {
    add({.kind = PHX_EVENT_PHASE, .tick = now(), .subject = sim::number(change.phase)});
  }

  void operator()(const client::Deploying& deploying) const {
    add({.kind = PHX_EVENT_DEPLOYMENT}, {}, deploying.refusal);
  }

  void operator()(const client::Desync& desync) const {
    if (desync.differences.empty()) add({.kind = PHX_EVENT_DESYNC, .tick = desync.tick.count});
    for (const sim::Difference& cell : desync.differences) {
      add({.kind = PHX_EVENT_DESYNC,
           .tick = desync.tick.count,
           .subject = cell.key.empty() ? 0 : cell.key.back()},
          cell.table, cell.column);
    }
  }

  void operator()(const client::Fate& fate) const {
    add({.kind = PHX_EVENT_FATE, .tick = fate.tick.count, .sequence = fate.sequence}, fate.verdict);
  }

  void operator()(const client::Said& said) const {
    add({.kind = PHX_EVENT_SAID,
         .tick = said.tick.count,
         .subject = said.to_all ? 1 : 0,
         .amount = static_cast<std::int32_t>(said.payload.size()),
         .seat = number(said.seat)},
        said.payload, said.refusal);
  }

  void operator()(const client::UnitOptions& options) const {
    add({.kind = PHX_EVENT_OPTIONS,
         .tick = now(),
         .options = handle_->event_options.emplace_back(options).get()});
  }

  void operator()(const client::Decision& decision) const {
    const sim::Command& command = decision.command;
    const bool has_motive = command.kind != sim::CommandKind::end_turn;
    add({.kind = PHX_EVENT_DECISION,
         .tick = now(),
         .source = number(command.unit),
         .target = number(decision.concerns),
         .amount = decision.score.raw,
         .seat = number(command.seat),
         .order = {number(command.kind), number(command.target), command.subject, command.point.x.raw,
                   command.point.y.raw}},
        std::string(has_motive ? sim::motive_names.at(index(decision.motive)) : ""));
  }

  void operator()(const client::Ended& ended) const {
    add({.kind = PHX_EVENT_ENDED,
         .tick = ended.tick.count,
         .hash = ended.hash,
         .subject = number(ended.winner),
         .amount = ended.verified ? 1 : 0},
        ended.reason, ended.message);
  }

  void operator()(const client::Failed& failed) const {
    add({.kind = PHX_EVENT_FAILED, .tick = now()}, failed.reason, failed.message);
  }

  /// The frame's and the link's events tell of the rest.
  void operator()(const auto& /*other*/) const {}

 private:
  phx_client* handle_;
};

static_assert(PHX_CLOSED == sim::number(client::Link::closed) &&
              PHX_OVER == sim::number(client::Phase::over));
static_assert(PHX_LOG_CHANNEL == sim::event_kind_names.size());

}  // namespace

client::Callbacks callbacks_into(phx_client& handle) {
  const EventWriter out(handle);
  const auto of_unit = [out](std::int32_t kind) {
    return [out, kind](const client::Unit& unit) {
      out.add({.kind = kind, .tick = out.now(), .unit = to_c(unit)});
    };
  };
  const auto of_effect = [out](std::int32_t kind) {
    return [out, kind](const client::Effect& effect) {
      out.add({.kind = kind, .tick = out.now(), .effect = to_c(effect)});
    };
  };
  const auto of_zone = [out](std::int32_t kind) {
    return [out, kind](const client::Zone& zone) {
      out.add({.kind = kind, .tick = out.now(), .zone = to_c(zone)});
    };
  };
  const auto on_hit = [out](const client::Hit& hit) {
    out.add({.kind = PHX_EVENT_HIT,
             .tick = out.now(),
             .effect = {.uid = number(hit.effect_uid)},
             .source = number(hit.source),
             .target = number(hit.target),
             .subject = number(hit.type),
             .amount = hit.amount.raw,
             .absorbed = hit.absorbed.raw});
  };
  const auto on_terrain = [out](const client::TerrainChange& change) {
    out.add({.kind = PHX_EVENT_TERRAIN,
             .tick = out.now(),
             .subject = number(change.terrain),
             .cell = {change.cell.column, change.cell.row}});
  };
  const auto on_found_dead = [out](const client::Sighting& found) {
    out.add({.kind = PHX_EVENT_FOUND_DEAD,
             .tick = out.now(),
             .unit = {number(found.unit), number(found.type), number(found.team), found.at.x.raw,
                      found.at.y.raw}});
  };
  const auto on_miss = [out](const client::Miss& miss) {
    out.add({.kind = PHX_EVENT_MISS,
             .tick = out.now(),
             .effect = {.uid = number(miss.effect_uid), .effect = number(miss.effect)},
             .source = number(miss.source),
             .target = number(miss.target)});
  };
  return {
      .on_joined = [out] { out.add({.kind = PHX_EVENT_JOINED, .tick = out.now()}); },
      .on_spawn = of_unit(PHX_EVENT_SPAWN),
      .on_effect_added = of_effect(PHX_EVENT_EFFECT_ADDED),
      .on_effect_changed = of_effect(PHX_EVENT_EFFECT_CHANGED),
      .on_hit = on_hit,
      .on_effect_removed = of_effect(PHX_EVENT_EFFECT_REMOVED),
      .on_death = of_unit(PHX_EVENT_DEATH),
      .on_frame =
          [out](const client::Frame& /*frame*/) { out.add({.kind = PHX_EVENT_FRAME, .tick = out.now()}); },
      .on_link =
          [out](client::Link link) {
            out.add({.kind = PHX_EVENT_LINK, .tick = out.now(), .subject = sim::number(link)});
          },
      .on_notice = [out](const client::Notice& notice) { std::visit(out, notice); },
      .on_miss = on_miss,
      .on_terrain = on_terrain,
      .on_seat =
          [out](const client::Seat& seat) {
            out.add({.kind = PHX_EVENT_SEAT, .tick = out.now(), .seat = number(seat.id)});
          },
      .on_decision = out,
      .on_rise = of_unit(PHX_EVENT_RISE),
      .on_unit_changed = of_unit(PHX_EVENT_UNIT_CHANGED),
      .on_zone_added = of_zone(PHX_EVENT_ZONE_ADDED),
      .on_zone_removed = of_zone(PHX_EVENT_ZONE_REMOVED),
      .on_came_into_sight = of_unit(PHX_EVENT_CAME_INTO_SIGHT),
      .on_left_sight = of_unit(PHX_EVENT_LEFT_SIGHT),
      .on_found_dead = on_found_dead};
}

}  // namespace phalanx::c

using phalanx::c::require;
using phalanx::c::with_client;

int32_t phx_poll(phx_client* client) {
  return with_client(client, -1, [](phx_client& handle) {
    handle.events.clear();
    handle.event_texts.clear();
    handle.event_options.clear();
    handle.log.clear();
    handle.game->poll();
    return static_cast<int32_t>(handle.events.size());
  });
}

const phx_event* phx_get_event(phx_client* client, int32_t index) {
  return with_client<const phx_event*>(client, nullptr, [&](phx_client& handle) {
    require(index >= 0 && std::cmp_less(index, handle.events.size()), "the last poll gave no such event");
    return &handle.events[index];
  });
}

int32_t phx_read_log(phx_client* client, phx_log_entry* entries, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return phalanx::c::copy_out<phx_log_entry>(handle.log, entries, room, std::identity());
  });
}

const phx_status* phx_get_status(phx_client* client) {
  return with_client<const phx_status*>(client, nullptr, [](phx_client& handle) {
    using phalanx::sim::number;
    const phalanx::client::Status& status = handle.game->session().status();
    const phalanx::client::Address& address = handle.game->session().destination().address;
    handle.address = address.host.empty() ? "" : to_string(address);
    handle.mirror_reason = status.mirror_reason;
    handle.status = {
        .hash = status.hash,
        .received_bytes = status.received_bytes,
        .link = number(status.link),
        .phase = number(status.phase),
        .is_finished = status.finished ? 1 : 0,
        .team = number(status.team),
        .tick = status.tick.count,
        .tick_rate = handle.game->session().catalog().tick_rate,
        .active_team = number(handle.game->current().active_team()),
        .verified_ticks = status.verified_ticks,
        .desyncs = status.desyncs,
        .reconnects = status.reconnects,
        .round_trip_us = status.round_trip ? static_cast<int32_t>(status.round_trip->count()) : -1,
        .is_lockstep = status.mode == phalanx::client::Mode::lockstep ? 1 : 0,
        .seat = number(status.seat),
        .active_unit = number(handle.game->current().active_unit()),
        .max_say_bytes = static_cast<int32_t>(status.max_say_bytes),
        .max_group_units = static_cast<int32_t>(status.max_group_units),
        .address = handle.address.c_str(),
        .mirror_reason = handle.mirror_reason.c_str(),
        .view = number(status.view),
        .delay_ticks = status.delay_ticks};
    return &handle.status;
  });
}
