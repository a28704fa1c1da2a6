#include "sim/random_map.hpp"

#include <algorithm>

namespace phalanx::sim::testing {
namespace {

/// On hexes an odd row has one cell fewer to mirror, and so ends in wall.
std::int32_t mirrored_column(const Grid& grid, MapCell cell) {
  return grid.width - 1 - cell.column - (grid.is_hex() ? cell.row % 2 : 0);
}

}  // namespace

std::string point_text(Point point) { return "[" + to_string(point.x) + ", " + to_string(point.y) + "]"; }

RandomMap::RandomMap(Dice& dice, const Options& options) : options_(options) {
  grid_.shape = dice.one_in(3) ? GridShape::hex : GridShape::square;
  grid_.movement = dice.one_in(2) ? Movement::cells : Movement::free;
  grid_.steps = dice.one_in(2) ? 8 : 4;
  grid_.width = dice.between(9, options.most_cells_a_side);
  grid_.height = dice.between(7, options.most_cells_a_side);
  grid_.cell_size = {std::stoi(dice.pick({"1000", "1000", "1000", "1500", "802"}))};
  grid_.origin = {Fixed::whole(options.middle) - Fixed{grid_.cell_size.raw / 2} * (grid_.width - 1),
                  Fixed::whole(dice.between(-6, -2))};
  if (!options.is_symmetric) grid_.origin.x += Fixed{dice.between(-900, 900)};

  rows_.assign(static_cast<std::size_t>(grid_.height),
               std::string(static_cast<std::size_t>(grid_.width), '.'));
  const std::string symbols = options.has_only_walls ? "####~=" : "####~~=wws|";
  for (std::int32_t left = grid_.width * grid_.height / dice.between(7, 20); left > 0; --left) {
    const char symbol = symbols[dice.between(0, static_cast<std::int32_t>(symbols.size()) - 1)];
    MapCell cell{dice.between(0, grid_.width - 1), dice.between(0, grid_.height - 1)};
    const MapCell way{dice.between(-1, 1), dice.between(0, 1)};
    for (std::int32_t length = dice.between(1, 5); length > 0 && grid_.contains(cell); --length) {
      rows_[cell.row][cell.column] = symbol;
      cell = {cell.column + way.column, cell.row + way.row};
    }
  }
  for (MapCell cell; options.is_symmetric && cell.row < grid_.height; ++cell.row) {
    for (cell.column = grid_.width / 2; cell.column < grid_.width; ++cell.column) {
      const std::int32_t other = mirrored_column(grid_, cell);
      rows_[cell.row][cell.column] = other < 0 ? 'v' : rows_[cell.row][other];
    }
  }
}

Point RandomMap::take_place(Dice& dice) {
  const std::int32_t last_column = options_.is_symmetric ? grid_.width / 2 - 2 : grid_.width - 1;
  while (true) {
    const MapCell cell{dice.between(0, last_column), dice.between(0, grid_.height - 1)};
    if (std::ranges::count(taken_, cell) > 0) continue;
    taken_.push_back(cell);
    rows_[cell.row][cell.column] = '.';
    if (options_.is_symmetric) rows_[cell.row][mirrored_column(grid_, cell)] = '.';
    return grid_.centre(cell);
  }
}

std::string RandomMap::text(bool reflected) const {
  std::string text = "[map]\ngrid = '" + std::string(grid_shape_names[index(grid_.shape)]) +
                     "'\nmovement = '" + std::string(movement_names[index(grid_.movement)]) +
                     "'\ncell_size = " + to_string(grid_.cell_size);
  if (!grid_.is_hex() && grid_.movement == Movement::cells)
    text += "\nsteps = " + std::to_string(grid_.steps);
  // The odd rows of reflected hexes would lie to the left, so the even ones begin a cell later. No action
  // changes the void that fills the gaps.
  const std::int32_t last = grid_.is_hex() ? grid_.width : grid_.width - 1;
  text +=
      "\norigin = " + point_text({reflected ? -grid_.centre({last, 0}).x : grid_.origin.x, grid_.origin.y});
  text += "\nrows = [\n";
  for (std::size_t number = 0; number < rows_.size(); ++number) {
    std::string row = rows_[number];
    if (reflected) std::ranges::reverse(row);
    if (reflected && grid_.is_hex()) row.insert(number % 2 == 0 ? 0 : row.size(), "v");
    text += "'" + row + "',\n";
  }
  return text + R"(]
[terrain]
void = { symbol = 'v', blocks = ['move', 'sight', 'projectile'] }
mud = { symbol = '~', cost = 2.5, effect = 'wet' }
road = { symbol = '=', cost = 0.5 }
water = { symbol = 'w', blocks = ['move'] }
smoke = { symbol = 's', blocks = ['sight'] }
glass = { symbol = '|', blocks = ['projectile'] }
[effect.wet]
)";
}

}  // namespace phalanx::sim::testing
