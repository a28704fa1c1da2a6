#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "sheet.hpp"
#include "sources.hpp"
#include "table_rows.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

struct Layout {
  std::string_view section;
  /// The first is that of the names.
  std::span<const std::string_view> headings;
  bool needs_every_column = false;
  sim::Node (*read_row)(std::span<const TableCell>, sim::Diagnostics&) = nullptr;
};

constexpr std::array<Layout, 2> layouts{
    {{"effect", buff_headings, true, read_buff_row}, {"item", item_headings, false, read_item_row}}};

/// Titles and notes may stand above the header.
constexpr std::size_t max_rows_above_header = 100;

bool is_heading(std::string_view cell, std::string_view heading) {
  std::string letters = fold_case(cell);
  std::erase_if(letters,
                [](char letter) { return std::string_view(" _-\n").find(letter) != std::string::npos; });
  return letters == fold_case(heading);
}

std::vector<std::size_t> columns_headed(const SheetRow& row, std::string_view heading) {
  std::vector<std::size_t> columns;
  for (const auto& [column, cell] : row.cells) {
    if (is_heading(cell, heading)) columns.push_back(column);
  }
  return columns;
}

/// Two headings make a header, so that a misspelt one can be pointed out.
const Layout* layout_headed_by(const SheetRow& row) {
  const Layout* best = nullptr;
  std::ptrdiff_t most = 1;
  for (const Layout& layout : layouts) {
    const auto found = std::ranges::count_if(
        layout.headings, [&](std::string_view heading) { return !columns_headed(row, heading).empty(); });
    if (found > most) best = &layout;
    most = std::max(most, found);
  }
  return best;
}

class TableReader {
 public:
  TableReader(const Sheet& sheet, std::size_t header, const Layout& layout, const sim::Origin& file,
              sim::Diagnostics& diagnostics)
      : sheet_(&sheet),
        header_(&sheet.rows[header]),
        body_(std::span(sheet.rows).subspan(header + 1)),
        layout_(&layout),
        file_(file.file),
        diagnostics_(&diagnostics) {}

  std::optional<sim::Node> read() {
    if (!find_columns()) return std::nullopt;
    for (const SheetRow& row : body_) read_row(row);
    if (layout_->section == "effect") warn_of_spills();
    if (const auto& fault = sheet_->fault) diagnostics_->error(at(fault->row, fault->column), fault->cause);

    sim::Node document = sim::Node::make_table({file_});
    sim::Node& section = document.set(std::string(layout_->section), sim::Node::make_table({file_}));
    for (auto& [name, definition] : definitions_) section.set(name, std::move(definition));
    return document;
  }

 private:
  static constexpr std::size_t no_column = std::string::npos;

  [[nodiscard]] sim::Origin at(std::int32_t row, std::size_t column) const {
    const auto known = std::ranges::find(columns_, column);
    if (known == columns_.end()) return {file_, row, column_letters(column)};
    return {file_, row, std::string(layout_->headings[static_cast<std::size_t>(known - columns_.begin())])};
  }

  bool find_columns() {
    const std::size_t errors_before = diagnostics_->errors();
    for (const std::string_view heading : layout_->headings) {
      const std::vector<std::size_t> found = columns_headed(*header_, heading);
      const sim::Origin origin{file_, header_->number, std::string(heading)};
      if (found.size() > 1) {
        diagnostics_->error(origin, "stands twice in the header, at " + column_letters(found[0]) + " and " +
                                        column_letters(found[1]));
      } else if (found.empty() && (layout_->needs_every_column || columns_.empty())) {
        diagnostics_->error(origin, "is missing from the header");
      } else if (found.empty()) {
        diagnostics_->warn(origin, "is missing from the header, so it is read as empty");
      }
      columns_.push_back(found.empty() ? no_column : found.front());
    }
    return diagnostics_->errors() == errors_before;
  }

  [[nodiscard]] std::vector<TableCell> cells_of(const SheetRow& row) const {
    std::vector<TableCell> cells;
    for (const std::size_t column : columns_) {
      const auto found = row.cells.find(column);
      cells.push_back(
          {found == row.cells.end() ? "" : found->second, at(row.number, column), sheet_->delimiter != ','});
    }
    return cells;
  }

