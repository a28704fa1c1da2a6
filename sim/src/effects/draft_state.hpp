#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "phalanx/sim/context.hpp"

namespace phalanx::sim {

/// An effect instance as this round will leave it. The tables show none of it until commit.
struct InstanceDraft {
  Row holder = no_row;
  EffectId effect = EffectId::none;
  /// `no_row` for a new instance.
  Row row = no_row;
  /// Where its slots begin in `Drafts::new_slots`. A held instance has them there only for new potencies.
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
  /// A new instance has the state of another, with its shields as they were.
  bool is_copy = false;
  /// The instance's shields were used up, and it goes unless this tick refills them.
  bool broken = false;
  /// The instance's time ran out, or one of its `until` events came.
  bool ending = false;
  /// Why it goes at commit, if it does.
  std::optional<Removal> removal;
  /// Who dispelled it or took its last stack.
  UnitId remover = UnitId::none;
  bool has_raised_removed = false;
  /// The root of the application that made the instance.
  std::int32_t root = Attribution::new_root;
  /// A new instance gets these at commit; the weight is its first contributor's.
  std::int32_t weight = 0;
  EffectUid uid = EffectUid::none;
};

/// The changes to held effects that wait for commit.
struct Drafts {
  explicit Drafts(Pool& pool) : joinable(pool), capped_instances(pool) {}

  std::vector<InstanceDraft> all;
  /// By row of `effects`: its position in `all`, or `no_row`.
  std::vector<Row> of_row;
  std::vector<Cell> new_slots;
  /// The instance that a further application joins, by holder, effect and, if `per_source`, source.
  Map<std::tuple<Row, EffectId, UnitId>, InstanceRef> joinable;
  /// By the same key, the drafts of all instances of an effect with `max_instances`.
  Map<std::tuple<Row, EffectId, UnitId>, List<Row>> capped_instances;
  /// By row of `units`: how many instances it gains.
  std::vector<std::int32_t> new_instances;
  /// A draft and a source for each application that earns a share of the credit.
  std::vector<std::pair<Row, UnitId>> contributions;
  /// The drafts that may end when the round settles.
  std::vector<Row> ending;
  /// The units whose attributes must be recomputed at commit.
  std::vector<UnitId> stale_at_commit;
  /// The units that this commit has given another form, and those that it has put on another side.
  std::vector<UnitId> transformed;
  std::vector<UnitId> converted;
  /// The first of those, ascending, until they have their forms' passives.
  std::vector<UnitId> awaiting_passives;
};

}  // namespace phalanx::sim
