#include "space/team_sight.hpp"

#include "space/distance.hpp"
#include "space/space.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {

void TeamSight::Watchers::gather(const World& world, Team team, AttributeId reach) {
  const UnitTable& units = world.units;
  tree.entries().clear();
  furthest = {};
  for (Row unit = 0; reach != AttributeId::none && unit < units.rows(); ++unit) {
    if (units.allegiance[unit] != team || units.value(reach)[unit] <= Fixed{}) continue;
    tree.entries().push_back({units.position(unit), unit});
    furthest = std::max(furthest, units.value(reach)[unit]);
  }
  tree.build();
}

bool TeamSight::Watchers::reach(const World& world, AttributeId attribute, Point point,
                                TerrainSet obstacles) const {
  if (tree.entries().empty()) return false;
  const auto reaches_it = [&](Row unit) {
    const Point eye = world.units.position(unit);
    return is_within(world, eye, point, world.units.value(attribute)[unit]) &&
           has_line_to(world, eye, point, obstacles);
  };
  PointTree::Nearest nearest{squared(furthest)};
  tree.find_nearest(world.metric, point, no_row, nearest, std::cref(reaches_it));
  return nearest.row != no_row;
}

void TeamSight::light(const CellRun& run) {
  const auto first = static_cast<std::uint32_t>(run.first);
  const auto last = static_cast<std::uint32_t>(run.last);
  std::uint32_t* word = &cells_[word_of({run.first, run.row})];
  std::uint32_t bits = ~0U << first % 32U;
  for (std::uint32_t left = last / 32 - first / 32; left > 0; --left) *word++ |= std::exchange(bits, ~0U);
  *word |= bits & ~0U >> (31U - last % 32U);
}

void TeamSight::note_cells(World& world) const {
  SeenCellTable& table = world.fog_tables->seen_cells;
  List<std::array<Cell, 5>> added(world.pool);
  auto [row, end] = table.table().find_rows(std::array{number(team_)});
  const auto place_of = [&](Row each) {
    return each < end ? word_of({table.word[each] * 32, table.row[each]}) : cells_.size();
  };
  for (std::size_t word = 0, listed = place_of(row); word < cells_.size(); ++word) {
    if (word == listed) {
      table.now.set(row, cells_[word]);
      table.ever.set(row, table.ever[row] | cells_[word]);
      listed = place_of(++row);
    } else if (const auto bits = std::bit_cast<Cell>(cells_[word]); bits != 0) {
      added.push_back({number(team_), static_cast<Cell>(word / words_a_row_),
                       static_cast<Cell>(word % words_a_row_), bits, bits});
    }
  }
  insert_keys(world.pool, table.table(), added);
}

void TeamSight::look_at_cells(World& world, FieldsOfView& fields) {
  const Board& board = *world.board;
  const UnitTable& units = world.units;
  List<FieldsOfView::Id> used(world.pool);
  for (Row unit = 0; unit < units.rows(); ++unit) {
    if (units.allegiance[unit] != team_) continue;
    const MapCell cell = board.cell_at(units.position(unit), world.facing_of(units.team[unit]));
    if (!board.contains(cell)) continue;
    // It sees at least whatever it could walk into.
    const Fixed least = board.on_cells() ? Fixed{} : units.value(AttributeId::radius)[unit] + board.cell_size;
    const FieldsOfView::Id field =
        fields.find(board, cell, std::max(units.value(AttributeId::vision)[unit], least));
    if (field >= is_listed_.size()) is_listed_.resize(2 * fields.size());
    if (std::exchange(is_listed_[field], 1) == 0) used.push_back(field);
  }
  for (const FieldsOfView::Id field : used) is_listed_[field] = 0;
  if (std::exchange(edition_, fields.edition()) == fields.edition() && std::ranges::equal(used, fields_))
    return;
  fields_.assign(used.begin(), used.end());
  words_a_row_ = static_cast<std::size_t>(board.width + 31) / 32;
  cells_.assign(words_a_row_ * static_cast<std::size_t>(board.height), 0);
  for (const FieldsOfView::Id field : used) {
    for (const CellRun& run : fields.runs(field)) light(run);
  }
  note_cells(world);
}

void TeamSight::look(World& world, Space& space, Team team) {
  const UnitTable& units = world.units;
  team_ = team;
  if (world.board) {
    look_at_cells(world, space.map->fields_of_view);
  } else {
    by_vision_.gather(world, team, AttributeId::vision);
  }
  by_true_sight_.gather(
      world, team,
      (world.rules.blocks & bit(Control::sight)) != 0 ? world.rules.true_sight : AttributeId::none);
  const std::span<const Cell> visions = units.value(AttributeId::vision).cells();
  const Fixed margin = world.board ? world.board->cell_size * 2 : Fixed{};
  is_short_sighted_ = !visions.empty() && !spans_any_two(world, Fixed{std::ranges::min(visions)} - margin);
}

bool TeamSight::sees(const World& world, Point point, std::int32_t facing) const {
  if (!world.board) return by_vision_.reach(world, AttributeId::vision, point, 0);
  const MapCell cell = world.board->cell_at(point, facing);
  return !world.board->is_among(cell, world.board->blocking(Blocks::sight)) && sees(cell);
}

bool TeamSight::sees_unit(const World& world, const Space& space, Row unit) const {
  const UnitTable& units = world.units;
  const Point at = units.position(unit);
  const std::int32_t facing = world.facing_of(units.team[unit]);
  const bool is_in_view = sees(world, at, facing);
  const TerrainSet obstacles = world.board ? world.board->blocking(Blocks::sight) : 0;
  if (is_in_view && (!units.is_blocked(unit, Control::sight) ||
                     by_true_sight_.reach(world, world.rules.true_sight, at, obstacles)))
    return true;
  // Nothing hides a unit from one that it touches, since they would push each other.
  const auto could_touch = [&] {
    if (is_in_view || is_short_sighted_) return true;
    if (!world.board) return false;
    const MapCell cell = world.board->cell_at(at, facing);
    const bool is_large = world.largest_radius.wide() * 2 > world.board->cell_size.raw;
    return (world.board->contains(cell) && sees(cell)) ||
           (world.on_cells() ? world.map_tables->walkers.rival[unit] != UnitId::none
                             : is_large || world.board->openness(cell) <= 2);
  };
  return could_touch() &&
         !touched_by(world, space.finder_for(world, false), team_, unit, at, Side::allies).empty();
}

}  // namespace phalanx::sim
