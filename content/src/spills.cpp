#include <algorithm>

#include "sheet.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

/// In the order of `buff_headings`.
enum class BuffColumn : std::uint8_t { name, enhance, duration, repeat, work };

bool is_numeral(std::string_view text) {
  return text.find_first_not_of("0123456789+-.,") == std::string::npos &&
         text.find_first_of("0123456789") != std::string::npos;
}

/// A space after the colon is the mark of prose, as in "Tier: 2".
bool is_enhancement(std::string_view text) {
  const std::size_t colon = text.find(':');
  return colon != std::string::npos && !is_numeral(text.substr(0, colon)) &&
         is_numeral(text.substr(colon + 1));
}

std::string first_part(const std::string& text) { return trim(text.substr(0, text.find(';'))); }

bool ends_in_whole_number(const std::string& text) {
  const std::size_t before = text.find_last_not_of("0123456789");
  return before == std::string::npos || (before + 1 < text.size() && text[before] != '.');
}

/// Whether the delimiter before the column `ignored` could have been meant as a part of the cell before it.
bool could_continue(BuffColumn column, const SheetRow& row, std::size_t ignored, char delimiter) {
  if (row.after_quote.contains(ignored)) return false;
  const std::string next = first_part(plain_forms(row.cells.at(ignored)));
  if (column == BuffColumn::enhance && is_enhancement(next)) return true;
  if (delimiter == ';') return column == BuffColumn::work && is_numeral(next);
  return !row.after_space.contains(ignored) && next.find_first_of("0123456789") == 0 &&
         ends_in_whole_number(plain_forms(row.cells.at(ignored - 1)));
}

}  // namespace

std::vector<Spill> find_spills(const SheetRow& header, std::span<const SheetRow* const> rows,
                               std::span<const std::size_t> columns, char delimiter) {
  std::vector<Spill> spills;
  if (rows.empty() || (delimiter != ',' && delimiter != ';')) return spills;
  // Some programs end every row with a delimiter, which makes none of them too wide.
  const std::size_t narrowest = std::ranges::min(rows, {}, &SheetRow::width)->width;
  const std::size_t usual_width = rows.size() > 1 ? std::max(header.width, narrowest) : header.width;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::size_t ignored = columns[i] + 1;
    if (std::ranges::find(columns, ignored) != columns.end()) continue;
    Spill spill{.column = ignored};
    for (const SheetRow* row : rows) {
      if (!row->cells.contains(columns[i]) || !row->cells.contains(ignored)) continue;
      // A spill further left pushes a word, such as a function's name, into the ignored column.
      const bool is_pushed =
          row->width > usual_width && row->cells.at(ignored).find(' ') == std::string::npos;
      if (!is_pushed && !could_continue(static_cast<BuffColumn>(i), *row, ignored, delimiter)) continue;
      if (spill.count++ == 0) spill.row = row;
    }
    if (spill.count > 0) spills.push_back(spill);
  }
  return spills;
}

}  // namespace phalanx::content
