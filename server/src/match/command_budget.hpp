#pragma once

#include <cstddef>
#include <cstdint>

#include "phalanx/server/limits.hpp"

namespace phalanx::server {

/// Gives the most units that one command may name.
std::uint32_t largest_group(const Limits& limits);

/// How much one seat may still order. Every command is kept for good, so a seat can fill the recording and
/// the tick only in proportion to its army. Commands and the members of groups are counted apart, so that
/// one order to a large army does not hold up the next.
class CommandBudget {
 public:
  /// `members` is the size of the command's group, or 0. A stray command names no unit that could obey it.
  [[nodiscard]] bool has_room(const Limits& limits, std::size_t members, bool is_stray) const;
  void spend(std::size_t members, bool is_stray);
  /// Call it on each tick until it gives false, which says that all is earned back.
  bool pay_off_a_tick();
  /// Counts more units among all that the seat has had.
  void add_units(std::int64_t count) { units_ += count; }
  void clear_units() { units_ = 0; }
  /// Sets how many units obey the seat just now that were born to another.
  void set_converts(std::int64_t count) { converts_ = count; }

 private:
  [[nodiscard]] std::int64_t army() const { return units_ + converts_; }

  std::int64_t units_ = 0;
  std::int64_t converts_ = 0;
  std::uint32_t commands_this_tick_ = 0;
  /// The seat has used these, and not yet earned them back.
  std::int64_t commands_ = 0;
  std::int64_t members_ = 0;
};

}  // namespace phalanx::server
