#include "match/command_budget.hpp"

#include <algorithm>

namespace phalanx::server {
namespace {

/// A stray command does nothing but fill the recording, so it counts as this many.
constexpr std::int64_t cost_of_stray_command = 32;
/// A seat can order its whole army this often at once, as when it queues a route.
constexpr std::int64_t armies_in_a_burst = 8;
constexpr std::size_t max_bytes_of_an_id = 5;
/// This is more than all the other fields of a command and its request take.
constexpr std::size_t bytes_around_a_group = 256;

}  // namespace

std::uint32_t largest_group(const Limits& limits) {
  const std::size_t room =
      std::max(limits.max_client_frame_bytes, bytes_around_a_group) - bytes_around_a_group;
  return static_cast<std::uint32_t>(std::min<std::size_t>(limits.max_group_units, room / max_bytes_of_an_id));
}

bool CommandBudget::has_room(const Limits& limits, std::size_t members, bool is_stray) const {
  const std::int64_t burst = limits.command_burst;
  // Stray commands stop at half of the burst, so that they cannot crowd out a seat's real orders.
  return commands_this_tick_ < limits.max_commands_per_tick && commands_ < (is_stray ? burst / 2 : burst) &&
         members_ + static_cast<std::int64_t>(members) <= burst + armies_in_a_burst * army();
}

void CommandBudget::spend(std::size_t members, bool is_stray) {
  ++commands_this_tick_;
  commands_ += is_stray ? cost_of_stray_command : 1;
  members_ += static_cast<std::int64_t>(members);
}

bool CommandBudget::pay_off_a_tick() {
  commands_this_tick_ = 0;
  commands_ = std::max<std::int64_t>(commands_ - army() - 1, 0);
  members_ = std::max<std::int64_t>(members_ - army() - 1, 0);
  return commands_ > 0 || members_ > 0;
}

}  // namespace phalanx::server
