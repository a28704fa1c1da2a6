#include "system_file.hpp"

#include <sys/stat.h>

#include <cerrno>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <share.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace phalanx::proto::system_file {

#ifdef _WIN32

OpenFile open_to_read(const std::filesystem::path& path) {
  return {::_wfopen(path.c_str(), L"rbN"), std::fclose};
}

OpenFile open_to_append(const std::filesystem::path& path, IfExists if_exists) {
  // The C library that MinGW uses has no "x" among fopen's modes.
  const int flags = _O_WRONLY | _O_APPEND | _O_CREAT | _O_BINARY | _O_NOINHERIT;
  const int file = ::_wsopen(path.c_str(), if_exists == IfExists::refuse ? flags | _O_EXCL : flags,
                             _SH_DENYWR, _S_IREAD | _S_IWRITE);
  OpenFile stream(file < 0 ? nullptr : ::_fdopen(file, "ab"), std::fclose);
  if (file >= 0 && !stream) ::_close(file);
  return stream;
}

bool is_regular(std::FILE* file) {
  struct _stat64 status{};
  return ::_fstat64(::_fileno(file), &status) == 0 && (status.st_mode & _S_IFMT) == _S_IFREG;
}

// The file was opened so that nobody else can write it.
bool lock(std::FILE* /*file*/) { return true; }

bool make_empty(std::FILE* file) { return ::_chsize(::_fileno(file), 0) == 0; }

bool seek(std::FILE* file, std::uint64_t offset) {
  return ::_fseeki64(file, static_cast<std::int64_t>(offset), SEEK_SET) == 0;
}

#else

OpenFile open_to_read(const std::filesystem::path& path) {
  return {std::fopen(path.c_str(), "rb"), std::fclose};
}

OpenFile open_to_append(const std::filesystem::path& path, IfExists if_exists) {
  return {std::fopen(path.c_str(), if_exists == IfExists::refuse ? "wbxe" : "abe"), std::fclose};
}

bool is_regular(std::FILE* file) {
  struct stat status{};
  return ::fstat(::fileno(file), &status) == 0 && S_ISREG(status.st_mode);
}

// No server can run on a file system that has no locks, so any other failure is harmless.
bool lock(std::FILE* file) { return ::flock(::fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

bool make_empty(std::FILE* file) { return ::ftruncate(::fileno(file), 0) == 0; }

bool seek(std::FILE* file, std::uint64_t offset) {
  return ::fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0;
}

#endif

}  // namespace phalanx::proto::system_file
