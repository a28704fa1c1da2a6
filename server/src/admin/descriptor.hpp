#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

#include "phalanx/sim/result.hpp"

namespace phalanx::server {

/// Owns a file descriptor, or -1.
class OwnedDescriptor {
 public:
  explicit OwnedDescriptor(int number) : number_(number) {}
  OwnedDescriptor(const std::filesystem::path& path, int flags)
      : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  OwnedDescriptor(const OwnedDescriptor&) = delete;
  OwnedDescriptor& operator=(const OwnedDescriptor&) = delete;
  ~OwnedDescriptor() {
    if (number_ >= 0) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }

  /// Waits for LOCK_SH or LOCK_EX. It holds against threads and processes alike, until this is closed.
  [[nodiscard]] bool lock(int kind) const { return TEMP_FAILURE_RETRY(::flock(number_, kind)) == 0; }

 private:
  int number_;
};

/// "cannot <what>: <the system's reason>".
inline sim::Error error_from_errno(const std::string& what) {
  return {"cannot " + what + ": " + std::generic_category().message(errno)};
}

}  // namespace phalanx::server
