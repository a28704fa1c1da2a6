#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx::content {

struct SheetRow {
  /// From 1, as a spreadsheet shows it.
  std::int32_t number = 0;
  /// The cells that hold anything, trimmed, by column from 0.
  std::map<std::size_t, std::string> cells;
  /// How many cells were written, the empty ones too.
  std::size_t width = 0;
  /// The columns that a quote parts from the cell before them, and those that a space does.
  std::set<std::size_t> after_quote;
  std::set<std::size_t> after_space;
};

/// The rows of a CSV file that hold anything, up to the first fault.
struct Sheet {
  struct Fault {
    std::int32_t row = 0;
    std::size_t column = 0;
    std::string cause;
  };

  char delimiter = ',';
  std::vector<SheetRow> rows;
  std::optional<Fault> fault;
};

Sheet split_sheet(std::string_view text, char delimiter);

/// "A" for 0, "AA" for 26.
std::string column_letters(std::size_t column);

}  // namespace phalanx::content
