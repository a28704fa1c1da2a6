#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "numbers/chunks.hpp"

namespace phalanx::sim {
namespace radix {

inline constexpr unsigned widest_digit = 11;
using Counts = std::array<std::uint32_t, 1U << widest_digit>;

/// Deals items out by one digit of their keys, and leaves in `ends` where each digit's items end.
template <class Item>
void deal(std::span<const Item> from, std::span<Item> to, unsigned shift, unsigned digit, Counts& ends) {
  const std::uint32_t mask = (1U << digit) - 1;
  std::fill_n(ends.begin(), mask + 1, 0);
  for (const Item& item : from) ++ends[(item.key >> shift) & mask];
  std::exclusive_scan(ends.begin(), ends.begin() + mask + 1, ends.begin(), std::uint32_t{0});
  for (const Item& item : from) to[ends[(item.key >> shift) & mask]++] = item;
}

/// Sorts by the low `bits` of the keys, and gives whichever of the two lists then holds the items.
template <class Item>
std::span<Item> sort_low_bits(std::span<Item> items, std::span<Item> spare, unsigned bits) {
  constexpr std::size_t few = 32;
  if (items.size() <= few) {
    for (std::size_t next = 1; next < items.size(); ++next) {
      const Item item = items[next];
      std::size_t place = next;
      for (; place > 0 && items[place - 1].key > item.key; --place) items[place] = items[place - 1];
      items[place] = item;
    }
    return items;
  }
  const unsigned widest = std::min(widest_digit, static_cast<unsigned>(std::bit_width(items.size())));
  const unsigned passes = std::max(1U, (bits + widest - 1) / widest);
  const unsigned digit = (bits + passes - 1) / passes;
  Counts ends;
  for (unsigned shift = 0; shift < bits; shift += digit) {
    deal<Item>(items, spare, shift, digit, ends);
    std::swap(items, spare);
  }
  return items;
}

}  // namespace radix

/// Sorts stably by the member `key`, none of which is above `largest_key`. `spare` is working memory.
///
/// Many items are first dealt out by their highest digit, into heaps that fit the cache and can be shared.
template <class Item>
void radix_sort(std::span<Item> items, std::vector<Item>& spare, std::uint64_t largest_key,
                const Executor& executor = serial_executor) {
  constexpr std::size_t fit_the_cache = 16'384;
  constexpr unsigned top_digit = 8;
  const auto bits = static_cast<unsigned>(std::bit_width(largest_key));
  if (spare.size() < items.size()) spare.resize(items.size());
  const std::span<Item> other(spare.data(), items.size());
  const auto bring_home = [](std::span<const Item> sorted, std::span<Item> home) {
    if (sorted.data() != home.data()) std::ranges::copy(sorted, home.begin());
  };
  if (items.size() <= fit_the_cache || bits <= radix::widest_digit) {
    bring_home(radix::sort_low_bits(items, other, bits), items);
    return;
  }
  radix::Counts ends;
  radix::deal<Item>(items, other, bits - top_digit, top_digit, ends);
  executor.share(items.size() * cells_a_unit, 1U << top_digit, [&](std::size_t heap) {
    const std::size_t first = heap > 0 ? ends[heap - 1] : 0;
    const std::span<Item> home = items.subspan(first, ends[heap] - first);
    bring_home(radix::sort_low_bits(other.subspan(first, home.size()), home, bits - top_digit), home);
  });
}

}  // namespace phalanx::sim
