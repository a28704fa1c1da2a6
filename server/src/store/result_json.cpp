#include "store/result_json.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>

namespace phalanx::server {
namespace {

template <class Id>
Id id_from_json(const Json& json) {
  return Id{json.is_null() ? 0 : json.get<std::int32_t>()};
}

/// A double keeps 15 digits, so this loses no thousandth of an amount below 10^12.
Json amount_json(std::int64_t thousandths) {
  if (thousandths % sim::Fixed::scale == 0) return thousandths / sim::Fixed::scale;
  return static_cast<double>(thousandths) / sim::Fixed::scale;
}

std::int64_t amount_from_json(const Json& json) {
  return std::llround(json.get<double>() * sim::Fixed::scale);
}

sim::Fixed fixed_from_json(const Json& json) { return sim::Fixed::thousandths(amount_from_json(json)); }

std::uint64_t hash_from_json(const Json& json) { return std::stoull(json.get<std::string>(), nullptr, 16); }

template <class Enum>
Enum enum_from_json(const Json& json, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, json.get<std::string>());
  if (found == names.end()) throw std::out_of_range("an unknown name");
  return static_cast<Enum>(found - names.begin());
}

SeatStatus status_from_json(const Json& json) {
  SeatStatus seat{id_from_json<sim::SeatId>(json.at("seat")), id_from_json<sim::Team>(json.at("team")),
                  enum_from_json<sim::Player>(json.at("player"), sim::player_names)};
  if (const Json& reason = json.at("conceded"); !reason.is_null())
    seat.conceded = enum_from_json<EndReason>(reason, end_reason_names);
  return seat;
}

Json forgotten_json(const ForgottenUnits& units) {
  return {{"type", units.type},
          {"team", team_json(units.team)},
          {"seat", seat_json(units.seat)},
          {"count", units.count},
          {"dealt", amount_json(units.total_dealt)}};
}

ForgottenUnits forgotten_from_json(const Json& json) {
  return {json.at("type").get<std::string>(), id_from_json<sim::Team>(json.at("team")),
          id_from_json<sim::SeatId>(json.at("seat")), json.at("count").get<std::int32_t>(),
          amount_from_json(json.at("dealt"))};
}

}  // namespace

Json team_json(sim::Team team) { return team == sim::Team::none ? Json() : Json(sim::number(team)); }

Json seat_json(sim::SeatId seat) { return seat == sim::SeatId::none ? Json() : Json(sim::number(seat)); }

Json status_json(const SeatStatus& seat) {
  return {{"seat", seat_json(seat.id)},
          {"team", team_json(seat.team)},
          {"player", sim::player_names.at(sim::index(seat.player))},
          {"conceded", seat.conceded ? Json(end_reason_names.at(sim::index(*seat.conceded))) : Json()}};
}

std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json summary_json(const MatchResult& result) {
  Json seats = Json::array();
  for (const SeatStatus& seat : result.seats) seats.push_back(status_json(seat));
  Json json{{"id", result.id},
            {"reason", end_reason_names.at(sim::index(result.reason))},
            {"message", result.message},
            {"winner", team_json(result.winner)},
            {"ending", sim::ending_names.at(sim::index(result.outcome.ending))},
            {"ticks", result.last_tick.count},
            {"hash", sim::hash_text(result.hash)},
            {"rules_hash", sim::hash_text(result.rules_hash)},
            {"seats", std::move(seats)}};
  for (const ForgottenUnits& units : result.forgotten) json["forgotten"].push_back(forgotten_json(units));
  return json;
}

MatchResult summary_from_json(const Json& json) {
  MatchResult result{.id = json.at("id").get<std::string>(),
                     .reason = enum_from_json<EndReason>(json.at("reason"), end_reason_names),
                     .message = json.at("message").get<std::string>(),
                     .winner = id_from_json<sim::Team>(json.at("winner")),
                     .last_tick = {json.at("ticks").get<std::int32_t>()},
                     .hash = hash_from_json(json.at("hash")),
                     .rules_hash = hash_from_json(json.at("rules_hash")),
                     .outcome = {enum_from_json<sim::Ending>(json.at("ending"), sim::ending_names)}};
  if (result.outcome.ending != sim::Ending::running) result.outcome.winner = result.winner;
  for (const Json& seat : json.value("seats", Json::array())) result.seats.push_back(status_from_json(seat));
  for (const Json& units : json.value("forgotten", Json::array()))
    result.forgotten.push_back(forgotten_from_json(units));
  return result;
}

Json unit_json(const UnitResult& unit) {
  Json json{{"id", sim::number(unit.id)},
            {"reference", unit.reference},
            {"type", unit.type},
            {"team", team_json(unit.team)},
            {"seat", seat_json(unit.seat)},
            {"alive", unit.alive},
            {"hp", amount_json(unit.hp.raw)},
            {"x", amount_json(unit.at.x.raw)},
            {"y", amount_json(unit.at.y.raw)},
            {"dealt", amount_json(unit.total_dealt())}};
  if (unit.summoner != sim::UnitId::none) json["summoner"] = sim::number(unit.summoner);
  if (unit.converted_to != sim::Team::none) json["converted_to"] = sim::number(unit.converted_to);
  return json;
}

UnitResult unit_from_json(const Json& json) {
  UnitResult unit{.id = sim::UnitId{json.at("id").get<std::int32_t>()},
                  .reference = json.at("reference").get<std::string>(),
                  .type = json.at("type").get<std::string>(),
                  .team = id_from_json<sim::Team>(json.at("team")),
                  .alive = json.at("alive").get<bool>(),
                  .hp = fixed_from_json(json.at("hp")),
                  .at = {fixed_from_json(json.at("x")), fixed_from_json(json.at("y"))}};
  unit.set_total_dealt(amount_from_json(json.at("dealt")));
  // In the first release a unit was its team's, whose one seat was numbered as the team.
  unit.seat = id_from_json<sim::SeatId>(json.at(json.contains("seat") ? "seat" : "team"));
  unit.summoner = sim::UnitId{json.value("summoner", 0)};
  unit.converted_to = sim::Team{json.value("converted_to", 0)};
  return unit;
}

}  // namespace phalanx::server
