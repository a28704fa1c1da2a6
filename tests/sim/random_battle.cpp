#include "sim/random_battle.hpp"

#include <algorithm>
#include <map>

#include "phalanx/sim/rules.hpp"

namespace phalanx::sim::testing {
namespace {

Team team_of_side(std::int32_t side, bool reflected) { return Team{1 + (reflected ? 1 - side : side)}; }

/// None if the side has had no such place, or has forgotten its unit.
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
  const auto [row, end] = tables.roster.table().find_rows(std::array{unit});
  if (row == end) return -1;
  return side_of(number(tables.roster.team[row]), reflected) * 1'000'000 + tables.roster.place[row];
}

/// A seat or a spawn goes by its side, and by how many of that side's come before it.
std::int64_t name_of_row(const TypedTable& table, const Column<Team>& teams, Cell id, bool reflected) {
  const auto [row, end] = table.table().find_rows(std::array{id});
  if (row == end) return 0;
  return side_of(number(teams[row]), reflected) * 1000 +
         std::ranges::count(teams.cells().first(row), number(teams[row]));
}

std::int64_t neutral(const Tables& tables, const ColumnSchema& column, Cell cell, bool reflected) {
  if (column.type == ColumnType::unit) return name_of(tables, cell, reflected);
  if (column.type == ColumnType::team) return side_of(cell, reflected);
  if (column.name == "seen_by") return reflected ? (cell & 1) << 1 | cell >> 1 : cell;
  if (column.name == "seat") return name_of_row(tables.seats, tables.seats.team, cell, reflected);
  if (column.name == "spawn") return name_of_row(tables.spawns, tables.spawns.team, cell, reflected);
  const bool along_x = column.name == "x" || column.name == "order_x" || column.name == "goal_x" ||
                       column.name == "home_x" || column.name == "spacing_x" || column.name == "facing" ||
                       column.name == "column";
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
  seed > on_a_map ? draw_on_map(dice) : draw_on_field(dice);
  draw_seats_and_waves(dice);
}

void RandomBattle::draw_seats_and_waves(Dice& dice) {
  rules_ += random_conduct(dice, turns_, map_.has_value());
  for (Point& point : lane_) {
    point = {Fixed{mirrored_ ? middle_ * Fixed::scale : dice.between(-12, 12) * 500},
             Fixed{dice.between(-4, 4) * 1000}};
  }
  if (!dice.one_in(4)) computers_ = {{{dice.one_in(3), dice.one_in(2)}, {dice.one_in(2), dice.one_in(3)}}};
  if (computers_ && mirrored_) (*computers_)[1] = (*computers_)[0];
  const auto first_seed = static_cast<std::uint64_t>(dice.between(1, 1'000'000));
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    Dice own(first_seed + (mirrored_ ? 0 : side));
    for (Squad& squad : sides_[side]) {
      squad.owner = std::min(own.between(0, 3), 2);
      squad.keys += own.pick({"", "", "", R"(, conduct = ["c0", "lane"])", R"(, conduct = ["c3", "c1"])",
                              R"(, conduct = ["c4", "c2", "c0"])", R"(, conduct = ["lane", "post"])"});
      if (!own.one_in(4)) continue;
      squad.keys +=
          turns_ ? own.pick({R"(, after = "1 turn")", R"(, every = "2 turns")", R"(, after = "30 ticks")"})
                 : own.pick({R"(, after = "9 ticks")", R"(, every = "40 ticks", times = 2)",
                             R"(, after = "1s", every = "1s")"});
      squad.keys += own.pick({"", R"(, power = 3, passives = ["e0"], items = ["t0"], equipped = ["ring"])"});
    }
  }
}

SeatId RandomBattle::seat_of(Team team, std::int32_t owner) const {
  if (owner == 0) return SeatId::none;
  return SeatId{computers_ ? 2 * (number(team) - 1) + owner : number(team)};
}

std::string RandomBattle::seats(bool reflected) const {
  if (!computers_) return "";
  std::string text = "seat = [";
  for (const std::int32_t team : {1, 2}) {
    for (const bool is_computer : (*computers_)[reflected ? 2 - team : team - 1])
      text += "{ team = " + std::to_string(team) + (is_computer ? R"(, player = "computer" }, )" : " }, ");
  }
  // In some battles the computer may give only a few kinds of command.
  return text + "]\n" +
         ((*computers_)[0][0] && (*computers_)[1][1] ? "computer_commands = ['attack', 'cast']\n" : "");
}

