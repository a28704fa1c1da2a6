#include "phalanx/content/input_files.hpp"

#include <sys/stat.h>

#include <utility>

#include "merge.hpp"
#include "phalanx/content/survey.hpp"

namespace phalanx::content {
namespace {

namespace fs = std::filesystem;

std::string folder_stamp(const fs::path& folder) {
  std::size_t entries_seen = 0;
  const auto files = list_folder(folder, entries_seen);
  if (!files) return files.error().message;
  std::string names = "/";
  for (const fs::path& file : *files) names.append(file.string()).push_back('\0');
  return names;
}

/// A file that is saved by renaming, or restored with its old time and size, still gets another inode or
/// change time.
std::string stamp_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  if (S_ISDIR(status.st_mode)) return folder_stamp(path);
  std::string stamp = std::to_string(status.st_ino) + " " + std::to_string(status.st_size);
  for (const timespec& time : {status.st_mtim, status.st_ctim})
    stamp += " " + std::to_string(time.tv_sec) + "." + std::to_string(time.tv_nsec);
  return stamp;
}

void add_all_read_by(std::span<const fs::path> files, InputFiles& inputs) {
  sim::Diagnostics unheard;
  FileReader reader({}, &inputs);
  merge(read_sources(files, reader, unheard), reader, unheard);
}

}  // namespace

InputFiles InputFiles::of(std::span<const fs::path> paths) {
  InputFiles inputs;
  for (const fs::path& path : paths) {
    inputs.add(path);
    std::error_code error;
    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (fs::is_regular_file(path, error) && is_rules_folder(folder)) inputs.add(folder);
  }
  sim::Diagnostics unheard;
  const Survey found = survey(paths, unheard);
  for (const fs::path& scenario : found.scenarios) add_all_read_by({&scenario, 1}, inputs);
  for (const std::vector<fs::path>& pack : found.packs) add_all_read_by(pack, inputs);
  // A file that nothing loads today, such as one of two that include each other, may be edited into one.
  for (const fs::path& file : found.files) inputs.add(file);
  return inputs;
}

void InputFiles::add(const fs::path& path) {
  if (!stamps_.contains(path)) stamps_.emplace(path, stamp_of(path));
}

std::optional<fs::path> InputFiles::refresh() {
  std::optional<fs::path> changed;
  for (auto& [path, stamp] : stamps_) {
    const std::string before = std::exchange(stamp, stamp_of(path));
    // The shortest spelling of a path is the one that the user knows.
    if (before != stamp && (!changed || path.native().size() < changed->native().size())) changed = path;
  }
  return changed;
}

}  // namespace phalanx::content
