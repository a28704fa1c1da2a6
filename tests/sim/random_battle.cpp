#include "sim/random_battle.hpp"

#include <algorithm>
#include <map>

#include "phalanx/sim/rules.hpp"

namespace phalanx::sim::testing {
namespace {

Team team_of_side(std::int32_t side, bool reflected) { return Team{1 + (reflected ? 1 - side : side)}; }

/// None if the side has had no such place.
UnitId unit_at_place(const Battle& battle, Team team, std::int32_t place) {
  const RosterTable& roster = battle.tables().roster;
  for (Row row = 0; row < roster.rows(); ++row) {
    if (roster.team[row] == team && roster.place[row] == place) return roster.id[row];
  }
  return UnitId::none;
}

std::int64_t side_of(Cell team, bool reflected) { return team == 0 || !reflected ? team : 3 - team; }

std::int64_t name_of(const Tables& tables, Cell unit, bool reflected) {
  if (unit == 0) return 0;
  const auto row = static_cast<Row>(unit - 1);
  return side_of(number(tables.roster.team[row]), reflected) * 1'000'000 + tables.roster.place[row];
}

std::int64_t neutral(const Tables& tables, const ColumnSchema& column, Cell cell, bool reflected) {
  if (column.type == ColumnType::unit) return name_of(tables, cell, reflected);
  if (column.type == ColumnType::team) return side_of(cell, reflected);
  const bool along_x = column.name == "x" || column.name == "order_x" || column.name == "goal_x" ||
                       column.name == "facing" || column.name == "column";
  return along_x && reflected ? -cell : cell;
}

}  // namespace

RandomBattle::RandomBattle(std::uint64_t seed, Armies armies, std::int32_t middle)
    : seed_(seed),
      middle_(middle),
      mirrored_(armies == Armies::mirrored),
      turns_(!mirrored_ && seed % 4 == 0) {
  Dice dice(seed);
  rules_ = random_rules(dice, turns_, seed > on_a_map);
  if (seed > on_a_map) {
    draw_on_map(dice);
    return;
  }
  for (std::vector<Squad>& side : sides_) {
    for (int squad = 0; squad < 3; ++squad) {
      // Now and then a heap on one spot, which is more than can all push.
      const bool heap = dice.one_in(12);
      std::string keys = "unit = \"u" + std::to_string(dice.between(0, 2));
      keys += "\", columns = 2, count = " + std::to_string(heap ? 20 : dice.between(1, 4));
      keys += ", jitter = " + (heap ? "0" : dice.pick({"0", "0", "0.6"}));
      side.push_back({keys, dice.between(0, 6), heap ? 0 : dice.between(0, 2)});
    }
  }
  if (mirrored_) sides_[1] = sides_[0];
  // One roll a statement, since compilers differ on the order of a call's arguments.
  const std::string keys = "radius = 3, effect = \"e" + std::to_string(dice.between(0, 7)) + "\"";
  zones_.emplace_back(mirrored_ ? 0 : dice.between(-3, 3), keys);
}

void RandomBattle::draw_on_map(Dice& dice) {
  RandomMap& map = map_.emplace(dice, RandomMap::Options{mirrored_, middle_});
  for (std::vector<Squad>& side : std::span(sides_).first(mirrored_ ? 1 : 2)) {
    for (int squad = 0; squad < 6; ++squad) {
      std::string keys = "spacing = [0, 0], unit = \"u" + std::to_string(dice.between(0, 2)) + "\"";
      if (map.grid().movement == Movement::free)
        keys += dice.pick({"", "", ", count = 3, jitter = 0.6", ", count = 2"});
      side.push_back({.keys = keys, .at = map.take_place(dice)});
    }
  }
  if (!mirrored_) return;
  sides_[1] = sides_[0];
  for (Squad& squad : sides_[1]) squad.at.x = Fixed::whole(2 * middle_) - squad.at.x;
}

std::string RandomBattle::spawns(bool reflected) const {
  const std::int32_t flip = reflected ? -1 : 1;
  const auto squads = static_cast<std::int32_t>(sides_[0].size());
  std::string text;
  for (std::int32_t i = 0; i < 2 * squads; ++i) {
    const std::int32_t side = reflected ? 1 - i % 2 : i / squads;
    const Squad& squad = sides_[side][reflected ? i / 2 : i % squads];
    const std::int32_t sign = (side == 0 ? -1 : 1) * flip;
    text +=
        "{ " + squad.keys + ", team = " + std::to_string(number(team_of_side(side, reflected))) + ", at = ";
    text += map_ ? point_text({squad.at.x * flip, squad.at.y})
                 : "[" + std::to_string(squad.x * sign) + ", 0], spacing = [" +
                       std::to_string(squad.spacing * sign) + ", " + std::to_string(squad.spacing) + "]";
    text += " },\n";
  }
  return text;
}

std::string RandomBattle::scenario(bool reflected) const {
  const std::int32_t flip = reflected ? -1 : 1;
  std::string text = "ticks = 120\nteam_seeds = ";
  if (mirrored_) {
    text += "[7, 7]";
  } else {
    text += reflected ? "[8, 7]" : "[7, 8]";
  }
  text += "\nspawn = [\n" + spawns(reflected);
  text += "]\nzone = [";
  for (const auto& [x, keys] : zones_) text += "{ at = [" + std::to_string(x * flip) + ", 1], " + keys + " }";
  text += "]\n[rules]\nmax_summons = 6\n";
  if (turns_)
    text += "turns = true\nturn_time = \"9 ticks\"\nfirst_team = " +
            std::to_string(number(team_of_side(0, reflected))) + "\n";
  if (seed_ % 3 == 0)
    text += "victory = 'count(enemies) * 2 < count(allies)'\ntiebreak = ['sum(allies, it.hp)', 'random()']\n";
  if (turns_ && seed_ % 3 == 0) text += "turn_limit = 9\n";
  if (turns_ && seed_ % 8 == 0) text += "turn_end = \"enemy\"\n";
  return text + rules_ + (map_ ? "\n" + map_->text(reflected) : "");
}

namespace {

CommandKind roll_command_kind(Dice& dice, bool turns) {
  CommandKind kind{dice.between(0, number(CommandKind::apply))};
  if (dice.one_in(10)) kind = CommandKind::cast_at;
  return turns && dice.one_in(2) ? CommandKind::attack : kind;
}

/// On a map it may lie a little past the edge, and is often on a border between cells.
Point roll_point(Dice& dice, Team own, bool has_map, std::int32_t middle) {
  const Point point{{dice.between(-4000, 4000) * (own == Team{1} ? 1 : -1)}, {dice.between(-2000, 2000)}};
  if (!has_map) return point;
  const std::int32_t grain = dice.one_in(2) ? 500 : 1;
  return {Fixed{point.x.raw * 2 / grain * grain} + Fixed::whole(middle),
          Fixed{point.y.raw * 3 / grain * grain}};
}

/// The commands that no player sends. Only a battle that is not its own mirror image has a `quitter`.
void add_servers_commands(std::vector<Command>& commands, std::uint64_t seed, Tick tick,
                          std::optional<Team> quitter) {
  if (seed % 7 == 0 && quitter && tick.count == 100)
    commands.push_back({.kind = CommandKind::concede, .subject = number(*quitter)});
  if (seed % 2 == 0) commands.push_back({.kind = CommandKind::salt, .subject = tick.count});
}

}  // namespace

std::vector<Command> RandomBattle::commands(const Battle& battle, bool reflected) const {
  std::vector<Command> commands;
  for (std::int32_t side = 0; side < 2; ++side) {
    Dice dice(seed_ * 1000 + static_cast<std::uint64_t>(battle.tick().count * 2 + (mirrored_ ? 0 : side)));
    const Team own = team_of_side(side, reflected);
    for (std::int32_t left = turns_ ? 6 : dice.between(-2, 3); left > 0; --left) {
      Command command{.kind = roll_command_kind(dice, turns_)};
      command.unit = unit_at_place(battle, own, dice.between(0, 5));
      const Team aimed_at = dice.one_in(4) ? own : team_of_side(1 - side, reflected);
      command.target = unit_at_place(battle, aimed_at, dice.between(0, 5));
      command.subject = dice.between(0, command.kind == CommandKind::apply ? 9 : 1);
      command.point = roll_point(dice, own, map_.has_value(), middle_);

      // Several orders for one unit take a tick through several rounds.
      if (left % 2 == 0 && !commands.empty() &&
          battle.tables().roster.team[number(commands.back().unit) - 1] == own)
        command.unit = commands.back().unit;
      if (command.unit != UnitId::none) commands.push_back(command);
    }
  }
  add_servers_commands(commands, seed_, battle.tick(),
                       mirrored_ ? std::nullopt : std::optional(team_of_side(0, reflected)));
  return commands;
}

std::vector<std::int64_t> without_ids(const Battle& battle, bool reflected) {
  const Tables& tables = battle.tables();
  // An instance goes by its holder and its place in held order.
  std::map<Cell, std::int64_t> instances;
  for (Row row = 0, held = 0; row < tables.effects.rows(); ++row) {
    held = row > 0 && tables.effects.holder[row] == tables.effects.holder[row - 1] ? held + 1 : 0;
    instances[number(tables.effects.uid[row])] =
        name_of(tables, number(tables.effects.holder[row]), reflected) * 100'000 + held;
  }

  std::vector<std::int64_t> all;
  for (const Table& table : battle.state().tables) {
    std::vector<std::vector<std::int64_t>> rows(table.rows());
    for (std::size_t column = 0; column < table.columns(); ++column) {
      const ColumnSchema& schema = table.schema().columns[column];
      for (Row row = 0; row < table.rows(); ++row) {
        Cell cell = table.column(column)[row];
        if (schema.name == "column")
          cell = battle.rules().catalog.map->centre({cell, table.column(0)[row]}).x.raw;
        rows[row].push_back(schema.name == "uid" ? instances.at(cell)
                                                 : neutral(tables, schema, cell, reflected));
      }
    }
    std::ranges::sort(rows);
    for (const auto& row : rows) all.insert(all.end(), row.begin(), row.end());
  }
  return all;
}

}  // namespace phalanx::sim::testing
