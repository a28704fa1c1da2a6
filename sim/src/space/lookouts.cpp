#include "space/lookouts.hpp"

#include <cstdlib>

namespace phalanx::sim {

namespace {

void prefetch([[maybe_unused]] std::span<const CellRun> field) {
#ifdef __GNUC__
  constexpr std::size_t runs_a_cache_line = 64 / sizeof(CellRun);
  for (std::size_t run = 0; run < field.size(); run += runs_a_cache_line) __builtin_prefetch(&field[run]);
#endif
}

}  // namespace

void Lookouts::leave_field(Lookout& lookout) {
  if (lookout.field != no_field) left_.push_back(std::exchange(lookout.field, no_field));
}

void Lookouts::line_up(const UnitTable& units, Team team) {
  const View<UnitId> ids = units.id.view();
  const View<Team> sides = units.allegiance.view();
  lookouts_.swap(earlier_);
  lookouts_.clear();
  auto known = earlier_.begin();
  for (Row row = 0, rows = units.rows(); row < rows; ++row) {
    if (sides[row] != team) continue;
    while (known != earlier_.end() && known->unit < ids[row]) leave_field(*known++);
    lookouts_.push_back(known != earlier_.end() && known->unit == ids[row] ? *known++ : Lookout{ids[row]});
    lookouts_.back().row = row;
  }
  while (known != earlier_.end()) leave_field(*known++);
}

/// Lists the lookouts that may need another field, and takes the old one from them.
List<Lookouts::Move> Lookouts::find_moves(const World& world) {
  const Board& board = *world.board;
  const Places places = world.units.places();
  const View<Fixed> visions = world.units.value(AttributeId::vision).view();
  const View<Fixed> radii = world.units.value(AttributeId::radius).view();
  const bool on_cells = board.on_cells();
  const Fixed cell_size = board.cell_size;
  // Whatever is nearer than these to a cell's centre lies in that cell, for either facing.
  const std::int64_t across = cell_size.raw / 2;
  const std::int64_t down = board.row_height().raw / (board.is_hex() ? 3 : 2);
  List<Move> moves(world.pool);
  for (Lookout& lookout : lookouts_) {
    const Point at = places[lookout.row];
    // It sees at least whatever it could walk into.
    const Fixed distance =
        std::max(visions[lookout.row], on_cells ? Fixed{} : radii[lookout.row] + cell_size);
    if (distance == lookout.distance && std::abs(at.x.wide() - lookout.centre.x.raw) < across &&
        std::abs(at.y.wide() - lookout.centre.y.raw) < down)
      continue;
    const MapCell cell = board.cell_at(at, world.facing_of(world.units.team[lookout.row]));
    leave_field(lookout);
    lookout.centre = board.centre(cell);
    lookout.distance = distance;
    if (board.contains(cell)) moves.push_back({&lookout, cell});
  }
  return moves;
}

/// A field that one lookout takes over from another changes nothing.
void Lookouts::relight(const World& world, const FieldsOfView& fields, std::span<const Move> moves) {
  if (users_.size() < fields.size()) users_.resize(2 * fields.size());
  List<std::pair<std::span<const CellRun>, std::int32_t>> changes(world.pool);
  for (const Move& move : moves) {
    if (users_[move.lookout->field]++ == 0) changes.emplace_back(fields.runs(move.lookout->field), 1);
  }
  for (const FieldsOfView::Id field : left_) {
    if (--users_[field] == 0) changes.emplace_back(fields.runs(field), -1);
  }
  constexpr std::size_t ahead = 4;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (i + ahead < changes.size()) prefetch(changes[i + ahead].first);
    cells_.add(changes[i].first, changes[i].second);
  }
}

// The fields of a large map are seldom in the cache. So each step has a short loop of its own, in which the
// processor waits for many of them at once.
bool Lookouts::look(const World& world, FieldsOfView& fields, Team team) {
  const bool afresh = std::exchange(fields_edition_, fields.edition()) != fields.edition();
  if (afresh) {
    cells_.reset(*world.board);
    lookouts_.clear();
    users_.clear();
  }
  left_.clear();
  const std::pair editions(world.units.id.edition(), world.units.allegiance.edition());
  if (std::exchange(lineup_editions_, editions) != editions || afresh) line_up(world.units, team);
  const List<Move> moves = find_moves(world);
  for (const auto [lookout, to] : moves) lookout->field = fields.find(*world.board, to, lookout->distance);
  relight(world, fields, moves);
  return afresh;
}

}  // namespace phalanx::sim
