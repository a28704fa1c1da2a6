#include "disk/files.hpp"

#include <atomic>

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {

std::size_t Descriptor::write_at(std::uint64_t offset, std::string_view bytes) const {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const std::string_view rest = bytes.substr(done);
    const ssize_t written = ::pwrite(number_, rest.data(), rest.size(), static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) break;
    if (written > 0) done += written;
  }
  return done;
}

DiskError error_from_errno(const std::string& what, int cause) {
  const std::error_code code(cause, std::generic_category());
  return {{"cannot " + what + ": " + code.message()}, code};
}

DiskError disk_error(std::string_view doing, const std::filesystem::path& path, int cause) {
  return error_from_errno(std::string(doing) + " " + sim::quote(path.string()), cause);
}

DiskResult<> sync_folder(const std::filesystem::path& path) {
  const Descriptor folder(path.empty() ? "." : path, O_RDONLY | O_DIRECTORY);
  return folder && ::fsync(folder.get()) == 0 ? DiskResult<>() : disk_error("sync", path);
}

DiskResult<> write_atomically(const std::filesystem::path& path, std::string_view bytes, bool fsync) {
  static std::atomic<std::uint64_t> drafts;
  // Servers in two containers may share a folder and a process id, and a crash may have left a draft.
  std::filesystem::path draft;
  Descriptor file;
  while (!file) {
    draft = path.string() + "." + std::to_string(drafts++) + ".tmp";
    file = Descriptor(draft, O_WRONLY | O_CREAT | O_EXCL);
    if (!file && errno != EEXIST) return disk_error("write", path);
  }
  if (file.write_at(0, bytes) < bytes.size() || (fsync && ::fdatasync(file.get()) != 0) ||
      std::rename(draft.c_str(), path.c_str()) != 0) {
    DiskError error = disk_error("write", path);
    ::unlink(draft.c_str());
    return error;
  }
  return fsync ? sync_folder(path.parent_path()) : DiskResult<>();
}

}  // namespace phalanx::server
