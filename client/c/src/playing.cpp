#include <span>

#include "handle.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::c {
namespace {

static_assert(PHX_END_TURN == number(sim::CommandKind::end_turn) &&
              PHX_CAST_AT == number(sim::CommandKind::cast_at) &&
              PHX_ATTACK_MOVE == number(sim::CommandKind::attack_move));
static_assert(PHX_HANG_UP == sim::number(client::Request::hang_up));

sim::Command command_of(const phx_command& given) {
  require(given.argument_count >= 0 && given.argument_count <= std::ssize(given.arguments),
          "a command has from 0 to 16 arguments");
  sim::Command command{.kind = sim::CommandKind{given.kind},
                       .unit = sim::UnitId{given.unit},
                       .target = sim::UnitId{given.target},
                       .subject = given.subject,
                       .point = {{given.x}, {given.y}}};
  for (const std::int32_t argument : std::span(given.arguments).first(given.argument_count))
    command.arguments.push_back({argument});
  return command;
}

const phx_deployment* deployment_of(phx_client& handle) {
  const client::Deploying& deploying =
      needed(handle.game->session().deployment(), "the match is not deploying");
  handle.placements.clear();
  for (const auto* units : {&deploying.units, &deploying.allied_units}) {
    for (const client::PlacedUnit& unit : *units)
      handle.placements.push_back({number(unit.unit), unit.at.x.raw, unit.at.y.raw, number(unit.type)});
  }
  std::uint64_t ready_teams = 0;
  for (const sim::Team team : deploying.ready_teams) {
    if (number(team) >= 1 && number(team) <= sim::limits::max_teams)
      ready_teams |= std::uint64_t{1} << (index(team) - 1);
  }
  handle.ready_seats.clear();
  for (const sim::SeatId seat : deploying.ready_seats) handle.ready_seats.push_back(number(seat));
  handle.deployment = {.units = handle.placements.data(),
                       .ready_teams = ready_teams,
                       .unit_count = static_cast<std::int32_t>(deploying.units.size()),
                       .min_x = deploying.zone_min.x.raw,
                       .min_y = deploying.zone_min.y.raw,
                       .max_x = deploying.zone_max.x.raw,
                       .max_y = deploying.zone_max.y.raw,
                       .time_left_ms = static_cast<std::int32_t>(deploying.time_left.count()),
                       .ready_seats = handle.ready_seats.data(),
                       .allied_units = handle.placements.data() + deploying.units.size(),
                       .ready_seat_count = static_cast<std::int32_t>(handle.ready_seats.size()),
                       .allied_unit_count = static_cast<std::int32_t>(deploying.allied_units.size())};
  return &handle.deployment;
}

template <class Work>
std::int32_t with_session(phx_client* client, Work work) noexcept {
  return with_client(client, -1, [&](phx_client& handle) {
    work(handle.game->session());
    return 0;
  });
}

void require_own_sockets(const phx_client& handle) {
  require(handle.local == nullptr, "a local battle has no connection");
  require(handle.has_own_sockets, "this client has an address, and so uses the library's sockets");
}

template <class Work>
std::int32_t with_own_sockets(phx_client* client, Work work) noexcept {
  return with_client(client, -1, [&](phx_client& handle) {
    require_own_sockets(handle);
    return work(handle.game->session());
  });
}

}  // namespace
}  // namespace phalanx::c

using namespace phalanx::c;
using phalanx::client::Session;

uint64_t phx_send(phx_client* client, const phx_command* command) {
  return phx_send_group(client, command, nullptr, 0, 0);
}

uint64_t phx_send_group(phx_client* client, const phx_command* command, const int32_t* units, int32_t count,
                        uint32_t flags) {
  return with_client<uint64_t>(client, 0, [&](phx_client& handle) {
    require(count == 0 || (count > 0 && units != nullptr), "there is no list of so many units");
    require(flags <= PHX_QUEUE, "the command has a flag that this library does not know");
    phalanx::sim::Command whole = command_of(needed(command, "the command is null"));
    for (const int32_t unit : std::span(units, count)) whole.units.push_back(phalanx::sim::UnitId{unit});
    whole.queue = flags == PHX_QUEUE;
    return must(handle.game->session().send(whole));
  });
}

const phx_deployment* phx_get_deployment(phx_client* client) {
  return with_client<const phx_deployment*>(client, nullptr, deployment_of);
}

int32_t phx_place(phx_client* client, const phx_placement* units, int32_t count) {
  return with_session(client, [&](Session& session) {
    require(count == 0 || (count > 0 && units != nullptr), "there is no list of so many placements");
    std::vector<phalanx::client::PlacedUnit> placed;
    for (const phx_placement& unit : std::span(units, count))
      placed.push_back({phalanx::sim::UnitId{unit.unit}, {{unit.x}, {unit.y}}});
    must(session.place(placed));
  });
}

int32_t phx_ready(phx_client* client) {
  return with_session(client, [](Session& session) { must(session.ready()); });
}

int32_t phx_surrender(phx_client* client) {
  return with_session(client, [](Session& session) { must(session.surrender()); });
}

int32_t phx_say(phx_client* client, const uint8_t* bytes, int32_t count, int32_t to_all) {
  return with_session(client, [&](Session& session) {
    require(count == 0 || (count > 0 && bytes != nullptr), "there are not so many bytes");
    must(session.say({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)}, to_all != 0));
  });
}

int32_t phx_ask_options(phx_client* client, int32_t unit) {
  return with_session(client,
                      [&](Session& session) { must(session.ask_options(phalanx::sim::UnitId{unit})); });
}

int32_t phx_leave(phx_client* client) {
  return with_session(client, [](Session& session) { session.leave(); });
}

int32_t phx_set_token(phx_client* client, const char* token) {
  return with_session(client, [&](Session& session) { session.set_token(text_of(token)); });
}

int32_t phx_take_output(phx_client* client, const uint8_t** bytes) {
  return with_own_sockets(client, [&](Session& session) {
    const uint8_t*& out = needed(bytes, "the bytes have nowhere to go");
    client->output = session.take_output();
    out = reinterpret_cast<const uint8_t*>(client->output.data());
    return static_cast<int32_t>(client->output.size());
  });
}

int32_t phx_take_request(phx_client* client) {
  return with_own_sockets(client,
                          [](Session& session) { return phalanx::sim::number(session.take_request()); });
}

const char* phx_get_server_name(phx_client* client) {
  return with_client<const char*>(client, nullptr, [](phx_client& handle) {
    require_own_sockets(handle);
    handle.server_name = handle.game->session().destination().server_name;
    return handle.server_name.c_str();
  });
}

int32_t phx_connected(phx_client* client) {
  return with_own_sockets(client, [](Session& session) {
    session.connected();
    return 0;
  });
}

int32_t phx_receive(phx_client* client, const uint8_t* bytes, int32_t count) {
  return with_own_sockets(client, [&](Session& session) {
    require(count == 0 || (count > 0 && bytes != nullptr), "there are not so many bytes");
    session.receive({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)});
    return 0;
  });
}

int32_t phx_disconnected(phx_client* client, const char* why) {
  return with_own_sockets(client, [&](Session& session) {
    session.disconnect(text_of(why));
    return 0;
  });
}
