// Finds a CSV file's header, and the rows below it that define something.
#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "sources.hpp"
#include "tables/buff_rows.hpp"
#include "tables/headings.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

struct FixedLayout {
  std::string_view kind;
  /// The first is that of the names.
  std::span<const std::string_view> headings;
  bool needs_every_column = false;
  sim::Node (*read_row)(std::span<const TableCell>, sim::Diagnostics&) = nullptr;
};

constexpr std::array<FixedLayout, 2> fixed_layouts{
    {{"effect", buff_headings, true, read_buff_row}, {"item", item_headings, false, read_item_row}}};

constexpr std::array<std::string_view, 4> table_kinds{"unit", "ability", "item", "effect"};

/// Titles and notes may stand above the header.
constexpr std::size_t max_rows_above_header = 100;

std::vector<std::size_t> columns_headed(const SheetRow& row, std::string_view heading) {
  const std::string letters = heading_letters(heading);
  std::vector<std::size_t> columns;
  for (const auto& [column, cell] : row.cells) {
    if (heading_letters(cell) == letters) columns.push_back(column);
  }
  return columns;
}

/// Two headings make a header, so that a misspelt one can be pointed out.
const FixedLayout* layout_headed_by(const SheetRow& row) {
  const FixedLayout* best = nullptr;
  std::ptrdiff_t most = 1;
  for (const FixedLayout& layout : fixed_layouts) {
    const auto found = std::ranges::count_if(
        layout.headings, [&](std::string_view heading) { return !columns_headed(row, heading).empty(); });
    if (found > most) best = &layout;
    most = std::max(most, found);
  }
  return best;
}

/// The first column that is headed by a kind of definition.
std::optional<std::size_t> name_column_of(const SheetRow& row) {
  for (const auto& [column, cell] : row.cells) {
    if (std::ranges::count(table_kinds, heading_letters(cell)) > 0) return column;
  }
  return std::nullopt;
}

class TableReader {
 public:
  TableReader(Sheet sheet, std::size_t header, const sim::Origin& file, sim::Diagnostics& diagnostics)
      : sheet_(std::move(sheet)),
        body_(std::span(sheet_.rows).subspan(header + 1)),
        table_{.file = file.file, .delimiter = sheet_.delimiter, .header = sheet_.rows[header]},
        diagnostics_(&diagnostics) {}

  std::optional<Source> read_fixed_columns(const FixedLayout& layout) && {
    table_.kind = layout.kind;
    table_.has_fixed_columns = true;
    const std::size_t errors_before = diagnostics_->errors();
    std::vector<std::size_t> columns;
    for (const std::string_view heading : layout.headings)
      columns.push_back(find_column(heading, layout.needs_every_column || columns.empty()));
    if (diagnostics_->errors() > errors_before) return std::nullopt;
    table_.name_column = columns.front();

    for (SheetRow& row : body_) {
      if (!take_row(row)) continue;
      std::vector<TableCell> cells;
      cells.reserve(columns.size());
      for (const std::size_t column : columns) {
        cells.push_back(column == no_column ? TableCell{} : table_.cell(table_.rows.back(), column));
      }
      definitions_[cells.front().text] = layout.read_row(cells, *diagnostics_);
    }
    const auto is_part = [this](const SheetRow& /*row*/, std::size_t column, const std::string& text) {
      return is_part_of_buff_cell(table_.headings.at(column), text, table_.delimiter);
    };
    if (layout.kind == "effect") warn_of_spills(table_, is_part, *diagnostics_);
    return finish();
  }

  /// The definitions stay empty, since what a heading means depends on the other files.
  std::optional<Source> read_names(std::size_t name_column) && {
    table_.kind = heading_letters(table_.header.cells.at(name_column));
    table_.name_column = name_column;
    for (const auto& [column, heading] : table_.header.cells) {
      if (is_notes_heading(heading)) continue;
      const std::string quoted = sim::quote(heading);
      table_.headings[column] = quoted.substr(1, quoted.size() - 2);
    }
    if (is_other_data()) {
      diagnostics_->error(table_.at(table_.header.number, name_column),
                          "most rows repeat a name or have none, so this is no table of definitions");
      return std::nullopt;
    }
    for (SheetRow& row : body_) {
      // A table that was copied out of Markdown may still end in its fence.
      if (row.cells.size() > 1 || row.cells.begin()->second != "```") take_row(row);
    }
    warn_of_totals();
    warn_of_cells_without_heading();
    warn_of_long_rows(table_, *diagnostics_);
    return finish();
  }

 private:
  static constexpr std::size_t no_column = std::string::npos;

  std::size_t find_column(std::string_view heading, bool is_needed) {
    const std::vector<std::size_t> found = columns_headed(table_.header, heading);
    const sim::Origin origin{table_.file, table_.header.number, std::string(heading)};
    if (found.size() > 1) {
      diagnostics_->error(origin, "stands twice in the header, at " + column_letters(found[0]) + " and " +
                                      column_letters(found[1]));
    } else if (found.empty() && is_needed) {
      diagnostics_->error(origin, "is missing from the header");
    } else if (found.empty()) {
      diagnostics_->warn(origin, "is missing from the header, so it is read as empty");
    }
    if (found.empty()) return no_column;
    table_.headings[found.front()] = heading;
    return found.front();
  }

  [[nodiscard]] bool defines_something(const SheetRow& row) const {
    const auto& [first_column, first_cell] = *row.cells.begin();
    const bool is_note = first_column == 0 && first_cell.starts_with('#') &&
                         (table_.name_column == 0 || row.cells.size() == 1);
    const auto is_read = [this](const auto& cell) { return table_.headings.contains(cell.first); };
    return !is_note && row.cells != table_.header.cells && std::ranges::any_of(row.cells, is_read);
  }

