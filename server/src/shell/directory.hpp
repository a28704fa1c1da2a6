#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/server/outbox.hpp"
#include "phalanx/server/server.hpp"

namespace phalanx::server {

class Worker;

inline Time real_time() { return std::chrono::steady_clock::now(); }

/// Where a match runs. The serial is never given twice, so a stale place finds nothing.
struct Place {
  Worker* worker = nullptr;
  std::uint64_t serial = 0;
};

/// Which matches there are, and where. Whoever has claimed an id is alone in making or resuming it. Any
/// thread may call it.
class Directory {
 public:
  enum class State : std::uint8_t {
    claimed,    ///< It is being made or resumed.
    elsewhere,  ///< Another process holds it, or it cannot be read just now.
    unsafe,     ///< It runs, and would not yet survive a crash.
    safe,
  };

  struct Entry {
    State state = State::claimed;
    Place place;
    std::uint64_t fingerprint = 0;
    /// Set once it counts against the limits.
    std::optional<std::size_t> units;
  };

  struct Totals {
    std::size_t matches = 0;
    std::size_t units = 0;
    /// Also those that are only claimed.
    std::size_t ours = 0;
    std::size_t elsewhere = 0;
    /// Of `matches`, all that have gone so far.
    std::size_t departed = 0;
    bool has_had_a_match = false;
  };

  enum class Room : std::uint8_t { granted, too_many_matches, too_many_units };

  /// Nothing if the id is now the caller's. Otherwise its entry, once that has settled or at `deadline`.
  std::optional<Entry> claim(const std::string& id, Time deadline = {});
  /// The entry once it is `safe` or `elsewhere`, or at `deadline`.
  std::optional<Entry> find(const std::string& id, Time deadline = {}) const;
  Room make_room(const std::string& id, std::size_t units, const Capacity& capacity);
  /// `send` puts the match on its way there. Nobody sees the entry before that, or changes it meanwhile.
  void place(const std::string& id, const Entry& entry, const std::function<void()>& send);
  void set_state(const std::string& id, State state);
  void release(const std::string& id);

  [[nodiscard]] Totals totals() const;
  [[nodiscard]] std::vector<std::string> first_ids(std::size_t most) const;
  [[nodiscard]] std::vector<std::string> ids_elsewhere() const;

 private:
  std::optional<Entry> await(std::unique_lock<std::mutex>& lock, const std::string& id, Time deadline) const;
  /// Empty removes it.
  void set(const std::string& id, const std::optional<Entry>& entry);

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::map<std::string, Entry> entries_;
  Totals totals_;
};

}  // namespace phalanx::server
