#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "tables/cell.hpp"

namespace phalanx::content {

inline constexpr std::array<std::string_view, 5> buff_headings{"BuffName", "Enhance", "Duration", "Repeat",
                                                               "BuffWorkFunction"};
inline constexpr std::array<std::string_view, 4> item_headings{"ItemName", "EquipBuff", "ConsumeBuff",
                                                               "Slot"};

/// Each takes a row's cells in the order of its headings, and gives a definition.
sim::Node read_buff_row(std::span<const TableCell> cells, sim::Diagnostics& diagnostics);
sim::Node read_item_row(std::span<const TableCell> cells, sim::Diagnostics& diagnostics);

/// Whether the text could be one more part of a cell under the heading, in a table with this delimiter.
bool is_part_of_buff_cell(std::string_view heading, std::string_view text, char delimiter);

}  // namespace phalanx::content
