#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace phalanx::sim {

/// A bit for each place on each of some parallel lines, so that the next marked place is found a word at a
/// time. All places begin marked, and a line's first and last must stay so.
class JumpLines {
 public:
  JumpLines() = default;
  JumpLines(std::int32_t lines, std::int32_t places)
      : words_a_line_(static_cast<std::size_t>(places) / 64 + 1),
        words_(words_a_line_ * static_cast<std::size_t>(lines), ~std::uint64_t{0}) {}

  void mark(std::int32_t line, std::int32_t place, bool on) {
    std::uint64_t& word = words_[word_of(line, place)];
    word = (word & ~(std::uint64_t{1} << (place & 63))) | static_cast<std::uint64_t>(on) << (place & 63);
  }

  /// How many steps it is to the next marked place, upward or downward.
  [[nodiscard]] std::int32_t steps_up(std::int32_t line, std::int32_t from) const {
    const std::uint64_t* word = &words_[word_of(line, from + 1)];
    const std::int32_t shift = (from + 1) & 63;
    if (const std::uint64_t bits = *word >> shift; bits != 0) return 1 + std::countr_zero(bits);
    std::int32_t steps = 65 - shift;
    while (*++word == 0) steps += 64;
    return steps + std::countr_zero(*word);
  }
  [[nodiscard]] std::int32_t steps_down(std::int32_t line, std::int32_t from) const {
    const std::uint64_t* word = &words_[word_of(line, from - 1)];
    const std::int32_t shift = 63 - ((from - 1) & 63);
    if (const std::uint64_t bits = *word << shift; bits != 0) return 1 + std::countl_zero(bits);
    std::int32_t steps = 65 - shift;
    while (*--word == 0) steps += 64;
    return steps + std::countl_zero(*word);
  }

 private:
  [[nodiscard]] std::size_t word_of(std::int32_t line, std::int32_t place) const {
    return static_cast<std::size_t>(line) * words_a_line_ + static_cast<std::size_t>(place) / 64;
  }

  std::size_t words_a_line_ = 0;
  std::vector<std::uint64_t> words_;
};

}  // namespace phalanx::sim
