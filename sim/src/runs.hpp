#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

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

template <class Item>
void sort_and_drop_repeats(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace phalanx::sim
