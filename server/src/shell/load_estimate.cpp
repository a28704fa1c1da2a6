#include "shell/load_estimate.hpp"

#include <algorithm>

namespace phalanx::server {
namespace {

/// A tick's fixed cost, mostly its writes to sockets.
constexpr double units_a_tick_is_worth = 100;
constexpr double assumed_seconds_a_unit_tick = 200e-9;
/// The assumption weighs as much as measurements of this share of a thread. A nearly idle thread pays for
/// waking and for cold caches on every tick, which says little about a full one.
constexpr double assumed_share = 0.2;

}  // namespace

double LoadEstimate::work_of_tick(std::size_t units) {
  return static_cast<double>(units) + units_a_tick_is_worth;
}

double LoadEstimate::work_of_match(std::size_t units, double ticks_a_second) {
  return std::min(work_of_tick(units) * ticks_a_second, 1 / assumed_seconds_a_unit_tick);
}

void LoadEstimate::arrive(double work) {
  work_promised_ -= work;
  work_unseen_ += work;
}

void LoadEstimate::take(const Sample& sample) {
  busy_share_ = blend(busy_share_, sample.busy_share);
  work_done_ = blend(work_done_, sample.work_done);
  work_unseen_ = sample.work_unseen;
}

double LoadEstimate::expected_share(double more_work) const {
  const double seconds_a_unit_tick =
      (busy_share_ + assumed_share) / (work_done_ + assumed_share / assumed_seconds_a_unit_tick);
  return busy_share_ + seconds_a_unit_tick * (work_unseen_ + work_promised_ + more_work);
}

}  // namespace phalanx::server
