#include "view/knowledge.hpp"

#include <algorithm>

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
  const std::span<const Cell> numbers = battle.column("sightings", "number").subspan(first, end - first);
  first_sighting_ = first;
  highest_number_ = numbers.empty() ? 0 : std::ranges::max(numbers);
  sightings_.follow(numbers);
  units_.assign(sighted.begin(), sighted.end());
  numbers_.assign(teams.size() + 1, 0);
  names_.assign(teams.size() + 1, 0);
  acquaintance_.assign(teams.size() + 1, Acquaintance::stranger);
  for (std::size_t row = 0; row < units_.size(); ++row) {
    const Row entry = roster_.entry_of(units_[row]);
    // A damaged recording may have a number that cannot be found again.
    if (entry == 0 || numbers[row] <= 0 || sightings_.entry_of(numbers[row]) != row + 1) continue;
    // One of its own that it has not seen die may be away with the enemy.
    const bool is_late = teams[entry - 1] == number(team_) && statuses[row] == number(Sighting::dead);
    numbers_[entry] = numbers[row];
    names_[entry] = is_late ? numbers[row] : 0;
    acquaintance_[entry] = is_late ? Acquaintance::late : Acquaintance::remembered;
  }
}

void Knowledge::meet_the_seen(const State& battle) {
  const std::span<const Cell> teams = battle.column("roster", "team");
  const auto meet = [&](std::span<const Cell> ids, std::span<const Cell> seen_by, auto is_own) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
      const Row entry = roster_.entry_of(ids[row]);
      if (numbers_[entry] == 0) continue;
      const bool is_seen = (static_cast<std::uint32_t>(seen_by[row]) & sight_bit(team_)) != 0;
      if (is_seen) acquaintance_[entry] = is_own(row, entry) ? Acquaintance::own : Acquaintance::seen;
      if (is_seen) names_[entry] = numbers_[entry];
    }
  };
  const std::span<const Cell> allegiances = battle.column("units", "allegiance");
  meet(battle.column("units", "id"), battle.column("units", "seen_by"),
       [&](std::size_t row, Row /*entry*/) { return allegiances[row] == number(team_); });
  meet(battle.column("corpses", "unit"), battle.column("corpses", "seen_by"),
       [&](std::size_t /*row*/, Row entry) { return teams[entry - 1] == number(team_); });
}

void Knowledge::read(const State& battle, bool afresh) {
  const std::array editions{battle.find("sightings")->edition(),       edition_of(battle, "units", "seen_by"),
                            edition_of(battle, "units", "allegiance"), edition_of(battle, "corpses", "unit"),
                            edition_of(battle, "corpses", "seen_by"),  edition_of(battle, "roster", "id")};
  if (std::exchange(read_editions_, editions) == editions && !afresh) return;
  ++edition_;
  if (afresh) roster_ = sightings_ = {};
  const bool keeps_entries = roster_.follow(battle.column("roster", "id"));
  acquaintance_.swap(earlier_acquaintance_);
  recall(battle);
  meet_the_seen(battle);
  if (!keeps_entries || !have_the_same_own(acquaintance_, earlier_acquaintance_)) ++own_edition_;
}

Cell instance_number(const Table& seen_instances, Team team, Cell holder, Cell effect, Cell uid) {
  const std::array key{number(team), holder, effect, uid};
  const auto [row, end] = seen_instances.find_rows(key);
  return row < end ? seen_instances.column(key.size())[row] : 0;
}

}  // namespace phalanx::sim
