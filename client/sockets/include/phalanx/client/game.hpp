#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "phalanx/client/connection.hpp"
#include "phalanx/client/frame.hpp"
#include "phalanx/client/host.hpp"
#include "phalanx/client/map.hpp"
#include "phalanx/client/tick_clock.hpp"
#include "phalanx/client/timers.hpp"

namespace phalanx::client {

struct Hit {
  /// Under fog it is none if the team does not see it.
  sim::UnitId source = sim::UnitId::none;
  sim::UnitId target = sim::UnitId::none;
  sim::DamageTypeId type = sim::DamageTypeId::none;
  sim::Fixed amount;
  /// The part of the amount that shields took.
  sim::Fixed absorbed;
  /// The instance that dealt it, if any. One that came and went within a tick is in no frame.
  sim::EffectUid effect_uid = sim::EffectUid::none;
};

/// An attack that its target evaded.
struct Miss {
  sim::UnitId source = sim::UnitId::none;
  sim::UnitId target = sim::UnitId::none;
  /// The target's effect that made the attack miss, and its instance.
  sim::EffectId effect = sim::EffectId::none;
  sim::EffectUid effect_uid = sim::EffectUid::none;
};

/// Any may be left empty. All are called from `Game::poll`. For each new state, those from `on_joined` to
/// `on_frame` come in the order given here; one that throws loses the rest of them.
///
/// Units and effects are told from the difference between two states. So whatever a connection loses, each
/// that comes is told before it goes, and a view that follows these calls never drifts.
struct Callbacks {
  /// With the first state.
  std::function<void()> on_joined;
  /// Also for each unit that is there on joining, and each time that one rises from the dead.
  std::function<void(const Unit&)> on_spawn;
  std::function<void(const Effect&)> on_effect_added;
  /// Its stacks, its source, its end or its suppression have changed.
  std::function<void(const Effect&)> on_effect_changed;
  /// It needs `Options::events`. The hits of ticks that were missed or mended are lost.
  std::function<void(const Hit&)> on_hit;
  /// These two get what was last seen.
  std::function<void(const Effect&)> on_effect_removed;
  std::function<void(const Unit&)> on_death;
  std::function<void(const Frame&)> on_frame;

  /// It comes just before the state of the tick that judged the command.
  std::function<void(const Fate&)> on_fate;
  /// On each change, from `connecting` at the start. The last fates and the end may follow `closed`.
  std::function<void(Link)> on_link;
  /// Every notice, after the calls that it led to: deployment, phases, desyncs, all events, the end.
  std::function<void(const Notice&)> on_notice;

  /// Misses come among the hits, in the order in which both happened, and are lost as hits are.
  std::function<void(const Miss&)> on_miss;
  /// For each cell whose terrain differs from the last state's or, on joining, from the map's. These come
  /// before the spawns.
  std::function<void(const TerrainChange&)> on_terrain;
  /// Who plays a seat has changed, or it has conceded or ended its turn, or its team's turn is over. These
  /// come first, and not on joining. They have no `meta`, which `Session::seats` has.
  std::function<void(const Seat&)> on_seat;
  /// For each order that the computer or a unit's own conduct gave. These come before the hits, and are lost
  /// as hits are.
  std::function<void(const Decision&)> on_decision;
  std::function<void(const Said&)> on_said;
  /// The unit had died before. It comes just after that unit's `on_spawn`, and not on joining.
  std::function<void(const Unit&)> on_rise;
  /// Its form, its team or its owner has changed. These come among the spawns.
  std::function<void(const Unit&)> on_unit_changed;
  /// For the zones that actions leave. They come after the spawns, and after the deaths.
  std::function<void(const Zone&)> on_zone_added;
  std::function<void(const Zone&)> on_zone_removed;

  /// Under fog these two come in place of `on_spawn` and `on_death` for a unit that was not born and did not
  /// die. Its effects are added and removed with it. Only events say that an enemy was born before the team's
  /// eyes, so without them it comes into sight.
  std::function<void(const Unit&)> on_came_into_sight;
  std::function<void(const Unit&)> on_left_sight;
  /// The team has come upon the corpse of a unit that had left its sight. These come after the deaths.
  std::function<void(const Sighting&)> on_found_dead;

