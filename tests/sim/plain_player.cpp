#include "sim/plain_player.hpp"

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "map/sight.hpp"
#include "phalanx/sim/rules.hpp"

namespace phalanx::sim::testing {
namespace {

class PlainUnit {
 public:
  PlainUnit(const Battle& battle, const Board* board, Row unit)
      : units_(&battle.tables().units), board_(board), unit_(unit) {}

  [[nodiscard]] std::optional<Command> next() const {
    const Point here = units_->position(unit_);
    if (const Row enemy = nearest_enemy(here, true); enemy != no_row) {
      if (ap() < value(AttributeId::attack_ap) || value(AttributeId::attack) == Fixed{}) return std::nullopt;
      return Command{.kind = CommandKind::attack, .unit = units_->id[unit_], .target = units_->id[enemy]};
    }
    const Point to = board_ != nullptr ? walk_on_cells() : walk_straight();
    if (to == here) return std::nullopt;
    return Command{.kind = CommandKind::move, .unit = units_->id[unit_], .point = to};
  }

 private:
  [[nodiscard]] Fixed value(AttributeId attribute) const { return units_->value(attribute)[unit_]; }
  [[nodiscard]] Fixed ap() const { return units_->base(AttributeId::ap)[unit_]; }
  [[nodiscard]] bool is_enemy(Row other) const { return units_->team[other] != units_->team[unit_]; }

  [[nodiscard]] double distance(Point a, Point b) const {
    return board_ != nullptr ? static_cast<double>(board_->metric().steps_length(a, b))
                             : std::hypot(a.x.raw - b.x.raw, a.y.raw - b.y.raw);
  }

  [[nodiscard]] Row nearest_enemy(Point from, bool in_range) const {
    Row best = no_row;
    for (Row other = 0; other < units_->rows(); ++other) {
      const Point there = units_->position(other);
      if (!is_enemy(other) ||
          (best != no_row && distance(from, there) >= distance(from, units_->position(best))))
        continue;
      const bool is_seen =
          board_ == nullptr || is_line_clear(*board_, from, there, board_->blocking(Blocks::sight));
      if (!in_range || (is_seen && distance(from, there) <= value(AttributeId::range).raw)) best = other;
    }
    return best;
  }

  [[nodiscard]] Point walk_straight() const {
    const Point here = units_->position(unit_);
    const Row enemy = nearest_enemy(here, false);
    if (enemy == no_row) return here;
    const Point there = units_->position(enemy);
    const double whole = distance(here, there);
    const double length = std::min(whole - value(AttributeId::range).raw + 4,
                                   1000.0 * ap().raw / value(AttributeId::move_ap).raw - 4);
    if (length < 2) return here;
    const auto along = [&](Fixed from, Fixed to) {
      return from + Fixed::thousandths(std::lround((to - from).raw * length / whole));
    };
    return {along(here.x, there.x), along(here.y, there.y)};
  }

  [[nodiscard]] Row body_on(MapCell cell) const {
    for (Row other = 0; other < units_->rows(); ++other) {
      if (other != unit_ && board_->cell_at(units_->position(other)) == cell) return other;
    }
    return no_row;
  }

  /// Dijkstra's search for the nearest free cell to strike from. Each entry carries the last cell of its way
  /// that can be paid for.
  [[nodiscard]] Point walk_on_cells() const {
    const MapCell start = board_->cell_at(units_->position(unit_));
    std::set<std::tuple<Fixed, std::int32_t, std::int32_t, std::int32_t, std::int32_t>> open{
        {Fixed{}, start.row, start.column, start.row, start.column}};
    std::vector<bool> is_done(board_->map().cells.size());
    while (!open.empty()) {
      const auto [cost, row, column, stop_row, stop_column] = open.extract(open.begin()).value();
      const MapCell cell{column, row};
      if (is_done[board_->index_of(cell)]) continue;
      is_done[board_->index_of(cell)] = true;
      const bool is_free = body_on(cell) == no_row;
      const MapCell stop =
          is_free && cost * value(AttributeId::move_ap) <= ap() ? cell : MapCell{stop_column, stop_row};
      if (is_free && nearest_enemy(board_->centre(cell), true) != no_row) return board_->centre(stop);
      for (const MapCell next :
           {MapCell{column + 1, row}, {column - 1, row}, {column, row + 1}, {column, row - 1}}) {
        if (board_->is_among(next, board_->blocking(Blocks::move)) ||
            (body_on(next) != no_row && is_enemy(body_on(next))))
          continue;
        open.emplace(cost + board_->map()[board_->at(next)].cost, next.row, next.column, stop.row,
                     stop.column);
      }
    }
    return units_->position(unit_);
  }

  const UnitTable* units_;
  const Board* board_;
  Row unit_;
};

}  // namespace

Command plain_command(const Battle& battle, SeatId seat) {
  const Tables& tables = battle.tables();
  std::optional<Board> board;
  if (battle.rules().catalog.map) board.emplace(*battle.rules().catalog.map);
  for (Row unit = 0; unit < tables.units.rows(); ++unit) {
    const UnitId active = tables.clock.active_unit[0];
    if (tables.units.seat[unit] != seat || (active != UnitId::none && active != tables.units.id[unit]))
      continue;
    if (std::optional<Command> command = PlainUnit(battle, board ? &*board : nullptr, unit).next()) {
      command->seat = seat;
      return *command;
    }
  }
  return {.kind = CommandKind::end_turn, .seat = seat};
}

}  // namespace phalanx::sim::testing
