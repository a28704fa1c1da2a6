#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "load/line.hpp"
#include "load/venue.hpp"

namespace phalanx::tools::load {

/// A client that misbehaves, and comes back whenever it is dropped.
class Pest {
 public:
  enum class Kind : std::uint8_t {
    stalled,  ///< Watches a match and keeps up its heartbeat, but never reads.
    garbage,  ///< Sends noise, in frames or not, at once or after a good hello.
  };

  Pest(Venue& venue, Kind kind) : venue_(&venue), kind_(kind) {}
  Pest(const Pest&) = delete;
  Pest& operator=(const Pest&) = delete;

  void attend(std::chrono::steady_clock::time_point now);

 private:
  void connect();
  [[nodiscard]] std::string hello() const;
  std::string noise();

  Venue* venue_;
  Kind kind_;
  std::shared_ptr<Line> line_;
  bool is_dropped_ = true;
  std::chrono::steady_clock::time_point acts_at_;
};

}  // namespace phalanx::tools::load
