#pragma once

#include "momentum.hpp"
#include "rally.hpp"

namespace own_game {

inline sim::Registry registry() {
  sim::Registry all;
  all.add_component<Momentum>("momentum");
  all.add_command<Rally>("rally");
  return all;
}

}  // namespace own_game
