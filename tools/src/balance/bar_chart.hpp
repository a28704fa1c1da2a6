#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "report_table.hpp"

namespace phalanx::tools {

/// Bars for one figure of a table, which may have two trials side by side. If the table has the columns "low"
/// and "high", a whisker under each bar shows them.
struct BarChart {
  enum class Rows : std::uint8_t { as_listed, largest_first, largest_first_but_no_zeros };

  /// The key of the figure's column.
  std::string_view figure;
  std::string_view title;
  Rows rows = Rows::largest_first;
};

/// Gives a CSS colour for the name of a row.
using RowColor = std::function<std::string_view(const std::string&)>;

/// It is empty if there is no bar to draw.
std::string chart_html(const BarChart& chart, const ReportTable& table, const RowColor& color);

}  // namespace phalanx::tools
