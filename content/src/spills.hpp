#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sheet.hpp"

namespace phalanx::content {

/// An ignored column with cells that could be the rest of the cell before them, as the 5 of `attack:1,5`.
struct Spill {
  /// The first of `count` such rows.
  const SheetRow* row = nullptr;
  std::size_t column = 0;
  std::size_t count = 0;
};

/// `columns` has the column of each of `buff_headings`.
std::vector<Spill> find_spills(const SheetRow& header, std::span<const SheetRow* const> rows,
                               std::span<const std::size_t> columns, char delimiter);

}  // namespace phalanx::content
