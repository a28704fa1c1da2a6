#include "balance/bar_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace phalanx::tools {
namespace {

class BarWriter {
 public:
  BarWriter(const ReportTable& table, std::string_view figure) : table_(&table), bars_(columns_of(figure)) {
    for (const std::size_t column : bars_) {
      for (const std::vector<Json>& row : table.rows) most_ = std::max(most_, number_in(row[column]));
      if (table.columns[column].style == ReportTable::Style::percent) most_ = 1;
    }
  }

  /// The figure of a row, or the larger of its two.
  [[nodiscard]] double size_of(const std::vector<Json>& row) const {
    double size = 0;
    for (const std::size_t column : bars_) size = std::max(size, number_in(row[column]));
    return size;
  }

  [[nodiscard]] std::string html(const std::vector<Json>& row, std::string_view color) const {
    std::string html = fmt::format(R"(<div class="row" style="--tint:{}"><span class="name">{}</span>)",
                                   color, markup_text(row.front().get<std::string>()));
    for (std::size_t side = 0; side < bars_.size(); ++side) html += figure(row, side) + track(row, side);
    return html + "</div>\n";
  }

 private:
  static double number_in(const Json& cell) { return cell.is_number() ? cell.get<double>() : 0; }

  [[nodiscard]] std::vector<std::size_t> columns_of(std::string_view figure) const {
    std::vector<std::size_t> found;
    for (std::size_t column = 1; column < table_->columns.size(); ++column) {
      if (table_->columns[column].key.starts_with(figure)) found.push_back(column);
    }
    return found;
  }

  [[nodiscard]] std::string figure(const std::vector<Json>& row, std::size_t side) const {
    const auto words = [&](std::size_t column) {
      return cell_in_words(row[column], table_->columns[column].style);
    };
    const std::string interval =
        lows_.empty() ? ""
                      : fmt::format(" <small>({} to {})</small>", words(lows_[side]), words(highs_[side]));
    return fmt::format(R"(<span class="figure">{}{}</span>)", words(bars_[side]), interval);
  }

  [[nodiscard]] std::string track(const std::vector<Json>& row, std::size_t side) const {
    const auto place = [&](std::size_t column) {
      return most_ > 0 ? 100 * number_in(row[column]) / most_ : 0;
    };
    std::string html =
        fmt::format(R"(<div class="track"><div class="bar side{}" style="width:{:.2f}%"></div>)", side,
                    place(bars_[side]));
    if (!lows_.empty()) {
      html += fmt::format(R"(<div class="interval" style="margin-left:{:.2f}%;width:{:.2f}%"></div>)",
                          place(lows_[side]), place(highs_[side]) - place(lows_[side]));
    }
    return html + "</div>";
  }

  const ReportTable* table_;
  std::vector<std::size_t> bars_;
  std::vector<std::size_t> lows_ = columns_of("low");
  std::vector<std::size_t> highs_ = columns_of("high");
  double most_ = 0;
};

}  // namespace

std::string chart_html(const BarChart& chart, const ReportTable& table, const RowColor& color) {
  const BarWriter writer(table, chart.figure);
  const auto size = [&](const std::vector<Json>& row) { return writer.size_of(row); };
  std::vector<std::vector<Json>> rows = table.rows;
  if (chart.rows != BarChart::Rows::as_listed) std::ranges::stable_sort(rows, std::greater{}, size);
  std::string bars;
  for (const std::vector<Json>& row : rows) {
    if (size(row) > 0 || chart.rows != BarChart::Rows::largest_first_but_no_zeros)
      bars += writer.html(row, color(row.front().get<std::string>()));
  }
  if (bars.empty()) return "";
  return fmt::format("<div><h3>{}</h3><div class=\"bars\">\n{}</div></div>\n", chart.title, bars);
}

}  // namespace phalanx::tools
