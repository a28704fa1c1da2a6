#pragma once

#include <cstddef>
#include <filesystem>

namespace phalanx::machine {

/// The cores that this process may run on, or its cgroup's limit on CPU rounded up if that is less. `root` is
/// where /proc and /sys are.
std::size_t usable_cores(const std::filesystem::path& root = "/");

}  // namespace phalanx::machine
