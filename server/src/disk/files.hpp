#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/result.hpp"

/// The small files of the replays folder. Every call blocks. With `fsync`, what it did outlasts a power cut.
/// An id must be a valid match id.
namespace phalanx::server {

/// Makes `ID.live`, unless it is there.
sim::Result<> make_live_marker(const std::filesystem::path& folder, std::string_view id, bool fsync);
/// The ids, sorted. They are names found on disk, so check each before use.
sim::Result<std::vector<std::string>> list_live_markers(const std::filesystem::path& folder);
/// One that is not there is no error.
sim::Result<> remove_live_marker(const std::filesystem::path& folder, std::string_view id);

/// A reader finds the old file or the new one, whole. After an error the old one is untouched, unless it
/// was the folder that could not be synced.
sim::Result<> write_atomically(const std::filesystem::path& path, std::string_view bytes, bool fsync);

}  // namespace phalanx::server
