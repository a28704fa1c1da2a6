#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "effects/spending.hpp"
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
  /// An add by which a unit pays for a command or a cast.
  bool is_cost = false;
  /// An add that `Spending` counts until it lands.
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
  Agency by;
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
  /// `no_row` for a new instance.
  Row row = no_row;
  /// Where its slots begin in `Intents::new_slots`. A held instance has them there only for new potencies.
  std::optional<std::size_t> first_slot;
  UnitId source = UnitId::none;
  ItemId item = ItemId::none;
  std::int32_t stacks = 1;
  std::uint32_t flags = 0;
  /// Set when the duration starts, or starts again, on this tick.
  std::optional<Duration> duration;
  /// What a duration that builds on the time left counts from, since a turn may yet end on this tick.
  std::optional<std::int32_t> extended_at;
  bool refreshed = false;
  bool gained_stack = false;
  /// Its shields were used up, and it goes unless this tick refills them.
  bool broken = false;
  /// Its time ran out, or one of its `until` events came.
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

/// Healing, or an add to hp, mana or ap, that did not fit. It counts if the maximum rises on this tick.
struct Overflow {
  UnitId unit = UnitId::none;
  AttributeId resource = AttributeId::hp;
  Fixed amount;
  Fixed maximum;
  /// What to log of a heal, and the draft that will give that its unique id.
  std::optional<Event> heal;
  Row draft = no_row;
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
  Way way = Way::away;
  std::int64_t x = 0;
  std::int64_t y = 0;
  UnitId anchor = UnitId::none;
  Point anchor_at;
  /// How far apart the two are when they touch.
  Fixed touching;
  /// Its event's position in the report.
  std::size_t event = 0;
};

/// One unit's step of this tick.
struct Walk {
  Row unit = no_row;
  /// The unit that it goes for, if any.
  Row target = no_row;
  Point goal;
  /// How far short of the goal it stops.
  Fixed stop;
  Fixed step;
  /// Whether it would attack or cast on the next tick, were it in range.
  bool acts_next = false;
  bool arrives = false;
};

/// What keeps a unit from steering as it would.
enum class Conduct : std::uint8_t {
  aimed,       ///< Its target has been chosen.
  forced,      ///< That target is forced on it.
  searching,   ///< It only walks toward that target, which it cannot see yet.
  supporting,  ///< It has no attack, and keeps within `Intents::stand_offs` of that target.
  casting,
};

struct Retarget {
  Row unit = no_row;
  /// `no_row` for none.
  Row target = no_row;
  bool pursues = false;
};

/// What one thread found for its run of units.
struct SteeredChunk {
  /// Those whose target is gone, out of sight or out of their reach for good, or who had none.
  std::vector<Row> at_a_loss;
  bool any_seeks = false;
  bool any_stalled_short = false;
  /// Each ends an order to attack.
  std::vector<Retarget> retargeted;
  /// Those that reach the goal of an order to move.
  std::vector<Row> arrived;
  /// Those that have flags from an earlier walk, and now stand.
  std::vector<Row> halted;
  std::vector<Walk> walks;
  std::vector<Strike> strikes;
};

/// All that a tick gathers on its way to commit. It lives on only so that its memory is reused.
struct Intents {
  explicit Intents(Pool& pool)
      : joinable(pool), capped_instances(pool), spending(pool), equips(pool), rolls(pool) {}

  std::vector<Action> wave;
  std::vector<Action> next_wave;
  std::vector<Place> wave_order;
  std::vector<Place> spare_order;
  std::vector<Theft> thefts;
  std::vector<Overflow> overflows;
  /// By `Action::blow`: whether the attack was evaded.
  std::vector<std::uint8_t> missed;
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
  Spending spending;
  std::vector<std::pair<Row, UnitId>> contributions;
  std::vector<Row> ending_drafts;
  /// Events that name a new instance, by position in the report and draft.
  std::vector<std::pair<std::size_t, Row>> events_awaiting_uid;

  /// Bits of Conduct by row of `units`, or empty in rules that have none of it.
  std::vector<std::uint32_t> conduct;
  /// By row of `units`, for those that are supporting.
  std::vector<Fixed> stand_offs;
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
  /// The turn cannot end in this round, since commands came first.
  bool holds_turn = false;
  /// How often each unit has put on each item on this tick.
  Map<std::pair<UnitId, ItemId>, std::int32_t> equips;
  /// Rows, ascending, of the units that have commands in this round.
  std::vector<Row> commanded;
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
