#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

#include "phalanx/sim/state.hpp"

namespace phalanx::sim {

static_assert(std::endian::native == std::endian::little, "columns are hashed as they lie in memory");

std::uint64_t hash(const State& state, const Executor& executor) {
  // Below this, waking another thread costs more than the hashing.
  constexpr std::size_t cells_worth_sharing = 200'000;

  std::vector<std::uint64_t> words;
  for (const Table& table : state.tables) {
    words.push_back(table.rows());
    const std::size_t first = words.size();
    words.resize(first + table.columns());
    const bool large = table.rows() * table.columns() >= cells_worth_sharing;
    (large ? executor : serial_executor).run(table.columns(), [&](std::size_t column) {
      const std::span<const Cell> cells = table.column(column);
      words[first + column] = XXH3_64bits(cells.data(), cells.size_bytes());
    });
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
