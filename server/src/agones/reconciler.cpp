#include "agones/reconciler.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

namespace phalanx::server::agones {
namespace {

/// A match may be created a moment before the sidecar hears of its allocation.
constexpr int beats_before_raising = 3;

bool is_starting(const std::string& state) {
  return std::ranges::count(std::array{"PortAllocation", "Creating", "Starting", "Scheduled"}, state) > 0;
}

}  // namespace

std::optional<Request> AgonesReconciler::next(const GameServerStatus& status, const Occupancy& occupancy,
                                              Moment now) {
  if (status.state == "Shutdown" || status.state == "Unhealthy") return std::nullopt;
  if (const auto request = next_for_state(status, occupancy, now)) return request;
  const std::int64_t change = change_of_count(status, occupancy, now);
  return change != 0 ? std::optional(Request{Request::Kind::count, change}) : std::nullopt;
}

void AgonesReconciler::on_accepted(Request request) {
  if (request.kind == Request::Kind::ready) is_ready_queued_ = true;
  if (request.kind == Request::Kind::count) changed_at_version_ = version_;
}

// A server never goes back to ready, which would undo an allocation on its way. It leaves instead, and only
// once the label shows: an allocation that beat the label is in that same version, and none can follow it.
std::optional<Request> AgonesReconciler::next_for_state(const GameServerStatus& status,
                                                        const Occupancy& occupancy, Moment now) {
  using enum Request::Kind;
  const bool is_empty = occupancy.matches == 0 && status.rooms == 0;
  empty_since_ =
      is_empty && status.state == "Allocated" ? std::optional(empty_since_.value_or(now)) : std::nullopt;
  if (status.is_draining) return is_empty ? std::optional(Request{shutdown}) : std::nullopt;

  const bool is_idle =
      empty_since_ && options_.idle_time.count() > 0 && now - *empty_since_ >= options_.idle_time;
  if (occupancy.is_stopping || is_idle) return Request{drain};
  if (is_starting(status.state) && !is_ready_queued_) return Request{ready};
  // A fleet scales ready servers away, and this one has matches that it took over.
  if (status.state == "Ready" && occupancy.matches > 0) return Request{allocate};
  return std::nullopt;
}

std::int64_t AgonesReconciler::change_of_count(const GameServerStatus& status, const Occupancy& occupancy,
                                               Moment now) {
  version_ = status.version;
  const std::int64_t gap = status.rooms - std::min(occupancy.matches, status.capacity);
  const std::int64_t freed = occupancy.departed - std::exchange(released_, occupancy.departed);
  if (gaps_.empty() || gaps_.back().second != gap) gaps_.emplace_back(now, gap);
  const auto raising_time = beats_before_raising * options_.beat;
  while (gaps_.size() > 1 && now - gaps_[1].first > options_.booking_time + raising_time) gaps_.pop_front();

  std::int64_t change = -std::min(freed, std::max<std::int64_t>(gap, 0));
  if (change == 0 && changed_at_version_ != version_) {
    change = lasting_gap(-1, raising_time, now) - lasting_gap(1, options_.booking_time, now);
    if (change != 0) gaps_.clear();
  }
  return change;
}

std::int64_t AgonesReconciler::lasting_gap(int sign, Moment::duration time, Moment now) const {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (const auto& [since, gap] : std::views::reverse(gaps_)) {
    least = std::min(least, sign * gap);
    if (now - since >= time) return std::max<std::int64_t>(least, 0);
  }
  return 0;
}

}  // namespace phalanx::server::agones
