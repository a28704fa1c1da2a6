#pragma once

#include <filesystem>

namespace phalanx::content {

/// The folder of the packs that ship: ../share/phalanx/packs, from the running program's own folder.
std::filesystem::path shipped_packs();

}  // namespace phalanx::content
