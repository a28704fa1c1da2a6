#pragma once

#include <span>
#include <string>

#include "balance/tally.hpp"
#include "sheet.hpp"

namespace phalanx::tools {

/// One trial's figures. The first column of each sheet names its rows.
struct TrialSheets {
  Sheet outcomes;
  Sheet length;
  Sheet units;
  Sheet effects;
};

TrialSheets sheets_of(const Trial& trial);

/// How each outcome's rate changes from the first trial to the second.
Sheet change_of(const Trial& a, const Trial& b);

/// One trial's sheet as it is, or two with each figure's columns next to each other.
Sheet side_by_side(std::span<const TrialSheets> trials, Sheet TrialSheets::* which);

/// What was played, in a line or three.
std::vector<std::string> describe_trials(std::span<const Trial> trials);

/// These take one trial or two.
std::string balance_text(std::span<const Trial> trials);
Json balance_json(std::span<const Trial> trials);
std::string balance_html(std::span<const Trial> trials);

}  // namespace phalanx::tools