  /// Answers `Session::ask_options`.
  std::function<void(const UnitOptions&)> on_options;
};

/// A match as a game loop wants it. It belongs to one thread at a time.
class Game {
 public:
  /// Over TCP.
  Game(const Address& server, Options options, Callbacks callbacks,
       const std::optional<Tls>& tls = std::nullopt);
  /// For an engine with its own sockets, which moves the bytes of `session()` after each `poll`.
  /// Like the other, it replaces a seed of 0 by a random one.
  Game(Options options, Callbacks callbacks);
  /// With no server; see `LocalMatch`.
  Game(std::shared_ptr<Host> host, Options options, Callbacks callbacks);

  /// Takes in what has come, and calls back. It never blocks, and leaves a long backlog for later calls.
  /// Heartbeats go out from here, so call it in menus and on loading screens too. Within a callback it does
  /// nothing.
  void poll(Time now = std::chrono::steady_clock::now());

  /// The last verified state, and the one before. They are empty until the client has joined, and the same
  /// after a jump. Units and effects in them hold until the next `poll`.
  [[nodiscard]] const Frame& current() const { return current_; }
  [[nodiscard]] const Frame& previous() const { return has_jumped_ ? current_ : previous_; }
  /// Draw each unit this far from `previous` to `current`.
  [[nodiscard]] double blend(Time now = std::chrono::steady_clock::now()) const {
    return clock_.blend(match_time(now));
  }

  /// The map as the battle began. It is null on an open field, and until the client is deploying or has
  /// joined.
  [[nodiscard]] const sim::TerrainMap* map() const { return catalog().map.get(); }
  /// In the current frame. It is wall outside the map, and floor if there is no map.
  [[nodiscard]] sim::TerrainId terrain_at(sim::MapCell cell) const;
  /// In the current frame; see `path_of`.
  [[nodiscard]] std::vector<sim::Point> path(sim::UnitId unit) const;

  /// What an interface shows of the rules; see `Session::facts`.
  [[nodiscard]] const sim::Facts& facts() const { return own_session().facts(); }
  /// In the current frame; timers.hpp describes these five.
  [[nodiscard]] std::optional<sim::Duration> time_left(const Effect& effect) const {
    return client::time_left(current_.state(), facts(), effect);
  }
  [[nodiscard]] std::optional<sim::Duration> cast_time_left(sim::UnitId unit) const {
    return client::cast_time_left(current_.state(), facts(), unit);
  }
  [[nodiscard]] std::optional<sim::Duration> cooldown_left(sim::UnitId unit, sim::AbilityId ability) const {
    return client::cooldown_left(current_.state(), facts(), unit, ability);
  }
  [[nodiscard]] std::optional<sim::Duration> recharge_left(sim::UnitId unit, sim::AbilityId ability) const {
    return client::recharge_left(current_.state(), facts(), unit, ability);
  }
  [[nodiscard]] std::optional<Turn> turn() const { return turn_in(current_.state(), facts()); }

  /// For commands, deployment, the catalog and the status.
  [[nodiscard]] Session& session() { return connection_ ? connection_->session() : *bare_session_; }

 private:
  [[nodiscard]] const Session& own_session() const {
    return connection_ ? connection_->session() : *bare_session_;
  }
  [[nodiscard]] const sim::Catalog& catalog() const { return own_session().catalog(); }
  [[nodiscard]] Time match_time(Time now) const { return host_ ? host_->clock() : now; }
  std::optional<Notice> next_notice(Time now);
  void hear(const Notice& notice, Time now);
  void take_frame(bool is_jump, std::span<const sim::Event> events, Time now);
  void tell_of_frame(std::span<const sim::Event> events) const;
  void tell_of_events(std::span<const sim::Event> events) const;
  void tell_of_seats() const;
  void tell_of_living_units(std::span<const sim::Event> events) const;
  void tell_of_gone_units() const;
  void tell_of_found_dead() const;

  std::unique_ptr<Connection> connection_;
  std::unique_ptr<Session> bare_session_;
  std::shared_ptr<Host> host_;
  Callbacks callbacks_;
  Frame previous_;
  Frame current_;
  std::optional<std::uint64_t> current_hash_;
  bool has_jumped_ = true;
  TickClock clock_;
  Link link_ = Link::connecting;
  bool is_polling_ = false;
};

}  // namespace phalanx::client
