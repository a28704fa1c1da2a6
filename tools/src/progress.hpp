#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>

namespace phalanx::tools {

/// Counts finished jobs on stderr: in place on a terminal, and elsewhere as a line every few seconds.
class Progress {
 public:
  /// `noun` is what one job is, such as "recording".
  Progress(std::size_t total, std::string noun);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Any thread may call it.
  void count_one();

 private:
  std::mutex mutex_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::string noun_;
  bool on_terminal_;
  bool has_shown_ = false;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point shown_ = began_;
};

}  // namespace phalanx::tools
