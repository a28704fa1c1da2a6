#pragma once

#include <optional>
#include <span>
#include <vector>

#include "phalanx/proto/playback.hpp"
#include "phalanx/proto/seat_messages.hpp"
#include "phalanx/sim/result.hpp"
#include "phalanx/sim/view.hpp"

namespace phalanx::tools {

/// The teams whose views this build can derive from a state. There are none without fog.
std::vector<sim::Team> teams_with_views(const sim::Catalog& catalog, const sim::State& battle);

/// Says why there is no such view, if there is none.
sim::Result<> check_view(const sim::Catalog& catalog, const sim::State& battle, sim::Team team);

/// The tick on which a playback stands, either whole or as one team's clients got it.
///
/// A view's state also has that team's `sightings.unit` and `seen_instances`, which give the true ids. No
/// client gets those, so they are not in the hash.
class Viewpoint {
 public:
  /// With none it sees everything. Any other team must have passed `check_view`.
  explicit Viewpoint(sim::Team team = sim::Team::none) : team_(team) {}

  /// Call it whenever the playback has moved. The playback must outlive what is read from here.
  const Viewpoint& take(const proto::Playback& playback);

  [[nodiscard]] sim::Team team() const { return team_; }
  [[nodiscard]] sim::Tick tick() const { return playback_->tick(); }
  [[nodiscard]] std::uint64_t hash() const { return view_ ? view_->hash() : playback_->hash(); }
  [[nodiscard]] const sim::State& state() const { return view_ ? state_ : playback_->state(); }
  [[nodiscard]] std::span<const sim::Event> events() const { return view_ ? events_ : playback_->events(); }
  [[nodiscard]] std::span<const proto::RecordedCommand> commands() const {
    return view_ ? commands_ : playback_->commands();
  }
  [[nodiscard]] bool hears(const proto::SeatMessage& message) const;

 private:
  [[nodiscard]] bool has_seat(sim::SeatId seat) const;
  void add_true_ids(const sim::State& battle);

  sim::Team team_;
  const proto::Playback* playback_ = nullptr;
  std::optional<sim::TeamView> view_;
  sim::State state_;
  std::vector<sim::Event> events_;
  std::vector<proto::RecordedCommand> commands_;
};

/// These take the state of a team's Viewpoint, and give 0 for an id that it does not have.
sim::Cell true_unit_id(const sim::State& view, sim::Cell unit);
sim::Cell true_effect_uid(const sim::State& view, sim::Cell uid);

}  // namespace phalanx::tools