  /// A combat log has a column `unit` too, and deserves one error instead of one a row.
  [[nodiscard]] bool is_other_data() const {
    constexpr std::size_t fewest_rows = 10;
    std::set<std::string> names;
    std::size_t rows = 0;
    for (const SheetRow& row : body_) {
      if (!defines_something(row)) continue;
      ++rows;
      names.insert(table_.name_of(row));
    }
    return rows >= fewest_rows && 2 * names.size() < rows;
  }

  [[nodiscard]] bool is_within_header(const SheetRow& row) const {
    const auto stray = row.cells.upper_bound(table_.header.cells.rbegin()->first);
    if (stray == row.cells.end()) return true;
    diagnostics_->error(table_.at(row.number, stray->first),
                        sim::quote(stray->second) + " stands past the last heading; a cell with " +
                            sim::quote(std::string(1, table_.delimiter)) + " in it needs double quotes");
    return false;
  }

  /// Moves the row into the table if its cells are to be read.
  bool take_row(SheetRow& row) {
    if (!defines_something(row)) return false;
    const bool is_whole = is_within_header(row);
    const std::string name = table_.name_of(row);
    const sim::Origin origin = table_.at(row.number, table_.name_column);
    if (name.empty()) {
      diagnostics_->error(origin, "the row has no name");
      return false;
    }
    // A row that spilled keeps its name, so that those who name it are not blamed as well.
    const auto [first, is_new] = definitions_.try_emplace(name, sim::Node::make_table(origin));
    if (!is_new) {
      diagnostics_->error(origin, table_.kind + " " + sim::quote(name) + " is already defined at " +
                                      place_of(first->second.origin));
    }
    if (!is_new || !is_whole) return false;
    table_.rows.push_back(std::move(row));
    return true;
  }

  void warn_of_totals() const {
    static constexpr std::array<std::string_view, 5> words{"total", "totals", "grandtotal", "sum", "average"};
    for (const SheetRow& row : table_.rows) {
      const TableCell name = table_.cell(row, table_.name_column);
      if (std::ranges::count(words, heading_letters(name.text)) == 0) continue;
      diagnostics_->warn(name.origin, "this row defines the " + table_.kind + " " + sim::quote(name.text) +
                                          "; if it only sums up the others, take it out");
    }
  }

  void warn_of_cells_without_heading() const {
    std::set<std::size_t> warned;
    for (const SheetRow& row : table_.rows) {
      for (const auto& [column, cell] : row.cells) {
        if (table_.header.cells.contains(column) || !warned.insert(column).second) continue;
        diagnostics_->warn(table_.at(row.number, column), "has no heading, so " + sim::quote(cell) +
                                                              " is ignored; head it '#' if that is meant");
      }
    }
  }

  Source finish() {
    if (const auto& fault = sheet_.fault)
      diagnostics_->error(table_.at(fault->row, fault->column), fault->cause);
    sim::Node document = sim::Node::make_table({table_.file});
    sim::Node& section = document.set(table_.kind, sim::Node::make_table({table_.file}));
    for (auto& [name, definition] : definitions_) section.set(name, std::move(definition));
    return {.document = std::move(document), .table = std::make_shared<const Table>(std::move(table_))};
  }

  Sheet sheet_;
  std::span<SheetRow> body_;
  Table table_;
  sim::Diagnostics* diagnostics_;
  std::map<std::string, sim::Node> definitions_;
};

/// A row that could head a table of definitions. A title may be the word "Unit" too, so the widest counts.
struct HeaderCandidate {
  char delimiter = ',';
  std::size_t row = 0;
  std::size_t name_column = 0;
  std::size_t cells = 0;
};

}  // namespace

std::optional<Source> read_table(std::string_view text, const sim::Origin& file,
                                 sim::Diagnostics& diagnostics) {
  std::optional<Sheet::Fault> furthest_fault;
  bool some_reading_is_whole = false;
  HeaderCandidate widest;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    Sheet sheet = split_sheet(text, delimiter);
    for (std::size_t row = 0; row < sheet.rows.size() && row <= max_rows_above_header; ++row) {
      if (const FixedLayout* layout = layout_headed_by(sheet.rows[row]))
        return TableReader(std::move(sheet), row, file, diagnostics).read_fixed_columns(*layout);
      const std::size_t cells = sheet.rows[row].cells.size();
      if (const auto names = cells > widest.cells ? name_column_of(sheet.rows[row]) : std::nullopt)
        widest = {delimiter, row, *names, cells};
    }
    some_reading_is_whole = some_reading_is_whole || !sheet.fault;
    if (sheet.fault && (!furthest_fault || sheet.fault->row > furthest_fault->row))
      furthest_fault = sheet.fault;
  }
  if (widest.cells > 0) {
    return TableReader(split_sheet(text, widest.delimiter), widest.row, file, diagnostics)
        .read_names(widest.name_column);
  }
  if (furthest_fault && !some_reading_is_whole) {
    diagnostics.error({file.file, furthest_fault->row, column_letters(furthest_fault->column)},
                      furthest_fault->cause);
  } else {
    diagnostics.error(
        {file.file, 1},
        "no row is the header of a table of definitions (with a heading unit, ability, item or "
        "effect), of a buff table (BuffName, Enhance, Duration, Repeat, BuffWorkFunction) or of an "
        "item table (ItemName, EquipBuff, ConsumeBuff, Slot)");
  }
  return std::nullopt;
}

}  // namespace phalanx::content
