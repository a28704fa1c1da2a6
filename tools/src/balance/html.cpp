#include <fmt/format.h>

#include <algorithm>

#include "balance/report.hpp"

namespace phalanx::tools {
namespace {

constexpr std::string_view report_style = R"(
:root { color-scheme: light dark; --ink: #1c2230; --soft: #667085; --line: #e1e5ec; --paper: #fff; --a: #2f6fde; --b: #e8833a }
@media (prefers-color-scheme: dark) { :root { --ink: #e6e9f0; --soft: #98a2b3; --line: #2a3140; --paper: #12161f } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2.5rem 0 .75rem } h3 { font-size: .85rem; color: var(--soft); margin: 0 0 .4rem }
section { overflow-x: auto }
table { border-collapse: collapse; margin-top: 1rem; font-variant-numeric: tabular-nums; font-size: .9rem }
th, td { text-align: left; padding: .2rem .6rem; border-bottom: 1px solid var(--line); white-space: nowrap }
th { color: var(--soft) } .number { text-align: right }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(22rem, 1fr)); gap: 2rem; align-items: start }
.bars { display: grid; grid-template-columns: fit-content(14rem) 1fr; gap: .3rem .75rem; align-items: center; font-size: .85rem; overflow-wrap: anywhere }
.track { position: relative; height: .95rem; margin: 1px 4rem 1px 0; line-height: .95rem }
.track > * { position: absolute; white-space: nowrap }
.bar { height: 100%; border-radius: 2px } .side0 { background: var(--a) } .side1 { background: var(--b) }
.interval { top: 20%; height: 60%; box-sizing: border-box; border: solid var(--ink); border-width: 0 2px;
  background: linear-gradient(var(--ink), var(--ink)) center / 100% 2px no-repeat }
.track small { padding-left: .4rem; color: var(--soft) }
.key { display: inline-block; width: .8em; height: .8em; border-radius: 2px; margin-right: .4em }
)";

/// Bars for one figure of a table that may have two trials side by side. Whiskers show the columns "low" and
/// "high", if there are any.
class BarChart {
 public:
  BarChart(const ReportTable& table, std::string figure) : table_(&table), figure_(std::move(figure)) {
    for (const std::size_t column : bars_) {
      for (const std::vector<Json>& row : table.rows) most_ = std::max(most_, number_in(row[column]));
      if (table.columns[column].style == ReportTable::Style::percent) most_ = 1;
    }
  }

  [[nodiscard]] std::string html() const {
    std::string rows;
    for (const std::vector<Json>& row : table_->rows) {
      const bool is_zero =
          std::ranges::all_of(bars_, [&](std::size_t column) { return number_in(row[column]) == 0; });
      if (is_zero && (figure_ == "damage" || figure_ == "uptime")) continue;
      rows += "<span>" + markup_text(row.front().get<std::string>()) + "</span><div>";
      for (std::size_t side = 0; side < bars_.size(); ++side) rows += track(row, side);
      rows += "</div>\n";
    }
    return rows.empty()
               ? ""
               : fmt::format("<div><h3>{}</h3><div class=\"bars\">\n{}</div></div>\n", figure_, rows);
  }

 private:
  static double number_in(const Json& cell) { return cell.is_number() ? cell.get<double>() : 0; }

  [[nodiscard]] std::vector<std::size_t> columns_of(const std::string& figure) const {
    std::vector<std::size_t> found;
    for (std::size_t column = 1; column < table_->columns.size(); ++column) {
      if (table_->columns[column].key.starts_with(figure)) found.push_back(column);
    }
    return found;
  }

