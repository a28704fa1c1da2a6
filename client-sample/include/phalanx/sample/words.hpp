#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "phalanx/client/session.hpp"

namespace phalanx::sample {

/// Text from a server or a file, with nothing left in it that a terminal would obey.
std::string printable(std::string_view text);

/// A cell as its column means it: "96.667" for an amount. "no row" for none.
std::string cell_text(sim::ColumnType type, std::optional<sim::Cell> cell);

/// "table units, row 7, column base.hp: ours 81, the server's 80"
std::string describe(const sim::Difference& difference);

/// "team 2 wins", "time is up"
std::string describe(sim::Outcome outcome);

/// "600 ticks, 600 verified, 0 desyncs, hash 5f1c0e6b9a7d3342, 7204 bytes"
std::string describe(const client::Status& status);

}  // namespace phalanx::sample
