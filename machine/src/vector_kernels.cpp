// Highway includes this file again for each instruction set, and picks among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector_kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle)
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>
#include <utility>

#include "phalanx/machine/executor.hpp"

HWY_BEFORE_NAMESPACE();
namespace phalanx::machine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using sim::Cell;
using sim::Row;

/// Wider vectors lower the clock of many processors, and a body has few neighbours.
constexpr Row most_lanes = 8;
using Lanes = hn::CappedTag<Cell, most_lanes>;
using Cells = hn::Vec<Lanes>;

HWY_INLINE Row lanes() { return static_cast<Row>(hn::Lanes(Lanes())); }
HWY_INLINE Cells load(const Cell* cells) { return hn::LoadU(Lanes(), cells); }
HWY_INLINE Cells all(Cell cell) { return hn::Set(Lanes(), cell); }

HWY_INLINE std::uint64_t bits_of(hn::Mask<Lanes> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Lanes(), mask, bytes.data());
  return bytes[0];
}

// What these loops look for is rare and falls anywhere. So they gather the bits of many vectors in a word
// before they branch on any.
template <class Visit>
HWY_INLINE void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<Row>(std::countr_zero(bits)));
}

/// Lists the rows that pass a test, which is given for vectors and for single cells.
template <class TestMany, class TestOne>
HWY_INLINE std::size_t find_rows(std::size_t rows, Row* found, TestMany test_many, TestOne test_one) {
  constexpr Row word = 64;
  Row* next = found;
  Row row = 0;
  for (; row + word <= rows; row += word) {
    std::uint64_t bits = 0;
    HWY_UNROLL(8)
    for (Row i = 0; i < word; i += lanes()) bits |= bits_of(test_many(std::size_t{row} + i)) << i;
    for_each_bit(bits, [&](Row bit) { *next++ = row + bit; });
  }
  for (; row < rows; ++row) {
    *next = row;
    next += test_one(row) ? 1 : 0;
  }
  return static_cast<std::size_t>(next - found);
}

std::size_t find_at_most(std::span<const Cell> cells, Cell limit, Row* found) {
  return find_rows(
      cells.size(), found,
      [&](std::size_t row) HWY_ATTR { return hn::Not(hn::Gt(load(&cells[row]), all(limit))); },
      [&](Row row) { return cells[row] <= limit; });
}

std::size_t find_changed(std::span<const Cell> before, std::span<const Cell> after, Row* found) {
  return find_rows(
      before.size(), found,
      [&](std::size_t row) HWY_ATTR { return hn::Ne(load(&before[row]), load(&after[row])); },
      [&](Row row) { return before[row] != after[row]; });
}

class PairFinder {
 public:
  /// Bodies in neighbouring cells of this size are near enough to measure in 32 bits.
  static constexpr std::int64_t longest_reach = 16'000;

  PairFinder(const sim::BodyGrid& grid, const sim::Kernels::PairVisitor& visit)
      : grid_(grid), visit_(&visit) {}

  /// A vector of bodies at a time against their next few.
  HWY_INLINE void pair_along_lines(Row first, Row last) {
    constexpr Row steps = 4;
    const sim::BodyGrid grid = grid_;
    for (Row body = first; body < last; body += lanes()) {
      const Cells x = load(grid.x + body);
      const Cells y = load(grid.y + body);
      const Cells ends =
          hn::IfThenElseZero(hn::FirstN(Lanes(), last - body), hn::Add(load(grid.keys + body), all(2)));
      Row others = body + 1;
      do {
        std::uint64_t bits = 0;
        HWY_UNROLL(4)
        for (Row step = 0; step < steps; ++step)
          bits |= near(grid, x, y, ends, others + step) << step * most_lanes;
        add(bits, [&](Row step, Row lane) { return std::pair(body + lane, others + step + lane); });
        others += steps;
      } while (!hn::AllFalse(Lanes(), hn::Lt(load(grid.keys + others), ends)));
    }
  }

