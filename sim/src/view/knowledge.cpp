#include "view/knowledge.hpp"

namespace phalanx::sim {

namespace {

std::uint64_t edition_of(const State& state, std::string_view table, std::string_view column) {
  const Table& found = *state.find(table);
  return found.edition(found.find_column(column).value_or(0));
}

bool have_the_same_own(std::span<const Acquaintance> some, std::span<const Acquaintance> others) {
  if (some.size() != others.size()) return false;
  // It has no early way out, so that it makes vector code.
  std::uint8_t differ = 0;
  for (std::size_t id = 0; id < some.size(); ++id)
    differ |= static_cast<std::uint8_t>((some[id] == Acquaintance::own) != (others[id] == Acquaintance::own));
  return differ == 0;
}

}  // namespace

void Knowledge::recall(const State& battle) {
  const Table& sightings = *battle.find("sightings");
  const std::span<const Cell> teams = battle.column("roster", "team");
  const auto [first, end] = sightings.find_rows(std::array{number(team_)});
  const std::span<const Cell> sighted = battle.column("sightings", "unit").subspan(first, end - first);
  const std::span<const Cell> statuses = battle.column("sightings", "status").subspan(first);
  first_sighting_ = first;
  units_.assign(sighted.begin(), sighted.end());
  numbers_.assign(teams.size() + 1, 0);
  names_.assign(teams.size() + 1, 0);
  acquaintance_.assign(teams.size() + 1, Acquaintance::stranger);
  for (Cell known = 0; const Cell unit : units_) {
    ++known;
    if (unit == 0 || !is_listed(unit)) continue;
    const auto id = static_cast<std::size_t>(unit);
    // One of its own that it has not seen die may be away with the enemy.
    const bool is_late = teams[id - 1] == number(team_) &&
                         statuses[static_cast<std::size_t>(known - 1)] == number(Sighting::dead);
    numbers_[id] = known;
    names_[id] = is_late ? known : 0;
    acquaintance_[id] = is_late ? Acquaintance::late : Acquaintance::remembered;
  }
}

void Knowledge::meet_the_seen(const State& battle) {
  const std::span<const Cell> teams = battle.column("roster", "team");
  const auto meet = [&](std::span<const Cell> ids, std::span<const Cell> seen_by, auto is_own) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if (number_of(ids[row]) == 0) continue;
      const auto id = static_cast<std::size_t>(ids[row]);
      const bool is_seen = (static_cast<std::uint32_t>(seen_by[row]) & sight_bit(team_)) != 0;
      if (is_seen) acquaintance_[id] = is_own(row, id) ? Acquaintance::own : Acquaintance::seen;
      if (is_seen) names_[id] = numbers_[id];
    }
  };
  const std::span<const Cell> allegiances = battle.column("units", "allegiance");
  meet(battle.column("units", "id"), battle.column("units", "seen_by"),
       [&](std::size_t row, std::size_t /*id*/) { return allegiances[row] == number(team_); });
  meet(battle.column("corpses", "unit"), battle.column("corpses", "seen_by"),
       [&](std::size_t /*row*/, std::size_t id) { return teams[id - 1] == number(team_); });
}

void Knowledge::read(const State& battle, bool afresh) {
  const std::array editions{battle.find("sightings")->edition(), edition_of(battle, "units", "seen_by"),
                            edition_of(battle, "units", "allegiance"), edition_of(battle, "corpses", "unit"),
                            edition_of(battle, "corpses", "seen_by")};
  if (std::exchange(read_editions_, editions) == editions && !afresh) return;
  ++edition_;
  acquaintance_.swap(earlier_acquaintance_);
  recall(battle);
  meet_the_seen(battle);
  if (!have_the_same_own(acquaintance_, earlier_acquaintance_)) ++own_edition_;
}

Cell instance_number(const Table& seen_instances, Team team, Cell holder, Cell effect, Cell uid) {
  const std::array key{number(team), holder, effect, uid};
  const auto [row, end] = seen_instances.find_rows(key);
  return row < end ? seen_instances.column(key.size())[row] : 0;
}

}  // namespace phalanx::sim