void RandomBattle::draw_on_field(Dice& dice) {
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
    const Team team = team_of_side(side, reflected);
    text += "{ " + squad.keys + ", team = " + std::to_string(number(team)) +
            ", seat = " + std::to_string(number(seat_of(team, squad.owner))) + ", at = ";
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
  text += "\n" + seats(reflected) + "spawn = [\n" + spawns(reflected);
  text += "]\nzone = [";
  for (const auto& [x, keys] : zones_) text += "{ at = [" + std::to_string(x * flip) + ", 1], " + keys + " }";
  text += "]\n[rules]\nmax_summons = 6\n";
  text += "max_remembered = " + std::string(std::array{"0", "1000", "2", "0", "1"}[seed_ / 2 % 5]) + "\n";
  if (turns_)
    text += "turns = true\nturn_time = \"9 ticks\"\nfirst_team = " +
            std::to_string(number(team_of_side(0, reflected))) + "\n";
  text += has_fog() ? "fog = true\n" : "fog = false\n";
  if (seed_ % 3 == 1) text += "corpse_time = \"12 ticks\"\n";
  if (seed_ % 3 == 0)
    text += "victory = 'count(enemies) * 2 < count(allies)'\ntiebreak = ['sum(allies, it.hp)', 'random()']\n";
  if (turns_ && seed_ % 3 == 0) text += "turn_limit = 9\n";
  if (turns_ && seed_ % 8 == 0) text += "turn_end = \"enemy\"\n";
  if (turns_ && seed_ % 5 < 2) text += "turn_order = 'holder.power + chance(0.2)'\n";
  const auto place = [&](std::size_t nth) { return point_text({lane_[nth].x * flip, lane_[nth].y}); };
  text += "[conduct.lane]\nfollow = [" + place(0) + ", " + place(1) + ", " + place(2) +
          "]\n[conduct.post]\nguard = " + place(1) + "\n";
  return text + rules_ + (map_ ? "\n" + map_->text(reflected) : "");
}

namespace {

CommandKind roll_command_kind(Dice& dice, bool turns) {
  CommandKind kind{dice.between(0, number(CommandKind::apply))};
  if (dice.one_in(10)) kind = CommandKind::cast_at;
  if (dice.one_in(6)) kind = CommandKind::attack_move;
  return turns && dice.one_in(2) ? CommandKind::attack : kind;
}

void make_a_group(Command& command, Dice& dice, const Battle& battle, Team own, std::int32_t last_place) {
  command.unit = UnitId::none;
  if (dice.one_in(2)) command.kind = CommandKind::move;
  for (std::int32_t more = dice.between(1, 5); more > 0; --more)
    command.units.push_back(unit_at_place(battle, own, dice.between(0, last_place)));
}

ColumnSchema schema_of(const Tables& tables, const Table& table, std::size_t column) {
  if (&table == &tables.seats.table() && column == 0) return {"seat"};
  if (&table == &tables.spawns.table() && column == 0) return {"spawn"};
  return table.schema().columns[column];
}

/// The component keeps a team and a seat.
ColumnSchema slot_of_convert(const ColumnSchema& column) {
  if (column.name == "state.0") return {"team", ColumnType::team};
  return column.name == "state.1" ? ColumnSchema{"seat"} : column;
}

/// A number for each cell that a team has seen, which says where it lies and whether the team sees it now.
std::vector<std::int64_t> seen_cells(const Battle& battle, bool reflected) {
  const SeenCellTable& table = battle.tables().fog_tables->seen_cells;
  std::vector<std::int64_t> cells;
  for (Row row = 0; row < table.rows(); ++row) {
    for (std::int32_t bit = 0; bit < 32; ++bit) {
      const MapCell cell{table.word[row] * 32 + bit, table.row[row]};
      const TerrainMap& map = *battle.rules().catalog.map;
      // Reflected hexes are padded with a terrain of their own.
      if ((table.ever[row] >> bit & 1U) == 0 || map[map.at(cell)].symbol == "v") continue;
      const std::int64_t place = map.centre(cell).x.wide() * (reflected ? -1000 : 1000) + cell.row;
      cells.push_back(place * 8 + side_of(number(table.team[row]), reflected) * 2 +
                      (table.now[row] >> bit & 1U));
    }
  }
  std::ranges::sort(cells);
  return cells;
}

/// Names each instance by its holder and its place in held order.
std::map<Cell, std::int64_t> name_instances(const Tables& tables, bool reflected) {
  std::map<Cell, std::int64_t> instances;
  for (Row row = 0, held = 0; row < tables.effects.rows(); ++row) {
    held = row > 0 && tables.effects.holder[row] == tables.effects.holder[row - 1] ? held + 1 : 0;
    instances[number(tables.effects.uid[row])] =
        name_of(tables, number(tables.effects.holder[row]), reflected) * 100'000 + held;
  }
  return instances;
}

/// On a map it may lie a little past the edge, and is often on a border between cells.
Point roll_point(Dice& dice, Team own, bool has_map, std::int32_t middle) {
  const Point point{{dice.between(-4000, 4000) * (own == Team{1} ? 1 : -1)}, {dice.between(-2000, 2000)}};
  if (!has_map) return point;
  const std::int32_t grain = dice.one_in(2) ? 500 : 1;
  return {Fixed{point.x.raw * 2 / grain * grain} + Fixed::whole(middle),
          Fixed{point.y.raw * 3 / grain * grain}};
}

}  // namespace

