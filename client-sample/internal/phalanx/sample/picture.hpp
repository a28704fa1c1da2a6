#pragma once

#include <deque>
#include <string>
#include <vector>

#include "phalanx/client/session.hpp"
#include "phalanx/sample/player.hpp"

namespace phalanx::sample {

struct Size {
  int columns = 80;
  int rows = 24;
};

/// The part of the field that is shown. It only grows, so that the picture holds still.
struct Extent {
  double left = 1e9;
  double right = -1e9;
  double bottom = 1e9;
  double top = -1e9;
};

/// A battle in text and colour: the field, each team's health and effects, and the latest news.
class Picture {
 public:
  void add(LogLine news);
  /// One string a row, none wider than `size`.
  std::vector<std::string> draw(const client::Session& session, Size size);

 private:
  Extent extent_;
  std::deque<LogLine> news_;
};

}  // namespace phalanx::sample
