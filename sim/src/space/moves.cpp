#include "space/moves.hpp"

#include "numbers/chunks.hpp"

namespace phalanx::sim {

void Moves::begin(const World& world) {
  destinations_.resize(world.units.rows());
  for_each_chunk(*world.executor, world.units.rows(), [&](std::size_t /*chunk*/, Row first, Row last) {
    const Places places = world.units.places();
    for (std::size_t row = first; row < last; ++row)
      destinations_[row] = {{places.x.cells[row]}, {places.y.cells[row]}};
  });
}

void Moves::commit(World& world) const {
  // In a turn few units move, and columns that are left alone need no hashing or diffing.
  if (world.rules.catalog.turns) {
    for (Row unit = 0; unit < world.units.rows(); ++unit) place(world, unit, destinations_[unit]);
    return;
  }
  const std::span<Cell> x = world.units.x.edit();
  const std::span<Cell> y = world.units.y.edit();
  for_each_chunk(*world.executor, x.size(), [&](std::size_t /*chunk*/, Row first, Row last) {
    const Point* destinations = destinations_.data();
    for (std::size_t unit = first; unit < last; ++unit) {
      x[unit] = destinations[unit].x.raw;
      y[unit] = destinations[unit].y.raw;
    }
  });
}

void Moves::place(World& world, Row unit, Point at) {
  world.units.x.set(unit, at.x);
  world.units.y.set(unit, at.y);
}

}  // namespace phalanx::sim
