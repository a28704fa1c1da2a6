#include "phalanx/sample/describe.hpp"

#include <fmt/format.h>

#include "phalanx/client/detail/outcome_text.hpp"

namespace phalanx::sample {

std::string cell_text(sim::ColumnType type, std::optional<sim::Cell> cell) {
  if (!cell) return "no row";
  return type == sim::ColumnType::amount ? sim::to_string(sim::Fixed{*cell}) : std::to_string(*cell);
}

std::string describe(const sim::Difference& difference) {
  return fmt::format("table {}, row {}, column {}: ours {}, the server's {}", difference.table,
                     fmt::join(difference.key, "/"), difference.column,
                     cell_text(difference.type, difference.ours),
                     cell_text(difference.type, difference.theirs));
}

std::string describe(const client::Ended& ended) {
  std::string text = client::outcome_text({ended.outcome.ending, ended.winner});
  if (ended.reason != "finished") {
    text += fmt::format(" ({}{}{})", ended.reason, ended.message.empty() ? "" : ": ", ended.message);
  }
  return ended.verified ? text : text + "; this client has not verified that tick";
}

std::string_view describe(client::Phase phase) {
  switch (phase) {
    case client::Phase::waiting: return "waiting for players";
    case client::Phase::paused: return "paused by the game's backend";
    case client::Phase::stalled: return "stalled by the server's disk";
    default: return client::phase_names.at(sim::index(phase));
  }
}

std::string zone_text(const client::Deploying& deploying) {
  return fmt::format("zone x {} to {}, y {} to {}", to_string(deploying.zone_min.x),
                     to_string(deploying.zone_max.x), to_string(deploying.zone_min.y),
                     to_string(deploying.zone_max.y));
}

std::string place_text(sim::Point at, const sim::Catalog& catalog) {
  if (!catalog.map || catalog.map->movement == sim::Movement::free)
    return to_string(at.x) + " " + to_string(at.y);
  const sim::MapCell cell = catalog.map->cell_at(at);
  return fmt::format("cell {} {}", cell.column, cell.row);
}

std::string round_trip_text(std::chrono::microseconds time) {
  const double milliseconds = std::chrono::duration<double, std::milli>(time).count();
  return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 10 ? 1 : 0);
}

std::string describe(const client::Status& status) {
  std::string text = fmt::format("{} ticks, {} verified, {} desync{}, hash {}, {} bytes", status.tick.count,
                                 status.verified_ticks, status.desyncs, status.desyncs == 1 ? "" : "s",
                                 sim::hash_text(status.hash), status.received_bytes);
  if (status.round_trip) text += ", round trip " + round_trip_text(*status.round_trip);
  if (status.reconnects > 0) {
    text += fmt::format(", {} reconnect{}", status.reconnects, status.reconnects == 1 ? "" : "s");
  }
  return text;
}

}  // namespace phalanx::sample
