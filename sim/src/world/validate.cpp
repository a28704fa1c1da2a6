#include <algorithm>

#include "numbers/arithmetic.hpp"
#include "world/world.hpp"

namespace phalanx::sim {
namespace {

class Validator {
 public:
  explicit Validator(const World& world) : world_(&world) {}

  // Each check may rely on those before it.
  Result<> run() {
    for (const auto check :
         {&Validator::shapes, &Validator::references, &Validator::clock_and_teams, &Validator::roster,
          &Validator::units, &Validator::belongings, &Validator::effects, &Validator::casts_and_projectiles,
          &Validator::departed, &Validator::map, &Validator::lives, &Validator::seats, &Validator::fog}) {
      (this->*check)();
      if (!fault_.empty()) return Error{"the snapshot is not a battle under these rules: " + fault_};
    }
    return {};
  }

 private:
  void require(bool holds, std::string_view otherwise) {
    if (!holds && fault_.empty()) fault_ = otherwise;
  }

  static bool between(std::int64_t value, std::int64_t least, std::int64_t most) {
    return value >= least && value <= most;
  }

  [[nodiscard]] bool is_past(Tick tick) const { return between(tick.count, 0, world_->now().count); }
  [[nodiscard]] static bool has_key(const TypedTable& table, Cell key) {
    return std::ranges::binary_search(table.table().column(0), key);
  }

  void shapes() {
    require(world_->clock.rows() == 1, "the clock is not one row");
    require(world_->teams.rows() > 0, "there are no teams");
    for (const Table& table : world_->state.tables)
      require(table.is_sorted(), "rows of " + table.schema().name + " are out of order");
  }

