#include "report_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "phalanx/content/printable.hpp"

namespace phalanx::tools {
namespace {

bool holds_numbers(const ReportTable& table, std::size_t column) {
  return std::ranges::any_of(table.rows,
                             [&](const std::vector<Json>& row) { return row[column].is_number(); });
}

/// The headings, and then each row.
std::vector<std::vector<std::string>> lines_of(const ReportTable& table) {
  std::vector<std::vector<std::string>> lines(table.rows.size() + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    lines[0].push_back(heading_of(table.columns[column]));
    for (std::size_t row = 0; row < table.rows.size(); ++row)
      lines[row + 1].push_back(cell_in_words(table.rows[row][column], table.columns[column].style));
  }
  return lines;
}

}  // namespace

std::string heading_of(const ReportTable::Column& column) {
  std::string heading = column.key;
  std::ranges::replace(heading, '_', ' ');
  return heading;
}

std::string cell_in_words(const Json& cell, ReportTable::Style style) {
  if (cell.is_null()) return "";
  if (cell.is_string()) return content::printable(cell.get<std::string>());
  switch (style) {
    case ReportTable::Style::rounded: return fmt::format("{:.1f}", cell.get<double>());
    case ReportTable::Style::percent: return fmt::format("{:.1f}%", 100 * cell.get<double>());
    case ReportTable::Style::points: return fmt::format("{:+.1f}", 100 * cell.get<double>());
    case ReportTable::Style::exact: break;
  }
  return cell.is_number_float() ? fmt::format("{}", cell.get<double>()) : cell.dump();
}

std::string table_text(const ReportTable& table) {
  if (table.rows.empty()) return "";
  const std::vector<std::vector<std::string>> lines = lines_of(table);
  std::vector<std::string> printed(lines.size());
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    // No letter is wider than it has bytes, and fmt pads by what a terminal shows.
    std::size_t width = 0;
    for (const std::vector<std::string>& line : lines) width = std::max(width, line[column].size());
    const auto form = fmt::runtime(holds_numbers(table, column) ? "  {:>{}}" : "  {:<{}}");
    for (std::size_t i = 0; i < lines.size(); ++i) printed[i] += fmt::format(form, lines[i][column], width);
  }
  std::string text = "\n" + content::printable(table.title) + "\n";
  for (const std::string& line : printed) text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return text;
}

std::string table_html(const ReportTable& table) {
  std::vector<const char*> classes;
  classes.reserve(table.columns.size());
  for (std::size_t column = 0; column < table.columns.size(); ++column)
    classes.push_back(holds_numbers(table, column) ? " class=\"number\"" : "");
  std::string html = "<table>\n";
  const char* tag = "th";
  for (const std::vector<std::string>& line : lines_of(table)) {
    html += "<tr>";
    for (std::size_t column = 0; column < line.size(); ++column)
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, classes[column], markup_text(line[column]));
    html += "</tr>\n";
    tag = "td";
  }
  return html + "</table>\n";
}

Json table_json(const ReportTable& table) {
  Json list = Json::array();
  for (const std::vector<Json>& row : table.rows) {
    Json& object = list.emplace_back(Json::object());
    for (std::size_t column = 0; column < row.size(); ++column)
      object[table.columns[column].key] = row[column];
  }
  return list;
}

std::string markup_text(std::string_view text) {
  std::string escaped;
  for (const char letter : content::printable(text)) {
    const bool is_markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace phalanx::tools
