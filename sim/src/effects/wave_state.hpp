#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim {

/// Something that is to happen to one unit in a wave.
struct Action {
  /// In the order in which a wave takes them.
  enum class Kind : std::uint8_t { damage, heal, add, apply, dispel, remove_stacks, summon, move };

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
  /// Overheals and summons wait for commit.
  std::vector<Overheal> overheals;
  std::vector<Action> summons;
};

}  // namespace phalanx::sim
