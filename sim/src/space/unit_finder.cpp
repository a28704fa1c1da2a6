#include "space/unit_finder.hpp"

#include <algorithm>
#include <ranges>

#include "arithmetic.hpp"
#include "chunks.hpp"
#include "world.hpp"

namespace phalanx::sim {
namespace {

/// How many teams after the seeker's own those on a side come.
auto steps_to(const World& world, Side side) {
  return std::views::iota(Row{side == Side::enemies ? 1U : 0U},
                          side == Side::allies ? Row{1} : world.teams.rows());
}

template <class Rows>
void plant(const World& world, Rows&& rows, std::vector<PointTree>& trees) {
  trees.resize(world.teams.rows());
  for (PointTree& tree : trees) tree.entries().clear();
  std::size_t count = 0;
  for (const Row row : std::forward<Rows>(rows)) {
    trees[world.team_row(world.units.team[row])].entries().push_back({world.units.position(row), row});
    ++count;
  }
  world.executor->share(count * cells_a_unit, trees.size(), [&](std::size_t team) { trees[team].build(); });
}

void follow(const World& world, std::vector<UnitId>& members, PointTree& tree) {
  std::vector<PointTree::Entry>& entries = tree.entries();
  entries.resize(members.size());
  const Places places = world.units.places();
  std::size_t living = 0;
  for (const UnitId unit : members) {
    const Row row = world.unit_rows[index(unit)];
    if (row == no_row) continue;
    members[living] = unit;
    entries[living++] = {places[row], row};
  }
  members.resize(living);
  entries.resize(living);
  if (tree.refit()) return;
  std::ranges::transform(entries, members.begin(),
                         [&](const auto& entry) { return world.units.id[entry.row]; });
}

}  // namespace

void UnitFinder::follow_all(const World& world) {
  const UnitTable& units = world.units;
  trees_.resize(world.teams.rows());
  members_.resize(world.teams.rows());
  Row newest = units.rows();
  while (newest > 0 && units.id[newest - 1] > last_member_) --newest;
  for (; newest < units.rows(); ++newest) {
    last_member_ = units.id[newest];
    members_[world.team_row(units.team[newest])].push_back(last_member_);
  }
  world.executor->share(units.rows() * cells_a_unit, trees_.size(),
                        [&](std::size_t team) { follow(world, members_[team], trees_[team]); });
}

void UnitFinder::index_all(const World& world, bool only_targets) {
  if (std::exchange(has_all_, true)) return;
  if (!only_targets) {
    follow_all(world);
    return;
  }
  const auto is_target = [&](Row row) { return !world.units.is_blocked(row, Control::targeting); };
  plant(world, std::views::iota(Row{0}, world.units.rows()) | std::views::filter(is_target), trees_);
}

void UnitFinder::index(const World& world, std::span<const Row> rows) {
  plant(world, rows, trees_);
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

List<Row> UnitFinder::all_within(const World& world, Team own, Point of, std::optional<Fixed> within,
                                 Side side) const {
  List<Row> rows(world.pool);
  for (const Row steps : steps_to(world, side)) {
    const std::ptrdiff_t before = std::ssize(rows);
    trees_[world.team_after(own, steps)].find_all(of, within ? squared(*within) : wide_max, rows);
    std::ranges::sort(rows.begin() + before, rows.end());
  }
  return rows;
}

}  // namespace phalanx::sim
