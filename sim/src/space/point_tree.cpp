#include "space/point_tree.hpp"

#include <algorithm>
#include <array>

#include "arithmetic.hpp"
#include "runs.hpp"
#include "space/radix_sort.hpp"

namespace phalanx::sim {
namespace {

constexpr std::size_t leaf_size = 8;
constexpr std::size_t branching = 4;

constexpr std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 16U) & 0x0000FFFF0000FFFFU;
  bits = (bits | bits << 8U) & 0x00FF00FF00FF00FFU;
  bits = (bits | bits << 4U) & 0x0F0F0F0F0F0F0F0FU;
  bits = (bits | bits << 2U) & 0x3333333333333333U;
  return (bits | bits << 1U) & 0x5555555555555555U;
}

}  // namespace

std::int64_t PointTree::Box::distance_squared_to(Point point) const {
  return distance_squared(
      point, {std::max(low.x, std::min(point.x, high.x)), std::max(low.y, std::min(point.y, high.y))});
}

void PointTree::Box::cover(const Box& other) {
  low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
  high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  lowest_row = std::min(lowest_row, other.lowest_row);
}

// Each call tells 2,048 squares a side apart, in two passes, and a crowded square gets a call of its own.
void PointTree::sort_along_curve(std::vector<Entry>& entries) {
  constexpr int bits_an_axis = 11;
  Box all{entries[0].at, entries[0].at};
  for (const Entry& entry : entries) all.cover({entry.at, entry.at});
  const std::uint64_t extent =
      magnitude(std::max(all.high.x.wide() - all.low.x.wide(), all.high.y.wide() - all.low.y.wide()));
  const auto shift =
      static_cast<unsigned>(std::max(static_cast<int>(std::bit_width(extent)) - bits_an_axis, 0));
  for (Entry& entry : entries) {
    const auto x = static_cast<std::uint64_t>(entry.at.x.wide() - all.low.x.wide());
    const auto y = static_cast<std::uint64_t>(entry.at.y.wide() - all.low.y.wide());
    entry.key = spread_bits(x >> shift) | spread_bits(y >> shift) << 1U;
  }
  radix_sort(entries, spare_, spread_bits(extent >> shift) * 3);
  if (shift == 0) return;

  for_each_run(entries, &Entry::key, [&](std::span<Entry> square) {
    if (square.size() <= leaf_size * branching) return;
    std::vector<Entry> crowded(square.begin(), square.end());
    sort_along_curve(crowded);
    std::ranges::copy(crowded, square.begin());
  });
}

void PointTree::build() {
  if (entries_.empty()) return;
  if (entries_.size() > leaf_size) sort_along_curve(entries_);

  std::size_t level = 0;
  const auto box_runs = [&](std::size_t count, std::size_t run, auto box_of) {
    std::vector<Box>& boxes = levels_[level++];
    boxes.clear();
    for (std::size_t first = 0; first < count; first += run) {
      Box box = box_of(first);
      for (std::size_t i = first + 1; i < std::min(first + run, count); ++i) box.cover(box_of(i));
      boxes.push_back(box);
    }
  };
  std::size_t height = 1;
  for (std::size_t covered = leaf_size; covered < entries_.size(); covered *= branching) ++height;
  levels_.resize(height);
  box_runs(entries_.size(), leaf_size,
           [&](std::size_t i) { return Box{entries_[i].at, entries_[i].at, entries_[i].row}; });
  while (level < height) {
    const std::vector<Box>& below = levels_[level - 1];
    box_runs(below.size(), branching, [&](std::size_t i) { return below[i]; });
  }
}

// `box` is one of `levels_[level - 1]`. One level above the top there is a single box that holds all.
template <class Worth, class Visit>
void PointTree::search(std::size_t level, std::size_t box, Point from, Worth worth, Visit visit) const {
  if (level == 1) {
    for (std::size_t i = box * leaf_size; i < std::min((box + 1) * leaf_size, entries_.size()); ++i) {
      const std::int64_t distance = distance_squared(from, entries_[i].at);
      if (worth(distance, entries_[i].row)) visit(distance, entries_[i].row);
    }
    return;
  }
  const std::vector<Box>& boxes = levels_[level - 2];
  std::array<std::pair<std::int64_t, std::size_t>, branching> nearer_first;
  std::size_t count = 0;
  for (std::size_t child = box * branching; child < std::min((box + 1) * branching, boxes.size()); ++child) {
    const std::int64_t distance = boxes[child].distance_squared_to(from);
    if (!worth(distance, boxes[child].lowest_row)) continue;
    std::size_t place = count++;
    for (; place > 0 && nearer_first[place - 1].first > distance; --place)
      nearer_first[place] = nearer_first[place - 1];
    nearer_first[place] = {distance, child};
  }
  for (std::size_t i = 0; i < count; ++i) {
    const auto [distance, child] = nearer_first[i];
    if (worth(distance, boxes[child].lowest_row)) search(level - 1, child, from, worth, visit);
  }
}

void PointTree::find_nearest(Point from, Row skip, Nearest& best) const {
  if (entries_.empty()) return;
  search(
      levels_.size() + 1, 0, from,
      [&](std::int64_t distance, Row row) {
        return distance < best.distance_squared || (distance == best.distance_squared && row < best.row);
      },
      [&](std::int64_t distance, Row row) {
        if (row != skip) best = {distance, row};
      });
}

void PointTree::find_first(Point from, Row skip, Nearest& best) const {
  if (entries_.empty()) return;
  search(
      levels_.size() + 1, 0, from,
      [&](std::int64_t distance, Row row) { return distance <= best.distance_squared && row < best.row; },
      [&](std::int64_t /*distance*/, Row row) {
        if (row != skip) best.row = row;
      });
}

void PointTree::find_all(Point from, std::int64_t distance_squared, std::vector<Row>& rows) const {
  if (entries_.empty()) return;
  search(
      levels_.size() + 1, 0, from,
      [&](std::int64_t distance, Row /*row*/) { return distance <= distance_squared; },
      [&](std::int64_t /*distance*/, Row row) { rows.push_back(row); });
}

}  // namespace phalanx::sim
