#include "phalanx/sim/upgrade.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "phalanx/sim/rules.hpp"

namespace phalanx::sim {
namespace {

struct Addition {
  std::uint32_t revision = 0;
  std::string_view table;
  /// With none, the whole table is new.
  std::string_view column;
  /// What the rows of an older state get.
  Cell filling = 0;
  /// In place of that, a copy of this column of the same table.
  std::string_view original;
};

/// Every table and column that has come since `oldest_revision`.
constexpr std::array<Addition, 33> additions{{
    // A unit keeps the vision that it had.
    {3, "units", "flags", bit(UnitFlag::vision_is_set)},
    {3, "teams", "conceded"},
    {3, "roster", "dealt_millions"},
    {3, "departed"},
    {3, "departed_effects"},
    {3, "clock", "active_unit"},
    {3, "clock", "barred_commands"},
    {3, "teams", "busy_turn"},
    // Each team has one seat, which is numbered as the team.
    {3, "roster", "seat", 0, "team"},
    {3, "units", "seat", 0, "team"},
    {3, "seats"},
    {3, "orders"},
    {3, "conduct"},
    {3, "spawns"},
    {3, "spawn_extras"},
    {3, "initiative"},
    {3, "roster", "summoner"},
    {3, "units", "allegiance", 0, "team"},
    {3, "units", "moved"},
    {3, "cooldowns", "charges"},
    {3, "cooldowns", "recharged_at"},
    {3, "casts", "next_pulse_at"},
    {3, "casts", "allegiance"},
    {3, "projectiles", "source_type"},
    {3, "units", "seen_by"},
    {3, "projectiles", "seen_by"},
    {3, "pierced"},
    {3, "zones"},
    {3, "lives"},
    {3, "corpses"},
    {3, "corpse_passives"},
    {3, "forgotten"},
    {3, "clock", "never_forgets", 1},
}};

const Addition* added_after(std::uint32_t other, std::string_view table, std::string_view column) {
  for (const Addition& each : additions) {
    if (each.revision > other && each.table == table && each.column == column) return &each;
  }
  return nullptr;
}

void fill(Table& table, std::size_t column, const Addition& added) {
  if (const std::optional<std::size_t> original = table.find_column(added.original)) {
    std::ranges::copy(table.column(*original), table.edit(column).begin());
  } else {
    std::ranges::fill(table.edit(column), added.filling);
  }
}

void look_up_source_types(Table& projectiles, std::span<const Cell> types) {
  const std::size_t source = projectiles.find_column("source").value_or(0);
  const std::size_t source_type = projectiles.find_column("source_type").value_or(0);
  for (Row row = 0; row < projectiles.rows(); ++row) {
    const std::size_t listed = static_cast<std::size_t>(projectiles.column(source)[row]) - 1;
    if (listed < types.size()) projectiles.set(source_type, row, types[listed]);
  }
}

void seat_each_team(Table& seats, std::span<const Cell> teams) {
  seats.resize(static_cast<Row>(teams.size()));
  for (std::size_t column = 0; column < seats.columns(); ++column) {
    const std::string& name = seats.schema().columns[column].name;
    if (name == "id" || name == "team") std::ranges::copy(teams, seats.edit(column).begin());
  }
}

}  // namespace

State schema_at_revision(const Rules& rules, std::uint32_t other) {
  const Tables present(rules.catalog, rules.state_slots);
  State schema;
  for (const Table& table : present.state.tables) {
    TableSchema kept = table.schema();
    if (added_after(other, kept.name, "") != nullptr) continue;
    std::erase_if(kept.columns, [&](const ColumnSchema& column) {
      return added_after(other, kept.name, column.name) != nullptr;
    });
    schema.tables.emplace_back(std::move(kept));
  }
  return schema;
}

Result<Battle> upgrade(std::shared_ptr<const Rules> rules, const State& state, std::uint32_t from) {
  if (!can_go_on_from(from) || !state.has_schema_of(schema_at_revision(*rules, from)))
    return Error{"its tables are not those of a revision that this build knows"};
  State upgraded = schema_at_revision(*rules, revision);
  upgraded.copy_by_name(state);
  for (Table& table : upgraded.tables) {
    for (std::size_t column = 0; column < table.columns(); ++column) {
      if (const Addition* added = added_after(from, table.schema().name, table.schema().columns[column].name))
        fill(table, column, *added);
    }
    if (table.schema().name == "seats" && state.find("seats") == nullptr)
      seat_each_team(table, state.column("teams", "id"));
    if (table.schema().name == "projectiles" && added_after(from, "projectiles", "source_type") != nullptr)
      look_up_source_types(table, state.column("roster", "type"));
  }
  return Battle::restore(std::move(rules), std::move(upgraded));
}

}  // namespace phalanx::sim
