#include "phalanx/content/survey.hpp"

#include <algorithm>
#include <map>

#include "merge.hpp"

namespace phalanx::content {
namespace {

namespace fs = std::filesystem;

struct FoundFile {
  fs::path path;
  fs::path canonical;
  /// Files of rules with the same folder here load together.
  fs::path pack;
  bool was_named = false;
  bool is_readable = false;
  bool is_battle = false;
  bool sets_ticks = false;
  std::set<fs::path> includes;
};

/// The `rules` folder that holds the file, at or below `top`, or else `top`.
fs::path pack_of(const fs::path& file, const fs::path& top) {
  fs::path folder = top;
  for (const fs::path& step : file.lexically_relative(top).parent_path()) {
    if (is_rules_folder(folder)) break;
    folder /= step;
  }
  return is_rules_folder(folder) ? folder : top;
}

FoundFile look_into(const fs::path& path, const fs::path& pack, bool was_named, const fs::path& root) {
  std::error_code error;
  FoundFile file{path, fs::weakly_canonical(path, error), pack, was_named};
  sim::Diagnostics unheard;
  FileReader files(root);
  std::vector<Source> sources = read_sources({&path, 1}, files, unheard);
  file.is_readable = !sources.empty();
  for (const Source& source : sources) {
    file.is_battle = file.is_battle || describes_battle(source.document);
    if (source.path != file.canonical) file.includes.insert(source.path);
  }
  file.sets_ticks = file.is_readable && sources.back().document.find("ticks") != nullptr;
  // A scenario may have all its spawns in its map.
  if (file.is_readable && !file.is_battle && !is_rules_folder(pack) &&
      sources.back().document.find("map") != nullptr) {
    const std::optional<Documents> documents = merge(std::move(sources), files, unheard);
    file.is_battle = documents && describes_battle(documents->setup);
  }
  return file;
}

std::vector<FoundFile> find_files(std::span<const fs::path> paths, sim::Diagnostics& diagnostics,
                                  const fs::path& root) {
  std::vector<FoundFile> found;
  for (const fs::path& path : paths) {
    std::error_code error;
    std::size_t entries_seen = 0;
    if (!fs::is_directory(path, error)) {
      found.push_back(look_into(path, path.has_parent_path() ? path.parent_path() : ".", true, root));
    } else if (const auto files = list_folder(path, entries_seen); !files) {
      diagnostics.error(origin_of_file(path), "cannot be read: " + files.error().message);
    } else {
      if (files->empty()) diagnostics.error(origin_of_file(path), "the folder has no TOML or CSV file");
      for (const fs::path& file : *files) found.push_back(look_into(file, pack_of(file, path), false, root));
    }
  }
  return found;
}

/// The files of a `rules` folder lean on each other, so it loads whole even if only one was named.
std::vector<fs::path> whole_pack(const fs::path& folder, const std::vector<fs::path>& files,
                                 const fs::path& root) {
  if (!is_rules_folder(folder)) return files;
  std::size_t entries_seen = 0;
  const auto listed = list_folder(folder, entries_seen);
  std::vector<fs::path> pack = files;
  if (!listed) return pack;
  std::ranges::copy_if(*listed, std::back_inserter(pack),
                       [&](const fs::path& file) { return !look_into(file, folder, false, root).is_battle; });
  return pack;
}

}  // namespace

Survey survey(std::span<const fs::path> paths, sim::Diagnostics& diagnostics, const fs::path& root) {
  const std::vector<FoundFile> found = find_files(paths, diagnostics, root);
  std::set<fs::path> in_a_battle;
  for (const FoundFile& file : found) {
    if (file.is_battle) in_a_battle.insert(file.includes.begin(), file.includes.end());
  }

  Survey result{.root = root};
  std::map<fs::path, std::vector<fs::path>> packs;
  for (const FoundFile& file : found) {
    if (!result.files.insert(file.canonical).second) continue;
    const bool is_included = in_a_battle.contains(file.canonical);
    const bool stands_alone = !is_included || file.sets_ticks;
    const bool may_be_battle = !file.is_readable && (file.was_named || !is_table_file(file.path));
    if (may_be_battle || (file.is_battle && stands_alone)) {
      result.scenarios.push_back(file.path);
    } else if (!is_included) {
      packs[file.pack].push_back(file.path);
    }
  }
  for (const auto& [folder, files] : packs) result.packs.push_back(whole_pack(folder, files, root));
  return result;
}

}  // namespace phalanx::content
