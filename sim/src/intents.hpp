#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim {

/// Something that is to happen to one unit in a wave.
struct Action {
  /// In the order in which a wave takes them.
  enum class Kind : std::uint8_t { damage, heal, add, apply, dispel, remove_stacks, summon };

  Kind kind = Kind::damage;
  /// Credited to all contributors of `by.instance`.
  bool shared = false;
  /// For an application: whether an aura or a zone makes it, and the equipment that does.
  bool by_field = false;
  ItemId item = ItemId::none;
  Row target = no_row;
  /// A damage type, attribute, effect or unit type.
  std::int32_t subject = 0;
  Fixed amount;
  std::int32_t count = 0;
  const Tags* tags = nullptr;
  Agency by;
  /// The root that it is, or reacts to.
  std::int32_t root = 0;
  /// A hit's earlier stages, once it is measured.
  Fixed raw;
  Fixed reacted;
  bool nullified = false;
};

/// An occurrence that its holder has yet to hear.
struct Raised {
  Row holder = no_row;
  Occurrence occurrence;
  std::int32_t root = Agency::new_root;
  /// For `apply` and `expire`: the one instance that hears it, and its source.
  InstanceRef only;
  UnitId source = UnitId::none;
  std::int32_t stacks = 0;
};

/// What this tick is making of an instance. The tables show none of it until commit.
struct Draft {
  Row holder = no_row;
  EffectId effect = EffectId::none;
  /// `no_row` for a new instance, whose slots are in `Intents::new_slots`.
  Row row = no_row;
  std::size_t first_slot = 0;
  UnitId source = UnitId::none;
  ItemId item = ItemId::none;
  std::int32_t stacks = 1;
  std::uint32_t flags = 0;
  /// Set when the duration starts, or starts again, on this tick.
  std::optional<Duration> duration;
  bool gained_stack = false;
  /// One of its `until` events came.
  bool ending = false;
  /// Why it goes at commit, if it does.
  std::optional<Removal> removal;
  /// A new instance gets these at commit; the weight is its first contributor's.
  std::int32_t weight = 0;
  EffectUid uid = EffectUid::none;
};

/// An action's position in the queue, under the key that it is sorted by.
struct Place {
  std::uint64_t key = 0;
  Row position = 0;
};

/// Damage that its source may steal life by.
struct Theft {
  Row source = no_row;
  UnitId victim = UnitId::none;
  Fixed damage;
  std::int32_t root = 0;
};

struct Strike {
  Row attacker = no_row;
  Row target = no_row;
};

/// What one thread found for its run of units.
struct SteeredChunk {
  bool any_seeks = false;
  std::vector<Strike> strikes;
};

/// All that a tick gathers on its way to commit. It lives on only so that its memory is reused.
struct Intents {
  std::vector<Action> wave;
  std::vector<Action> next_wave;
  std::vector<Place> wave_order;
  std::vector<Place> spare_order;
  std::vector<Theft> thefts;
  std::vector<Raised> raised;
  std::vector<std::int32_t> reactions_by_root;

  std::vector<Draft> drafts;
  /// By row of `effects`.
  std::vector<Row> draft_of_row;
  std::vector<Cell> new_slots;
  /// The instance that a further application joins, by holder, effect and, if `per_source`, source.
  std::map<std::tuple<Row, EffectId, UnitId>, InstanceRef> joinable;
  /// By row of `units`.
  std::vector<std::int32_t> new_instances;
  std::vector<std::pair<Row, UnitId>> contributions;
  std::vector<Row> ending_drafts;
  /// Events that name a new instance, by position in the report and draft.
  std::vector<std::pair<std::size_t, Row>> events_awaiting_uid;

  std::vector<Strike> strikes;
  std::vector<SteeredChunk> steered;
  /// Where each unit will stand, by row of `units`.
  std::vector<Point> destinations;
  /// Rows, ascending, of units that a command made cast or pay.
  std::vector<Row> busy_casters;
  bool turn_ends = false;
  /// Rows of `inventory`.
  std::vector<Row> used_up_items;
  std::map<std::pair<UnitId, std::uint64_t>, std::uint64_t> rolls;

  std::vector<Row> reshape_before_wave;
  std::vector<UnitId> reshape_at_commit;
  /// Units whose hp fell to 0 or below at some point.
  std::vector<Row> fallen;
  /// By row of `units`: has raised `death`.
  std::vector<std::uint8_t> dead;
  std::vector<Row> dead_rows;
  /// Summon actions, which wait for commit.
  std::vector<Action> summons;
};

}  // namespace phalanx::sim
