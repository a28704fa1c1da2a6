#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "phalanx/sim/pool.hpp"

namespace phalanx::sim {

/// Calls `visit` with each run of neighbours whose `key` is the same.
template <class Items, class Key, class Visit>
void for_each_run(Items& items, Key key, Visit visit) {
  for (auto first = items.begin(); first != items.end();) {
    const auto differs = [&](const auto& item) { return std::invoke(key, item) != std::invoke(key, *first); };
    const auto last = std::find_if(first + 1, items.end(), differs);
    visit(std::span(first, last));
    first = last;
  }
}

/// Like `std::stable_sort`, which would take its working memory from the heap.
template <class Items, class Less>
void sort_stably(Pool& pool, Items& items, Less less) {
  if (std::ranges::is_sorted(items, less)) return;
  List<std::pair<typename Items::value_type, std::size_t>> numbered(pool);
  numbered.reserve(items.size());
  for (const auto& item : items) numbered.emplace_back(item, numbered.size());
  std::ranges::sort(numbered, [&](const auto& a, const auto& b) {
    return a.second < b.second ? !less(b.first, a.first) : less(a.first, b.first);
  });
  std::ranges::transform(numbered, items.begin(), [](const auto& entry) { return entry.first; });
}

template <class Items, class Key>
void sort_stably_by(Pool& pool, Items& items, Key key) {
  sort_stably(pool, items,
              [&](const auto& a, const auto& b) { return std::invoke(key, a) < std::invoke(key, b); });
}

template <class Items>
void sort_and_drop_repeats(Items& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace phalanx::sim
