#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"

namespace phalanx::content {

struct TableCell {
  std::string text;
  sim::Origin origin;
  /// Spreadsheets that write 1,5 for one and a half put something other than commas between cells.
  bool may_have_decimal_comma = false;
};

inline constexpr std::array<std::string_view, 5> buff_headings{"BuffName", "Enhance", "Duration", "Repeat",
                                                               "BuffWorkFunction"};
inline constexpr std::array<std::string_view, 4> item_headings{"ItemName", "EquipBuff", "ConsumeBuff",
                                                               "Slot"};

/// Each takes a row's cells in the order of its headings, and gives a definition.
sim::Node read_buff_row(std::span<const TableCell> cells, sim::Diagnostics& diagnostics);
sim::Node read_item_row(std::span<const TableCell> cells, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
