#include "space/unit_finder.hpp"

#include <algorithm>
#include <ranges>

#include "numbers/chunks.hpp"
#include "numbers/geometry.hpp"
#include "world/world.hpp"

namespace phalanx::sim {
namespace {

/// A team has one tree or, where units change sides, a second for those of its units that have.
std::size_t count_trees(const World& world) {
  return std::size_t{world.teams.rows()} * (world.rules.converts ? 2 : 1);
}

Row tree_of(const World& world, Row unit) {
  const Team team = world.units.team[unit];
  return world.team_row(team) + (world.units.allegiance[unit] != team ? world.teams.rows() : 0);
}

/// Calls `visit(tree, is_mixed)` for each tree that may have units on a side, in the order that breaks ties.
/// Not all units of a mixed tree are on that side.
template <class Visit>
void for_each_tree(const World& world, std::span<const PointTree> trees, Team own, Side side, Visit visit) {
  for (const Row steps : world.steps_to(side)) visit(trees[world.team_after(own, steps)], false);
  for (Row steps = 0; world.rules.converts && steps < world.teams.rows(); ++steps) {
    const PointTree& tree = trees[world.teams.rows() + world.team_after(own, steps)];
    if (!tree.entries().empty()) visit(tree, true);
  }
}

/// Drops those from `first` on that are not on the side, and sorts the rest.
void tidy_found(const World& world, List<Row>& rows, std::ptrdiff_t first, Team own, Side side) {
  if (world.rules.converts) {
    const auto is_other = [&](Row row) { return !world.units.is_on_side(row, own, side); };
    rows.erase(std::remove_if(rows.begin() + first, rows.end(), is_other), rows.end());
  }
  std::ranges::sort(rows.begin() + first, rows.end());
}

template <class Rows>
void plant(const World& world, Rows&& rows, std::vector<PointTree>& trees) {
  trees.resize(count_trees(world));
  for (PointTree& tree : trees) tree.entries().clear();
  std::size_t count = 0;
  for (const Row row : std::forward<Rows>(rows)) {
    trees[tree_of(world, row)].entries().push_back({world.units.position(row), row});
    ++count;
  }
  world.executor->share(count * cells_a_unit, trees.size(), [&](std::size_t team) {
    trees[team].build();
    trees[team].fit_radii(world.units.value(AttributeId::radius));
  });
}

void follow(const World& world, std::vector<UnitId>& members, PointTree& tree) {
  std::vector<PointTree::Entry>& entries = tree.entries();
  entries.resize(members.size());
  const Places places = world.units.places();
  std::size_t living = 0;
  for (const UnitId unit : members) {
    const Row row = world.row_of(unit);
    if (row == no_row) continue;
    members[living] = unit;
    entries[living++] = {places[row], row};
  }
  members.resize(living);
  entries.resize(living);
  const bool keeps_order = tree.refit();
  tree.fit_radii(world.units.value(AttributeId::radius));
  if (keeps_order) return;
  std::ranges::transform(entries, members.begin(),
                         [&](const auto& entry) { return world.units.id[entry.row]; });
}

}  // namespace

void UnitFinder::follow_all(const World& world) {
  const UnitTable& units = world.units;
  if (std::exchange(lineup_edition_, world.lineup_edition) != world.lineup_edition) {
    members_.clear();
    last_member_ = UnitId::none;
  }
  trees_.resize(count_trees(world));
  members_.resize(count_trees(world));
  for (Row row = world.first_row_after(last_member_); row < units.rows(); ++row) {
    last_member_ = units.id[row];
    members_[tree_of(world, row)].push_back(last_member_);
  }
  world.executor->share(units.rows() * cells_a_unit, trees_.size(),
                        [&](std::size_t team) { follow(world, members_[team], trees_[team]); });
}

void UnitFinder::index_all(const World& world, bool only_targets) {
  if (std::exchange(has_all_, true)) return;
  // With two teams, a target that any enemy sees is seen by all.
  is_all_seen_ = only_targets && world.teams.rows() <= 2;
  if (!only_targets) {
    follow_all(world);
    return;
  }
  const bool has_fog = world.has_fog();
  const View<std::uint32_t> seen_by = world.units.seen_by.view();
  const View<Team> sides = world.units.allegiance.view();
  const auto is_target = [&](Row row) {
    const bool is_unseen = has_fog && (seen_by[row] & ~sight_bit(sides[row])) == 0;
    return !is_unseen && world.units.draws_fire(row);
  };
  plant(world, std::views::iota(Row{0}, world.units.rows()) | std::views::filter(is_target), trees_);
}

void UnitFinder::index(const World& world, std::span<const Row> rows) {
  plant(world, rows, trees_);
  has_all_ = false;
  is_all_seen_ = false;
}

Row UnitFinder::nearest(const World& world, Row seeker, Point to, std::optional<Fixed> within, Side side,
                        const PointTree::Filter& accepts) const {
  Row found = no_row;
  std::int64_t furthest = within ? squared(*within) : wide_max;
  const Team own = world.units.allegiance[seeker];
  const auto counts = [&](Row row) {
    return world.units.is_on_side(row, own, side) && world.is_seen_by(own, row) && (!accepts || accepts(row));
  };
  for_each_tree(world, trees_, own, side, [&](const PointTree& tree, bool is_mixed) {
    PointTree::Nearest best{furthest};
    if (is_mixed || (world.has_fog() && !is_all_seen_)) {
      tree.find_nearest(world.metric, to, seeker, best, std::cref(counts));
    } else {
      tree.find_nearest(world.metric, to, seeker, best, accepts);
    }
    if (best.row == no_row) return;
    found = best.row;
    furthest = best.distance_squared - 1;
  });
  return found;
}

List<Row> UnitFinder::bodies_within(const World& world, Team own, Point of, Fixed margin, Side side) const {
  List<Row> rows(world.pool);
  const auto add = [&](Row row) { rows.push_back(row); };
  for_each_tree(world, trees_, own, side, [&](const PointTree& tree, bool /*is_mixed*/) {
    const std::ptrdiff_t before = std::ssize(rows);
    tree.find_bodies(of, margin, world.units.value(AttributeId::radius), std::cref(add));
    tidy_found(world, rows, before, own, side);
  });
  return rows;
}

Row UnitFinder::nearest_body(const World& world, Row seeker, Point to, Fixed margin, Side side,
                             const PointTree::Filter& accepts) const {
  std::tuple best(wide_max, Row{0}, no_row);
  const Team own = world.units.allegiance[seeker];
  Row nth = 0;
  for_each_tree(world, trees_, own, side, [&](const PointTree& tree, bool is_mixed) {
    const auto compare = [&](Row row) {
      if (row != seeker && (!is_mixed || world.units.is_on_side(row, own, side)) &&
          world.is_seen_by(own, row) && (!accepts || accepts(row)))
        best = std::min(best, std::tuple(distance_squared(to, world.units.position(row)), nth, row));
    };
    tree.find_bodies(to, margin, world.units.value(AttributeId::radius), std::cref(compare));
    ++nth;
  });
  return std::get<2>(best);
}

List<std::optional<EnemyArea>> UnitFinder::enemy_areas(const World& world) const {
  List<std::optional<EnemyArea>> areas(world.teams.rows(), std::nullopt, world.pool);
  // A tree's spread serves every enemy alike, unless they see different parts of it.
  const bool differ = world.has_fog() || world.rules.converts;
  for (Row own = 0; own < areas.size(); ++own) {
    const Team team = world.teams.id[own];
    Spread enemies;
    for_each_tree(world, trees_, team, Side::enemies, [&](const PointTree& tree, bool /*is_mixed*/) {
      if (!differ) enemies.add(tree.spread());
      for (const PointTree::Entry& entry :
           std::span(tree.entries()).first(differ ? tree.entries().size() : 0)) {
        if (world.units.allegiance[entry.row] != team && world.is_seen_by(team, entry.row))
          enemies.add({1, entry.at.x.raw, entry.at.y.raw, entry.at, entry.at});
      }
    });
    if (enemies.count == 0) continue;
    const Point centre =
        within_field(divide_down(enemies.x, enemies.count), divide_down(enemies.y, enemies.count));
    areas[own] = {centre, squared(std::max(centre.x - enemies.low.x, enemies.high.x - centre.x)) +
                              squared(std::max(centre.y - enemies.low.y, enemies.high.y - centre.y))};
  }
  return areas;
}

List<Row> UnitFinder::all_within(const World& world, Team own, Point of, std::optional<Fixed> within,
                                 Side side) const {
  List<Row> rows(world.pool);
  for_each_tree(world, trees_, own, side, [&](const PointTree& tree, bool /*is_mixed*/) {
    const std::ptrdiff_t before = std::ssize(rows);
    tree.find_all(world.metric, of, within ? squared(*within) : wide_max, rows);
    tidy_found(world, rows, before, own, side);
  });
  return rows;
}

}  // namespace phalanx::sim
