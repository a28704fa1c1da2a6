#pragma once

#include <mutex>
#include <optional>
#include <set>

#include "disk/file_system.hpp"

namespace phalanx::server {

/// How others reach a server. Any may be empty.
struct ServerAddresses {
  /// HOST:PORT, for clients.
  std::string game;
  /// A URL, for the backend.
  std::string admin;
  /// HOST:PORT, for WebSocket clients.
  std::string websocket;
};

/// Whether the match has a marker of either kind.
bool has_marker(FileSystem& files, const std::filesystem::path& folder, std::string_view id);
/// The valid ids that have a marker of either kind among `names`.
std::set<std::string> ids_with_markers(const std::vector<std::string>& names);

/// The markers of unfinished matches, and what they say of each match's last owner. Any thread may call it.
class Markers {
 public:
  Markers(FileSystem& files, std::filesystem::path folder);

  /// These go into the markers that are signed from now on.
  void advertise(ServerAddresses addresses);

  /// Makes an empty marker, unless there is one.
  [[nodiscard]] DiskResult<> touch(const std::string& id) const;
  /// Makes the names of the marker and the recording outlast a power cut.
  [[nodiscard]] DiskResult<> make_safe(const std::string& id) const;
  /// Notes that the match has been created and that this process owns it. The first release no longer sees it
  /// then. The caller holds the recording, and has made it safe.
  [[nodiscard]] DiskResult<> sign(const std::string& id) const;
  [[nodiscard]] DiskResult<> remove(const std::string& id) const;

  [[nodiscard]] bool is_signed(const std::string& id) const;
  /// The addresses of the last owner, if that is another process. One that is also ours is left out.
  [[nodiscard]] std::optional<ServerAddresses> other_signer(const std::string& id) const;

 private:
  [[nodiscard]] ServerAddresses own_addresses() const;

  FileSystem* files_;
  std::filesystem::path folder_;
  /// This is random, since servers may share their addresses, or have none.
  std::string process_;
  mutable std::mutex mutex_;
  ServerAddresses addresses_;
};

}  // namespace phalanx::server
