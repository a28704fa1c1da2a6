#include "match/send_queue.hpp"

#include <algorithm>
#include <utility>

namespace phalanx::server {
namespace {

/// Holding an answer of a few bytes takes far more memory than that.
std::size_t cost_to_hold(const Bytes& bytes) { return bytes->size() + 96; }

}  // namespace

void SendQueue::push(Bytes bytes, Mark rests_on, Mark stored) {
  count_overrun(bytes);
  if (held_.empty() && rests_on <= stored) {
    hand_over(std::move(bytes));
    return;
  }
  held_bytes_ += cost_to_hold(bytes);
  held_.push_back({rests_on, std::move(bytes)});
}

void SendQueue::push_ahead(Bytes bytes) {
  if (!moved_at_) {
    push(std::move(bytes), 0, 0);
    return;
  }
  count_overrun(bytes);
  hand_over(std::move(bytes));
}

void SendQueue::release(Mark stored) {
  auto next = held_.begin();
  for (; next != held_.end() && next->rests_on <= stored; ++next) {
    held_bytes_ -= cost_to_hold(next->bytes);
    hand_over(std::move(next->bytes));
  }
  held_.erase(held_.begin(), next);
}

void SendQueue::hand_over(Bytes bytes) {
  if (unsent_bytes_ == 0) moved_at_ = context_->now;
  unsent_bytes_ += bytes->size();
  context_->outbox.sends.push_back({client_, std::move(bytes)});
}

void SendQueue::on_sent(std::size_t bytes) {
  if (bytes == 0 || unsent_bytes_ == 0) return;
  unsent_bytes_ -= std::min(bytes, unsent_bytes_);
  moved_at_ = context_->now;
}

void SendQueue::allow_for_snapshot(std::size_t bytes) {
  largest_snapshot_bytes_ = std::max(largest_snapshot_bytes_, bytes);
}

void SendQueue::count_overrun(const Bytes& bytes) {
  overrun_bytes_ = is_full() ? overrun_bytes_ + (held_.empty() ? bytes->size() : cost_to_hold(bytes)) : 0;
}

std::size_t SendQueue::capacity() const {
  return context_->limits.max_send_queue_bytes + largest_snapshot_bytes_;
}

bool SendQueue::is_full() const { return held_bytes_ + unsent_bytes_ > capacity(); }

std::optional<Time> SendQueue::stuck_since() const { return unsent_bytes_ > 0 ? moved_at_ : std::nullopt; }

}  // namespace phalanx::server
