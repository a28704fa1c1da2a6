#include "viewpoint.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "named_column.hpp"

namespace phalanx::tools {
namespace {

bool is_told_to_all(sim::CommandKind kind) {
  using enum sim::CommandKind;
  return kind == concede || kind == stand_in || kind == hand_back;
}

}  // namespace

std::vector<sim::Team> teams_with_views(const sim::Catalog& catalog, const sim::State& battle) {
  if (!sim::TeamView::can_show(catalog, battle)) return {};
  std::vector<sim::Team> teams;
  for (const sim::Cell team : battle.column("viewers", "team")) teams.push_back(sim::Team{team});
  return teams;
}

sim::Result<> check_view(const sim::Catalog& catalog, const sim::State& battle, sim::Team team) {
  if (!catalog.fog) return sim::Error{"the battle has no fog, so every team saw everything"};
  const std::vector<sim::Team> teams = teams_with_views(catalog, battle);
  if (teams.empty())
    return sim::Error{"its tables are another release's, so this build cannot derive a view"};
  if (std::ranges::count(teams, team) > 0) return {};
  std::string known;
  for (const sim::Team each : teams) known += (known.empty() ? "" : ", ") + std::to_string(number(each));
  return sim::Error{"the battle has no team " + std::to_string(number(team)) + "; its teams are " + known};
}

const Viewpoint& Viewpoint::take(const proto::Playback& playback) {
  playback_ = &playback;
  if (team_ == sim::Team::none) return *this;
  const sim::State& battle = playback.state();
  sim::TeamView& view = view_ ? *view_ : view_.emplace(playback.header()->catalog, battle, team_);
  view.look_at(battle);
  state_ = view.state();
  add_true_ids(battle);
  events_ = view.events(battle, playback.events());
  commands_.clear();
  for (const proto::RecordedCommand& recorded : playback.commands()) {
    if (has_seat(recorded.command.from_seat()) || is_told_to_all(recorded.command.kind))
      commands_.push_back({view.to_view(recorded.command), recorded.origin, recorded.verdict});
  }
  return *this;
}

bool Viewpoint::hears(const proto::SeatMessage& message) const {
  return !view_ || message.to_all || has_seat(message.seat);
}

bool Viewpoint::has_seat(sim::SeatId seat) const {
  const std::optional<std::size_t> row = NamedColumn(state_, "seats", "id").find(number(seat));
  return row && NamedColumn(state_, "seats", "team")[*row] == number(team_);
}

void Viewpoint::add_true_ids(const sim::State& battle) {
  for (sim::Table& table : state_.tables) {
    if (table.schema().name != "sightings" && table.schema().name != "seen_instances") continue;
    const sim::Table& whole = *battle.find(table.schema().name);
    const auto [first, end] = whole.find_rows(std::array{number(team_)});
    table.resize(end - first);
    for (std::size_t column = 0; column < table.columns(); ++column)
      std::ranges::copy(whole.column(column).subspan(first, end - first), table.edit(column).begin());
  }
}

sim::Cell true_unit_id(const sim::State& view, sim::Cell unit) {
  const std::optional<std::size_t> row = NamedColumn(view, "sightings", "number").find(unit);
  return row ? NamedColumn(view, "sightings", "unit")[*row] : 0;
}

sim::Cell true_effect_uid(const sim::State& view, sim::Cell uid) {
  const std::span<const sim::Cell> numbers = view.column("seen_instances", "number");
  return NamedColumn(view, "seen_instances", "uid")[std::ranges::find(numbers, uid) - numbers.begin()];
}

}  // namespace phalanx::tools
