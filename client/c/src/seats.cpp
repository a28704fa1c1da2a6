#include <algorithm>
#include <vector>

#include "handle.hpp"

using namespace phalanx::c;
using phalanx::client::QueuedOrder;
using phalanx::client::Seat;
using phalanx::sim::SeatId;
using phalanx::sim::UnitId;

static_assert(PHX_STAND_IN == number(phalanx::sim::Player::stand_in) &&
              PHX_FIGHTING == number(phalanx::sim::OrderStage::fighting));

int32_t phx_read_seats(phx_client* client, phx_seat* seats, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<Seat>(handle.game->session().seats(), seats, room, [](const Seat& seat) {
      return phx_seat{number(seat.id), number(seat.team), number(seat.player), seat.has_conceded ? 1 : 0,
                      seat.has_ended_turn ? 1 : 0};
    });
  });
}

const char* phx_seat_meta(phx_client* client, int32_t seat, const char* key) {
  return with_client<const char*>(client, nullptr, [&](phx_client& handle) {
    const std::vector<Seat> seats = handle.game->session().seats();
    const auto found = std::ranges::find(seats, SeatId{seat}, &Seat::id);
    require(found != seats.end(), "the match has no such seat");
    return keep_meta(handle, found->meta, key);
  });
}

const char* phx_match_meta(phx_client* client, const char* key) {
  return with_client<const char*>(client, nullptr, [&](phx_client& handle) {
    return keep_meta(handle, handle.game->session().meta(), key);
  });
}

int32_t phx_read_owner(phx_client* client, int32_t frame, int32_t unit) {
  return with_client(client, -1, [&](phx_client& handle) {
    return number(phalanx::client::owner_of(frame_of(handle, frame).state(), UnitId{unit}));
  });
}

int32_t phx_is_turn_of(phx_client* client, int32_t frame, int32_t seat) {
  return with_client(client, -1, [&](phx_client& handle) {
    return frame_of(handle, frame).is_turn_of(SeatId{seat}) ? 1 : 0;
  });
}

int32_t phx_read_turns_ended(phx_client* client, int32_t frame, int32_t unit) {
  return with_client(client, -1,
                     [&](phx_client& handle) { return frame_of(handle, frame).turns_ended(UnitId{unit}); });
}

int32_t phx_read_orders(phx_client* client, int32_t frame, int32_t unit, phx_order* orders, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<QueuedOrder>(
        frame_of(handle, frame).orders_of(UnitId{unit}), orders, room, [](const QueuedOrder& order) {
          return phx_order{number(order.kind), number(order.target), order.subject,
                           order.point.x.raw,  order.point.y.raw,    number(order.stage)};
        });
  });
}
