#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands.hpp"
#include "phalanx/content/scenario.hpp"

namespace phalanx::tools {

/// Adds `--computer`, which takes seats' numbers, "all" or "none".
void add_computer_option(CLI::App& command, std::vector<std::string>& words);
/// Puts what `--computer` said into the overrides.
void read_computer_option(std::span<const std::string> words, content::Overrides& overrides);

std::vector<sim::SeatId> computer_seats(const content::Scenario& scenario);

/// The seats of a turn-based scenario whose units would never act, since no player is there for them, and
/// neither the computer nor the script gives them a command.
std::vector<sim::SeatId> idle_seats(const content::Scenario& scenario);

/// "seat 2", "seats 1, 2 and 4".
std::string seats_in_words(std::span<const sim::SeatId> seats);

}  // namespace phalanx::tools
