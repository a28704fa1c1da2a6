#include <algorithm>

#include "phalanx/sim/keys.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::sim {

MapCell Field::cell(const Catalog& catalog) const {
  declare({ValueForm::Kind::cell, 0, limits::max_map_side - 1});
  if (!expect(Node::Kind::list, "a column and a row, such as [1, 2]")) return {};
  if (!catalog.map) {
    error("names a cell, but there is no [map]");
    return {};
  }
  if (node_->children.size() != 2) {
    error("must have two numbers, a column and a row, not " + std::to_string(node_->children.size()));
    return {};
  }
  const std::vector<Field> pair = list();
  const MapCell cell{pair[0].integer(-limits::max_value, limits::max_value, 0),
                     pair[1].integer(-limits::max_value, limits::max_value, 0)};
  // A map that could not be read has had its own error.
  if (catalog.map->contains(cell) || catalog.map->cells.empty()) return cell;
  error("is outside the map, whose cells run from [0, 0] to [" + std::to_string(catalog.map->width - 1) +
        ", " + std::to_string(catalog.map->height - 1) + "]");
  return {};
}

Point Field::position(const Catalog& catalog, Point fallback) const {
  if (!is(Node::Kind::table)) return point(fallback);
  Keys keys(*this, quote(name_), "cell");
  const MapCell named =
      keys.required("cell", "The centre of the map's cell [column, row], counted from [0, 0].").cell(catalog);
  keys.reject_unknown();
  return catalog.map ? catalog.map->centre(named) : fallback;
}

std::pair<Point, Point> read_rectangle(const Field& from, const Field& to, const Catalog& catalog) {
  Point low{Fixed::highest(), Fixed::highest()};
  Point high{Fixed::lowest(), Fixed::lowest()};
  const auto take_in = [&](Point point, Fixed across, Fixed down) {
    low = {std::min(low.x, point.x - across), std::min(low.y, point.y - down)};
    high = {std::max(high.x, point.x + across), std::max(high.y, point.y + down)};
  };
  for (const Field* corner : {&from, &to}) {
    const Point at = corner->position(catalog);
    if (!corner->is(Node::Kind::table) || !catalog.map) {
      take_in(at, {}, {});
      continue;
    }
    const Grid& grid = *catalog.map;
    for (const std::int32_t row : {0, 1}) {
      take_in({grid.centre({grid.cell_at(at).column, row}).x, at.y}, {grid.cell_size.raw / 2 - 1},
              {grid.row_height().raw / 2 - 1});
    }
  }
  return {low, high};
}

}  // namespace phalanx::sim
