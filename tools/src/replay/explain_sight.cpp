#include "replay/explain_sight.hpp"

#include <fmt/format.h>

#include <array>

namespace phalanx::tools {

void SightStory::follow(const RecordingFile& recording) {
  const sim::State& state = recording->state();
  const sim::Table* sightings = state.find("sightings");
  if (sightings == nullptr) return;
  const NamedColumn ids(state, "sightings", recording->team() == sim::Team::none ? "unit" : "number");
  const NamedColumn numbers(state, "sightings", "number");
  for (const sim::Cell team : state.column("viewers", "team")) {
    Watcher& watcher = watchers_[team];
    const sim::Row end = sightings->find_rows(std::array{team}).second;
    for (sim::Row row = sightings->find_rows(std::array{team, watcher.searched}).second; row < end; ++row) {
      watcher.searched = numbers[row];
      if (ids[row] == number(unit_)) watcher.view_id = numbers[row];
    }
    if (const auto [row, past] = sightings->find_rows(std::array{team, watcher.view_id}); row < past)
      note(team, watcher, recording, row);
  }
}

void SightStory::note(sim::Cell team, Watcher& watcher, const RecordingFile& recording, std::size_t row) {
  const sim::State& state = recording->state();
  const sim::Sighting status{NamedColumn(state, "sightings", "status")[row]};
  const std::optional<sim::Sighting> before = std::exchange(watcher.status, status);
  if (before == status) return;
  watcher.changed = recording->tick();
  if (!before) watcher.first_seen = watcher.changed;

  const std::optional<std::size_t> living = NamedColumn(state, "units", "id").find(number(unit_));
  const bool is_in_sight = status == sim::Sighting::in_sight;
  const auto place = [&](std::string_view axis) {
    return amount_json(is_in_sight && living ? NamedColumn(state, "units", axis)[*living]
                                             : NamedColumn(state, "sightings", axis)[row]);
  };
  const char* what = is_in_sight ? "comes into sight" : "leaves sight";
  if (status == sim::Sighting::dead)
    what = before == sim::Sighting::in_sight ? "is seen to die" : "is found dead";
  table_.rows.push_back({watcher.changed.count, team, watcher.view_id, what, place("x"), place("y")});
}

std::string SightStory::summary(const Narrator& narrator) const {
  std::string text;
  for (const auto& [team, watcher] : watchers_) {
    if (team == narrator.team_of(unit_)) continue;
    if (!watcher.status) {
      text += fmt::format(" Team {} never saw it.", team);
      continue;
    }
    text += fmt::format(" Team {} first saw it on {}", team, narrator.moment(watcher.first_seen));
    if (watcher.status == sim::Sighting::in_sight) {
      text += ", and sees it still.";
    } else {
      text += fmt::format(", and {} on {}.",
                          watcher.status == sim::Sighting::dead ? "knew it dead" : "last lost sight of it",
                          narrator.moment(watcher.changed));
    }
  }
  return text;
}

}  // namespace phalanx::tools
