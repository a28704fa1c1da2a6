#include "phalanx/sim/pool.hpp"

#include <algorithm>
#include <bit>
#include <memory>

namespace phalanx::sim {
namespace {

std::size_t size_class(std::size_t bytes) {
  constexpr std::size_t smallest = 64;
  return static_cast<std::size_t>(std::bit_width(std::max(bytes, smallest) - 1));
}

}  // namespace

Pool::~Pool() {
  for (Spare* spare : spares_) {
    while (spare != nullptr) ::operator delete(std::exchange(spare, spare->next));
  }
}

void* Pool::take(std::size_t bytes) {
  const std::size_t power = size_class(bytes);
  Spare*& first = spares_[power];
  return first != nullptr ? std::exchange(first, first->next) : ::operator new(std::size_t{1} << power);
}

void Pool::give_back(void* block, std::size_t bytes) noexcept {
  Spare*& first = spares_[size_class(bytes)];
  first = std::construct_at(static_cast<Spare*>(block), Spare{first});
}

}  // namespace phalanx::sim
