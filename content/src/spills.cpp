#include "spills.hpp"

#include <algorithm>
#include <array>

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

/// Whether the cell is numbers and `Name:number` pairs alone, which a note is not.
bool reads_as_values(const std::string& cell) {
  const std::string text = plain_forms(cell);
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t end = std::min(text.find(';', from), text.size());
    std::string part = trim(std::string_view(text).substr(from, end - from));
    if (from > 0) std::erase(part, ' ');
    if (!is_numeral(part) && !is_enhancement(part)) return false;
    from = end + 1;
  }
  return true;
}

bool ends_in_whole_number(const std::string& text) {
  const std::size_t before = text.find_last_not_of("0123456789");
  return before == std::string::npos || (before + 1 < text.size() && text[before] != '.');
}

/// Whether the delimiter between the two cells could have been meant as a part of the first.
bool could_continue(BuffColumn column, const std::string& cell, const std::string& next, char delimiter) {
  if (column == BuffColumn::name || !reads_as_values(next)) return false;
  if (is_enhancement(first_part(plain_forms(next)))) return column == BuffColumn::enhance;
  if (delimiter == ';') return column == BuffColumn::work;
  return ends_in_whole_number(plain_forms(cell));
}

/// Whether a designer keeps numbers of their own in the column, such as prices.
bool is_column_of_numbers(const SheetRow& header, std::span<const SheetRow* const> rows, std::size_t column) {
  static constexpr std::array of_prose{"note", "comment", "desc", "remark", "memo"};
  static constexpr std::array of_numbers{"id",    "cost", "price",  "weight",
                                         "level", "tier", "rarity", "version"};
  const auto written = header.cells.find(column);
  if (written == header.cells.end()) return false;
  const std::string heading = fold_case(written->second);
  if (std::ranges::any_of(of_prose,
                          [&](const char* word) { return heading.find(word) != std::string::npos; }))
    return false;
  if (std::ranges::find(of_numbers, heading) != of_numbers.end()) return true;
  const auto numbers = std::ranges::count_if(rows, [&](const SheetRow* row) {
    const auto cell = row->cells.find(column);
    return cell != row->cells.end() && is_numeral(cell->second);
  });
  return numbers > 1 && 2 * numbers > std::ssize(rows);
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
    const bool has_numbers = is_column_of_numbers(header, rows, ignored);
    for (const SheetRow* row : rows) {
      const auto cell = row->cells.find(columns[i]);
      const auto next = row->cells.find(ignored);
      if (cell == row->cells.end() || next == row->cells.end()) continue;
      // A spill further left pushes a word, such as a function's name, into the ignored column.
      const bool is_pushed = row->width > usual_width && next->second.find(' ') == std::string::npos;
      const bool is_own_number = has_numbers && is_numeral(next->second);
      if (is_pushed || (!is_own_number &&
                        could_continue(static_cast<BuffColumn>(i), cell->second, next->second, delimiter)))
        spills.push_back({row, ignored});
    }
  }
  return spills;
}

}  // namespace phalanx::content
