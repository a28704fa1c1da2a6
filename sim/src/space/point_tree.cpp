#include "space/point_tree.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "numbers/geometry.hpp"
#include "numbers/radix_sort.hpp"
#include "numbers/runs.hpp"

namespace phalanx::sim {
namespace {

constexpr std::size_t leaf_size = 8;
constexpr std::size_t branching = 4;

constexpr std::uint32_t spread_bits(std::uint64_t wide) {
  auto bits = static_cast<std::uint32_t>(wide);
  bits = (bits | bits << 8U) & 0x00FF00FFU;
  bits = (bits | bits << 4U) & 0x0F0F0F0FU;
  bits = (bits | bits << 2U) & 0x33333333U;
  return (bits | bits << 1U) & 0x55555555U;
}

}  // namespace

void Spread::add(const Spread& other) {
  *this = {count + other.count,
           x + other.x,
           y + other.y,
           {{std::min(low.x.raw, other.low.x.raw)}, {std::min(low.y.raw, other.low.y.raw)}},
           {{std::max(high.x.raw, other.high.x.raw)}, {std::max(high.y.raw, other.high.y.raw)}}};
}

inline Point PointTree::Box::nearest_to(Point point) const {
  return {{std::max(low.x.raw, std::min(point.x.raw, high.x.raw))},
          {std::max(low.y.raw, std::min(point.y.raw, high.y.raw))}};
}

inline void PointTree::Box::cover(const Box& other) {
  low = {{std::min(low.x.raw, other.low.x.raw)}, {std::min(low.y.raw, other.low.y.raw)}};
  high = {{std::max(high.x.raw, other.high.x.raw)}, {std::max(high.y.raw, other.high.y.raw)}};
  lowest_row = std::min(lowest_row, other.lowest_row);
}

// Each call tells 2,048 squares a side apart, and a crowded square gets a call of its own.
void PointTree::sort_along_curve(std::span<Entry> entries) {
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
  radix_sort(entries, spare_, std::uint64_t{spread_bits(extent >> shift)} * 3);
  if (shift == 0) return;

  for_each_run(entries, &Entry::key, [&](std::span<Entry> square) {
    if (square.size() > leaf_size * branching) sort_along_curve(square);
  });
}

void PointTree::build() {
  if (entries_.size() > leaf_size) sort_along_curve(entries_);
  sorted_ = fit_boxes();
  refits_ = 0;
}

bool PointTree::refit() {
  constexpr std::size_t most_refits = 60;
  constexpr std::size_t half_a_bit = 8;
  if (++refits_ <= most_refits) {
    const Looseness now = fit_boxes();
    if (now.size <= 2 * sorted_.size && now.bits_of_size <= sorted_.bits_of_size + half_a_bit) return true;
  }
  build();
  return false;
}

PointTree::Looseness PointTree::fit_boxes() {
  spread_ = {};
  if (entries_.empty()) return {};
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
  std::int64_t sum_x = 0;
  std::int64_t sum_y = 0;
  box_runs(entries_.size(), leaf_size, [&](std::size_t i) {
    const Entry& entry = entries_[i];
    sum_x += entry.at.x.raw;
    sum_y += entry.at.y.raw;
    return Box{entry.at, entry.at, entry.row};
  });
  while (level < height) {
    const std::vector<Box>& below = levels_[level - 1];
    box_runs(below.size(), branching, [&](std::size_t i) { return below[i]; });
  }
  spread_ = {std::ssize(entries_), sum_x, sum_y, levels_.back()[0].low, levels_.back()[0].high};

  Looseness sum;
  for (const Box& box : levels_[0]) {
    const std::uint64_t size =
        magnitude(box.high.x.wide() - box.low.x.wide() + box.high.y.wide() - box.low.y.wide());
    sum = {sum.size + size, sum.bits_of_size + static_cast<std::size_t>(std::bit_width(size))};
  }
  return {sum.size / levels_[0].size(), 16 * sum.bits_of_size / levels_[0].size()};
}

// `box` is one of `levels_[level - 1]`. One level above the top there is a single box that holds all.
template <PointTree::First first, class Measure, class Worth, class Visit>
void PointTree::search_in(std::size_t level, std::size_t box, Point from, Measure measure, Worth worth,
                          Visit visit) const {
  if (level == 1) {
    for (std::size_t i = box * leaf_size; i < std::min((box + 1) * leaf_size, entries_.size()); ++i) {
      const std::int64_t distance = measure(from, entries_[i].at);
      if (worth(distance, entries_[i].row)) visit(distance, entries_[i].row);
    }
    return;
  }
  const std::vector<Box>& boxes = levels_[level - 2];
  std::array<std::pair<std::int64_t, std::size_t>, branching> in_order;
  const auto rank = [&](std::int64_t distance, std::size_t child) {
    return first == First::nearest ? distance : std::int64_t{boxes[child].lowest_row};
  };
  std::size_t count = 0;
  for (std::size_t child = box * branching; child < std::min((box + 1) * branching, boxes.size()); ++child) {
    const std::int64_t distance = measure(from, boxes[child].nearest_to(from));
    if (!worth(distance, boxes[child].lowest_row)) continue;
    std::size_t place = count++;
    for (; place > 0 && std::apply(rank, in_order[place - 1]) > rank(distance, child); --place)
      in_order[place] = in_order[place - 1];
    in_order[place] = {distance, child};
  }
  for (std::size_t i = 0; i < count; ++i) {
    const auto [distance, child] = in_order[i];
    if (worth(distance, boxes[child].lowest_row))
      search_in<first>(level - 1, child, from, measure, worth, visit);
  }
}

template <PointTree::First first, class Worth, class Visit>
void PointTree::search(const Metric& metric, Point from, Worth worth, Visit visit) const {
  if (entries_.empty()) return;
  const auto in_steps = [&metric](Point a, Point b) { return distance_squared(metric, a, b); };
  const auto straight = [](Point a, Point b) { return distance_squared(a, b); };
  if (metric.counts_steps()) {
    search_in<first>(levels_.size() + 1, 0, from, in_steps, worth, visit);
  } else {
    search_in<first>(levels_.size() + 1, 0, from, straight, worth, visit);
  }
}

void PointTree::find_nearest(const Metric& metric, Point from, Row skip, Nearest& best,
                             const Filter& accepts) const {
  search<First::nearest>(
      metric, from,
      [&](std::int64_t distance, Row row) {
        return distance < best.distance_squared || (distance == best.distance_squared && row < best.row);
      },
      [&](std::int64_t distance, Row row) {
        if (row != skip && (!accepts || accepts(row))) best = {distance, row};
      });
}

void PointTree::find_nearest_below(const Metric& metric, Point from, Row end, Nearest& best,
                                   const Filter& accepts) const {
  search<First::nearest>(
      metric, from,
      [&](std::int64_t distance, Row row) {
        return row < end && std::pair(distance, row) < std::pair(best.distance_squared, best.row);
      },
      [&](std::int64_t distance, Row row) {
        if (accepts(row)) best = {distance, row};
      });
}

void PointTree::find_first(const Metric& metric, Point from, Row skip, Nearest& best,
                           const Filter& accepts) const {
  search<First::lowest_row>(
      metric, from,
      [&](std::int64_t distance, Row row) { return distance <= best.distance_squared && row < best.row; },
      [&](std::int64_t /*distance*/, Row row) {
        if (row != skip && (!accepts || accepts(row))) best.row = row;
      });
}

void PointTree::fit_radii(const Column<Fixed>& radii) {
  largest_radii_.resize(radii.is_even() || entries_.empty() ? 0 : levels_.size());
  for (std::size_t level = 0; level < largest_radii_.size(); ++level) {
    std::vector<Fixed>& largest = largest_radii_[level];
    largest.assign(levels_[level].size(), {});
    for (std::size_t i = 0; i < (level == 0 ? entries_.size() : levels_[level - 1].size()); ++i) {
      Fixed& box = largest[i / (level == 0 ? leaf_size : branching)];
      box = std::max(box, level == 0 ? radii[entries_[i].row] : largest_radii_[level - 1][i]);
    }
  }
}

void PointTree::find_bodies(Point from, Fixed margin, const Column<Fixed>& radii,
                            const std::function<void(Row)>& visit) const {
  if (!entries_.empty()) find_bodies_in(levels_.size() - 1, 0, from, margin, radii, visit);
}

void PointTree::find_bodies_in(std::size_t level, std::size_t box, Point from, Fixed margin,
                               const Column<Fixed>& radii, const std::function<void(Row)>& visit) const {
  const Fixed largest = largest_radii_.empty() ? radii[0] : largest_radii_[level][box];
  if (distance_squared(from, levels_[level][box].nearest_to(from)) > squared(margin + largest)) return;
  if (level > 0) {
    for (std::size_t child = box * branching;
         child < std::min((box + 1) * branching, levels_[level - 1].size()); ++child)
      find_bodies_in(level - 1, child, from, margin, radii, visit);
    return;
  }
  for (std::size_t i = box * leaf_size; i < std::min((box + 1) * leaf_size, entries_.size()); ++i) {
    if (distance_squared(from, entries_[i].at) <= squared(margin + radii[entries_[i].row]))
      visit(entries_[i].row);
  }
}

void PointTree::find_all(const Metric& metric, Point from, std::int64_t distance_squared,
                         List<Row>& rows) const {
  search<First::nearest>(
      metric, from, [&](std::int64_t distance, Row /*row*/) { return distance <= distance_squared; },
      [&](std::int64_t /*distance*/, Row row) { rows.push_back(row); });
}

}  // namespace phalanx::sim
