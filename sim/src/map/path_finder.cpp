#include "phalanx/sim/path_finder.hpp"

#include "map/path_search.hpp"

namespace phalanx::sim {
namespace {

TerrainMap with_free_movement(TerrainMap map) {
  map.movement = Movement::free;
  return map;
}

}  // namespace

struct PathFinder::Impl {
  explicit Impl(const TerrainMap& given) : map(with_free_movement(given)) {}

  TerrainMap map;
  Board board{map};
  NavGrid grid{board, NavGrid::kind_of(board, board.mover(0, {}, 1))};
  PathSearch search;
};

PathFinder::PathFinder(const TerrainMap& map) : impl_(std::make_unique<Impl>(map)) {}
PathFinder::PathFinder(PathFinder&& other) noexcept = default;
PathFinder& PathFinder::operator=(PathFinder&& other) noexcept = default;
PathFinder::~PathFinder() = default;

std::optional<std::int64_t> PathFinder::cost(MapCell from, MapCell to) {
  const NavGrid& grid = impl_->grid;
  if (!impl_->map.admits(from) || !impl_->map.admits(to) || grid.regions().of(from) != grid.regions().of(to))
    return std::nullopt;
  return impl_->search.find(grid, {from, to}).cost / (PathSearch::step_cost / 1'000'000);
}

}  // namespace phalanx::sim
