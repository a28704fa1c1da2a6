#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace phalanx::sim {

/// Sorts stably by the member `key`, none of which is above `largest_key`. `spare` is working memory.
template <class Item>
void radix_sort(std::vector<Item>& items, std::vector<Item>& spare, std::uint64_t largest_key) {
  constexpr std::size_t few = 48;
  constexpr unsigned widest_digit = 11;
  if (items.size() <= few) {
    for (auto item = items.begin(); item != items.end(); ++item) {
      std::rotate(std::ranges::upper_bound(items.begin(), item, item->key, {}, &Item::key), item, item + 1);
    }
    return;
  }
  const auto bits = static_cast<unsigned>(std::bit_width(largest_key | 1U));
  const unsigned passes = std::max(1U, (bits + widest_digit - 1) / widest_digit);
  const unsigned digit = (bits + passes - 1) / passes;
  const std::uint32_t mask = (1U << digit) - 1;
  std::array<std::uint32_t, 1U << widest_digit> starts{};
  spare.resize(items.size());
  for (unsigned shift = 0; shift < bits; shift += digit) {
    std::fill_n(starts.begin(), mask + 1, 0);
    for (const Item& item : items) ++starts[(item.key >> shift) & mask];
    std::exclusive_scan(starts.begin(), starts.begin() + mask + 1, starts.begin(), std::uint32_t{0});
    for (const Item& item : items) spare[starts[(item.key >> shift) & mask]++] = item;
    items.swap(spare);
  }
}

}  // namespace phalanx::sim
