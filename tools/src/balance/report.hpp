#pragma once

#include <span>
#include <string>

#include "balance/tally.hpp"
#include "report_table.hpp"

namespace phalanx::tools {

/// One trial's figures. The first column of each table names its rows.
struct TrialTables {
  ReportTable outcomes;
  ReportTable length;
  ReportTable units;
  ReportTable effects;
  /// This has no rows unless some team's units have several owners.
  ReportTable seats;
  /// This has a row for each type whose units rose, were dismissed or converted, or had summons that did
  /// damage.
  ReportTable lives;
};

/// Each team, and then none.
std::vector<sim::Team> possible_winners(const Trial& trial);

/// "team 2" or "nobody". The name of each row about a team, its units or its seats begins with this.
std::string winner_label(sim::Team team);

TrialTables tables_of(const Trial& trial);

/// How each outcome's rate changes from the first trial to the second.
ReportTable change_of(const Trial& a, const Trial& b);

/// One trial's table as it is, or two with each figure's columns next to each other.
ReportTable side_by_side(std::span<const TrialTables> trials, ReportTable TrialTables::* which);

/// What was played, in a line or three.
std::vector<std::string> describe_trials(std::span<const Trial> trials);

/// These take one trial or two.
std::string balance_text(std::span<const Trial> trials);
Json balance_json(std::span<const Trial> trials, std::span<const std::string> warnings);
std::string balance_html(std::span<const Trial> trials, std::span<const std::string> warnings);

}  // namespace phalanx::tools
