#include "match/send_queue.hpp"

#include <algorithm>
#include <utility>

namespace phalanx::server {
namespace {

/// Holding an answer of a few bytes takes far more memory than that.
std::size_t cost_to_hold(const Bytes& bytes) { return bytes ? bytes->size() + 96 : 0; }

}  // namespace

void SendQueue::push(Bytes bytes, JournalOffset waits_for, JournalOffset stored) {
  count_overrun(bytes);
  if (held_.empty() && waits_for <= stored) {
    put_in_outbox(std::move(bytes));
    return;
  }
  held_bytes_ += cost_to_hold(bytes);
  held_.push_back({waits_for, std::move(bytes)});
}

void SendQueue::push_ahead(Bytes bytes) {
  if (!progress_at_) {
    push(std::move(bytes), 0, 0);
    return;
  }
  count_overrun(bytes);
  put_in_outbox(std::move(bytes));
}

void SendQueue::push_snapshot(Bytes preface, LateBytes snapshot, JournalOffset waits_for) {
  if (*snapshot) count_overrun(*snapshot);
  extra_bytes_ = std::max(extra_bytes_, cost_to_hold(preface));
  held_bytes_ += cost_to_hold(preface);
  held_.push_back({waits_for, std::move(preface), std::move(snapshot)});
}

bool SendQueue::awaits(const LateBytes& snapshot) const {
  return std::ranges::count(held_, snapshot, &Held::snapshot) > 0;
}

void SendQueue::release(JournalOffset stored) {
  auto next = held_.begin();
  for (; next != held_.end() && next->waits_for <= stored && (!next->snapshot || *next->snapshot); ++next) {
    held_bytes_ -= cost_to_hold(next->bytes);
    if (next->snapshot)
      extra_bytes_ = std::max(extra_bytes_, (*next->snapshot)->size() + cost_to_hold(next->bytes));
    if (next->bytes) put_in_outbox(std::move(next->bytes));
    if (next->snapshot) put_in_outbox(*next->snapshot);
  }
  held_.erase(held_.begin(), next);
}

void SendQueue::put_in_outbox(Bytes bytes) {
  if (unsent_bytes_ == 0) progress_at_ = behind_since_ = context_->now;
  unsent_bytes_ += bytes->size();
  constexpr std::size_t usual_sends = 4;
  context_->outbox.sends.reserve(usual_sends);
  context_->outbox.sends.push_back({client_, std::move(bytes)});
}

void SendQueue::on_sent(std::size_t bytes) {
  if (bytes == 0 || unsent_bytes_ == 0) return;
  unsent_bytes_ -= std::min(bytes, unsent_bytes_);
  progress_at_ = context_->now;
}

void SendQueue::count_overrun(const Bytes& bytes) {
  overrun_bytes_ = is_full() ? overrun_bytes_ + (held_.empty() ? bytes->size() : cost_to_hold(bytes)) : 0;
}

}  // namespace phalanx::server
