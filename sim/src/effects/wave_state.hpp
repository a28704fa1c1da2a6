#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim {

/// Something that is to happen to one unit in a wave.
struct Action {
  /// In the order in which a wave takes them.
  enum class Kind : std::uint8_t {
    damage,
    heal,
    add,
    apply,
    dispel,
    remove_stacks,
    summon,
    move,
    copy,
    dismiss,
    interrupt,
    cooldown
  };

  Kind kind = Kind::damage;
  /// Credited to all contributors of `by.instance`.
  bool shared = false;
  /// An add by which a unit pays for a command or a cast.
  bool is_cost = false;
  /// An add that `SpendingLedger` counts until it lands.
  bool spends = false;
  /// For an application: whether an aura or a zone makes it, and the equipment that does.
  bool by_field = false;
  ItemId item = ItemId::none;
  Row target = no_row;
  /// A damage type, attribute, effect, unit type or way.
  std::int32_t subject = 0;
  Fixed amount;
  std::int32_t count = 0;
  UnitId anchor = UnitId::none;
  const Tags* tags = nullptr;
  Attribution by;
  /// The root that it is, or reacts to.
  std::int32_t root = 0;
  /// What one attack or cast brings shares a number. It is 0 for other actions.
  std::int32_t blow = 0;
  /// A hit's earlier stages, once it is measured.
  Fixed raw;
  Fixed reacted;
  bool nullified = false;
  /// A position in `Waves::details`, whose first entry has the defaults.
  std::int32_t details = 0;
};

/// What only a few actions have, and would make the others large.
struct ActionDetails {
  /// Where summons stand, or the anchor of a move.
  std::optional<Point> at;
  Duration lifetime = Duration::permanent();
  Fixed duration_scale = Fixed::whole(1);
  /// The row of `effects` that an application copies.
  Row original = no_row;
  bool takes_original = false;
  std::span<const AbilityId> abilities;
};

/// A zone that is there from commit.
struct PendingZone {
  NewZone zone;
  Attribution by;
};

/// A wish that a unit rise, which counts at commit if it is dead by then.
struct PendingRise {
  UnitId unit = UnitId::none;
  Fixed hp;
  std::optional<Point> at;
  Duration after;
  Attribution by;
};

/// An occurrence that its holder has yet to hear.
struct RaisedSignal {
  Row holder = no_row;
  Occurrence occurrence;
  std::int32_t root = Attribution::new_root;
  /// For an effect's own events: the one instance that hears it, and its source.
  InstanceRef only;
  UnitId source = UnitId::none;
  std::int32_t stacks = 0;
  /// As in Attribution.
  std::int32_t spot = 0;
};

/// An action's position in the queue, under the key that it is sorted by.
struct SortEntry {
  std::uint32_t key = 0;
  Row position = 0;
};

/// Damage that its source may steal life by.
struct Lifesteal {
  Row source = no_row;
  UnitId victim = UnitId::none;
  Fixed damage;
  std::int32_t root = 0;
};

/// Healing, or an add to hp, mana or ap, that did not fit. It counts if the maximum rises on this tick.
struct Overheal {
  UnitId unit = UnitId::none;
  AttributeId resource = AttributeId::hp;
  Fixed amount;
  Fixed maximum;
  /// What to log of a heal, and the draft that will give that its unique id.
  std::optional<Event> heal;
  Row draft = no_row;
};

/// The actions and signals of this round. A wave computes every amount, applies them all, and then fires the
/// triggers, whose actions form the next wave.
struct Waves {
  std::vector<Action> current;
  std::vector<Action> next;
  std::vector<SortEntry> order;
  std::vector<SortEntry> spare_order;
  std::vector<std::int32_t> reactions_by_root;
  /// By `Action::blow`: whether the attack was evaded.
  std::vector<std::uint8_t> missed;
  std::vector<Lifesteal> lifesteals;
  std::vector<RaisedSignal> raised;
  /// The units whose attributes must be recomputed before the next wave.
  std::vector<Row> stale_before_wave;
  std::vector<ActionDetails> details{ActionDetails{}};
  /// See `Attribution::spot`.
  std::vector<Point> spots;
  /// These all wait for commit.
  std::vector<Overheal> overheals;
  std::vector<Action> summons;
  std::vector<PendingZone> zones;
  std::vector<PendingRise> rises;
  std::vector<UnitId> dismissed_corpses;

  std::int32_t add_details(const ActionDetails& more) {
    details.push_back(more);
    return static_cast<std::int32_t>(details.size() - 1);
  }
  [[nodiscard]] const ActionDetails& details_of(const Action& action) const {
    return details[static_cast<std::size_t>(action.details)];
  }
  std::int32_t add_spot(Point spot) {
    spots.push_back(spot);
    return static_cast<std::int32_t>(spots.size());
  }
};

}  // namespace phalanx::sim
