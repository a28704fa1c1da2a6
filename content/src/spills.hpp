#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sheet.hpp"

namespace phalanx::content {

/// A cell in an ignored column that looks like the rest of the cell before it, as the 5 of `attack:1,5`.
struct Spill {
  const SheetRow* row = nullptr;
  std::size_t column = 0;
};

/// `columns` has the column of each of `buff_headings`.
std::vector<Spill> find_spills(const SheetRow& header, std::span<const SheetRow* const> rows,
                               std::span<const std::size_t> columns, char delimiter);

}  // namespace phalanx::content
