#include <nlohmann/json.hpp>

#include "phalanx/sample/player.hpp"

namespace phalanx::sample {
namespace {

using Json = nlohmann::ordered_json;

Json cell_json(sim::ColumnType type, std::optional<sim::Cell> cell) {
  if (!cell) return nullptr;
  if (type != sim::ColumnType::amount) return *cell;
  if (*cell % sim::Fixed::scale == 0) return *cell / sim::Fixed::scale;
  return *cell / double{sim::Fixed::scale};
}

Json team_json(sim::Team team) { return team == sim::Team::none ? Json() : Json(number(team)); }

Json desyncs_json(const Player& player) {
  Json list = Json::array();
  for (const client::Desync& desync : player.desyncs()) {
    for (const sim::Difference& cell : desync.differences) {
      list.push_back({{"tick", desync.tick.count},
                      {"table", cell.table},
                      {"row", cell.key.back()},
                      {"key", cell.key},
                      {"column", cell.column},
                      {"client", cell_json(cell.type, cell.ours)},
                      {"server", cell_json(cell.type, cell.theirs)}});
    }
  }
  return list;
}

Json commands_json(const Player& player) {
  Json list = Json::array();
  for (const auto& [line, fate] : player.judged()) {
    list.push_back({{"command", line},
                    {"sequence", fate.sequence},
                    {"acknowledged", fate.acknowledged},
                    {"tick", fate.tick.count},
                    {"verdict", fate.verdict}});
  }
  return list;
}

Json round_trip_json(std::optional<std::chrono::microseconds> time) {
  return time ? Json(std::chrono::duration<double, std::milli>(*time).count()) : Json();
}

}  // namespace

std::string json_report(const Player& player) {
  const client::Status& status = player.session().status();
  const bool is_over = player.ended().has_value();
  const client::Ended last = player.ended().value_or(client::Ended{.tick = status.tick, .hash = status.hash});
  Json report{{"match", status.match},
              {"address", to_string(player.session().destination().address)},
              {"mode", status.mode == client::Mode::mirror ? "mirror" : "lockstep"},
              {"team", team_json(status.team)},
              {"seat", status.seat == sim::SeatId::none ? Json() : Json(number(status.seat))},
              {"view", team_json(status.view)},
              {"delay_ticks", status.delay_ticks},
              {"joined_at_tick", status.joined_at_tick.count},
              {"ticks", last.tick.count},
              {"verified", status.verified_ticks},
              {"hash", sim::hash_text(last.hash)},
              {"bytes", status.received_bytes},
              {"complete", is_over},
              {"reason", is_over ? Json(last.reason) : Json()},
              {"end_verified", last.verified},
              {"winner", team_json(last.winner)},
              {"reconnects", status.reconnects},
              {"round_trip_ms", round_trip_json(status.round_trip)},
              {"desyncs", desyncs_json(player)},
              {"commands", commands_json(player)}};
  if (const auto& failure = player.failure()) {
    report["error"] = {{"reason", failure->reason}, {"message", failure->message}};
  }
  return report.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace phalanx::sample
