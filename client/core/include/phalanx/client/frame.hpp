#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/client/abilities.hpp"
#include "phalanx/client/detail/state_copy.hpp"
#include "phalanx/client/items.hpp"
#include "phalanx/client/lives.hpp"
#include "phalanx/client/orders.hpp"
#include "phalanx/client/seats.hpp"
#include "phalanx/client/sight.hpp"
#include "phalanx/sim/state.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::client {

/// A living unit. `Frame::attribute` has the rest of its numbers.
struct Unit {
  sim::UnitId id = sim::UnitId::none;
  /// The form that it has and the team that it fights for, just now. `Frame::life_of` has its own.
  sim::UnitTypeId type = sim::UnitTypeId::none;
  sim::Team team = sim::Team::none;
  sim::Point at;
  /// An enemy, or the ally that a unit with no attack follows. Under fog an enemy's is none.
  sim::UnitId target = sim::UnitId::none;
  sim::Fixed hp;
  sim::Fixed max_hp;
  sim::Fixed shield;
  /// Bits of `sim::Control`.
  std::uint32_t blocked = 0;
  /// Its owner just now, or none if it is nobody's.
  sim::SeatId seat = sim::SeatId::none;
  /// It is a thing, such as a trap, that keeps no team alive.
  bool is_prop = false;

  [[nodiscard]] bool is_blocked(sim::Control control) const { return (blocked & bit(control)) != 0; }
  friend bool operator==(const Unit&, const Unit&) = default;
};

/// One instance of a buff or a debuff.
struct Effect {
  /// Never used again in the match. Stacking and refreshing keep it.
  sim::EffectUid uid = sim::EffectUid::none;
  sim::EffectId effect = sim::EffectId::none;
  sim::UnitId holder = sim::UnitId::none;
  /// Its first contributor, or none for a zone's or, under fog, an unseen unit's. An aura's changes with the
  /// bearer that gives it.
  sim::UnitId source = sim::UnitId::none;
  std::int32_t stacks = 0;
  bool is_suppressed = false;
  /// Under fog it is 0 on an enemy.
  sim::Tick applied_tick;
  /// A tick or, for a duration in turns, a value of the holder's `turns_ended`. The highest for no end.
  /// `time_left` reads it.
  std::int32_t ends_at = 0;

  friend bool operator==(const Effect&, const Effect&) = default;
};

/// A copy of the battle at one tick.
class Frame {
 public:
  /// Any state is safe to give: a column that it lacks reads as 0.
  void assign(sim::Tick tick, const sim::State& state);
  /// With the catalog, `attribute` can tell a hidden value from 0.
  void assign(sim::Tick tick, const sim::State& state, const sim::Catalog& catalog);

  [[nodiscard]] sim::Tick tick() const { return tick_; }
  /// Whose turn it is; none in a real-time battle.
  [[nodiscard]] sim::Team active_team() const;
  /// seats.hpp and orders.hpp describe these four.
  [[nodiscard]] sim::UnitId active_unit() const { return client::active_unit(state()); }
  [[nodiscard]] bool is_turn_of(sim::SeatId seat) const { return client::is_turn_of(state(), seat); }
  [[nodiscard]] std::int32_t turns_ended(sim::UnitId unit) const {
    return client::turns_ended(state(), unit);
  }
  [[nodiscard]] std::vector<QueuedOrder> orders_of(sim::UnitId unit) const {
    return client::orders_of(state(), unit);
  }

  /// By id.
  [[nodiscard]] std::span<const Unit> units() const { return units_; }
  /// Null unless it is alive and, under fog, in sight.
  [[nodiscard]] const Unit* find(sim::UnitId unit) const;
  /// The present value of one, such as "mana" or "armor". Nothing if there is no such unit or attribute, or
  /// if fog hides it.
  [[nodiscard]] std::optional<sim::Fixed> attribute(sim::UnitId unit, std::string_view name) const;

  /// By holder, and then in held order.
  [[nodiscard]] std::span<const Effect> effects() const { return effects_; }
  [[nodiscard]] std::span<const Effect> effects_of(sim::UnitId holder) const;

  /// lives.hpp, abilities.hpp and items.hpp describe these seven.
  [[nodiscard]] std::optional<Life> life_of(sim::UnitId unit) const { return client::life_of(state(), unit); }
  [[nodiscard]] std::vector<Corpse> corpses() const { return corpses_in(state()); }
  [[nodiscard]] std::vector<Zone> zones() const { return zones_in(state()); }
  [[nodiscard]] std::vector<Cast> casts() const { return casts_in(state()); }
  [[nodiscard]] std::vector<Cooldown> cooldowns_of(sim::UnitId unit) const {
    return client::cooldowns_of(state(), unit);
  }
  [[nodiscard]] std::vector<Projectile> projectiles() const { return projectiles_in(state()); }
  [[nodiscard]] std::vector<CarriedItem> inventory_of(sim::UnitId unit) const {
    return client::inventory_of(state(), unit);
  }

  /// sight.hpp describes these three.
  [[nodiscard]] std::vector<Sighting> sightings() const { return sightings_in(state()); }
  [[nodiscard]] std::optional<Sighting> sighting_of(sim::UnitId unit) const {
    return client::sighting_of(state(), unit);
  }
  [[nodiscard]] CellSight sight_at(sim::MapCell cell) const { return client::sight_at(state(), cell); }

  /// For all else in docs/state.md. The editions of its tables say nothing about those of another frame.
  [[nodiscard]] const sim::State& state() const { return copy_.state(); }

 private:
  friend class Game;

  /// `generation` is the session's. Within one, this takes only the columns that were written.
  void follow(sim::Tick tick, const sim::State& state, const sim::Catalog& catalog,
              std::optional<std::uint64_t> generation);
  /// False only if the frames are known to agree on a column or, with no name, on the whole table.
  [[nodiscard]] bool may_differ(const Frame& other, std::string_view table,
                                std::string_view column = {}) const {
    return copy_.may_differ(other.copy_, table, column);
  }

  sim::Tick tick_;
  detail::StateCopy copy_;
  std::vector<Unit> units_;
  std::vector<Effect> effects_;
  std::vector<std::string> private_attributes_;
};

}  // namespace phalanx::client
