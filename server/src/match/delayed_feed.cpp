#include "match/delayed_feed.hpp"

#include <algorithm>
#include <iterator>

namespace phalanx::server {
namespace {

constexpr std::int32_t most_stretch_ticks = 256;

}  // namespace

void DelayedFeed::read_ahead(sim::Tick due, sim::Tick present) {
  if (!reader_) {
    tick_ = due;
    reader_ = std::make_shared<PastReader>(due);
  }
  const sim::Tick read = tick_ + static_cast<std::int32_t>(ready_.size());
  if (!is_reading_ && !wanted_ && (!has_state() || (ready_.size() <= low_mark_ && read < present))) {
    journal_->flush();
    wanted_ = {std::min(present, read + most_stretch_ticks), journal_->written()};
  }
  if (!wanted_ || wanted_->waits_for > journal_->stored()) return;
  context_->outbox.jobs.push_back({.tick = wanted_->last, .past = reader_});
  wanted_.reset();
  is_reading_ = true;
}

void DelayedFeed::deliver() {
  is_reading_ = false;
  PastStretch stretch = reader_->take();
  if (stretch.start) {
    state_ = *std::move(stretch.start);
    hash_ = stretch.start_hash;
  }
  low_mark_ = stretch.ticks.size() / 2;
  std::ranges::move(stretch.ticks, std::back_inserter(ready_));
}

bool DelayedFeed::sleep() {
  if (!reader_ || is_reading_) return false;
  give_up();
  return true;
}

void DelayedFeed::give_up() { *this = DelayedFeed(*context_, *journal_); }

TickContent DelayedFeed::advance() {
  shown_ = std::move(ready_.front());
  ready_.pop_front();
  value_or_throw(proto::apply_delta(proto::parse_own_delta(shown_.delta), state_));
  tick_ = tick_ + 1;
  hash_ = shown_.hash;
  return {&shown_.input, &shown_.report, shown_.delta};
}

}  // namespace phalanx::server
