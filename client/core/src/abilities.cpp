#include "phalanx/client/abilities.hpp"

#include <algorithm>

#include "named_table.hpp"
#include "phalanx/client/sight.hpp"

namespace phalanx::client {

std::vector<Cooldown> cooldowns_of(const sim::State& state, sim::UnitId unit) {
  const NamedTable table(state, "cooldowns");
  std::vector<Cooldown> cooldowns;
  for (auto [row, end] = table.rows_with({number(unit)}); row < end; ++row) {
    const sim::Cell charges = table.cell(row, "charges");
    const sim::Cell recharged_at = table.cell(row, "recharged_at");
    // An ability that has spent its last charge is waiting for the next.
    cooldowns.push_back({.ability = sim::AbilityId{table.cell(row, "ability")},
                         .ready_at = table.cell(row, "ready_at"),
                         .charges = charges != 0 || recharged_at != 0 ? std::optional(charges) : std::nullopt,
                         .recharged_at = recharged_at});
  }
  return cooldowns;
}

std::vector<Cast> casts_in(const sim::State& state) {
  const NamedTable table(state, "casts");
  const std::span<const sim::Cell> abilities = state.column("casts", "ability");
  std::vector<Cast> casts;
  for (sim::Row row = 0; row < abilities.size(); ++row) {
    if (abilities[row] < 0) continue;
    const auto cell = [&](std::string_view column) { return table.cell(row, column); };
    casts.push_back({.unit = sim::UnitId{cell("unit")},
                     .ability = sim::AbilityId{abilities[row]},
                     .target = sim::UnitId{cell("target")},
                     .point = {{cell("x")}, {cell("y")}},
                     .ends_at = cell("ends_at"),
                     .next_pulse_at = cell("next_pulse_at"),
                     .is_aim_hidden = has_secrets(state, sim::UnitId{cell("unit")})});
  }
  return casts;
}

std::vector<Projectile> projectiles_in(const sim::State& state) {
  const NamedTable table(state, "projectiles");
  std::vector<Projectile> projectiles;
  for (sim::Row row = 0; row < table.rows(); ++row) {
    const auto cell = [&](std::string_view column) { return table.cell(row, column); };
    const sim::UnitId source{cell("source")};
    const sim::Point goal{{cell("goal_x")}, {cell("goal_y")}};
    projectiles.push_back({.launch_tick = {cell("launch_tick")},
                           .source = source,
                           .order = cell("order"),
                           .source_type = sim::UnitTypeId{cell("source_type")},
                           .ability = sim::AbilityId{cell("ability")},
                           .target = sim::UnitId{cell("target")},
                           .at = {{cell("x")}, {cell("y")}},
                           .goal = has_secrets(state, source) ? std::nullopt : std::optional(goal)});
  }
  return projectiles;
}

std::vector<Zone> zones_in(const sim::State& state) {
  const NamedTable table(state, "zones");
  std::vector<Zone> zones;
  for (sim::Row row = 0; row < table.rows(); ++row) {
    const auto cell = [&](std::string_view column) { return table.cell(row, column); };
    zones.push_back(
        {.left_tick = {cell("left_tick")},
         .source = sim::UnitId{cell("source")},
         .order = cell("order"),
         .effect = sim::EffectId{cell("effect")},
         .team = sim::Team{cell("team")},
         .side = static_cast<sim::Side>(std::clamp<sim::Cell>(cell("side"), 0, number(sim::Side::all))),
         .at = {{cell("x")}, {cell("y")}},
         .radius = {cell("radius")},
         .ends = {cell("ends_at"), cell("in_turns") != 0}});
  }
  return zones;
}

}  // namespace phalanx::client
