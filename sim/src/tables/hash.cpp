#define XXH_INLINE_ALL
#include <xxhash.h>

#include "phalanx/sim/state.hpp"

namespace phalanx::sim {

std::uint64_t hash(const State& state, const Kernels& kernels) {
  std::size_t count = 0;
  for (const Table& table : state.tables) count += 1 + table.columns();
  std::vector<std::uint64_t> words(count, XXH3_64bits(nullptr, 0));
  std::uint64_t* next = words.data();
  for (const Table& table : state.tables) {
    *next++ = table.rows();
    for (std::size_t column = 0; column < table.columns() && table.rows() > 0; ++column)
      next[column] = kernels.hash(table.column(column));
    next += table.columns();
  }
  return XXH3_64bits(words.data(), words.size() * sizeof(std::uint64_t));
}

std::uint64_t hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string hash_text(std::uint64_t hash) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text(16, '0');
  for (auto digit = text.rbegin(); digit != text.rend(); ++digit, hash >>= 4U) *digit = digits[hash & 15U];
  return text;
}

}  // namespace phalanx::sim
