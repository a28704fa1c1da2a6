#pragma once

#include <ctime>

namespace phalanx::bench {

/// The microseconds for which this thread ran `work`, which leaves out what other programs took.
double cpu_us_of(const auto& work) {
  timespec start{};
  timespec end{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  work();
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
  return static_cast<double>(end.tv_sec - start.tv_sec) * 1e6 +
         static_cast<double>(end.tv_nsec - start.tv_nsec) / 1e3;
}

}  // namespace phalanx::bench
