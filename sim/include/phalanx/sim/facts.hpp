#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "phalanx/sim/command.hpp"
#include "phalanx/sim/duration.hpp"

// What a game's interface shows of the rules. Like the catalog, it holds no behaviour.

namespace phalanx::sim {

struct Rules;

/// What a command to cast an ability names: nothing, a unit for `cast`, or a point for `cast_at`.
enum class AimKind : std::int32_t { self, unit, point };
inline constexpr std::array<std::string_view, 3> aim_kind_names{"self", "unit", "point"};

/// An ability as the rules define it, before any `cooldown_scale`.
struct AbilityFacts {
  AimKind aim = AimKind::self;
  /// Absent if there is no limit.
  std::optional<Fixed> range;
  /// The radius around the target or the point that it reaches, or 0 if it has no such circle.
  Fixed area;
  Fixed mana;
  Fixed ap;
  Duration cooldown;
  Duration cast_time;
  Duration channel;
  /// 0 for an ability without charges, which has no `recharge` either.
  std::int32_t charges = 0;
  Duration recharge;
  /// Whether a unit also casts it by itself.
  bool automatic = false;
  std::vector<EffectId> effects;
  /// Present if its projectile flies straight.
  std::optional<Fixed> straight_width;

  friend bool operator==(const AbilityFacts&, const AbilityFacts&) = default;
};

struct EffectFacts {
  Duration duration;
  std::int32_t max_stacks = 0;

  friend bool operator==(const EffectFacts&, const EffectFacts&) = default;
};

struct ItemFacts {
  /// The effects of consuming it and of wearing it, or none.
  EffectId consume = EffectId::none;
  EffectId equip = EffectId::none;
  bool can_be_worn = false;

  friend bool operator==(const ItemFacts&, const ItemFacts&) = default;
};

/// When a zone of the rules is there.
struct ZoneFacts {
  /// It first comes on the tick after this.
  std::int32_t after_ticks = 0;
  /// 0 if it stays for good.
  std::int32_t duration_ticks = 0;
  /// From one coming to the next, or 0 if it comes once.
  std::int32_t every_ticks = 0;

  friend bool operator==(const ZoneFacts&, const ZoneFacts&) = default;
};

/// Each list is in the order of the catalog's, or else is empty.
struct Facts {
  std::vector<AbilityFacts> abilities;
  std::vector<EffectFacts> effects;
  std::vector<ItemFacts> items;
  /// In the order in which the rules list them.
  std::vector<ZoneFacts> zones;
  /// The kinds of command that the match takes from players, as bits of CommandKind.
  std::uint32_t player_commands = 0;
  /// A turn ends by itself after this many ticks. 0 for no limit.
  std::int32_t turn_ticks = 0;

  [[nodiscard]] bool takes(CommandKind kind) const { return (player_commands & bit(kind)) != 0; }

  friend bool operator==(const Facts&, const Facts&) = default;
};

/// `player_commands` is the scenario's. A host that ends turns by itself sets `turn_ticks` afterwards.
Facts facts_of(const Rules& rules, std::uint32_t player_commands = ~0U);

}  // namespace phalanx::sim
