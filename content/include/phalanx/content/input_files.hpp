#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace phalanx::content {

/// Files and folders as they were at some moment, so that a change to any of them can be seen.
class InputFiles {
 public:
  /// All that checking or testing these paths would read: includes, tables, maps and their tilesets, and
  /// also what is named but missing. Each is noted before it is read, so no later change goes unseen.
  static InputFiles of(std::span<const std::filesystem::path> paths);

  /// A folder stands for the names of the TOML files and tables in it and below it.
  void add(const std::filesystem::path& path);
  /// Looks at each again. Gives one that has changed since the last look, or nothing.
  std::optional<std::filesystem::path> refresh();

 private:
  /// Paths are kept as they were named, so that a link is followed anew at each look.
  std::map<std::filesystem::path, std::string> stamps_;
};

}  // namespace phalanx::content