  /// One body at a time against a vector of those in the three cells below it.
  HWY_INLINE void pair_across_lines(Row first, Row last) {
    constexpr Row group = 8;
    const sim::BodyGrid grid = grid_;
    const auto to_left_below = static_cast<Cell>(grid.cells_a_line - 1);
    std::size_t below = grid.first_from(grid.bodies[first].key + grid.cells_a_line - 1);
    for (Row leader = first; leader < last; leader += group) {
      std::array<Row, group> starts{};
      std::uint64_t bits = 0;
      for (std::size_t i = 0, count = std::min(group, last - leader); i < count; ++i) {
        const std::size_t body = leader + i;
        const Cell left = grid.keys[body] + to_left_below;
        for (std::size_t passed = lanes(); passed == lanes(); below += passed)
          passed = hn::CountTrue(Lanes(), hn::Lt(load(grid.keys + below), all(left)));
        const auto near_from = [&](std::size_t others) HWY_ATTR {
          return near(grid, all(grid.x[body]), all(grid.y[body]), all(left + 3), others);
        };
        starts[i] = static_cast<Row>(below);
        bits |= near_from(below) << i * most_lanes;
        for (std::size_t more = below + lanes(); HWY_UNLIKELY(grid.keys[more] < left + 3); more += lanes()) {
          add(near_from(more),
              [&](Row /*step*/, Row lane) { return std::pair<Row, Row>(body, more + lane); });
        }
      }
      add(bits, [&](Row i, Row lane) { return std::pair(leader + i, starts[i] + lane); });
    }
  }

  void flush() {
    const std::size_t count = std::exchange(count_, 0);
    (*visit_)({earlier_.data(), count}, {later_.data(), count});
  }

 private:
  static constexpr std::size_t batch = 512;

  /// The bits of the bodies from `others` on that are within reach, and whose keys are below `ends`.
  static HWY_INLINE std::uint64_t near(const sim::BodyGrid& grid, Cells x, Cells y, Cells ends,
                                       std::size_t others) {
    const Cells dx = hn::Sub(x, load(grid.x + others));
    const Cells dy = hn::Sub(y, load(grid.y + others));
    return bits_of(hn::And(
        hn::Lt(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), all(static_cast<Cell>(grid.reach * grid.reach))),
        hn::Lt(load(grid.keys + others), ends)));
  }

  template <class PairOf>
  HWY_INLINE void add(std::uint64_t bits, PairOf pair_of) {
    for_each_bit(bits, [&](Row bit) {
      std::tie(earlier_[count_], later_[count_]) = pair_of(bit / most_lanes, bit % most_lanes);
      ++count_;
    });
    if (count_ >= batch) flush();
  }

  sim::BodyGrid grid_;
  const sim::Kernels::PairVisitor* visit_;
  std::size_t count_ = 0;
  std::array<Row, batch + 64> earlier_;
  std::array<Row, batch + 64> later_;
};

void find_pairs(const sim::BodyGrid& grid, Row first, Row last, const sim::Kernels::PairVisitor& visit) {
  if (grid.keys == nullptr || grid.reach > PairFinder::longest_reach) {
    sim::plain_kernels.find_pairs(grid, first, last, visit);
    return;
  }
  PairFinder finder(grid, visit);
  finder.pair_along_lines(first, last);
  finder.pair_across_lines(first, last);
  finder.flush();
}

}  // namespace
}  // namespace phalanx::machine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "wide_hash.hpp"

namespace phalanx::machine {
namespace {

HWY_EXPORT(find_at_most);
HWY_EXPORT(find_changed);
HWY_EXPORT(find_pairs);

class VectorKernels final : public sim::Kernels {
 public:
  [[nodiscard]] std::uint64_t hash(std::span<const sim::Cell> cells) const override {
    return has_wide_hash_ ? wide_hash(cells.data(), cells.size_bytes()) : Kernels::hash(cells);
  }
  std::size_t find_at_most(std::span<const sim::Cell> cells, sim::Cell limit,
                           sim::Row* found) const override {
    return HWY_DYNAMIC_DISPATCH(find_at_most)(cells, limit, found);
  }
  std::size_t find_changed(std::span<const sim::Cell> before, std::span<const sim::Cell> after,
                           sim::Row* found) const override {
    return HWY_DYNAMIC_DISPATCH(find_changed)(before, after, found);
  }
  void find_pairs(const sim::BodyGrid& grid, sim::Row first, sim::Row last,
                  const PairVisitor& visit) const override {
    HWY_DYNAMIC_DISPATCH(find_pairs)(grid, first, last, visit);
  }

 private:
  bool has_wide_hash_ = HWY_ARCH_X86 && (hwy::SupportedTargets() & HWY_AVX2) != 0;
};

}  // namespace

const sim::Kernels& vector_kernels() {
  static const VectorKernels kernels;
  return kernels;
}

}  // namespace phalanx::machine
#endif
