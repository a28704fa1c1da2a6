#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "json_output.hpp"

namespace phalanx::tools {

/// A table of results, which can be printed as text, JSON or HTML.
struct ReportTable {
  /// How people are shown a number. JSON has it whole.
  enum class Style : std::uint8_t { exact, rounded, percent, points };

  struct Column {
    /// The key is the column's heading too, with spaces for underscores.
    std::string key;
    Style style = Style::exact;
  };

  std::string title;
  std::vector<Column> columns;
  /// Cells are text, numbers or null.
  std::vector<std::vector<Json>> rows;
};

std::string heading_of(const ReportTable::Column& column);
std::string cell_in_words(const Json& cell, ReportTable::Style style);

/// The text begins with a blank line, and is empty for a table with no rows.
std::string table_text(const ReportTable& table);
std::string table_html(const ReportTable& table);
/// A list with an object for each row.
Json table_json(const ReportTable& table);

/// Text that stays text in HTML and XML, also in an attribute.
std::string markup_text(std::string_view text);

/// Fails if a report with this name would take the place of a recording or of content. Call it before the
/// work.
void check_report_name(std::string_view flag, const std::filesystem::path& file);

/// Over any file of that name.
void write_report(const std::filesystem::path& file, std::string_view text);

}  // namespace phalanx::tools
