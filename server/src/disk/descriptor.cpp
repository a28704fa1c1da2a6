#include "descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <string>
#include <system_error>

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}

Descriptor::~Descriptor() {
  if (is_open()) ::close(number_);
}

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

sim::Error disk_error(std::string_view doing, const std::filesystem::path& path, int cause) {
  return {"cannot " + std::string(doing) + " " + sim::quote(path.string()) + ": " +
          std::generic_category().message(cause)};
}

sim::Result<> sync_folder_of(const std::filesystem::path& file) {
  const std::filesystem::path path = file.has_parent_path() ? file.parent_path() : ".";
  const Descriptor folder(path, O_RDONLY | O_DIRECTORY);
  if (!folder.is_open() || ::fsync(folder.number()) != 0) return disk_error("sync", path);
  return {};
}

}  // namespace phalanx::server
