#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

#include "phalanx/sim/state.hpp"

namespace phalanx::sim {

static_assert(std::endian::native == std::endian::little, "columns are hashed as they lie in memory");

std::uint64_t hash(const State& state, const Executor& executor) {
  // Below this, waking another thread costs more than the hashing.
  constexpr std::size_t cells_worth_sharing = 200'000;

  std::size_t count = 0;
  for (const Table& table : state.tables) count += 1 + table.columns();
  std::vector<std::uint64_t> words(count, XXH3_64bits(nullptr, 0));
  std::uint64_t* next = words.data();
  for (const Table& table : state.tables) {
    *next++ = table.rows();
    const auto hash_column = [&table, next](std::size_t column) {
      const std::span<const Cell> cells = table.column(column);
      next[column] = XXH3_64bits(cells.data(), cells.size_bytes());
    };
    if (table.rows() * table.columns() >= cells_worth_sharing) {
      executor.run(table.columns(), hash_column);
    } else if (table.rows() > 0) {
      for (std::size_t column = 0; column < table.columns(); ++column) hash_column(column);
    }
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
