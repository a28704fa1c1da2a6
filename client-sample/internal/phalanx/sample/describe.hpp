#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "phalanx/client/session.hpp"

namespace phalanx::sample {

/// A cell as its column means it: "96.667" for an amount. "no row" for none.
std::string cell_text(sim::ColumnType type, std::optional<sim::Cell> cell);

/// "table units, row 7, column base.hp: ours 81, the server's 80"
std::string describe(const sim::Difference& difference);

/// "team 2 wins (surrender)"
std::string describe(const client::Ended& ended);

/// "paused by the game's backend"
std::string_view describe(client::Phase phase);

/// "zone x -10 to -2, y -5 to 5"
std::string zone_text(const client::Deploying& deploying);

/// A place as an order would name it: "cell 4 5" where units stand on cells, and otherwise "-3 0.5".
std::string place_text(sim::Point at, const sim::Catalog& catalog);

/// "0.4 ms", "38 ms"
std::string round_trip_text(std::chrono::microseconds time);

/// "600 ticks, 600 verified, 0 desyncs, hash 5f1c0e6b9a7d3342, 7204 bytes, round trip 0.4 ms"
std::string describe(const client::Status& status);

}  // namespace phalanx::sample
