#pragma once

#include <optional>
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

/// Reads `written`, which is the cell or a part of it in its plain forms. It reports what is no number.
std::optional<sim::Node> read_cell_number(const std::string& written, const TableCell& cell,
                                          sim::Diagnostics& diagnostics);

/// Whether text in its plain forms is written as a number, with a decimal point or a decimal comma.
bool looks_like_number(std::string text);

/// What `true`, `yes` and 1 or their opposites say, in any letter case.
std::optional<bool> as_flag(std::string_view text);

/// A spreadsheet saves the word `true` as `TRUE`, even where it is a name. This undoes that.
std::string as_name(const std::string& text);

}  // namespace phalanx::content
