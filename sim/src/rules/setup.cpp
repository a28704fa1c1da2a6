#include "phalanx/sim/setup.hpp"

#include "numbers/arithmetic.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

constexpr std::int32_t default_battle_seconds = 600;
constexpr Fixed default_spacing{1500};

std::uint64_t read_seed(const Field& field) {
  // Any other kind of value gets `integer`'s complaint.
  return static_cast<std::uint64_t>(field.is(Node::Kind::integer) ? field.node()->number
                                                                  : field.integer(0, 0, 0));
}

bool formation_fits(Fixed at, Fixed spacing, std::int32_t steps, Fixed jitter) {
  const std::uint64_t furthest = std::max(magnitude(at.raw), magnitude(at.wide() + spacing.wide() * steps));
  return furthest + magnitude(jitter.raw) <= magnitude(Fixed::whole(limits::max_position).raw);
}

void read_timing(Keys& keys, const Rules& rules, Spawn& spawn) {
  const auto read = [&](const Field& field) {
    const Duration duration = read_duration(field, rules.catalog, rules.settings.table_step, {});
    if (duration == Duration::permanent()) field.error(R"(must be a time such as "30s" or "2 turns")");
    return duration.is_counted() ? duration : Duration{};
  };
  const Field every =
      unless_an_attribute(keys, "every", rules, "How often it comes again; only once by default.");
  const Field times =
      unless_an_attribute(keys, "times", rules, "How many times it comes in all; for ever by default.");
  spawn.after =
      read(unless_an_attribute(keys, "after", rules, "When it first comes; at the start by default."));
  spawn.every = read(every);
  spawn.times = times.integer(1, limits::max_ticks, 0);
  if (every && !spawn.every.is_counted()) every.error("must be at least a tick");
  if (spawn.times > 1 && !every) times.error("needs 'every', which says how often the spawn comes");
  if (spawn.after.is_counted() && spawn.every.is_counted() && spawn.after.unit != spawn.every.unit)
    every.error("and 'after' must both be in turns, or neither");
}

Spawn read_spawn(const Field& entry, const Rules& rules, std::span<const SeatSetup> seats) {
  Keys keys(entry, "a spawn");
  const TerrainMap* map = rules.catalog.map.get();
  const bool on_cells = map != nullptr && map->movement == Movement::cells;
  Spawn spawn{
      .type = keys.required("unit", "The type of its units.").id_in<UnitTypeId>(rules.catalog.unit_types),
      .team = Team{keys.required("team", "The team that they fight for, from 1.")
                       .integer(1, rules.catalog.fog ? limits::max_teams_in_fog : limits::max_teams, 1)},
      .at = keys.required("at", "Where the first of them stands.").position(rules.catalog),
      .count = keys.optional("count", "How many units there are; 1 by default.")
                   .integer(0, limits::max_starting_units, 1),
      .columns = keys.optional("columns", "How many stand in each row of the formation; 1 by default.")
                     .integer(1, limits::max_starting_units, 1),
      .spacing =
          keys.optional("spacing",
                        "The distance between columns and between rows; [1.5, 1.5] by default, or one cell.")
              .point(on_cells ? Point{map->cell_size, map->row_height()}
                              : Point{default_spacing, default_spacing}),
      .jitter =
          keys.optional("jitter", "Each unit is shifted at random by up to this much along x and y.").size(),
      .overrides = read_overrides(keys, rules),
      .passives = read_passives(keys, rules),
      .items = keys.optional("items", "Items that they carry, besides their type's.")
                   .ids_in<ItemId>(rules.catalog.items),
      .equipped = read_equipped(keys, rules),
  };
  spawn.seat =
      read_owner(unless_an_attribute(keys, "seat", rules,
                                     "Their owner; the team's first seat by default, and 0 for nobody."),
                 spawn.team, seats);
  spawn.conduct = read_named_conduct(
      unless_an_attribute(keys, "conduct", rules, "The names of overrides, which come after their type's."),
      rules);
  read_timing(keys, rules, spawn);
  keys.reject_unknown();
  if (on_cells && std::exchange(spawn.jitter, {}) != Fixed{})
    keys.optional("jitter").warn("does nothing where units stand on cells");
  if (spawn.count == 0) return spawn;
  if (!formation_fits(spawn.at.x, spawn.spacing.x, std::min(spawn.count, spawn.columns) - 1, spawn.jitter) ||
      !formation_fits(spawn.at.y, spawn.spacing.y, (spawn.count - 1) / spawn.columns, spawn.jitter)) {
    keys.error("reaches past the edge of the field, which is " + std::to_string(limits::max_position) +
               " from its middle");
  }
  return spawn;
}

