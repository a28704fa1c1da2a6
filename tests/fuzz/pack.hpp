#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace phalanx::fuzz {

namespace fs = std::filesystem;

/// A copy of a folder of the source tree, which is also the root that no damaged path may leave.
class Pack {
 public:
  explicit Pack(const char* source) { fs::copy(fs::path(PHALANX_SOURCE_DIR) / source, folder_); }
  Pack(const Pack&) = delete;
  Pack& operator=(const Pack&) = delete;
  ~Pack() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] std::string read(const char* file) const {
    std::ostringstream bytes;
    bytes << std::ifstream(folder_ / file, std::ios::binary).rdbuf();
    return bytes.str();
  }
  void write(const char* file, const std::string& bytes) const {
    // Truncating a file makes some file systems write it out first.
    fs::remove(folder_ / file);
    std::ofstream(folder_ / file, std::ios::binary) << bytes;
  }

 private:
  fs::path folder_ = fs::canonical(fs::temp_directory_path()) / ("phalanx-fuzz-" + std::to_string(getpid()));
};

}  // namespace phalanx::fuzz
