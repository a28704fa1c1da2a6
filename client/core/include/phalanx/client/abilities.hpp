#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "phalanx/client/lives.hpp"
#include "phalanx/sim/selector.hpp"

// Any state is safe to give. A time that is no Due is a tick or, if the rules give it in turns, a value of
// the unit's `turns_ended`. timers.hpp says how long is left.

namespace phalanx::client {

/// How one of a unit's abilities stands.
struct Cooldown {
  sim::AbilityId ability = sim::AbilityId::none;
  std::int32_t ready_at = 0;
  /// How many are left, for an ability that has charges.
  std::optional<std::int32_t> charges;
  /// When the next charge comes back, or 0 if it has all.
  std::int32_t recharged_at = 0;
};

/// By ability. A unit keeps those of each form that it has had, and a corpse keeps its own. Under fog an
/// enemy has none.
std::vector<Cooldown> cooldowns_of(const sim::State& state, sim::UnitId unit);

/// A cast time or a channel that is going on.
struct Cast {
  sim::UnitId unit = sim::UnitId::none;
  sim::AbilityId ability = sim::AbilityId::none;
  /// If this is none, it is aimed at `point`.
  sim::UnitId target = sim::UnitId::none;
  sim::Point point;
  std::int32_t ends_at = 0;
  /// When a channel lands next. It is 0 during a cast time.
  std::int32_t next_pulse_at = 0;
  /// Under fog an enemy's aim is hidden, and then `target` and `point` mean nothing.
  bool is_aim_hidden = false;

  [[nodiscard]] bool is_channel() const { return next_pulse_at != 0; }
};

/// By caster.
std::vector<Cast> casts_in(const sim::State& state);

/// An attack or a cast in flight. The first three fields name it for the whole match. Under fog, one whose
/// source is unseen has 0 in the first two, and is numbered anew on each tick.
struct Projectile {
  sim::Tick launch_tick;
  sim::UnitId source = sim::UnitId::none;
  std::int32_t order = 0;
  /// The source's type at the launch.
  sim::UnitTypeId source_type = sim::UnitTypeId::none;
  /// None for an attack.
  sim::AbilityId ability = sim::AbilityId::none;
  /// None for one that flies to a point.
  sim::UnitId target = sim::UnitId::none;
  sim::Point at;
  /// That point, or where its target last stood. Under fog an enemy's is hidden.
  std::optional<sim::Point> goal;
};

/// The oldest first.
std::vector<Projectile> projectiles_in(const sim::State& state);

/// A circle that an action has left on the ground. The first three fields name it for the whole match. Under
/// fog, one whose source is unseen has 0 in the first two, and only its place and effect tell it from
/// another.
struct Zone {
  sim::Tick left_tick;
  sim::UnitId source = sim::UnitId::none;
  std::int32_t order = 0;
  sim::EffectId effect = sim::EffectId::none;
  sim::Team team = sim::Team::none;
  /// Whom it reaches, as that team sees it.
  sim::Side side = sim::Side::enemies;
  sim::Point at;
  sim::Fixed radius;
  /// Turns are those that the team has ended.
  Due ends;
};

/// The oldest first. The zones of the rules are not among them.
std::vector<Zone> zones_in(const sim::State& state);

}  // namespace phalanx::client
