#pragma once

#include <map>

#include "disk/file_system.hpp"
#include "system/seeded/shaky_disk.hpp"

namespace phalanx::testing {

/// A folder in memory, with one recording at a time on a `ShakyDisk`. It can be full, and the process can die
/// before any change that a blocking call makes.
class FakeFileSystem final : public server::FileSystem {
 public:
  /// This is no `std::exception`, so that the server's code cannot catch it.
  struct Crash {};

  FakeFileSystem(World& world, int max_delay_ms, bool lies)
      : world_(&world), device_(world, max_delay_ms, lies) {}

  server::DiskResult<std::unique_ptr<server::File>> open(const Path& path, server::OpenMode mode) override;
  bool may_exist(const Path& path) override { return files_.contains(path.native()); }
  server::DiskResult<std::vector<std::string>> list(const Path& folder, std::string_view extension) override;
  server::DiskResult<> touch(const Path& path) override;
  server::DiskResult<> replace(const Path& path, std::string_view bytes) override;
  server::DiskResult<> remove(const Path& path) override;

  /// Lets appends land, and tells the recording's owner.
  void work();
  void crash() { device_.crash(); }
  void stall(Time until) { device_.stall(until); }
  /// Until then nothing can be written. Appends wait, as the real disk tries them again.
  void fill(Time until);

  [[nodiscard]] bool is_full() const { return world_->now < full_until_; }
  [[nodiscard]] std::string contents(const Path& path) const;

 private:
  class OpenFile;

  void maybe_crash();
  /// Every call that needs room on the disk begins with this.
  server::DiskResult<> begin_write();

  World* world_;
  ShakyDisk device_;
  /// The recording has an entry here too, but its bytes are on the device.
  std::map<std::string, std::string> files_;
  std::string recording_;
  bool is_recording_locked_ = false;
  std::function<void(std::size_t)> on_stored_;
  Time full_until_;
  int crashes_left_ = 3;
};

}  // namespace phalanx::testing
