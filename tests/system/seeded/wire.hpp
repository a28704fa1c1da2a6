#pragma once

#include <algorithm>
#include <deque>
#include <string>
#include <string_view>

#include "system/seeded/world.hpp"

namespace phalanx::testing {

/// One direction of a connection. Like TCP it keeps the order, and holds only so much.
class Pipe {
 public:
  Pipe(World& world, int max_delay_ms, std::size_t capacity_bytes)
      : world_(&world), max_delay_ms_(max_delay_ms), room_bytes_(capacity_bytes) {}

  /// Gives the number of bytes that it took.
  std::size_t write(std::string_view bytes) {
    bytes = bytes.substr(0, room_bytes_);
    if (bytes.empty()) return 0;
    room_bytes_ -= bytes.size();
    const auto delay = world_->chance.milliseconds(0, max_delay_ms_);
    if (delay.count() > 0) world_->count(Happening::delay);
    packets_.push_back({world_->now + delay, std::string(bytes)});
    return bytes.size();
  }

  /// Empty if nothing has arrived.
  std::string read() {
    if (packets_.empty() || packets_.front().arrives_at > world_->now || is_severed_) return {};
    if (world_->now < stalled_until_) {
      world_->count(Happening::network_stall);
      return {};
    }
    std::string& first = packets_.front().bytes;
    const std::string bytes =
        first.substr(0, world_->chance.one_in(4) ? 1 + world_->chance.bits() % first.size() : first.size());
    first.erase(0, bytes.size());
    if (first.empty()) {
      packets_.pop_front();
    } else {
      world_->count(Happening::split_read);
    }
    room_bytes_ += bytes.size();
    world_->digest(bytes);
    return bytes;
  }

  /// The reader learns of it after the last byte.
  void close() { is_closed_ = true; }
  /// What is on its way is lost, and the reader learns of it at once.
  void reset() { is_reset_ = is_severed_ = true; }
  /// Nothing arrives any more, not even word of that.
  void sever() { is_severed_ = true; }
  void stall(Time until) { stalled_until_ = until; }

  [[nodiscard]] bool has_ended() const {
    return is_reset_ || (is_closed_ && !is_severed_ && packets_.empty() && world_->now >= stalled_until_);
  }

 private:
  struct Packet {
    Time arrives_at;
    std::string bytes;
  };

  World* world_;
  int max_delay_ms_;
  std::size_t room_bytes_;
  std::deque<Packet> packets_;
  Time stalled_until_;
  bool is_closed_ = false;
  bool is_severed_ = false;
  bool is_reset_ = false;
};

struct Wire {
  Pipe to_server;
  Pipe to_client;
};

}  // namespace phalanx::testing
