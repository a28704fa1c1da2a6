#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <utility>

#include "console.hpp"

namespace phalanx::tools {

Progress::Progress(std::size_t total, std::string noun)
    : total_(total), noun_(std::move(noun)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_ && has_shown_) std::cerr << "\r\x1b[K";
}

void Progress::count_one() {
  using namespace std::chrono_literals;
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (++done_ == total_ || now - shown_ < (on_terminal_ ? 100ms : 5s)) return;
  shown_ = now;
  has_shown_ = true;
  const auto left = std::chrono::ceil<std::chrono::seconds>((now - began_) / done_ * (total_ - done_));
  const std::string line =
      fmt::format("{} of {}, about {} s left", done_, count_of(total_, noun_), left.count());
  std::cerr << (on_terminal_ ? "\r" + line + "\x1b[K" : line + "\n");
}

}  // namespace phalanx::tools
