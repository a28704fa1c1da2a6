#include "wire_messages.hpp"

#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::client {
namespace {

constexpr std::size_t max_build_bytes = 128;

std::string short_name(std::string_view constant, std::string_view prefix) {
  if (constant.empty()) return "unspecified";
  std::string name(constant.substr(prefix.size()));
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return name;
}

template <class Entries>
void list_game_code(v1::Hello& hello, const std::string& kind, const Entries& entries) {
  for (const auto& [name, entry] : entries) {
    if (!entry.built_in) hello.add_game_code(proto::valid_utf8(kind + name));
  }
}

PlacedUnit placed_unit(const v1::PlacedUnit& unit) {
  return {sim::UnitId{unit.unit()}, {{unit.x()}, {unit.y()}}, sim::UnitTypeId{unit.type()}};
}

}  // namespace

v1::Hello make_hello(const Options& options, Mode mode) {
  v1::Hello hello;
  hello.set_protocol_version(v1::PROTOCOL_VERSION);
  hello.set_hash_scheme(std::string(sim::hash_scheme));
  hello.set_match(proto::valid_utf8(options.match));
  if (options.spectate || options.view != sim::Team::none) {
    hello.mutable_spectator()->set_view(number(options.view));
  } else if (options.seat != sim::SeatId::none) {
    hello.set_seat_number(number(options.seat));
  } else if (options.team != sim::Team::none) {
    hello.set_team(number(options.team));
  }
  hello.set_token(proto::valid_utf8(options.token));
  hello.set_build(proto::valid_utf8(options.build, max_build_bytes));
  hello.set_zstd(options.zstd);
  if (mode == Mode::mirror) {
    hello.set_mode(v1::MODE_MIRROR);
    hello.set_events(options.events);
    if (options.every_ticks > 1) hello.set_every_ticks(options.every_ticks);
    return hello;
  }
  hello.set_mode(v1::MODE_LOCKSTEP);
  hello.set_revision(sim::revision);
  list_game_code(hello, "component ", options.registry.components());
  list_game_code(hello, "work function ", options.registry.work_functions());
  list_game_code(hello, "command ", options.registry.commands());
  return hello;
}

v1::ClientMessage report_of(const Desync& desync) {
  v1::ClientMessage message;
  v1::DesyncReport& report = *message.mutable_desync();
  report.set_tick(desync.tick.count);
  for (const sim::Difference& difference : desync.differences) {
    v1::WrongCell& cell = *report.add_cells();
    cell.set_table(difference.table);
    cell.mutable_key()->Add(difference.key.begin(), difference.key.end());
    cell.set_column(difference.column);
    if (difference.ours) cell.set_client(*difference.ours);
    if (difference.theirs) cell.set_server(*difference.theirs);
  }
  return message;
}

sim::SeatId seat_of(const v1::Welcome& welcome) {
  return sim::SeatId{welcome.seat() != 0 ? welcome.seat() : welcome.team()};
}

std::vector<Seat> seats_of(const v1::Welcome& welcome) {
  std::vector<Seat> seats;
  for (const v1::SeatInfo& seat : welcome.seats()) {
    if (std::ssize(seats) == sim::limits::max_seats) break;
    seats.push_back({.id = sim::SeatId{seat.number()},
                     .team = sim::Team{seat.team()},
                     .player = seat.computer() ? sim::Player::computer : sim::Player::human,
                     .meta = proto::read_meta_table(seat.meta())});
  }
  return seats;
}

Said notice_of(const v1::Said& said) {
  return {.seat = sim::SeatId{said.seat()},
          .tick = {said.tick()},
          .payload = said.payload(),
          .to_all = said.to_all(),
          .refusal = said.refusal() == v1::REASON_UNSPECIFIED ? "" : name_of(said.refusal())};
}

Deploying notice_of(const v1::Deployment& deployment) {
  Deploying notice{.zone_min = {{deployment.min_x()}, {deployment.min_y()}},
                   .zone_max = {{deployment.max_x()}, {deployment.max_y()}},
                   .time_left = std::chrono::milliseconds(deployment.time_left_ms()),
                   .is_answer = deployment.is_answer(),
                   .refusal = deployment.refusal()};
  for (const v1::PlacedUnit& unit : deployment.units()) notice.units.push_back(placed_unit(unit));
  for (const v1::PlacedUnit& unit : deployment.allied_units())
    notice.allied_units.push_back(placed_unit(unit));
  for (const std::int32_t team : deployment.ready_teams()) notice.ready_teams.push_back(sim::Team{team});
  for (const std::int32_t seat : deployment.ready_seats()) notice.ready_seats.push_back(sim::SeatId{seat});
  return notice;
}

sim::Result<Ended> notice_of(const v1::End& end) {
  Ended ended{.reason = name_of(end.reason()),
              .winner = sim::Team{end.winner()},
              .tick = {end.tick()},
              .hash = end.hash(),
              .message = end.message()};
  if (end.outcome().ending() == v1::ENDING_UNSPECIFIED) return ended;
  const auto outcome = proto::from_proto(end.outcome());
  if (!outcome) return outcome.error();
  ended.outcome = *outcome;
  return ended;
}

std::string name_of(v1::Reason reason) { return short_name(v1::Reason_Name(reason), "REASON_"); }
std::string name_of(v1::EndReason reason) { return short_name(v1::EndReason_Name(reason), "END_REASON_"); }

}  // namespace phalanx::client
