#include "effects/fields.hpp"

#include <algorithm>

#include "arithmetic.hpp"
#include "chunks.hpp"
#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/potency.hpp"
#include "space/selection.hpp"
#include "tick/waves.hpp"

namespace phalanx::sim {
namespace {

struct Reach {
  Row unit = no_row;
  EffectId effect = EffectId::none;
  /// Its strength, negated so that the strongest sorts first.
  std::int64_t weakness = 0;
  std::uint64_t rank = 0;
  UnitId source = UnitId::none;

  friend auto operator<=>(const Reach&, const Reach&) = default;
};

/// The instances in force of each effect that has an aura.
Map<EffectId, List<Row>> find_carried(const World& world) {
  Map<EffectId, List<Row>> carried(world.pool);
  for (const AuraDef& aura : world.rules.auras) carried.try_emplace(aura.carrier, world.pool);
  for (Row row = 0; !carried.empty() && row < world.effects.rows(); ++row) {
    const auto found = carried.find(world.effects.effect[row]);
    if (found != carried.end() && !world.effects.has(row, InstanceFlag::suppressed))
      found->second.push_back(row);
  }
  return carried;
}

Reach reach_of(World& world, Row unit, EffectId effect, UnitId source) {
  return {unit, effect, -field_strength(world, effect, unit, source),
          world.source_rank(world.units.team[unit], source), source};
}

void reach_by_selector(World& world, const AuraDef& aura, Row row, List<Reach>& reached) {
  const UnitId carrier = world.effects.holder[row];
  const Instance instance = held_instance(world, row, Cause::field);
  for (const Row unit :
       select_units(world, aura.selector, {carrier, world.effects.source[row], {}, &instance}))
    reached.push_back(reach_of(world, unit, aura.effect, carrier));
}

// Each unit looks for one bearer, and not each bearer for all units, so overlapping auras stay linear.
void reach_by_radius(World& world, const AuraDef& aura, std::span<const Row> instances,
                     List<Reach>& reached) {
  const UnitTable& units = world.units;
  if (instances.empty() || !world.spend(units.rows())) return;
  List<BearerFinder::Bearer> bearers(world.pool);
  for (const Row row : instances) {
    const Row unit = world.row_of(world.effects.holder[row]);
    if (bearers.empty() || bearers.back().unit != unit)
      bearers.push_back({unit, field_strength(world, aura.effect, unit, units.id[unit])});
  }
  world.bearers.index(world, bearers);
  bearers.resize(units.rows());
  for_each_chunk(*world.executor, units.rows(), [&](std::size_t /*chunk*/, Row first, Row last) {
    for (Row unit = first; unit < last; ++unit)
      bearers[unit] = world.bearers.strongest_within(world, unit, aura.radius, aura.affects);
  });
  for (Row unit = 0; unit < units.rows(); ++unit) {
    const auto [bearer, strength] = bearers[unit];
    if (bearer == no_row) continue;
    reached.push_back({unit, aura.effect, -strength, world.source_rank(units.team[unit], units.id[bearer]),
                       units.id[bearer]});
  }
}

void reach_by_auras(World& world, List<Reach>& reached) {
  const Map<EffectId, List<Row>> carried = find_carried(world);
  for (const AuraDef& aura : world.rules.auras) {
    const List<Row>& instances = carried.at(aura.carrier);
    if (aura.selector == SelectorId::none) {
      reach_by_radius(world, aura, instances, reached);
    } else {
      for (const Row row : instances) reach_by_selector(world, aura, row, reached);
    }
  }
}

void reach_by_zones(World& world, List<Reach>& reached) {
  const UnitTable& units = world.units;
  for (const ZoneDef& zone : world.rules.zones) {
    if (zone.effect == EffectId::none || !zone.is_active(world.now()) || !world.spend(units.rows())) continue;
    for (Row unit = 0; unit < units.rows(); ++unit) {
      if ((zone.team == Team::none || zone.team == units.team[unit]) &&
          zone.is_within(units.position(unit), {})) {
        reached.push_back(reach_of(world, unit, zone.effect, UnitId::none));
      }
    }
  }
}

/// The instance that stands for the field: the one that already does, or else any that it could share.
Row find_field_instance(World& world, const Reach& reach) {
  const bool shares = world.rules[reach.effect].stacking != Stacking::independent;
  Row found = no_row;
  for_each_held(
      world, reach.unit, [&](EffectId effect) { return effect == reach.effect; },
      [&](Row row) {
        const bool first_to_share = shares && found == no_row && world.effects.item[row] == ItemId::none;
        if (first_to_share || world.effects.has(row, InstanceFlag::in_field)) found = row;
      });
  return found;
}

}  // namespace

void update_fields(World& world, std::optional<std::span<const Row>> only) {
  if (world.rules.auras.empty() && world.rules.zones.empty()) return;
  List<Reach> reached(world.pool);
  reach_by_auras(world, reached);
  reach_by_zones(world, reached);
  const auto is_left_alone = [&](Row unit) { return only && !std::ranges::binary_search(*only, unit); };
  std::erase_if(reached, [&](const Reach& reach) { return is_left_alone(reach.unit); });
  if (!std::ranges::is_sorted(reached)) std::ranges::sort(reached);
  const auto repeats = std::ranges::unique(
      reached, {}, [](const Reach& reach) { return std::pair(reach.unit, reach.effect); });
  reached.erase(repeats.begin(), repeats.end());

  List<bool> in_field(world.effects.rows(), false, world.pool);
  for (const Reach& reach : reached) {
    if (const Row row = find_field_instance(world, reach); row != no_row) {
      in_field[row] = true;
      follow_bearer(world, row, reach.source, -reach.weakness);
    } else {
      queue(world, {.kind = Action::Kind::apply,
                    .by_field = true,
                    .target = reach.unit,
                    .subject = number(reach.effect),
                    .by = {world.units.id[reach.unit], reach.source, Cause::field}});
    }
  }
  for (Row row = 0; row < world.effects.rows(); ++row) {
    if (in_field[row] == world.effects.has(row, InstanceFlag::in_field) ||
        is_left_alone(world.row_of(world.effects.holder[row])))
      continue;
    world.intents.drafts[draft_for(world, row)].flags ^= bit(InstanceFlag::in_field);
  }
}

}  // namespace phalanx::sim
