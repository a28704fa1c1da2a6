#pragma once

#include <string>

#include "phalanx/sim/battle.hpp"

namespace phalanx::client {

/// Puts an outcome into words for a person, such as "team 2 wins".
inline std::string outcome_text(sim::Outcome outcome) {
  if (outcome.winner != sim::Team::none) return "team " + std::to_string(number(outcome.winner)) + " wins";
  switch (outcome.ending) {
    case sim::Ending::all_dead: return "a draw, with nobody left";
    case sim::Ending::draw: return "a draw";
    case sim::Ending::time_up: return "time is up, with no winner";
    case sim::Ending::overloaded: return "the battle passed its limit on work";
    default: return "no winner";
  }
}

}  // namespace phalanx::client
