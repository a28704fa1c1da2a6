#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "named_column.hpp"
#include "phalanx/client/lives.hpp"
#include "phalanx/proto/recording.hpp"
#include "seat_totals.hpp"
#include "unit_columns.hpp"

namespace phalanx::tools {

/// "?" for a number that has no name, as in a later release's recording.
template <class Names>
std::string name_at(const Names& names, std::int32_t id) {
  return id >= 0 && std::cmp_less(id, names.size()) ? std::string(names[static_cast<std::size_t>(id)]) : "?";
}

/// "holder_died" as "holder died".
std::string spaced(std::string name);

/// "team 2 won (surrender)", "no winner (time up)"
std::string ending_in_words(const proto::RecordedEnding& ending);

/// Says what a battle's numbers mean. It needs no rules. Names are as their authors wrote them, so pass its
/// words through `printable`. The catalog and the state must stay as they are while it is used.
class Narrator {
 public:
  Narrator(const sim::Catalog& catalog, const sim::State& state)
      : catalog_(&catalog),
        state_(&state),
        is_view_(client::view_team(state) != sim::Team::none),
        ids_(state, "roster", "id"),
        types_(state, "roster", "type"),
        teams_(state, "roster", "team"),
        has_own_seat_numbers_(has_own_seat_numbers(state)),
        knows_aimed_points_(logs_aimed_points(state)) {}

  /// False for a unit that has yet to come, and for one that has been forgotten.
  [[nodiscard]] bool knows(sim::UnitId id) const { return row_of(id) < ids_.rows(); }
  [[nodiscard]] std::string type_of(sim::UnitId id) const;
  [[nodiscard]] std::int32_t team_of(sim::UnitId id) const { return teams_[row_of(id)]; }
  /// "knight 3", or in a team's view "knight 3 (true 7)"
  [[nodiscard]] std::string unit(sim::UnitId id) const;
  [[nodiscard]] bool tells_seats_from_teams() const { return has_own_seat_numbers_; }
  /// "seat 3", or "team 2" where each team has one seat that is numbered as it is.
  [[nodiscard]] std::string seat(sim::SeatId id) const;
  /// The source of an effect, which is no unit for one that comes from the ground.
  [[nodiscard]] std::string giver(sim::UnitId id) const;
  /// "burn #12"
  [[nodiscard]] std::string instance(sim::EffectId effect, sim::EffectUid uid) const;
  /// What brought a hit or a heal about: an effect's name, "attack" or "lifesteal".
  [[nodiscard]] std::string means(const sim::Event& event) const;
  /// "tick 45 (1.5 s)"
  [[nodiscard]] std::string moment(sim::Tick tick) const;
  /// "on tick 45 (1.5 s)", or "after turn 3"
  [[nodiscard]] std::string due(client::Due when) const;

  /// A sentence for the event at `position`, with its shares or its motive.
  [[nodiscard]] std::string event(std::span<const sim::Event> events, std::size_t position) const;
  [[nodiscard]] std::string command(const proto::RecordedCommand& recorded) const;
  /// "cast fireball on knight 3"
  [[nodiscard]] std::string action(const sim::Command& command) const;
  [[nodiscard]] std::string cell(std::string_view table, const sim::ColumnSchema& column,
                                 sim::Cell value) const;

 private:
  [[nodiscard]] std::size_t row_of(sim::UnitId id) const {
    return ids_.find(number(id)).value_or(ids_.rows());
  }
  [[nodiscard]] std::string means_with_id(const sim::Event& event) const;
  [[nodiscard]] std::string by(const sim::Event& event, bool is_shared) const;
  [[nodiscard]] std::string hit(const sim::Event& event) const;
  [[nodiscard]] std::string application(const sim::Event& event) const;
  [[nodiscard]] std::string change_of_base(const sim::Event& event) const;
  [[nodiscard]] std::string limit_met(const sim::Event& event) const;
  [[nodiscard]] std::string cast(const sim::Event& event, std::string_view verb) const;
  [[nodiscard]] std::string interruption(const sim::Event& event) const;
  [[nodiscard]] std::string forced_move(const sim::Event& event) const;
  [[nodiscard]] std::string zone_left(const sim::Event& event) const;
  [[nodiscard]] std::string wait_changed(const sim::Event& event) const;
  [[nodiscard]] std::string death(const sim::Event& event) const;
  [[nodiscard]] std::string rising(const sim::Event& event) const;
  [[nodiscard]] std::string change_of_form(const sim::Event& event) const;
  [[nodiscard]] std::string change_of_side(const sim::Event& event) const;
  [[nodiscard]] std::string group(std::span<const sim::UnitId> members) const;
  [[nodiscard]] std::string order(std::span<const sim::Event> events, std::size_t position) const;
  [[nodiscard]] std::string motive(const sim::Event& event) const;

  const sim::Catalog* catalog_;
  const sim::State* state_;
  bool is_view_;
  NamedColumn ids_;
  NamedColumn types_;
  NamedColumn teams_;
  bool has_own_seat_numbers_;
  bool knows_aimed_points_;
};

}  // namespace phalanx::tools
