#include "pending_placements.hpp"

#include <algorithm>

#include "wire_messages.hpp"

namespace phalanx::client {

void PendingPlacements::keep_time(Time now, bool is_counting_down) {
  if (!latest_ || !is_counting_down) {
    counted_until_ = now;
    return;
  }
  const auto passed = std::chrono::floor<std::chrono::milliseconds>(now - counted_until_);
  counted_until_ += passed;
  latest_->time_left -= std::min(passed, latest_->time_left);
}

void PendingPlacements::add(std::span<const PlacedUnit> units, bool ready) {
  v1::Placement& placement = *open_.emplace_back().mutable_placement();
  placement.set_ready(ready);
  for (const PlacedUnit& unit : units) {
    v1::PlacedUnit& placed = *placement.add_units();
    placed.set_unit(number(unit.unit));
    placed.set_x(unit.at.x.raw);
    placed.set_y(unit.at.y.raw);
  }
}

void PendingPlacements::write_to(ConnectionState& connection) {
  if (is_out_ || open_.empty() || !connection.take_allowance()) return;
  connection.write(open_.front());
  is_out_ = true;
}

Deploying PendingPlacements::on_deployment(const v1::Deployment& deployment, const Status& status) {
  Deploying notice = notice_of(deployment);
  // If the answer to `ready` was lost with a connection, the seat's being ready is that answer.
  const bool is_ready = std::ranges::count(notice.ready_seats, status.seat) > 0 ||
                        std::ranges::count(notice.ready_teams, status.team) > 0;
  const bool shows_ready = !is_out_ && !open_.empty() && open_.front().placement().ready() && is_ready;
  notice.is_answer = shows_ready || (is_out_ && deployment.is_answer());
  if (notice.is_answer) {
    open_.pop_front();
    is_out_ = false;
  }
  latest_ = notice;
  return notice;
}

void PendingPlacements::clear() {
  open_.clear();
  latest_.reset();
}

}  // namespace phalanx::client
