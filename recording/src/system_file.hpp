#pragma once

#include <cstdint>
#include <filesystem>

#include "phalanx/proto/storage.hpp"

/// The calls on files that differ between Windows and POSIX.
namespace phalanx::proto::system_file {

/// A failed call gives a null file, and leaves its cause in `errno`.
OpenFile open_to_read(const std::filesystem::path& path);
/// Leaves what the file holds as it is. Child processes do not inherit it. On Windows it fails
/// if another writer has the file.
OpenFile open_to_append(const std::filesystem::path& path, IfExists if_exists);

/// As distinct from a pipe or a device.
bool is_regular(std::FILE* file);
/// Holds the writers' lock until the file is closed. It fails only if another writer has the lock.
bool lock(std::FILE* file);

/// These two leave the cause of a failure in `errno`.
bool make_empty(std::FILE* file);
bool seek(std::FILE* file, std::uint64_t offset);

}  // namespace phalanx::proto::system_file