  [[nodiscard]] std::string track(const std::vector<Json>& row, std::size_t side) const {
    const auto place = [&](std::size_t column) {
      return most_ > 0 ? 100 * number_in(row[column]) / most_ : 0;
    };
    const std::size_t column = bars_[side];
    double end = place(column);
    std::string html =
        fmt::format(R"(<div class="track"><div class="bar side{}" style="width:{:.2f}%"></div>)", side, end);
    if (!lows_.empty()) {
      end = place(highs_[side]);
      html += fmt::format(R"(<div class="interval" style="left:{:.2f}%;width:{:.2f}%"></div>)",
                          place(lows_[side]), end - place(lows_[side]));
    }
    return html + fmt::format(R"(<small style="left:{:.2f}%">{}</small></div>)", end,
                              cell_in_words(row[column], table_->columns[column].style));
  }

  const ReportTable* table_;
  std::string figure_;
  std::vector<std::size_t> bars_ = columns_of(figure_);
  std::vector<std::size_t> lows_ = columns_of("low");
  std::vector<std::size_t> highs_ = columns_of("high");
  double most_ = 0;
};

ReportTable length_histogram(std::span<const Trial> trials) {
  constexpr std::int32_t most_bins = 12;
  std::vector<std::vector<std::int32_t>> seconds;
  std::int32_t least = std::numeric_limits<std::int32_t>::max();
  std::int32_t most = 0;
  ReportTable table{"", {{"length"}}};
  for (const Trial& trial : trials) {
    table.columns.push_back({"battles"});
    seconds.emplace_back();
    for (const BattleResult& result : trial.results)
      seconds.back().push_back(result.ticks / trial.scenario.rules->catalog.tick_rate);
    least = std::min(least, std::ranges::min(seconds.back()));
    most = std::max(most, std::ranges::max(seconds.back()));
  }
  const std::int32_t width = (most - least) / most_bins + 1;
  for (std::int32_t from = least; from <= most; from += width) {
    table.rows.push_back({fmt::format("{} to {} s", from, from + width)});
    for (const std::vector<std::int32_t>& lengths : seconds) {
      table.rows.back().emplace_back(std::ranges::count_if(
          lengths, [&](std::int32_t length) { return length >= from && length < from + width; }));
    }
  }
  return table;
}

std::string report_section(const ReportTable& table, const ReportTable& charted,
                           std::initializer_list<const char*> figures) {
  if (table.rows.empty()) return "";
  std::string charts;
  for (const char* figure : figures) charts += BarChart(charted, figure).html();
  return fmt::format("<section><h2>{}</h2>\n<div class=\"charts\">{}</div>\n{}</section>\n", table.title,
                     charts, table_html(table));
}

}  // namespace

std::string balance_html(std::span<const Trial> trials) {
  const std::vector<std::string> lines = describe_trials(trials);
  std::string html = fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{0}</title><style>{1}</style>
<h1>{0}</h1>
)",
                                 markup_text(lines.front()), report_style);
  for (std::size_t side = 0; side + 1 < lines.size(); ++side)
    html +=
        fmt::format("<div><span class=\"key side{}\"></span>{}</div>\n", side, markup_text(lines[side + 1]));

  std::vector<TrialTables> tables;
  std::ranges::transform(trials, std::back_inserter(tables), tables_of);
  const ReportTable outcomes = side_by_side(tables, &TrialTables::outcomes);
  const ReportTable units = side_by_side(tables, &TrialTables::units);
  const ReportTable effects = side_by_side(tables, &TrialTables::effects);
  html += report_section(outcomes, outcomes, {"rate"});
  if (trials.size() > 1) html += report_section(change_of(trials[0], trials[1]), {}, {});
  html += report_section(side_by_side(tables, &TrialTables::length), length_histogram(trials), {"battles"});
  const ReportTable seats = side_by_side(tables, &TrialTables::seats);
  const ReportTable lives = side_by_side(tables, &TrialTables::lives);
  return html + report_section(seats, seats, {"dealt"}) + report_section(units, units, {"dealt", "uptime"}) +
         report_section(lives, {}, {}) + report_section(effects, effects, {"damage", "uptime"}) + "</html>\n";
}

}  // namespace phalanx::tools
