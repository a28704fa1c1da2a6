#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "phalanx/sim/component.hpp"
#include "phalanx/sim/pool.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::sim {

/// Something that is to happen to one unit in a wave.
struct Action {
  /// In the order in which a wave takes them.
  enum class Kind : std::uint8_t { damage, heal, add, apply, dispel, remove_stacks, summon, move };

  Kind kind = Kind::damage;
  /// Credited to all contributors of `by.instance`.
  bool shared = false;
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
  /// For an effect's own events: the one instance that hears it, and its source.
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
  /// What an extended duration counts from, since a turn may yet end on this tick.
  std::optional<std::int32_t> extended_at;
  bool gained_stack = false;
  /// One of its `until` events came.
  bool ending = false;
  /// Why it goes at commit, if it does.
  std::optional<Removal> removal;
  /// Who dispelled it or took its last stack.
  UnitId remover = UnitId::none;
  bool has_raised_removed = false;
  /// That of the application which made it.
  std::int32_t root = Agency::new_root;
  /// A new instance gets these at commit; the weight is its first contributor's.
  std::int32_t weight = 0;
  EffectUid uid = EffectUid::none;
};

/// An action's position in the queue, under the key that it is sorted by.
struct Place {
  std::uint32_t key = 0;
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

/// An attack or a cast on its way to one target.
struct Shot {
  UnitId source = UnitId::none;
  UnitId target = UnitId::none;
  /// None for an attack, which carries `amount`.
  AbilityId ability = AbilityId::none;
  Point point;
  Fixed amount;
};

/// A forced move, in thousandths.
struct Shove {
  Row unit = no_row;
  bool is_leap = false;
  std::int64_t x = 0;
  std::int64_t y = 0;
};

/// What keeps a unit from steering as it would: its target is chosen, it is forced on it, or it is casting.
enum class Conduct : std::uint8_t { aimed, forced, casting };

/// What one thread found for its run of units.
struct SteeredChunk {
  /// Those whose target is gone or out of sight, or who had none.
  std::vector<Row> at_a_loss;
  bool any_seeks = false;
  /// A unit's row and its new target's, or `no_row`. Either ends an order to attack.
  std::vector<std::pair<Row, Row>> retargeted;
  /// Those that reach the goal of an order to move.
  std::vector<Row> arrived;
  std::vector<Strike> strikes;
};

/// All that a tick gathers on its way to commit. It lives on only so that its memory is reused.
struct Intents {
  explicit Intents(Pool& pool) : joinable(pool), capped_instances(pool), rolls(pool) {}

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
  Map<std::tuple<Row, EffectId, UnitId>, InstanceRef> joinable;
  /// By the same key, the drafts of all instances of an effect with `max_instances`.
  Map<std::tuple<Row, EffectId, UnitId>, List<Row>> capped_instances;
  /// By row of `units`.
  std::vector<std::int32_t> new_instances;
  std::vector<std::pair<Row, UnitId>> contributions;
  std::vector<Row> ending_drafts;
  /// Events that name a new instance, by position in the report and draft.
  std::vector<std::pair<std::size_t, Row>> events_awaiting_uid;

  /// Bits of Conduct by row of `units`, or empty in rules that have none of it.
  std::vector<std::uint32_t> conduct;
  std::vector<Shot> shots;
  /// Rows of `projectiles`, ascending.
  std::vector<Row> spent_projectiles;
  std::vector<Shove> shoves;
  /// What `salt` commands mix into this tick's rolls.
  std::uint64_t salt = 0;
  std::vector<Strike> strikes;
  std::vector<SteeredChunk> steered;
  /// Where each unit will stand, by row of `units`. Pushes and shoves come into it at commit.
  std::vector<Point> destinations;
  /// Rows, ascending, of units that a command made cast or pay.
  std::vector<Row> busy_casters;
  bool turn_ends = false;
  /// Rows of `inventory`.
  std::vector<Row> used_up_items;
  /// How often each roll has been made, by its holder or else by minus its team.
  Map<std::pair<std::int32_t, std::uint64_t>, std::uint64_t> rolls;

  std::vector<Row> reshape_before_wave;
  std::vector<UnitId> reshape_at_commit;
  /// Units whose hp fell to 0 or below at some point.
  std::vector<Row> fallen;
  /// Rows, ascending, of those that have raised `dying`.
  std::vector<Row> dying;
  /// By row of `units`: has raised `death`.
  std::vector<std::uint8_t> dead;
  std::vector<Row> dead_rows;
  /// Summon actions, which wait for commit.
  std::vector<Action> summons;

  [[nodiscard]] bool has(Row unit, Conduct flag) const {
    return !conduct.empty() && (conduct[unit] & bit(flag)) != 0;
  }
};

}  // namespace phalanx::sim
