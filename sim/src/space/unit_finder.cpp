#include "space/unit_finder.hpp"

#include <algorithm>
#include <ranges>

#include "arithmetic.hpp"
#include "world.hpp"

namespace phalanx::sim {
namespace {

/// How many teams after the seeker's own those on a side come.
auto steps_to(const World& world, Side side) {
  return std::views::iota(Row{side == Side::enemies ? 1U : 0U},
                          side == Side::allies ? Row{1} : world.teams.rows());
}

}  // namespace

template <class Rows>
void UnitFinder::build(const World& world, const Rows& rows) {
  constexpr std::size_t units_worth_sharing = 4096;
  trees_.resize(world.teams.rows());
  for (PointTree& tree : trees_) tree.clear();
  for (const Row row : rows)
    trees_[world.team_row(world.units.team[row])].add(world.units.position(row), row);
  const Executor& executor = rows.size() >= units_worth_sharing ? *world.executor : serial_executor;
  executor.run(trees_.size(), [&](std::size_t team) { trees_[team].build(); });
}

void UnitFinder::index_all(const World& world, bool only_targets) {
  if (std::exchange(has_all_, true)) return;
  const auto rows = std::views::iota(Row{0}, world.units.rows());
  if (!only_targets) {
    build(world, rows);
    return;
  }
  std::vector<Row> targets;
  std::ranges::copy_if(rows, std::back_inserter(targets),
                       [&](Row row) { return !world.units.is_blocked(row, Control::targeting); });
  build(world, targets);
}

void UnitFinder::index(const World& world, std::span<const Row> rows) {
  build(world, rows);
  has_all_ = false;
}

Row UnitFinder::nearest(const World& world, Row seeker, Point to, std::optional<Fixed> within,
                        Side side) const {
  Row found = no_row;
  std::int64_t furthest = within ? squared(*within) : wide_max;
  for (const Row steps : steps_to(world, side)) {
    PointTree::Nearest best{furthest};
    trees_[world.team_after(world.units.team[seeker], steps)].find_nearest(to, seeker, best);
    if (best.row == no_row) continue;
    found = best.row;
    furthest = best.distance_squared - 1;
  }
  return found;
}

Row UnitFinder::first_within(const World& world, Row seeker, Fixed within, Side side) const {
  PointTree::Nearest best{squared(within)};
  for (const Row steps : steps_to(world, side)) {
    trees_[world.team_after(world.units.team[seeker], steps)].find_first(world.units.position(seeker), seeker,
                                                                         best);
    if (best.row != no_row) break;
  }
  return best.row;
}

std::vector<Row> UnitFinder::all_within(const World& world, Team own, Point of, std::optional<Fixed> within,
                                        Side side) const {
  std::vector<Row> rows;
  for (const Row steps : steps_to(world, side)) {
    const std::ptrdiff_t before = std::ssize(rows);
    trees_[world.team_after(own, steps)].find_all(of, within ? squared(*within) : wide_max, rows);
    std::ranges::sort(rows.begin() + before, rows.end());
  }
  return rows;
}

}  // namespace phalanx::sim
