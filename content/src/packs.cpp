#include "phalanx/content/packs.hpp"

namespace phalanx::content {

std::filesystem::path shipped_packs() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "share/phalanx/packs";
}

}  // namespace phalanx::content
