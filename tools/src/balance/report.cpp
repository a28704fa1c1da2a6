#include "balance/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "balance/statistics.hpp"
#include "computer_seats.hpp"
#include "console.hpp"
#include "phalanx/content/printable.hpp"

namespace phalanx::tools {
namespace {

using Style = ReportTable::Style;

double ratio(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

std::int64_t total_ticks(const Trial& trial) {
  return std::accumulate(trial.results.begin(), trial.results.end(), std::int64_t{0},
                         [](std::int64_t sum, const BattleResult& result) { return sum + result.ticks; });
}

ReportTable outcome_table(const Trial& trial) {
  ReportTable table{
      "Win rates, with 95% confidence intervals",
      {{"winner"}, {"wins"}, {"rate", Style::percent}, {"low", Style::percent}, {"high", Style::percent}}};
  for (const sim::Team team : possible_winners(trial)) {
    const auto wins = std::ranges::count(trial.results, team, &BattleResult::winner);
    const Estimate rate = estimate_rate(static_cast<double>(wins), static_cast<double>(trial.results.size()));
    table.rows.push_back({winner_label(team), wins, rate.value, rate.low, rate.high});
  }
  return table;
}

ReportTable length_table(const Trial& trial) {
  std::vector<BattleResult> results = trial.results;
  std::ranges::sort(results, {}, &BattleResult::ticks);
  ReportTable table{"Battle length", {{"measure"}, {"ticks", Style::rounded}, {"seconds", Style::rounded}}};
  const auto add = [&](const char* measure, double ticks) {
    table.rows.push_back({measure, ticks, ticks / trial.scenario.rules->catalog.tick_rate});
  };
  add("mean", ratio(total_ticks(trial), std::ssize(results)));
  for (const auto& [measure, percent] : {std::pair("shortest", 0U),
                                         {"5th percentile", 5},
                                         {"median", 50},
                                         {"95th percentile", 95},
                                         {"longest", 100}})
    add(measure, results[std::max<std::size_t>((results.size() * percent + 99) / 100, 1) - 1].ticks);
  return table;
}

ReportTable unit_table(const Trial& trial) {
  ReportTable table{"Units: means for one unit",
                    {{"unit"},
                     {"count", Style::rounded},
                     {"dealt", Style::rounded},
                     {"taken", Style::rounded},
                     {"healing", Style::rounded},
                     {"uptime", Style::percent},
                     {"survival", Style::percent}}};
  for (const auto& [key, sums] : trial.tally.units) {
    const auto mean = [count = sums.count](std::int64_t amount) {
      return ratio(amount, count * sim::Fixed::scale);
    };
    table.rows.push_back({fmt::format("team {} {}", key.first, key.second),
                          ratio(sums.count, std::ssize(trial.results)), mean(sums.dealt), mean(sums.taken),
                          mean(sums.healing), ratio(sums.ticks_alive, sums.ticks_possible),
                          ratio(sums.survivors, sums.count)});
  }
  return table;
}

ReportTable life_table(const Trial& trial) {
  ReportTable table{"Lives: means for one unit",
                    {{"unit"},
                     {"killed", Style::rounded},
                     {"risen", Style::rounded},
                     {"dismissed", Style::rounded},
                     {"by_summons", Style::rounded},
                     {"converted", Style::percent},
                     {"dealt_converted", Style::rounded}}};
  for (const auto& [key, sums] : trial.tally.units) {
    if (sums.risen + sums.dismissed + sums.dealt_by_summons + sums.ticks_converted == 0) continue;
    const std::int64_t thousandths = sums.count * sim::Fixed::scale;
    table.rows.push_back({fmt::format("team {} {}", key.first, key.second), ratio(sums.killed, sums.count),
                          ratio(sums.risen, sums.count), ratio(sums.dismissed, sums.count),
                          ratio(sums.dealt_by_summons, thousandths),
                          ratio(sums.ticks_converted, sums.ticks_alive),
                          ratio(sums.dealt_converted, thousandths)});
  }
  return table;
}

ReportTable seat_table(const Trial& trial) {
  ReportTable table{"Seats: means for one battle",
                    {{"seat"},
                     {"units", Style::rounded},
                     {"dealt", Style::rounded},
                     {"taken", Style::rounded},
                     {"healing", Style::rounded},
                     {"survival", Style::percent}}};
  const auto& seats = trial.tally.seats;
  if (std::ranges::adjacent_find(seats, {}, [](const auto& entry) { return entry.first.first; }) ==
      seats.end())
    return table;
  const std::int64_t runs = std::ssize(trial.results);
  const auto mean = [&](std::int64_t amount) { return ratio(amount, runs * sim::Fixed::scale); };
  for (const auto& [key, sums] : seats) {
    const std::string owner =
        key.second == sim::SeatId::none ? "nobody's" : fmt::format("seat {}", number(key.second));
    table.rows.push_back({fmt::format("team {} {}", number(key.first), owner), ratio(sums.count, runs),
                          mean(sums.dealt), mean(sums.taken), mean(sums.healing),
                          ratio(sums.survivors, sums.count)});
  }
  return table;
}

ReportTable effect_table(const Trial& trial) {
  ReportTable table{"Effects: means for one battle",
                    {{"effect"},
                     {"applied", Style::rounded},
                     {"damage", Style::rounded},
                     {"healing", Style::rounded},
                     {"uptime", Style::percent}}};
  const std::int64_t runs = std::ssize(trial.results);
  const std::int64_t ticks = total_ticks(trial);
  for (const auto& [name, sums] : trial.tally.effects) {
    table.rows.push_back({name, ratio(sums.applications, runs), ratio(sums.damage, runs * sim::Fixed::scale),
                          ratio(sums.healing, runs * sim::Fixed::scale), ratio(sums.ticks_in_force, ticks)});
  }
  return table;
}

}  // namespace

std::vector<sim::Team> possible_winners(const Trial& trial) {
  std::set<sim::Team> teams;
  for (const sim::Spawn& spawn : trial.scenario.setup.spawns) teams.insert(spawn.team);
  std::vector<sim::Team> winners(teams.begin(), teams.end());
  winners.push_back(sim::Team::none);
  return winners;
}

std::string winner_label(sim::Team team) {
  return team == sim::Team::none ? "nobody" : fmt::format("team {}", number(team));
}

TrialTables tables_of(const Trial& trial) {
  return {outcome_table(trial), length_table(trial), unit_table(trial),
          effect_table(trial),  seat_table(trial),   life_table(trial)};
}

ReportTable change_of(const Trial& a, const Trial& b) {
  ReportTable table{"Win rates from A to B, in points, with 95% confidence intervals",
                    {{"winner"}, {"change", Style::points}, {"low", Style::points}, {"high", Style::points}}};
  for (const sim::Team team : possible_winners(a)) {
    double gained = 0;
    double lost = 0;
    for (std::size_t i = 0; i < a.results.size(); ++i) {
      if (a.results[i].winner != team && b.results[i].winner == team) ++gained;
      if (a.results[i].winner == team && b.results[i].winner != team) ++lost;
    }
    const Estimate change = estimate_change(gained, lost, static_cast<double>(a.results.size()));
    table.rows.push_back({winner_label(team), change.value, change.low, change.high});
  }
  return table;
}

ReportTable side_by_side(std::span<const TrialTables> trials, ReportTable TrialTables::* which) {
  const ReportTable& first = trials.front().*which;
  if (trials.size() == 1) return first;
  ReportTable both{first.title, {first.columns.front()}};
  for (const ReportTable::Column& column : std::span(first.columns).subspan(1)) {
    for (const char* side : {" A", " B"}) both.columns.push_back({column.key + side, column.style});
  }
  for (const std::size_t side : {0, 1}) {
    for (const std::vector<Json>& row : (trials[side].*which).rows) {
      auto found =
          std::ranges::find_if(both.rows, [&](const auto& other) { return other.front() == row.front(); });
      if (found == both.rows.end()) found = both.rows.emplace(found, both.columns.size());
      found->front() = row.front();
      for (std::size_t column = 1; column < row.size(); ++column)
        (*found)[2 * column - 1 + side] = row[column];
    }
  }
  return both;
}

std::vector<std::string> describe_trials(std::span<const Trial> trials) {
  const content::Scenario& scenario = trials.front().scenario;
  std::vector<std::string> lines{fmt::format("{}: {} from seed {}", scenario.name,
                                             count_of(trials.front().results.size(), "run"),
                                             static_cast<std::int64_t>(scenario.setup.seed))};
  if (const std::vector<sim::SeatId> seats = computer_seats(scenario); !seats.empty())
    lines.front() += ", with the computer in " + seats_in_words(seats);
  if (trials.size() > 1) lines.insert(lines.end(), {"A: " + trials[0].label, "B: " + trials[1].label});
  return lines;
}

std::string balance_text(std::span<const Trial> trials) {
  std::string text;
  for (const std::string& line : describe_trials(trials)) text += content::printable(line) + "\n";
  std::vector<TrialTables> tables;
  std::ranges::transform(trials, std::back_inserter(tables), tables_of);
  for (const auto which : {&TrialTables::effects, &TrialTables::units, &TrialTables::lives,
                           &TrialTables::seats, &TrialTables::length, &TrialTables::outcomes})
    text += table_text(side_by_side(tables, which));
  return trials.size() > 1 ? text + table_text(change_of(trials[0], trials[1])) : text;
}

Json balance_json(std::span<const Trial> trials, std::span<const std::string> warnings) {
  const content::Scenario& scenario = trials.front().scenario;
  Json json{{"scenario", scenario.name},
            {"runs", trials.front().results.size()},
            {"first_seed", static_cast<std::int64_t>(scenario.setup.seed)},
            {"computer_seats", computer_seats(scenario)},
            {"warnings", std::vector(warnings.begin(), warnings.end())}};
  for (const Trial& trial : trials) {
    const TrialTables tables = tables_of(trial);
    json["trials"].push_back({{"rules", trial.label},
                              {"rules_hash", sim::hash_text(trial.scenario.rules->hash)},
                              {"outcomes", table_json(tables.outcomes)},
                              {"length", table_json(tables.length)},
                              {"units", table_json(tables.units)},
                              {"effects", table_json(tables.effects)},
                              {"seats", table_json(tables.seats)},
                              {"lives", table_json(tables.lives)}});
  }
  json["change"] = trials.size() > 1 ? table_json(change_of(trials[0], trials[1])) : Json();
  return json;
}

}  // namespace phalanx::tools
