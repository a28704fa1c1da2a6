#include "sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "phalanx/content/printable.hpp"

namespace phalanx::tools {
namespace {

bool holds_numbers(const Sheet& sheet, std::size_t column) {
  return std::ranges::any_of(sheet.rows,
                             [&](const std::vector<Json>& row) { return row[column].is_number(); });
}

/// The headings, and then each row.
std::vector<std::vector<std::string>> lines_of(const Sheet& sheet) {
  std::vector<std::vector<std::string>> lines(sheet.rows.size() + 1);
  for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
    lines[0].push_back(heading_of(sheet.columns[column]));
    for (std::size_t row = 0; row < sheet.rows.size(); ++row)
      lines[row + 1].push_back(cell_in_words(sheet.rows[row][column], sheet.columns[column].style));
  }
  return lines;
}

}  // namespace

Json amount_json(std::int64_t thousandths) {
  if (thousandths % 1000 == 0) return thousandths / 1000;
  return static_cast<double>(thousandths) / 1000;
}

std::string heading_of(const Sheet::Column& column) {
  std::string heading = column.key;
  std::ranges::replace(heading, '_', ' ');
  return heading;
}

std::string cell_in_words(const Json& cell, Sheet::Style style) {
  if (cell.is_null()) return "";
  if (cell.is_string()) return content::printable(cell.get<std::string>());
  switch (style) {
    case Sheet::Style::rounded: return fmt::format("{:.1f}", cell.get<double>());
    case Sheet::Style::percent: return fmt::format("{:.1f}%", 100 * cell.get<double>());
    case Sheet::Style::points: return fmt::format("{:+.1f}", 100 * cell.get<double>());
    case Sheet::Style::exact: break;
  }
  return cell.is_number_float() ? fmt::format("{}", cell.get<double>()) : cell.dump();
}

std::string sheet_text(const Sheet& sheet) {
  if (sheet.rows.empty()) return "";
  const std::vector<std::vector<std::string>> lines = lines_of(sheet);
  std::vector<std::string> printed(lines.size());
  for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
    // No letter is wider than it has bytes, and fmt pads by what a terminal shows.
    std::size_t width = 0;
    for (const std::vector<std::string>& line : lines) width = std::max(width, line[column].size());
    const auto form = fmt::runtime(holds_numbers(sheet, column) ? "  {:>{}}" : "  {:<{}}");
    for (std::size_t i = 0; i < lines.size(); ++i) printed[i] += fmt::format(form, lines[i][column], width);
  }
  std::string text = "\n" + content::printable(sheet.title) + "\n";
  for (const std::string& line : printed) text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return text;
}

std::string sheet_html(const Sheet& sheet) {
  std::vector<const char*> classes;
  classes.reserve(sheet.columns.size());
  for (std::size_t column = 0; column < sheet.columns.size(); ++column)
    classes.push_back(holds_numbers(sheet, column) ? " class=\"number\"" : "");
  std::string html = "<table>\n";
  const char* tag = "th";
  for (const std::vector<std::string>& line : lines_of(sheet)) {
    html += "<tr>";
    for (std::size_t column = 0; column < line.size(); ++column)
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, classes[column], markup_text(line[column]));
    html += "</tr>\n";
    tag = "td";
  }
  return html + "</table>\n";
}

Json sheet_json(const Sheet& sheet) {
  Json list = Json::array();
  for (const std::vector<Json>& row : sheet.rows) {
    Json& object = list.emplace_back(Json::object());
    for (std::size_t column = 0; column < row.size(); ++column)
      object[sheet.columns[column].key] = row[column];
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