void check_army_size(const Field& field, const std::vector<Spawn>& spawns, const Rules& rules) {
  constexpr std::size_t cells_a_row = 16;
  std::int64_t units = 0;
  std::int64_t rows = 0;
  std::size_t cells = 0;
  for (const Spawn& spawn : spawns) {
    if (spawn.type == UnitTypeId::none) continue;
    const auto belongings = static_cast<std::size_t>(rows_for_a_unit(rules, spawn) - 1);
    units += spawn.count;
    rows += spawn.count * static_cast<std::int64_t>(belongings + 1);
    const std::size_t cells_a_unit =
        2 * rules.attributes.size() + cells_a_row + belongings * (cells_a_row + rules.state_slots);
    cells = static_cast<std::size_t>(std::min<std::uint64_t>(
        cells + static_cast<std::uint64_t>(spawn.count) * cells_a_unit, limits::max_starting_cells + 1));
  }
  if (units > limits::max_starting_units) {
    field.error("makes " + std::to_string(units) + " units, and the limit is " +
                std::to_string(limits::max_starting_units));
  } else if (cells > limits::max_starting_cells || rows > limits::rows + limits::rows_per_unit * units) {
    field.error("makes a state too large to run: use fewer units, attributes, passives, abilities or items");
  }
}

}  // namespace

std::int64_t rows_for_a_unit(const Rules& rules, const Spawn& spawn) {
  const auto rows_of = [](const auto& owner) {
    return std::ssize(owner.passives) + std::ssize(owner.items) + std::ssize(owner.conduct) +
           2 * std::ssize(owner.equipped);
  };
  const UnitDef& type = rules[spawn.type];
  return 1 + std::ssize(type.abilities) + rows_of(type) + rows_of(spawn);
}

std::uint32_t read_command_kinds(const Field& list) {
  std::uint32_t kinds = 0;
  for (const Field& entry : list.list()) {
    const CommandKind kind = entry.choice(command_kind_names, CommandKind::stop);
    if (!is_for_players(kind))
      entry.error("cannot have " + quote(entry.text()) + ", which only scenarios may use");
    kinds |= bit(kind) | (kind == CommandKind::cast ? bit(CommandKind::cast_at) : 0);
  }
  return kinds;
}

Setup read_setup(const Node& document, const Rules& rules, Diagnostics& diagnostics) {
  Keys keys(Field(&document, "scenario", diagnostics), "the scenario");
  Setup setup{
      .seed = read_seed(keys.optional("seed")),
      .last_tick = {keys.optional("ticks").integer(0, limits::max_ticks,
                                                   default_battle_seconds * rules.catalog.tick_rate)},
  };
  for (const Field& seed : keys.optional("team_seeds").list(limits::max_teams))
    setup.team_seeds.push_back(read_seed(seed));
  const Field seats = keys.optional("seat");
  setup.seats = read_seats(seats);
  if (const Field allowed = keys.optional("computer_commands"))
    setup.barred_commands = ~read_command_kinds(allowed);
  const Field spawns = keys.required("spawn");
  const std::vector<Field> entries = spawns.list(limits::max_starting_units);
  for (const Field& entry : entries) setup.spawns.push_back(read_spawn(entry, rules, setup.seats));
  if (spawns && setup.spawns.empty()) spawns.error("must have at least one unit");
  check_army_size(spawns, setup.spawns, rules);
  check_seats_have_teams(seats, setup);
  // After another error the map or a spawn may be only a stand-in.
  if (rules.catalog.map && diagnostics.errors() == 0) check_starting_places(setup, rules, entries);
  keys.reject_unknown();
  return setup;
}

}  // namespace phalanx::sim
