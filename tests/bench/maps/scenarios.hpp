#pragma once

#include <filesystem>

namespace phalanx::bench {

/// Writes armies-open.toml, armies-map.toml and unreachable.toml.
void write_scenarios(const std::filesystem::path& folder);

struct TickTimes {
  double median_us = 0;
  double longest_us = 0;
  int longest_tick = 0;
};

/// Plays a scenario several times, and takes the least time of each tick so that noise does not count.
TickTimes time_ticks(const std::filesystem::path& file);

}  // namespace phalanx::bench
