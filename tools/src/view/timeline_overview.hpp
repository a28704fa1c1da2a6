#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "json.hpp"
#include "phalanx/proto/playback.hpp"

namespace phalanx::tools::view {

/// The hp of the units that fight for each team, in thousandths, props aside.
std::map<sim::Cell, std::int64_t> health_by_team(const sim::State& state);

/// The whole battle in a bounded size, for the health chart and the marks on the scrubber. Ticks fall into
/// buckets, which double in width whenever there are too many.
class TimelineOverview {
 public:
  /// Takes the tick on which the playback stands, which follows the one before.
  void add(const proto::Playback& playback);
  [[nodiscard]] Json buckets_json() const;

 private:
  /// How many there were in a bucket, and the first.
  struct Marks {
    std::int64_t count = 0;
    std::int32_t tick = 0;
    std::int32_t unit = 0;

    void add(const Marks& later);
  };

  struct Bucket {
    /// Its last tick, which `health` is of.
    std::int32_t tick = 0;
    std::map<sim::Cell, std::int64_t> health;
    Marks deaths;
    Marks commands;
    Marks refusals;

    void add(Bucket later);
  };

  void halve();

  std::vector<Bucket> buckets_;
  std::int64_t ticks_ = 0;
  std::int64_t bucket_ticks_ = 1;
};

}  // namespace phalanx::tools::view
