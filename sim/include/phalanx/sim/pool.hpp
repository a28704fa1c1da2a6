#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <utility>
#include <vector>

namespace phalanx::sim {

/// Keeps the memory that a battle's passing lists give back, so that a steady tick takes none from the heap.
/// It serves one thread. (`std::pmr` would do, but older phones and consoles lack it.)
class Pool {
 public:
  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  void* take(std::size_t bytes);
  void give_back(void* block, std::size_t bytes) noexcept;

 private:
  struct Spare {
    Spare* next = nullptr;
  };

  /// By the power of two that is their size.
  std::array<Spare*, 8 * sizeof(std::size_t)> spares_{};
};

template <class T>
struct Pooled {
  using value_type = T;

  Pooled(Pool& from) : pool(&from) {}
  template <class Other>
  Pooled(const Pooled<Other>& other) : pool(other.pool) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): lists of pointers are meant too.
  T* allocate(std::size_t count) { return static_cast<T*>(pool->take(count * sizeof(T))); }
  void deallocate(T* items, std::size_t count) noexcept {
    pool->give_back(static_cast<void*>(items), count * sizeof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)

  friend bool operator==(const Pooled&, const Pooled&) = default;

  Pool* pool;
};

// These must not outlive their battle.
template <class T>
using List = std::vector<T, Pooled<T>>;
template <class Key, class Value>
using Map = std::map<Key, Value, std::less<Key>, Pooled<std::pair<const Key, Value>>>;

}  // namespace phalanx::sim
