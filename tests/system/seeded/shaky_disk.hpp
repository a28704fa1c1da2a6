#pragma once

#include <algorithm>
#include <deque>
#include <string>

#include "system/seeded/world.hpp"

namespace phalanx::testing {

/// The bytes of one recording. Writes take their time, and a crash keeps any leading part of those not yet
/// done.
class ShakyDisk {
 public:
  /// One that lies says that bytes are safe as soon as it is given them.
  ShakyDisk(World& world, int max_delay_ms, bool lies)
      : world_(&world), max_delay_ms_(max_delay_ms), lies_(lies) {}

  void append(std::string bytes) {
    if (bytes.empty()) return;
    if (lies_) unreported_bytes_ += bytes.size();
    writes_.push_back({world_->now + world_->chance.milliseconds(0, max_delay_ms_), std::move(bytes)});
  }

  /// Gives the number of bytes that have become safe since the last call.
  std::size_t work() {
    while (!writes_.empty() && writes_.front().done_at <= world_->now) {
      if (world_->now < stalled_until_) {
        world_->count(Happening::disk_stall);
        break;
      }
      const std::string& bytes = writes_.front().bytes;
      if (!lies_) unreported_bytes_ += bytes.size();
      world_->digest(bytes);
      safe_ += bytes;
      writes_.pop_front();
    }
    return std::exchange(unreported_bytes_, 0);
  }

  void crash() {
    for (const Write& write : std::exchange(writes_, {})) {
      if (world_->chance.one_in(2)) {
        safe_ += write.bytes;
        continue;
      }
      const std::size_t kept_bytes = world_->chance.bits() % write.bytes.size();
      if (kept_bytes > 0) world_->count(Happening::torn_write);
      safe_.append(write.bytes, 0, kept_bytes);
      break;
    }
    unreported_bytes_ = 0;
  }

  void cut(std::size_t bytes) { safe_.erase(bytes); }
  void stall(Time until) { stalled_until_ = until; }

  /// What a reader sees: all that was said to be safe.
  [[nodiscard]] std::string contents() const {
    std::string bytes = safe_;
    if (!lies_) return bytes;
    for (const Write& write : writes_) bytes += write.bytes;
    return bytes;
  }

 private:
  struct Write {
    Time done_at;
    std::string bytes;
  };

  World* world_;
  int max_delay_ms_;
  bool lies_;
  std::string safe_;
  std::deque<Write> writes_;
  std::size_t unreported_bytes_ = 0;
  Time stalled_until_;
};

}  // namespace phalanx::testing
