#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tables/cell.hpp"
#include "tables/sheet.hpp"

namespace phalanx::content {

/// A sheet whose header has been found.
struct Table {
  std::shared_ptr<const std::string> file;
  /// What each row defines, such as "unit".
  std::string kind;
  /// Buff and item tables have columns of their own. In any other table the headings are keys.
  bool has_fixed_columns = false;
  char delimiter = ',';
  SheetRow header;
  std::size_t name_column = 0;
  /// The columns that are read, each with the heading that messages call it by.
  std::map<std::size_t, std::string> headings;
  /// The rows that define something and end within the header.
  std::vector<SheetRow> rows;

  [[nodiscard]] sim::Origin at(std::int32_t row, std::size_t column) const {
    const auto heading = headings.find(column);
    return {file, row, heading != headings.end() ? heading->second : column_letters(column)};
  }

  [[nodiscard]] TableCell cell(const SheetRow& row, std::size_t column) const {
    const auto found = row.cells.find(column);
    return {found != row.cells.end() ? found->second : "", at(row.number, column), delimiter != ','};
  }

  [[nodiscard]] std::string name_of(const SheetRow& row) const {
    const std::string name = cell(row, name_column).text;
    return has_fixed_columns ? name : as_name(name);
  }
};

/// Whether the text that follows a row's cell in a column could be one more of that cell's parts.
using IsPart = std::function<bool(const SheetRow& row, std::size_t column, const std::string& text)>;

/// Warns of each ignored column with cells that could be the rest of the cell before them, as the 5 of
/// `attack:1,5` could.
void warn_of_spills(const Table& table, const IsPart& is_part, sim::Diagnostics& diagnostics);

/// Warns of rows with more cells than the others, where a spill has pushed only empty cells past the header.
void warn_of_long_rows(const Table& table, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