  [[nodiscard]] bool is_within_header(const SheetRow& row) const {
    const auto stray = row.cells.upper_bound(header_->cells.rbegin()->first);
    if (stray == row.cells.end()) return true;
    diagnostics_->error(at(row.number, stray->first),
                        sim::quote(stray->second) + " stands past the last heading; a cell with " +
                            sim::quote(std::string(1, sheet_->delimiter)) + " in it needs double quotes");
    return false;
  }

  void warn_of_spills() const {
    for (const auto& [row, column, count] : find_spills(*header_, whole_rows_, columns_, sheet_->delimiter)) {
      diagnostics_->warn(
          at(row->number, column - 1),
          sim::quote(row->cells.at(column - 1)) + " is followed by " + sim::quote(row->cells.at(column)) +
              " in the ignored column " + column_letters(column) + ", so a cell may have spilled at a " +
              sim::quote(std::string(1, sheet_->delimiter)) +
              (count > 1 ? " in " + std::to_string(count) + " rows, of which this is the first" : "") +
              (sheet_->delimiter == ',' ? "; quote the cell, write its number as 1.0 or 1.5, move column " +
                                              column_letters(column) + ", or add a space after the comma"
                                        : "; quote the cell, or move column " + column_letters(column)));
    }
  }

  void read_row(const SheetRow& row) {
    const std::vector<TableCell> cells = cells_of(row);
    const TableCell& name = cells.front();
    const bool is_note = row.cells.begin()->first == 0 && row.cells.begin()->second.starts_with('#') &&
                         (columns_.front() == 0 || row.cells.size() == 1);
    if (is_note || row.cells == header_->cells) return;
    if (std::ranges::all_of(cells, &std::string::empty, &TableCell::text)) return;

    const bool is_whole = is_within_header(row);
    if (is_whole) whole_rows_.push_back(&row);
    if (name.text.empty()) {
      diagnostics_->error(name.origin, "the row has no name");
    } else if (const auto first = definitions_.find(name.text); first != definitions_.end()) {
      diagnostics_->error(name.origin, std::string(layout_->section) + " " + sim::quote(name.text) +
                                           " is already defined at " + place_of(first->second.origin));
    } else {
      // A row that spilled keeps its name, so that those who name it are not blamed as well.
      definitions_[name.text] =
          is_whole ? layout_->read_row(cells, *diagnostics_) : sim::Node::make_table(name.origin);
    }
  }

  const Sheet* sheet_;
  const SheetRow* header_;
  std::span<const SheetRow> body_;
  const Layout* layout_;
  std::shared_ptr<const std::string> file_;
  sim::Diagnostics* diagnostics_;
  /// For each of the layout's headings.
  std::vector<std::size_t> columns_;
  /// The rows of definitions that end within the header.
  std::vector<const SheetRow*> whole_rows_;
  std::map<std::string, sim::Node> definitions_;
};

}  // namespace

std::optional<sim::Node> read_table(std::string_view text, const sim::Origin& file,
                                    sim::Diagnostics& diagnostics) {
  std::optional<Sheet::Fault> furthest_fault;
  bool some_reading_is_whole = false;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    const Sheet sheet = split_sheet(text, delimiter);
    for (std::size_t row = 0; row < sheet.rows.size() && row <= max_rows_above_header; ++row) {
      if (const Layout* layout = layout_headed_by(sheet.rows[row])) {
        return TableReader(sheet, row, *layout, file, diagnostics).read();
      }
    }
    some_reading_is_whole = some_reading_is_whole || !sheet.fault;
    if (sheet.fault && (!furthest_fault || sheet.fault->row > furthest_fault->row))
      furthest_fault = sheet.fault;
  }
  if (furthest_fault && !some_reading_is_whole) {
    diagnostics.error({file.file, furthest_fault->row, column_letters(furthest_fault->column)},
                      furthest_fault->cause);
  } else {
    diagnostics.error({file.file, 1},
                      "no row is the header of a buff table (BuffName, Enhance, Duration, Repeat, "
                      "BuffWorkFunction) or of an item table (ItemName, EquipBuff, ConsumeBuff, Slot)");
  }
  return std::nullopt;
}

}  // namespace phalanx::content
