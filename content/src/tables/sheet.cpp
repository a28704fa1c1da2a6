#include "tables/sheet.hpp"

#include <csv.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "phalanx/content/limits.hpp"
#include "phalanx/sim/limits.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

/// Leaves room for titles and notes beside the most definitions that there may be.
constexpr std::size_t max_sheet_rows = 2 * sim::limits::max_definitions;

struct SheetBuilder {
  Sheet sheet;
  SheetRow row{.number = 1};
  std::size_t column = 0;

  void fail(std::string cause) {
    if (!sheet.fault) sheet.fault = {row.number, column, std::move(cause)};
  }

  void add_cell(std::string_view text) {
    if (std::string cell = text.empty() || sheet.fault ? "" : trim(text); !cell.empty()) {
      if (column >= limits::max_table_columns) {
        fail("a table may have " + std::to_string(limits::max_table_columns) + " columns");
      }
      row.cells.emplace(column, std::move(cell));
    }
    ++column;
  }

  /// `before` and `after` stand on either side of the delimiter that began the present cell.
  void note_border(char before, char after) {
    if (column >= limits::max_table_columns) return;
    if (before == '"' || after == '"') row.after_quote.insert(column);
    if (before == ' ' || after == ' ') row.after_space.insert(column);
  }

  void end_row() {
    if (!row.cells.empty() && sheet.rows.size() == max_sheet_rows) {
      column = 0;
      fail("a table may have " + std::to_string(max_sheet_rows) + " rows");
    }
    row.width = column;
    const std::int32_t next = row.number + 1;
    if (!row.cells.empty() && !sheet.fault) sheet.rows.push_back(std::move(row));
    row = {.number = next};
    column = 0;
  }
};

void on_cell(void* text, std::size_t size, void* builder) {
  static_cast<SheetBuilder*>(builder)->add_cell({static_cast<const char*>(text), size});
}

void on_row(int /*ending*/, void* builder) { static_cast<SheetBuilder*>(builder)->end_row(); }

/// The parser drops quotes and spaces, so it is fed up to one delimiter at a time to see where they stood.
bool parse(csv_parser& parser, std::string_view text, SheetBuilder& builder) {
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t end = std::min(text.find(builder.sheet.delimiter, from), text.size());
    if (csv_parse(&parser, text.data() + from, end - from, on_cell, on_row, &builder) != end - from)
      return false;
    if (end == text.size()) break;
    const std::size_t column = builder.column;
    if (csv_parse(&parser, text.data() + end, 1, on_cell, on_row, &builder) != 1) return false;
    from = end + 1;
    if (builder.column > column && end > 0 && from < text.size())
      builder.note_border(text[end - 1], text[from]);
  }
  return true;
}

}  // namespace

Sheet split_sheet(std::string_view text, char delimiter) {
  csv_parser parser{};
  // Were it not strict, a stray quote would swallow the rows after it without a word.
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
  csv_set_blk_size(&parser, text.size() + 1);

  SheetBuilder builder{.sheet = {.delimiter = delimiter}};
  if (!parse(parser, text, builder)) {
    builder.fail("a quote is out of place; put the whole cell in quotes and double those inside it");
  } else if (csv_fini(&parser, on_cell, on_row, &builder) != 0) {
    builder.fail("a quote is never closed");
  }
  return std::move(builder.sheet);
}

std::string column_letters(std::size_t column) {
  constexpr std::size_t letters = 26;
  return (column < letters ? "" : column_letters(column / letters - 1)) +
         static_cast<char>('A' + column % letters);
}

}  // namespace phalanx::content