/// Only a battle that is not its own mirror image has a side that gives up.
void RandomBattle::add_servers_commands(Tick tick, bool reflected, std::vector<Command>& commands) const {
  const auto add = [&](CommandKind kind, std::int32_t side, std::int32_t owner) {
    commands.push_back({.kind = kind, .subject = number(seat_of(team_of_side(side, reflected), owner))});
  };
  if (seed_ % 7 == 0 && !mirrored_ && tick.count % 50 == 0 && tick.count > 0)
    add(CommandKind::concede, 0, tick.count / 50);
  for (std::int32_t side = 0; side < (mirrored_ ? 2 : 1) && seed_ % 3 != 0 && tick.count % 40 == 20; ++side)
    add(tick.count == 60 ? CommandKind::hand_back : CommandKind::stand_in, side, 1);
  if (seed_ % 2 == 0) commands.push_back({.kind = CommandKind::salt, .subject = tick.count});
}

void RandomBattle::add_commands_of(std::int32_t side, const Battle& battle, bool reflected,
                                   std::vector<Command>& commands) const {
  Dice dice(seed_ * 1000 + static_cast<std::uint64_t>(battle.tick().count * 2 + (mirrored_ ? 0 : side)));
  const Team own = team_of_side(side, reflected);
  // The units of the higher places are mostly left to their conduct and to the computer.
  const std::int32_t last_place = seed_ % 5 == 0 ? 1 : 5;
  UnitId last = UnitId::none;
  for (std::int32_t left = turns_ ? 6 : dice.between(-2, 3); left > 0; --left) {
    Command command{.kind = roll_command_kind(dice, turns_)};
    command.unit = unit_at_place(battle, own, dice.between(0, last_place));
    const Team aimed_at = dice.one_in(4) ? own : team_of_side(1 - side, reflected);
    command.target = unit_at_place(battle, aimed_at, dice.between(0, 5));
    command.subject = dice.between(0, command.kind == CommandKind::apply ? 9 : 1);
    command.point = roll_point(dice, own, map_.has_value(), middle_);
    command.queue = dice.one_in(3) && can_be_queued(command.kind);
    command.seat = dice.one_in(3) ? seat_of(own, dice.between(1, 2)) : SeatId::none;

    // Several orders for one unit take a tick through several rounds.
    if (left % 2 == 0 && last != UnitId::none) command.unit = last;
    last = command.unit;
    if (left == 1 && dice.one_in(4)) make_a_group(command, dice, battle, own, last_place);
    if (command.unit != UnitId::none || !command.units.empty()) commands.push_back(command);
  }
}

std::vector<Command> RandomBattle::commands(const Battle& battle, bool reflected) const {
  std::vector<Command> commands;
  for (std::int32_t side = 0; side < 2; ++side) add_commands_of(side, battle, reflected, commands);
  add_servers_commands(battle.tick(), reflected, commands);
  return commands;
}

std::vector<std::int64_t> without_ids(const Battle& battle, bool reflected) {
  const Tables& tables = battle.tables();
  // One that has just gone is 0.
  std::map<Cell, std::int64_t> instances = name_instances(tables, reflected);
  const std::int32_t turncoat = battle.rules().catalog.effects.find("turncoat");
  std::vector<std::int64_t> all;
  for (const Table& table : battle.state().tables) {
    if (table.schema().name == "seen_cells") {
      std::ranges::copy(seen_cells(battle, reflected), std::back_inserter(all));
      continue;
    }
    std::vector<std::vector<std::int64_t>> rows(table.rows());
    for (std::size_t column = 0; column < table.columns(); ++column) {
      const ColumnSchema schema = schema_of(tables, table, column);
      for (Row row = 0; row < table.rows(); ++row) {
        Cell cell = table.column(column)[row];
        if (schema.name == "column")
          cell = battle.rules().catalog.map->centre({cell, table.column(column - 1)[row]}).x.raw;
        const bool is_turncoat =
            &table == &tables.effects.table() && number(tables.effects.effect[row]) == turncoat;
        rows[row].push_back(
            schema.name == "uid"
                ? instances[cell]
                : neutral(tables, is_turncoat ? slot_of_convert(schema) : schema, cell, reflected));
      }
    }
    std::ranges::sort(rows);
    for (const auto& row : rows) all.insert(all.end(), row.begin(), row.end());
  }
  return all;
}

}  // namespace phalanx::sim::testing
