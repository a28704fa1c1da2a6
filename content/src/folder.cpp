#include "folder.hpp"

#include <algorithm>
#include <set>

#include "phalanx/content/limits.hpp"
#include "phalanx/content/printable.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& file) { return fold_case(file.extension().string()); }

struct FolderWalk {
  std::size_t* entries_seen = nullptr;
  std::vector<fs::path> files;
  /// Links may lead to a folder twice, or in a circle.
  std::set<fs::path> folders;

  /// False at the limit.
  bool enter(const fs::path& folder) {
    if (!folders.insert(fs::canonical(folder)).second) return true;
    std::set<fs::path> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (++*entries_seen > limits::max_folder_entries) return false;
      const std::string name = entry.path().filename().string();
      if (!name.starts_with('.') && !name.starts_with("~$")) entries.insert(entry.path());
    }
    return std::ranges::all_of(entries, [this](const fs::path& entry) {
      if (fs::is_directory(entry)) return enter(entry);
      if (is_table_file(entry) || extension_of(entry) == ".toml") files.push_back(entry);
      return true;
    });
  }
};

}  // namespace

bool is_table_file(const fs::path& file) {
  return extension_of(file) == ".csv" || extension_of(file) == ".tsv";
}

bool is_rules_folder(const fs::path& folder) {
  return fs::weakly_canonical(folder / ".").filename() == "rules";
}

bool is_map_file(const fs::path& file) {
  static const std::set<std::string> extensions{".tmx", ".tmj", ".tsx",  ".tsj", ".tx",
                                                ".tj",  ".xml", ".json", ".map"};
  return extensions.contains(extension_of(file));
}

sim::Result<std::vector<fs::path>> list_folder(const fs::path& folder, std::size_t& entries_seen) {
  FolderWalk walk{.entries_seen = &entries_seen};
  try {
    if (walk.enter(folder)) return walk.files;
  } catch (const fs::filesystem_error& error) {
    return sim::Error{printable(error.path1().string()) + ": " + error.code().message()};
  }
  return sim::Error{"the folders hold more than " + std::to_string(limits::max_folder_entries) + " entries"};
}

sim::Origin origin_of_file(const fs::path& file) {
  return {std::make_shared<const std::string>(printable(file.lexically_normal().string()))};
}

}  // namespace phalanx::content
