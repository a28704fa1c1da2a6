#pragma once

#include <filesystem>
#include <string>

#include "shell/services.hpp"

/// A match's slow work, with its files. These block, and throw nothing that a game's code threw.
namespace phalanx::server {

sim::Result<Bytes> run_snapshot_job(const SnapshotJob& job, const std::filesystem::path& recording);
/// Writes `ID.desync-N.json`.
void run_desync_job(const DesyncJob& job, const std::string& id, Services& services);

}  // namespace phalanx::server
