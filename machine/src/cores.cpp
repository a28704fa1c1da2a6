#include "phalanx/machine/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

namespace phalanx::machine {
namespace {

/// No limit reads as "max" or -1, and a file that is not there as 0.
std::size_t within_quota(std::size_t cores, std::int64_t quota, std::int64_t period) {
  return quota > 0 && period > 0 ? std::min<std::size_t>(cores, (quota + period - 1) / period) : cores;
}

}  // namespace

std::size_t usable_cores(const std::filesystem::path& root) {
  cpu_set_t allowed{};
  std::size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  const std::filesystem::path groups = root / "sys/fs/cgroup";
  std::int64_t quota = 0;
  std::int64_t period = 0;
  std::ifstream(groups / "cpu/cpu.cfs_quota_us") >> quota;
  std::ifstream(groups / "cpu/cpu.cfs_period_us") >> period;
  cores = within_quota(cores, quota, period);

  // In version 2, the limit of every group above counts too.
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    if (!line.starts_with("0::")) continue;
    std::filesystem::path group = groups;
    for (const std::filesystem::path& step : "." / std::filesystem::path(line.substr(3)).relative_path()) {
      group /= step;
      if (std::ifstream(group / "cpu.max") >> quota >> period) cores = within_quota(cores, quota, period);
    }
  }
  return cores;
}

}  // namespace phalanx::machine
