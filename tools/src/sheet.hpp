#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace phalanx::tools {

using Json = nlohmann::ordered_json;

/// A table of results, which can be printed as text, JSON or HTML.
struct Sheet {
  /// How people are shown a number. JSON has it whole.
  enum class Style : std::uint8_t { exact, rounded, percent, points };

  struct Column {
    /// Its heading too, with spaces for underscores.
    std::string key;
    Style style = Style::exact;
  };

  std::string title;
  std::vector<Column> columns;
  /// Cells are text, numbers or null.
  std::vector<std::vector<Json>> rows;
};

/// A count of thousandths as a JSON number.
Json amount_json(std::int64_t thousandths);

std::string heading_of(const Sheet::Column& column);
std::string cell_in_words(const Json& cell, Sheet::Style style);

/// After a blank line. Nothing for a sheet with no rows.
std::string sheet_text(const Sheet& sheet);
std::string sheet_html(const Sheet& sheet);
/// A list with an object for each row.
Json sheet_json(const Sheet& sheet);

/// Text that stays text in HTML and XML, also in an attribute.
std::string markup_text(std::string_view text);

}  // namespace phalanx::tools
