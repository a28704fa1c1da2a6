#include <algorithm>

#include "tables/table.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

std::string first_part(const std::string& text) { return trim(text.substr(0, text.find(';'))); }

bool ends_in_whole_number(const std::string& text) {
  const std::size_t before = text.find_last_not_of("0123456789");
  return before == std::string::npos || (before + 1 < text.size() && text[before] != '.');
}

/// Whether the delimiter after the column could have been meant as a part of its cell.
bool could_continue(const Table& table, const SheetRow& row, std::size_t column, const IsPart& is_part) {
  if (row.after_quote.contains(column + 1)) return false;
  const std::string next = first_part(plain_forms(row.cells.at(column + 1)));
  if (is_part(row, column, next)) return true;
  return table.delimiter == ',' && !row.after_space.contains(column + 1) &&
         next.find_first_of("0123456789") == 0 && ends_in_whole_number(plain_forms(row.cells.at(column)));
}

bool can_spill(const Table& table) {
  return !table.rows.empty() && (table.delimiter == ',' || table.delimiter == ';');
}

/// Some programs end every row with a delimiter, which makes none of them too wide.
std::size_t usual_width(const Table& table) {
  const auto narrowest = std::ranges::min_element(table.rows, {}, &SheetRow::width);
  return table.rows.size() > 1 ? std::max(table.header.width, narrowest->width) : table.header.width;
}

std::string may_have_spilled(const Table& table, std::size_t rows) {
  return ", so a cell may have spilled at a " + sim::quote(std::string(1, table.delimiter)) +
         (rows > 1 ? " in " + std::to_string(rows) + " rows, of which this is the first" : "");
}

void warn_of_spill(const Table& table, const SheetRow& row, std::size_t column, std::size_t rows,
                   sim::Diagnostics& diagnostics) {
  const std::string ignored = column_letters(column + 1);
  diagnostics.warn(
      table.at(row.number, column),
      sim::quote(row.cells.at(column)) + " is followed by " + sim::quote(row.cells.at(column + 1)) +
          " in the ignored column " + ignored + may_have_spilled(table, rows) +
          (table.delimiter == ',' ? "; quote the cell, write its number as 1.0 or 1.5, move column " +
                                        ignored + ", or add a space after the comma"
                                  : "; quote the cell, or move column " + ignored));
}

}  // namespace

void warn_of_spills(const Table& table, const IsPart& is_part, sim::Diagnostics& diagnostics) {
  if (!can_spill(table)) return;
  const std::size_t width = usual_width(table);
  for (const auto& [column, heading] : table.headings) {
    if (table.headings.contains(column + 1)) continue;
    std::vector<const SheetRow*> spilled;
    for (const SheetRow& row : table.rows) {
      if (!row.cells.contains(column) || !row.cells.contains(column + 1)) continue;
      // A spill further left pushes a word, such as a function's name, into the ignored column.
      const bool is_pushed = table.has_fixed_columns && row.width > width &&
                             row.cells.at(column + 1).find(' ') == std::string::npos;
      if (is_pushed || could_continue(table, row, column, is_part)) spilled.push_back(&row);
    }
    if (!spilled.empty()) warn_of_spill(table, *spilled.front(), column, spilled.size(), diagnostics);
  }
}

void warn_of_long_rows(const Table& table, sim::Diagnostics& diagnostics) {
  if (!can_spill(table)) return;
  const std::size_t width = usual_width(table);
  const auto is_long = [width](const SheetRow& row) { return row.width > width; };
  const auto first = std::ranges::find_if(table.rows, is_long);
  if (first == table.rows.end()) return;
  const auto rows = static_cast<std::size_t>(std::ranges::count_if(table.rows, is_long));
  diagnostics.warn({table.file, first->number},
                   "the row has " + std::to_string(first->width) + " cells and the header " +
                       std::to_string(table.header.width) + may_have_spilled(table, rows) +
                       "; quote that cell, or drop the empty ones at the end");
}

}  // namespace phalanx::content
