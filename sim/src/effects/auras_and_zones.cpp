
#include <algorithm>

#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/potency.hpp"
#include "effects/selection.hpp"
#include "effects/waves.hpp"
#include "numbers/chunks.hpp"

namespace phalanx::sim {
namespace {

struct FieldContact {
  Row unit = no_row;
  EffectId effect = EffectId::none;
  /// The source's strength, negated so that the strongest sorts first.
  std::int64_t weakness = 0;
  std::uint64_t rank = 0;
  UnitId source = UnitId::none;

  friend auto operator<=>(const FieldContact&, const FieldContact&) = default;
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

FieldContact contact_with(Combat& combat, Row unit, EffectId effect, UnitId source) {
  return {unit, effect, -field_strength(combat, effect, unit, source),
          combat.source_rank(combat.units.team[unit], source), source};
}

/// A strength may roll, so each unit must weigh its sources in source order and not by their ids.
void weigh(Combat& combat, std::span<FieldContact> contacts) {
  std::ranges::sort(contacts);
  for (FieldContact& contact : contacts)
    contact = contact_with(combat, contact.unit, contact.effect, contact.source);
}

void reach_by_selector(Combat& combat, const AuraDef& aura, std::span<const Row> instances,
                       List<FieldContact>& reached) {
  const std::size_t first = reached.size();
  for (const Row row : instances) {
    const UnitId carrier = combat.effects.holder[row];
    const Instance instance = held_instance(combat, row, Cause::field);
    for (const Row unit :
         select_units(combat, aura.selector, {carrier, combat.effects.source[row], {}, &instance}))
      reached.push_back(
          {unit, aura.effect, 0, combat.source_rank(combat.units.team[unit], carrier), carrier});
  }
  weigh(combat, std::span(reached).subspan(first));
}

// Each unit looks for one bearer, and not each bearer for all units, so overlapping auras stay linear.
void reach_by_radius(Combat& combat, const AuraDef& aura, std::span<const Row> instances,
                     List<FieldContact>& reached) {
  const UnitTable& units = combat.units;
  if (instances.empty() || !combat.spend(units.rows())) return;
  List<AuraBearerFinder::Bearer> bearers(combat.pool);
  for (const Row row : instances) {
    const Row unit = combat.row_of(combat.effects.holder[row]);
    if (bearers.empty() || bearers.back().unit != unit)
      bearers.push_back({unit, field_strength(combat, aura.effect, unit, units.id[unit])});
  }
  combat.space.bearers.index(combat, bearers);
  bearers.resize(units.rows());
  for_each_chunk(*combat.executor, units.rows(), [&](std::size_t /*chunk*/, Row first, Row last) {
    for (Row unit = first; unit < last; ++unit)
      bearers[unit] = combat.space.bearers.strongest_within(combat, unit, aura.radius, aura.affects);
  });
  for (Row unit = 0; unit < units.rows(); ++unit) {
    const auto [bearer, strength] = bearers[unit];
    if (bearer == no_row || units.has(unit, UnitFlag::prop)) continue;
    reached.push_back({unit, aura.effect, -strength, combat.source_rank(units.team[unit], units.id[bearer]),
                       units.id[bearer]});
  }
}

void reach_by_auras(Combat& combat, List<FieldContact>& reached) {
  const Map<EffectId, List<Row>> carried = find_carried(combat);
  for (const AuraDef& aura : combat.rules.auras) {
    const List<Row>& instances = carried.at(aura.carrier);
    if (aura.selector == SelectorId::none) {
      reach_by_radius(combat, aura, instances, reached);
    } else {
      reach_by_selector(combat, aura, instances, reached);
    }
  }
}

void reach_by_zones(Combat& combat, List<FieldContact>& reached) {
  const UnitTable& units = combat.units;
  for (const ZoneDef& zone : combat.rules.zones) {
    if (zone.effect == EffectId::none || !zone.is_active(combat.now()) || !combat.spend(units.rows()))
      continue;
    for (Row unit = 0; unit < units.rows(); ++unit) {
      if ((zone.team == Team::none || zone.team == units.allegiance[unit]) &&
          !units.has(unit, UnitFlag::prop) && zone.is_within(units.position(unit), {})) {
        reached.push_back(contact_with(combat, unit, zone.effect, UnitId::none));
      }
    }
  }
}

void reach_by_left_zones(Combat& combat, List<FieldContact>& reached) {
  const ZoneTable& zones = combat.zones;
  const std::size_t first = reached.size();
  for (Row zone = 0; zone < zones.rows() && !combat.is_overloaded(); ++zone) {
    const List<Row> inside = combat.space.finder_for(combat, false)
                                 .all_within(combat, zones.team[zone], {zones.x[zone], zones.y[zone]},
                                             zones.radius[zone], static_cast<Side>(zones.side[zone]));
    combat.spend(work_cost::candidate * (1 + std::ssize(inside)));
    for (const Row unit : inside) {
      if (!combat.units.has(unit, UnitFlag::prop))
        reached.push_back({unit, zones.effect[zone], 0,
                           combat.source_rank(combat.units.team[unit], zones.source[zone]),
                           zones.source[zone]});
    }
  }
  weigh(combat, std::span(reached).subspan(first));
}

/// A unit holds the passives of its form as it would an aura's effect.
void reach_by_forms(Combat& combat, List<FieldContact>& reached) {
  const UnitTable& units = combat.units;
  for (Row unit = 0; combat.rules.transforms && unit < units.rows(); ++unit) {
    const UnitTypeId own = combat.roster.type[combat.roster_row(units.id[unit])];
    if (units.type[unit] == own) continue;
    for (const EffectId effect : combat.rules[units.type[unit]].passives) {
      if (std::ranges::count(combat.rules[own].passives, effect) == 0)
        reached.push_back(contact_with(combat, unit, effect, units.id[unit]));
    }
  }
}

bool has_fields(const World& world) {
  const Rules& rules = world.rules;
  return !rules.auras.empty() || !rules.zones.empty() || rules.has_terrain_effects || rules.transforms ||
         rules.leaves_zones;
}

void reach_by_terrain(Combat& combat, List<FieldContact>& reached) {
  const UnitTable& units = combat.units;
  if (!combat.rules.has_terrain_effects || !combat.spend(units.rows())) return;
  const Board& board = *combat.board;
  for (Row unit = 0; unit < units.rows(); ++unit) {
    const TerrainId terrain =
        board.at(board.cell_at(units.position(unit), combat.facing_of(units.team[unit])));
    if (const EffectId effect = board.map()[terrain].effect;
        effect != EffectId::none && !units.has(unit, UnitFlag::prop))
      reached.push_back(contact_with(combat, unit, effect, UnitId::none));
  }
}

/// The instance that stands for the field: the one that already does, or else any that it could share.
Row find_field_instance(const World& world, const FieldContact& reach) {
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

void update_auras_and_zones(Combat& combat, std::optional<std::span<const Row>> only) {
  if (!has_fields(combat)) return;
  const Lull lull(combat);
  List<FieldContact> reached(combat.pool);
  reach_by_auras(combat, reached);
  reach_by_zones(combat, reached);
  reach_by_left_zones(combat, reached);
  reach_by_terrain(combat, reached);
  reach_by_forms(combat, reached);
  const auto is_left_alone = [&](Row unit) { return only && !std::ranges::binary_search(*only, unit); };
  std::erase_if(reached, [&](const FieldContact& reach) { return is_left_alone(reach.unit); });
  if (!std::ranges::is_sorted(reached)) std::ranges::sort(reached);
  const auto repeats = std::ranges::unique(
      reached, {}, [](const FieldContact& reach) { return std::pair(reach.unit, reach.effect); });
  reached.erase(repeats.begin(), repeats.end());

  List<bool> in_field(combat.effects.rows(), false, combat.pool);
  for (const FieldContact& reach : reached) {
    if (const Row row = find_field_instance(combat, reach); row != no_row) {
      in_field[row] = true;
      follow_bearer(combat, row, reach.source, -reach.weakness);
    } else {
      queue(combat, {.kind = Action::Kind::apply,
                     .by_field = true,
                     .target = reach.unit,
                     .subject = number(reach.effect),
                     .by = {combat.units.id[reach.unit], reach.source, Cause::field}});
    }
  }
  for (Row row = 0; row < combat.effects.rows(); ++row) {
    if (in_field[row] == combat.effects.has(row, InstanceFlag::in_field) ||
        is_left_alone(combat.row_of(combat.effects.holder[row])))
      continue;
    combat.drafts.all[draft_for(combat, row)].flags ^= bit(InstanceFlag::in_field);
  }
}

}  // namespace phalanx::sim
