#include "phalanx/client/lives.hpp"

#include "named_table.hpp"

namespace phalanx::client {

std::optional<Life> life_of(const sim::State& state, sim::UnitId unit) {
  const NamedTable roster(state, "roster");
  const auto [row, end] = roster.rows_with({number(unit)});
  if (row == end) return std::nullopt;
  const NamedTable lives(state, "lives");
  return Life{.own_type = sim::UnitTypeId{roster.cell(row, "type")},
              .own_team = sim::Team{roster.cell(row, "team")},
              .summoner = sim::UnitId{roster.cell(row, "summoner")},
              .ends = {lives.cell_of(number(unit), "ends_at").value_or(Due{}.at),
                       lives.cell_of(number(unit), "in_turns").value_or(0) != 0}};
}

std::vector<Corpse> corpses_in(const sim::State& state) {
  const NamedTable table(state, "corpses");
  const NamedTable departed(state, "departed");
  std::vector<Corpse> corpses;
  for (sim::Row row = 0; row < table.rows(); ++row) {
    const auto cell = [&](std::string_view column) { return table.cell(row, column); };
    const sim::Cell unit = cell("unit");
    const Life life = life_of(state, sim::UnitId{unit}).value_or(Life{});
    corpses.push_back(
        {.unit = sim::UnitId{unit},
         .type = life.own_type,
         .team = life.own_team,
         .at = {{departed.cell_of(unit, "x").value_or(0)}, {departed.cell_of(unit, "y").value_or(0)}},
         .rots_at = cell("rots_at"),
         .rises = cell("hp") > 0 ? Due{cell("rises_at"), cell("in_turns") != 0} : Due{},
         .rises_where = {{cell("x")}, {cell("y")}},
         .rises_with_hp = {cell("hp")},
         .raised_by = sim::UnitId{cell("raised_by")}});
  }
  return corpses;
}

}  // namespace phalanx::client
