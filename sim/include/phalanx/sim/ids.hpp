#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace phalanx::sim {

// Things in a battle count up from 1, and their numbers are never used again.
enum class UnitId : std::int32_t { none = 0 };
/// No unit ever has this id.
inline constexpr UnitId unknown_unit{std::numeric_limits<std::int32_t>::max()};
enum class EffectUid : std::int32_t { none = 0 };
enum class Team : std::int32_t { none = 0 };
/// A team fights and wins together, and a seat gives the orders. A unit whose seat is none is nobody's.
enum class SeatId : std::int32_t { none = 0 };

// Definitions are positions in the catalog's lists. Effects are listed in held order.
enum class UnitTypeId : std::int32_t { none = -1 };
enum class EffectId : std::int32_t { none = -1 };
enum class AbilityId : std::int32_t { none = -1 };
enum class ItemId : std::int32_t { none = -1 };
enum class OverrideId : std::int32_t { none = -1 };
enum class TerrainId : std::uint8_t { floor, wall };
enum class DamageTypeId : std::int32_t { none = -1, physical, magic, true_damage };

/// The built-in attributes; a game's own follow them. The first three are bases with no modifiers.
enum class AttributeId : std::int32_t {
  none = -1,
  hp,
  mana,
  ap,
  max_hp,
  max_mana,
  max_ap,
  hp_regen,
  mana_regen,
  armor,
  resist,
  power,
  lifesteal,
  cooldown_scale,
  duration_dealt,
  duration_taken,
  attack_ap,
  move_ap,
  attack,
  attack_speed,
  range,
  vision,
  move_speed,
  radius,
};

template <class Enum>
  requires std::is_enum_v<Enum>
constexpr std::int32_t number(Enum value) {
  return static_cast<std::int32_t>(value);
}

template <class Enum>
  requires std::is_enum_v<Enum>
constexpr std::size_t index(Enum value) {
  return static_cast<std::size_t>(value);
}

template <class Enum>
constexpr std::uint32_t bit(Enum flag) {
  return 1U << index(flag);
}

constexpr bool is_resource(AttributeId attribute) {
  return attribute >= AttributeId::hp && attribute <= AttributeId::ap;
}

constexpr AttributeId maximum_of(AttributeId resource) {
  return AttributeId{number(resource) + number(AttributeId::max_hp)};
}

/// A point in a battle's time. Tick 0 is the initial state.
struct Tick {
  std::int32_t count = 0;

  static constexpr Tick never() { return {std::numeric_limits<std::int32_t>::max()}; }

  friend constexpr auto operator<=>(Tick, Tick) = default;
  friend constexpr Tick operator+(Tick tick, std::int32_t ticks) { return {tick.count + ticks}; }
  friend constexpr std::int32_t operator-(Tick a, Tick b) { return a.count - b.count; }
};

}  // namespace phalanx::sim
