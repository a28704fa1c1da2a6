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

/// Wider vectors lower the clock of many processors, and outside a crowd a body has few neighbours.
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
  PairFinder(const sim::BodyGrid& grid, const sim::Kernels::PairVisitor& visit)
      : grid_(grid), visit_(&visit) {}

  /// A vector of bodies at a time against their next few.
  HWY_INLINE void pair_along_lines(Row first, Row last) {
    constexpr Row steps = 4;
    const sim::BodyGrid grid = grid_;
    const Cells reach_squared = all(static_cast<Cell>(grid.reach * grid.reach));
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
          bits |= near(grid, reach_squared, x, y, ends, others + step) << step * most_lanes;
        add(bits, [&](Row step, Row lane) { return std::pair(body + lane, others + step + lane); });
        others += steps;
      } while (!hn::AllFalse(Lanes(), hn::Lt(load(grid.keys + others), ends)));
    }
  }

  /// One body at a time against a vector of those in the three cells below it.
  HWY_INLINE void pair_across_lines(Row first, Row last) {
    const sim::BodyGrid grid = grid_;
    const Cells reach_squared = all(static_cast<Cell>(grid.reach * grid.reach));
    const auto to_left_below = static_cast<Cell>(grid.cells_a_line - 1);
    Row below = grid.first_from(grid.bodies[first].key + grid.cells_a_line - 1);
    for (Row leader = first; leader < last; leader += lanes()) {
      const Row count = std::min(lanes(), last - leader);
      const std::array<Row, most_lanes> starts =
          first_from_each(grid, below,
                          hn::IfThenElseZero(hn::FirstN(Lanes(), count),
                                             hn::Add(load(grid.keys + leader), all(to_left_below))),
                          count);
      below = starts[count - 1];
      std::uint64_t bits = 0;
      for (Row i = 0; i < count; ++i) {
        const Row body = leader + i;
        const Cell end = grid.keys[body] + to_left_below + 3;
        const auto near_from = [&](std::size_t others) HWY_ATTR {
          return near(grid, reach_squared, all(grid.x[body]), all(grid.y[body]), all(end), others);
        };
        bits |= near_from(starts[i]) << i * most_lanes;
        for (Row more = starts[i] + lanes(); HWY_UNLIKELY(grid.keys[more] < end); more += lanes())
          add(near_from(more), [&](Row /*step*/, Row lane) { return std::pair(body, more + lane); });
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

  /// Finds where each of the first `count` keys would go, which is not before `from`. They ascend.
  static HWY_INLINE std::array<Row, most_lanes> first_from_each(const sim::BodyGrid& grid, Row from,
                                                                Cells keys, Row count) {
    constexpr Row stretch = sim::BodyGrid::padding;
    std::array<Cell, most_lanes> places{};
    Cells found = all(static_cast<Cell>(from));
    for (bool goes_on = true; goes_on; from += stretch) {
      HWY_UNROLL(16)
      for (Row i = 0; i < stretch; ++i)
        found = hn::Sub(found, hn::VecFromMask(Lanes(), hn::Lt(all(grid.keys[from + i]), keys)));
      hn::StoreU(found, Lanes(), places.data());
      goes_on = std::cmp_equal(places[count - 1], from + stretch);
    }
    return std::bit_cast<std::array<Row, most_lanes>>(places);
  }

  /// The bits of the bodies from `others` on that are within reach, and whose keys are below `ends`.
  static HWY_INLINE std::uint64_t near(const sim::BodyGrid& grid, Cells reach_squared, Cells x, Cells y,
                                       Cells ends, std::size_t others) {
    const Cells dx = hn::Sub(x, load(grid.x + others));
    const Cells dy = hn::Sub(y, load(grid.y + others));
    return bits_of(hn::And(hn::Lt(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), reach_squared),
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
  if (grid.keys == nullptr || grid.reach > sim::BodyGrid::short_reach) {
    sim::plain_kernels.find_pairs(grid, first, last, visit);
    return;
  }
  PairFinder finder(grid, visit);
  finder.pair_along_lines(first, last);
  finder.pair_across_lines(first, last);
  finder.flush();
}

// Floats only guess each root and quotient, to within one. Integers then make it exact.
sim::PushSum sum_pushes(const sim::BodyGrid& grid, const sim::Neighbours& around, sim::Point at,
                        sim::Fixed radius) {
  // In a crowd a body has neighbours enough to fill the widest vector.
  constexpr Row most_crowd_lanes = 16;
  static_assert(most_crowd_lanes <= sim::BodyGrid::padding);
  using Crowd = hn::CappedTag<Cell, most_crowd_lanes>;
  using Wide = hn::Vec<Crowd>;
  const Crowd crowd;
  const auto each = [&](Cell cell) HWY_ATTR { return hn::Set(crowd, cell); };
  const auto from = [&](const Cell* cells) HWY_ATTR { return hn::LoadU(crowd, cells); };
  const auto real = [](Wide cells) HWY_ATTR { return hn::ConvertTo(hn::RebindToFloat<Crowd>(), cells); };
  const auto minus_one_if = [&](hn::Mask<Crowd> holds) HWY_ATTR { return hn::VecFromMask(crowd, holds); };
  Wide sum_x = each(0);
  Wide sum_y = each(0);
  std::size_t on_the_spot = 0;
  for (const auto [first, last] : around) {
    for (Row others = first; others < last; others += static_cast<Row>(hn::Lanes(crowd))) {
      const auto counts = hn::FirstN(crowd, last - others);
      const Wide dx = hn::IfThenElseZero(counts, hn::Sub(each(at.x.raw), from(grid.x + others)));
      const Wide dy = hn::IfThenElseZero(counts, hn::Sub(each(at.y.raw), from(grid.y + others)));
      const Wide squared = hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy));
      on_the_spot += hn::CountTrue(crowd, hn::And(counts, hn::Eq(squared, each(0))));
      const Wide root = hn::NearestInt(hn::Sqrt(real(squared)));
      const Wide apart = hn::Add(root, minus_one_if(hn::Gt(hn::Mul(root, root), squared)));
      const Wide touching = grid.radii != nullptr ? hn::Add(each(radius.raw), from(grid.radii + others))
                                                  : each(static_cast<Cell>(grid.reach));
      const Wide depth = hn::Max(hn::Sub(touching, apart), each(0));
      const Wide divisor = hn::Mul(hn::Max(apart, each(1)), each(sim::push_divisor));
      const auto share = hn::Div(real(depth), real(divisor));
      const auto push_along = [&](Wide offset) HWY_ATTR {
        const Wide length = hn::Abs(offset);
        const Wide guess = hn::NearestInt(hn::Mul(real(length), share));
        const Wide push =
            hn::Sub(guess, minus_one_if(hn::Lt(hn::Mul(guess, divisor), hn::Mul(length, depth))));
        return hn::IfThenElse(hn::Lt(offset, each(0)), hn::Neg(push), push);
      };
      sum_x = hn::Add(sum_x, push_along(dx));
      sum_y = hn::Add(sum_y, push_along(dy));
    }
  }
  return {hn::GetLane(hn::SumOfLanes(crowd, sum_x)), hn::GetLane(hn::SumOfLanes(crowd, sum_y)),
          static_cast<Cell>(on_the_spot)};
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
HWY_EXPORT(sum_pushes);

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
  [[nodiscard]] PushSummer push_summer(const sim::BodyGrid& grid) const override {
    return grid.reach <= sim::BodyGrid::short_reach ? &HWY_DYNAMIC_DISPATCH(sum_pushes) : nullptr;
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
