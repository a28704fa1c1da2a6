#include "phalanx/sim/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "numbers/geometry.hpp"
#include "phalanx/sim/result.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::sim {

static_assert(std::endian::native == std::endian::little, "columns are hashed as they lie in memory");

Row BodyGrid::first_from(std::uint64_t key) const {
  return static_cast<Row>(std::ranges::lower_bound(bodies, bodies + count, key, {}, &Body::key) - bodies);
}

std::uint64_t Kernels::hash(std::span<const Cell> cells) const {
  return hash_bytes({reinterpret_cast<const char*>(cells.data()), cells.size_bytes()});
}

std::size_t Kernels::find_at_most(std::span<const Cell> cells, Cell limit, Row* found) const {
  std::size_t count = 0;
  for (Row row = 0; row < cells.size(); ++row) {
    found[count] = row;
    count += cells[row] <= limit ? 1 : 0;
  }
  return count;
}

std::size_t Kernels::find_changed(std::span<const Cell> before, std::span<const Cell> after,
                                  Row* found) const {
  std::size_t count = 0;
  for (Row row = 0; row < before.size(); ++row) {
    found[count] = row;
    count += before[row] != after[row] ? 1 : 0;
  }
  return count;
}

void Kernels::find_pairs(const BodyGrid& grid, Row first, Row last, const PairVisitor& visit) const {
  constexpr std::size_t batch = 256;
  std::array<Row, batch> earlier;
  std::array<Row, batch> later;
  std::size_t count = 0;
  const auto flush = [&] { visit({earlier.data(), count}, {later.data(), count}); };
  const auto pair_up_to = [&](Row body, Row other, std::uint64_t last_key) {
    const Point at{{grid.x[body]}, {grid.y[body]}};
    for (; grid.bodies[other].key <= last_key; ++other) {
      earlier[count] = body;
      later[count] = other;
      const std::int64_t apart_squared = distance_squared(at, {{grid.x[other]}, {grid.y[other]}});
      count += magnitude(apart_squared) < magnitude(grid.reach) * magnitude(grid.reach) ? 1 : 0;
      if (count < batch) continue;
      flush();
      count = 0;
    }
  };

  Row below = grid.first_from(grid.bodies[first].key + grid.cells_a_line - 1);
  for (Row body = first; body < last; ++body) {
    const std::uint64_t key = grid.bodies[body].key;
    while (grid.bodies[below].key < key + grid.cells_a_line - 1) ++below;
    pair_up_to(body, body + 1, key + 1);
    pair_up_to(body, below, key + grid.cells_a_line + 1);
  }
  flush();
}

}  // namespace phalanx::sim
