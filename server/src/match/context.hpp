#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <utility>

#include "phalanx/server/limits.hpp"
#include "phalanx/server/outbox.hpp"

namespace phalanx::server {

/// A place in the journal, as the count of the bytes before it.
using Mark = std::uint64_t;

/// What all the parts of one match share.
struct Context {
  Limits limits;
  /// As the last call from outside gave it.
  Time now;
  Outbox outbox;

  void inform(std::string text) { outbox.notes.push_back({false, std::move(text)}); }
  void warn(std::string text) { outbox.notes.push_back({true, std::move(text)}); }
};

/// Longer than any match, and short enough that adding it to a time cannot overflow.
inline constexpr std::chrono::hours longest_wait{24 * 365 * 10};

inline Time::duration bounded(std::chrono::milliseconds wait) {
  return std::min<std::chrono::milliseconds>(wait, longest_wait);
}

}  // namespace phalanx::server