  [[nodiscard]] std::pair<std::int64_t, std::int64_t> range_of(ColumnType type) const {
    const Catalog& catalog = world_->rules.catalog;
    switch (type) {
      case ColumnType::unit: return {0, world_->teams.units_born()};
      case ColumnType::effect_uid: return {0, std::min(number(world_->clock.last_uid[0]), 2'100'000'000)};
      case ColumnType::team: return {0, limits::max_teams};
      case ColumnType::unit_type: return {0, std::ssize(catalog.unit_types.names()) - 1};
      case ColumnType::effect: return {0, std::ssize(catalog.effects.names()) - 1};
      case ColumnType::ability: return {-1, std::ssize(catalog.abilities.names()) - 1};
      case ColumnType::item: return {-1, std::ssize(catalog.items.names()) - 1};
      case ColumnType::tick: return {0, Tick::never().count};
      default: return {std::numeric_limits<Cell>::min(), std::numeric_limits<Cell>::max()};
    }
  }

  void references() {
    for (const Table& table : world_->state.tables) {
      for (std::size_t column = 0; column < table.columns() && table.rows() > 0; ++column) {
        const ColumnSchema& schema = table.schema().columns[column];
        const auto [least, most] = range_of(schema.type);
        const auto [low, high] = std::ranges::minmax(table.column(column));
        require(low >= least && high <= most, table.schema().name + "." + schema.name + " is out of range");
        const auto is_listed = [&](Cell unit) { return unit == 0 || world_->entry_of(UnitId{unit}) != 0; };
        if (schema.type == ColumnType::unit && &table != &world_->roster.table())
          require(std::ranges::all_of(table.column(column), is_listed),
                  table.schema().name + "." + schema.name + " names a forgotten unit");
      }
    }
  }

  void clock_and_teams() {
    const ClockTable& clock = world_->clock;
    const TeamTable& teams = world_->teams;
    require(clock.last_tick[0].count <= limits::max_ticks && clock.tick[0] <= clock.last_tick[0],
            "the clock is past its end");
    require(index(clock.ending[0]) < ending_names.size() && is_past(clock.turn_began_tick[0]),
            "the clock is wrong");
    require(!world_->rules.catalog.turns || has_key(teams, number(clock.active_team[0])),
            "the active team does not exist");
    for (Row row = 0; row < teams.rows(); ++row) {
      require(teams.id[row] != Team::none && magnitude(teams.facing[row]) == 1 &&
                  is_past(Tick{teams.turns_ended[row]}) && between(teams.conceded[row], 0, 1) &&
                  is_past(Tick{teams.busy_turn[row]}) &&
                  between(teams.starting_units[row], 0, limits::max_starting_units) &&
                  between(teams.places_taken[row], 0, teams.units_born()),
              "a team is wrong");
    }
  }

  /// Each of a team's places is either on the roster or counted as forgotten.
  void roster() {
    const TeamTable& teams = world_->teams;
    const RosterTable& listed = world_->roster;
    const ForgottenTable& forgotten = world_->forgotten;
    std::array<std::int64_t, limits::max_teams + 1> counts{};
    std::array<std::int64_t, limits::max_teams + 1> next_places{};
    for (Row row = 0; row < listed.rows(); ++row) {
      const Team team = listed.team[row];
      require(listed.id[row] != UnitId::none && has_key(teams, number(team)) &&
                  listed.place[row] >= next_places[index(team)],
              "the roster is wrong");
      next_places[index(team)] = std::int64_t{listed.place[row]} + 1;
      ++counts[index(team)];
    }
    for (Row row = 0; row < forgotten.rows(); ++row) {
      require(has_key(teams, number(forgotten.team[row])) && forgotten.count[row] > 0,
              "a count of the forgotten is wrong");
      counts[index(forgotten.team[row])] += forgotten.count[row];
    }
    for (Row row = 0; row < teams.rows(); ++row) {
      const std::size_t team = index(teams.id[row]);
      require(teams.places_taken[row] == counts[team] && next_places[team] <= counts[team],
              "a team is wrong");
    }
    require(teams.units_born() <= limits::last_safe_id || world_->clock.ending[0] != Ending::running,
            "the ids are used up");
  }

  void units() {
    const UnitTable& table = world_->units;
    for (Row row = 0; row < table.rows(); ++row) {
      const Point goal{table.order_x[row], table.order_y[row]};
      require(table.id[row] != UnitId::none && table.team[row] == world_->team_of(table.id[row]),
              "a unit is not on the roster");
      require(table.position(row) == within_field(table.position(row)) && goal == within_field(goal),
              "a unit is off the field");
      require(is_past(table.windup_tick[row]), "an attack is wound up in the future");
    }
    for (std::size_t i = index(AttributeId::max_hp); i < world_->rules.attributes.size(); ++i) {
      const AttributeDef& limits = world_->rules.attributes[i];
      const Column<Fixed>& values = table.value(static_cast<AttributeId>(i));
      for (Row row = 0; row < table.rows(); ++row)
        require(values[row] >= limits.min && values[row] <= limits.max, "an attribute is past its limits");
    }
  }

  void belongings() {
    for (const TypedTable* table : std::array<const TypedTable*, 2>{&world_->effects, &world_->orders}) {
      for (const Cell unit : table->table().column(0))
        require(has_key(world_->units, unit), "a row belongs to no living unit");
    }
    for (const TypedTable* table : std::array<const TypedTable*, 4>{&world_->cooldowns, &world_->inventory,
                                                                    &world_->conduct, &world_->lives}) {
      for (const Cell unit : table->table().column(0))
        require(has_key(world_->units, unit) || has_key(world_->corpses, unit),
                "a row belongs to no living unit");
    }
    for (Row row = 0; row < world_->cooldowns.rows(); ++row)
      require(world_->cooldowns.ability[row] != AbilityId::none, "a cooldown is of no ability");
    const InventoryTable& inventory = world_->inventory;
    for (Row row = 0; row < inventory.rows(); ++row)
      require(
          inventory.item[row] != ItemId::none && between(inventory.equipped[row], 0, inventory.count[row]),
          "an item is wrong");
    const std::span<const Cell> living =
        world_->rules.keeps_last_commands ? world_->units.table().column(0) : std::span<const Cell>();
    require(std::ranges::equal(world_->last_commands.table().column(0), living),
            "last_commands does not match the units");
  }

  void effects() {
    const EffectTable& table = world_->effects;
    for (Row row = 0; row < table.rows(); ++row) {
      require(between(table.stacks[row], 1, limits::max_stacks) && table.weight[row] > 0 &&
                  !world_->rules[table.effect[row]].is_instant(),
              "an instance is wrong");
      require(is_past(table.applied_tick[row]) && is_past(table.refreshed_tick[row]) &&
                  is_past(Tick{table.applied_turn[row]}),
              "an instance was applied in the future");
    }
    const ContributorTable& contributors = world_->contributors;
    for (Row row = 0; row < contributors.rows(); ++row)
      require(contributors.weight[row] > 0, "a contributor has no weight");
  }

  void casts_and_projectiles() {
    const auto is_on_field = [](Point point) { return point == within_field(point); };
    const CastTable& casts = world_->casts;
    const std::span<const Cell> living =
        world_->rules.has_cast_times ? world_->units.table().column(0) : std::span<const Cell>();
    require(std::ranges::equal(casts.table().column(0), living), "casts does not match the units");
    for (Row row = 0; row < casts.rows(); ++row)
      require(is_on_field({casts.x[row], casts.y[row]}), "a cast is off the field");
    const ProjectileTable& shots = world_->projectiles;
    for (Row row = 0; row < shots.rows(); ++row) {
      require(shots.source[row] != UnitId::none && is_past(shots.launch_tick[row]) &&
                  is_on_field({shots.x[row], shots.y[row]}) &&
                  is_on_field({shots.goal_x[row], shots.goal_y[row]}),
              "a projectile is wrong");
    }
  }

  void departed() {
    const DepartedTable& table = world_->departed;
    for (Row row = 0; row < table.rows(); ++row) {
      const Point at{table.x[row], table.y[row]};
      require(table.id[row] != UnitId::none && !has_key(world_->units, number(table.id[row])) &&
                  at == within_field(at) && table.value(AttributeId::radius)[row] >= Fixed{},
              "a departed unit is wrong");
    }
    for (const Cell unit : world_->departed_effects.unit.cells())
      require(has_key(table, unit), "an effect belongs to no departed unit");
  }

  void map() {
    if (world_->board) fault_ = find_map_fault(*world_);
  }

  void lives() { fault_ = find_life_fault(*world_); }

  void fog() {
    if (world_->has_fog()) fault_ = find_fog_fault(*world_);
  }

  void seats() { fault_ = find_seat_fault(*world_); }

  const World* world_;
  std::string fault_;
};

}  // namespace

Result<> validate(const World& world) { return Validator(world).run(); }

}  // namespace phalanx::sim
