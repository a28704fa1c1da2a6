#include "file_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <fstream>
#include <vector>

#include "folder.hpp"
#include "phalanx/content/limits.hpp"

namespace phalanx::content {
namespace {

namespace fs = std::filesystem;

std::string in_mebibytes(std::size_t bytes) { return std::to_string(bytes >> 20U) + " MiB"; }

}  // namespace

sim::Result<fs::path> FileReader::resolve(const fs::path& folder, std::string name) const {
  if (name.empty() || name.find('\0') != std::string::npos) return sim::Error{"must name a file or a folder"};
  if (name.size() > PATH_MAX) return sim::Error{"is too long for a path"};
  std::ranges::replace(name, '\\', '/');
  if (leaves_root(folder, name))
    return sim::Error{"cannot name " + sim::quote(name) + ", which is outside the pack"};
  return folder / name;
}

sim::Result<fs::path> FileReader::locate(const fs::path& file, const sim::Diagnostics& diagnostics) {
  note(file);
  std::error_code error;
  fs::path path = fs::canonical(file, error);
  if (error) return sim::Error{error.message() + nearest_neighbour(file, diagnostics)};
  if (!is_within_root(path)) return sim::Error{"it leads outside the pack"};
  return path;
}

sim::Result<std::string> FileReader::read(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) return sim::Error{fs::is_directory(file) ? "it is a folder" : "it is not a regular file"};
  if (size > limits::max_file_bytes) {
    return sim::Error{"it is larger than " + in_mebibytes(limits::max_file_bytes) +
                      (is_map_file(file) ? "; in Tiled, choose a Tile Layer Format that is compressed" : "")};
  }
  bytes_read_ += size;
  exhausted_ = ++files_read_ > limits::max_files || bytes_read_ > limits::max_total_bytes;
  if (exhausted_) {
    return sim::Error{"one scenario or pack may have " + std::to_string(limits::max_files) + " files and " +
                      in_mebibytes(limits::max_total_bytes)};
  }
  std::string bytes(size, '\0');
  if (std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return bytes;
  return sim::Error{std::generic_category().message(errno)};
}

bool FileReader::is_within_root(const fs::path& path) const {
  return std::ranges::mismatch(root_, path).in1 == root_.end();
}

// It looks at every step, so that no message tells what exists outside.
bool FileReader::leaves_root(const fs::path& folder, const fs::path& name) const {
  if (root_.empty()) return false;
  if (name.is_absolute()) return true;
  std::error_code error;
  fs::path reached = fs::canonical(folder, error);
  for (const fs::path& step : name) {
    const fs::path next = (reached / step).lexically_normal();
    reached = fs::exists(next, error) ? fs::canonical(next, error) : next;
    if (!is_within_root(reached)) return true;
  }
  return false;
}

// The neighbours are never listed, since the folder may lie outside an uploaded pack.
std::string FileReader::nearest_neighbour(const fs::path& file, const sim::Diagnostics& diagnostics) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(fs::path(".") / file.parent_path(), error);
       entry != fs::directory_iterator() && ++neighbours_seen_ <= limits::max_folder_entries;
       entry.increment(error)) {
    if (entry->path().filename() != file.filename()) names.push_back(entry->path().filename().string());
  }
  std::ranges::sort(names);
  return diagnostics.guess(file.filename().string(), names);
}

}  // namespace phalanx::content
