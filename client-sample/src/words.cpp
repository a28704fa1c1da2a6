#include "phalanx/sample/words.hpp"

#include <fmt/format.h>

namespace phalanx::sample {

std::string printable(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool ends_c1_control = byte >= 0x80 && byte < 0xa0 && safe.ends_with('\xc2');
    if (ends_c1_control) safe.pop_back();
    safe += byte < 0x20 || byte == 0x7f || ends_c1_control ? '?' : letter;
  }
  return safe;
}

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

std::string describe(sim::Outcome outcome) {
  if (outcome.winner != sim::Team::none) return fmt::format("team {} wins", number(outcome.winner));
  switch (outcome.ending) {
    case sim::Ending::all_dead: return "a draw, with nobody left";
    case sim::Ending::time_up: return "time is up, with no winner";
    case sim::Ending::overloaded: return "the battle passed its limit on work";
    default: return "no winner";
  }
}

std::string describe(const client::Status& status) {
  return fmt::format("{} ticks, {} verified, {} desync{}, hash {}, {} bytes", status.tick.count,
                     status.verified_ticks, status.desyncs, status.desyncs == 1 ? "" : "s",
                     sim::hash_text(status.hash), status.received_bytes);
}

}  // namespace phalanx::sample
