#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "balance/bar_chart.hpp"
#include "balance/report.hpp"

namespace phalanx::tools {
namespace {

constexpr std::string_view report_style = R"(
:root { color-scheme: light dark; --ink: #1c2230; --soft: #5b6577; --line: #e1e5ec; --paper: #fff; --alert: #fff3d1; --tint: #8590a3 }
@media (prefers-color-scheme: dark) { :root { --ink: #e6e9f0; --soft: #98a2b3; --line: #2a3140; --paper: #12161f; --alert: #382d10 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2.5rem 0 .75rem } h3 { font-size: .85rem; color: var(--soft); margin: 0 0 .4rem }
section { overflow-x: auto }
.warnings { background: var(--alert); border-left: 4px solid #e0a100; margin: 1rem 0; padding: .4rem 1rem; max-height: 14rem; overflow: auto; overflow-wrap: anywhere }
.warnings p { margin: .3rem 0 }
.figures { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: start; margin-top: 1.25rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .9rem }
th, td { text-align: left; padding: .2rem .6rem; border-bottom: 1px solid var(--line); white-space: nowrap }
th { color: var(--soft); white-space: normal; vertical-align: bottom } .number { text-align: right }
dl { flex: 1 1 20rem; display: grid; grid-template-columns: max-content 1fr; gap: .2rem .75rem; margin: .2rem 0; font-size: .85rem; color: var(--soft) }
dt { font-weight: bold } dd { margin: 0 }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(22rem, 1fr)); gap: 2rem; align-items: start }
.bars { display: grid; grid-template-columns: fit-content(14rem) max-content 1fr; gap: .3rem .75rem; font-size: .85rem; overflow-wrap: anywhere }
.row { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center }
.figure { grid-column: 2; text-align: right; font-variant-numeric: tabular-nums } .figure small { color: var(--soft) }
.row:has(.side1) .figure::before { content: "A"; float: left; margin-right: .6em; color: var(--soft) }
.row:has(.side1) .track + .figure::before { content: "B" }
.bar { height: .9rem; border-radius: 2px }
.side0 { background: var(--tint) }
.side1 { background: repeating-linear-gradient(135deg, var(--tint) 0 3px, color-mix(in srgb, var(--tint) 35%, transparent) 0 6px) }
.interval { height: .5rem; margin-block: 2px 4px; box-sizing: border-box; border: solid var(--ink); border-width: 0 2px;
  background: linear-gradient(var(--ink), var(--ink)) center / 100% 2px no-repeat }
.key { display: inline-block; width: 1.4em; height: .8em; border-radius: 2px; margin-right: .4em }
.keys { font-size: .85rem } .keys .key:not(:first-child) { margin-left: 1.2em }
)";

/// These are the viewer's hues, darker so that they also stand out on white.
constexpr std::array<std::string_view, 8> team_colors{"#3d8be8", "#ee7f38", "#2fb583", "#b36be6",
                                                      "#d1ad22", "#ec5f8f", "#2fb4c7", "#8fa03c"};
constexpr std::string_view plain_color = "#8590a3";
constexpr std::string_view harm_color = "#dd4b58";
constexpr std::string_view help_color = "#35a85f";

/// A heading of a table, and what its figures are.
using Meaning = std::pair<std::string_view, std::string_view>;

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

RowColor color_by_team(const Trial& trial) {
  return [teams = possible_winners(trial)](const std::string& name) {
    for (const sim::Team team : teams) {
      if (team != sim::Team::none && (name + ' ').starts_with(winner_label(team) + ' '))
        return team_colors.at((sim::index(team) - 1) % team_colors.size());
    }
    return plain_color;
  };
}

RowColor color_by_deed(std::span<const Trial> trials) {
  return [trials](const std::string& name) {
    std::int64_t damage = 0;
    std::int64_t healing = 0;
    for (const Trial& trial : trials) {
      const auto found = trial.tally.effects.find(name);
      if (found == trial.tally.effects.end()) continue;
      damage += found->second.damage;
      healing += found->second.healing;
    }
    if (damage == 0 && healing == 0) return plain_color;
    return damage >= healing ? harm_color : help_color;
  };
}

std::string charts_html(const ReportTable& table, const RowColor& color,
                        std::initializer_list<BarChart> charts) {
  std::string html = R"(<div class="charts">)";
  for (const BarChart& chart : charts) html += chart_html(chart, table, color);
  return html + "</div>\n";
}

std::string report_section(const ReportTable& table, const std::string& charts,
                           std::initializer_list<Meaning> meanings) {
  if (table.rows.empty()) return "";
  std::string terms;
  for (const auto& [heading, meaning] : meanings)
    terms += fmt::format("<dt>{}</dt><dd>{}</dd>\n", heading, meaning);
  return fmt::format("<section><h2>{}</h2>\n{}<div class=\"figures\">{}<dl>\n{}</dl></div></section>\n",
                     table.title, charts, table_html(table), terms);
}

std::string outcome_section(const ReportTable& table, const RowColor& color) {
  return report_section(
      table, charts_html(table, color, {{"rate", "Share of the runs won, with a whisker from low to high"}}),
      {{"wins", "The runs that the team won. A draw counts for nobody."},
       {"rate", "Its wins as a share of all runs."},
       {"low, high", "Where its true rate lies, with 95% confidence. More runs narrow this."}});
}

std::string change_section(const ReportTable& table) {
  return report_section(
      table, "",
      {{"change", "The win rate under B less that under A, in percentage points."},
       {"low, high",
        "Where the true change lies, with 95% confidence. If that takes in 0, it may be luck."}});
}

std::string length_section(const ReportTable& table, std::span<const Trial> trials) {
  const BarChart chart{"battles", "How many battles lasted this long", BarChart::Rows::as_listed};
  return report_section(
      table, charts_html(length_histogram(trials), [](const std::string&) { return plain_color; }, {chart}),
      {{"ticks, seconds", "The same length, in steps of the simulation and in the battle's time."},
       {"percentile", "That share of the battles was over by then. Half were over by the median."}});
}

std::string seat_section(const ReportTable& table, const RowColor& color) {
  return report_section(table, charts_html(table, color, {{"dealt", "Damage dealt by the seat's units"}}),
                        {{"units", "How many units the seat has in a battle."},
                         {"dealt, taken", "The damage that they all deal and take."},
                         {"healing", "The healing that they do."},
                         {"survival", "The share of them that is alive at the end."}});
}

std::string unit_section(const ReportTable& table, const RowColor& color) {
  return report_section(
      table,
      charts_html(table, color,
                  {{"dealt", "Damage dealt by one unit"}, {"uptime", "Share of the battle that it lives"}}),
      {{"count", "How many such units there are in a battle, summons included."},
       {"dealt, taken", "The damage that one of them deals and takes in a battle."},
       {"healing", "The healing that it does."},
       {"uptime", "The share of the battle that it lives, counted from its arrival."},
       {"survival", "The share of them that is alive at the end."}});
}

std::string life_section(const ReportTable& table) {
  return report_section(table, "",
                        {{"killed, risen, dismissed", "How often that befalls one unit in a battle."},
                         {"by summons", "The damage that its summons deal, and theirs."},
                         {"converted", "The share of its life in which it fights for another team."},
                         {"dealt converted", "The part of its damage that it deals meanwhile."}});
}

std::string effect_section(const ReportTable& table, const RowColor& color) {
  constexpr auto rows = BarChart::Rows::largest_first_but_no_zeros;
  std::string keys;
  for (const auto& [tint, words] : {std::pair(harm_color, "mostly deals damage"),
                                    {help_color, "mostly heals"},
                                    {plain_color, "does neither"}})
    keys += fmt::format(R"(<span class="key side0" style="--tint:{}"></span>{})", tint, words);
  return report_section(table,
                        "<p class=\"keys\">" + keys + "</p>\n" +
                            charts_html(table, color,
                                        {{"damage", "Damage in one battle", rows},
                                         {"uptime", "Share of the battle in force on any unit", rows}}),
                        {{"applied", "How often it is applied in a battle. A unit's passives do not count."},
                         {"damage, healing", "What all its instances do in a battle."},
                         {"uptime", "The share of the battle in which any unit has it in force."}});
}

std::string heading_html(std::span<const Trial> trials, std::span<const std::string> warnings) {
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
  if (warnings.empty()) return html;
  html += "<div class=\"warnings\" role=\"alert\">\n";
  for (const std::string& warning : warnings) html += "<p>" + markup_text(warning) + "</p>\n";
  return html + "</div>\n";
}

}  // namespace

std::string balance_html(std::span<const Trial> trials, std::span<const std::string> warnings) {
  std::vector<TrialTables> tables;
  std::ranges::transform(trials, std::back_inserter(tables), tables_of);
  const auto table = [&](ReportTable TrialTables::* which) { return side_by_side(tables, which); };
  const RowColor by_team = color_by_team(trials.front());
  return heading_html(trials, warnings) + outcome_section(table(&TrialTables::outcomes), by_team) +
         (trials.size() > 1 ? change_section(change_of(trials[0], trials[1])) : "") +
         length_section(table(&TrialTables::length), trials) +
         seat_section(table(&TrialTables::seats), by_team) +
         unit_section(table(&TrialTables::units), by_team) + life_section(table(&TrialTables::lives)) +
         effect_section(table(&TrialTables::effects), color_by_deed(trials)) + "</html>\n";
}

}  // namespace phalanx::tools
