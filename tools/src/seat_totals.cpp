#include "seat_totals.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "credits.hpp"
#include "phalanx/sim/player.hpp"
#include "replay/narrator.hpp"
#include "unit_columns.hpp"

namespace phalanx::tools {

bool has_own_seat_numbers(const sim::State& state) {
  return !std::ranges::equal(state.column("seats", "id"), state.column("seats", "team"));
}

Json seats_json(const sim::State& state) {
  const bool has_seats = state.find("seats") != nullptr;
  const char* table = has_seats ? "seats" : "teams";
  const NamedColumn id(state, table, "id");
  const NamedColumn team(state, table, has_seats ? "team" : "id");
  const NamedColumn player(state, table, "player");
  const NamedColumn conceded(state, table, "conceded");
  Json seats = Json::array();
  for (std::size_t row = 0; row < id.rows(); ++row) {
    seats.push_back({{"seat", id[row]},
                     {"team", team[row]},
                     {"player", name_at(sim::player_names, player[row])},
                     {"conceded", conceded[row] != 0}});
  }
  return seats;
}

void for_each_born(const sim::State& state,
                   const std::function<void(sim::Cell, sim::Cell, std::int64_t, std::int64_t)>& add) {
  for (const std::string_view table : {"roster", "forgotten"}) {
    const NamedColumn teams(state, table, "team");
    const NamedColumn owners = owners_in(state, table);
    const NamedColumn counts(state, table, "count");
    const DamageDealt dealt(state, table);
    for (std::size_t row = 0; row < teams.rows(); ++row)
      add(teams[row], owners[row], counts.rows() > 0 ? counts[row] : 1, dealt[row]);
  }
}

ReportTable seat_totals(const sim::State& state) {
  struct Totals {
    std::string player = "nobody";
    std::int64_t units = 0;
    std::int64_t alive = 0;
    std::int64_t dealt = 0;
  };
  std::map<std::pair<sim::Cell, sim::Cell>, Totals> by_team_and_seat;
  for (const Json& seat : seats_json(state))
    by_team_and_seat[{seat["team"].get<sim::Cell>(), seat["seat"].get<sim::Cell>()}].player = seat["player"];
  for_each_born(state, [&](sim::Cell team, sim::Cell seat, std::int64_t units, std::int64_t dealt) {
    Totals& sums = by_team_and_seat[{team, seat}];
    sums.units += units;
    sums.dealt += dealt;
  });
  const NamedColumn sides = sides_in(state);
  const NamedColumn present_owners = owners_in(state, "units");
  const NamedColumn flags(state, "units", "flags");
  for (std::size_t row = 0; row < sides.rows(); ++row) {
    if (!has_flag(flags[row], sim::UnitFlag::prop))
      ++by_team_and_seat[{sides[row], present_owners[row]}].alive;
  }
  ReportTable table{"Seats at the end", {{"seat"}, {"team"}, {"player"}, {"units"}, {"alive"}, {"dealt"}}};
  for (const auto& [key, sums] : by_team_and_seat)
    table.rows.push_back(
        {key.second, key.first, sums.player, sums.units, sums.alive, amount_json(sums.dealt)});
  return table;
}

}  // namespace phalanx::tools
