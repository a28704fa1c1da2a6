#include "files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <system_error>

#include "descriptor.hpp"

namespace phalanx::server {
namespace {

constexpr std::string_view marker_extension = ".live";

std::filesystem::path marker_path(const std::filesystem::path& folder, std::string_view id) {
  return folder / std::string(id).append(marker_extension);
}

}  // namespace

sim::Result<> make_live_marker(const std::filesystem::path& folder, std::string_view id, bool fsync) {
  const std::filesystem::path path = marker_path(folder, id);
  if (!Descriptor(path, O_WRONLY | O_CREAT).is_open()) return disk_error("create", path);
  return fsync ? sync_folder_of(path) : sim::Result<>{};
}

sim::Result<std::vector<std::string>> list_live_markers(const std::filesystem::path& folder) {
  std::vector<std::string> ids;
  std::error_code why;
  for (std::filesystem::directory_iterator entry(folder, why), end; !why && entry != end;
       entry.increment(why)) {
    if (entry->path().extension() == marker_extension) ids.push_back(entry->path().stem().string());
  }
  if (why) return disk_error("list", folder, why.value());
  std::ranges::sort(ids);
  return ids;
}

sim::Result<> remove_live_marker(const std::filesystem::path& folder, std::string_view id) {
  const std::filesystem::path path = marker_path(folder, id);
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) return disk_error("remove", path);
  return {};
}

sim::Result<> write_atomically(const std::filesystem::path& path, std::string_view bytes, bool fsync) {
  static std::atomic<std::uint64_t> drafts;
  // Servers in two containers may share a folder and a process id, and a crash may have left a draft.
  std::filesystem::path draft;
  Descriptor file;
  while (!file.is_open()) {
    draft = path.string() + "." + std::to_string(drafts++) + ".tmp";
    file = Descriptor(draft, O_WRONLY | O_CREAT | O_EXCL);
    if (!file.is_open() && errno != EEXIST) return disk_error("write", path);
  }
  if (file.write_at(0, bytes) < bytes.size() || (fsync && ::fdatasync(file.number()) != 0) ||
      std::rename(draft.c_str(), path.c_str()) != 0) {
    sim::Error error = disk_error("write", path);
    ::unlink(draft.c_str());
    return error;
  }
  return fsync ? sync_folder_of(path) : sim::Result<>{};
}

}  // namespace phalanx::server
