#include "effects/departed.hpp"

#include <algorithm>
#include <array>

#include "effects/held.hpp"

namespace phalanx::sim {
namespace {

Fixed with_spending(const Combat& combat, Row unit, AttributeId attribute, Fixed amount) {
  const std::int64_t added = combat.spending.added_to(unit, attribute);
  if (added == 0) return amount;
  const AttributeDef& limits = combat.rules[attribute];
  const Fixed most = is_resource(attribute) ? combat.units.value(maximum_of(attribute))[unit] : limits.max;
  const Fixed least = attribute == AttributeId::hp ? Fixed::lowest() : limits.min;
  return std::clamp(Fixed::thousandths(amount.raw + added), least, most);
}

bool is_secret_of(const World& world, UnitId unit, AttributeId attribute) {
  return world.thinker != Team::none && unit != UnitId::none &&
         world.is_secret(world.allegiance_of(unit), attribute);
}

constexpr std::uint8_t unreferred = 1;
constexpr std::uint8_t referred_to = 2;

/// Turns the marks of the units that something refers to from `unreferred` to `referred_to`.
void mark_references(Combat& combat) {
  std::vector<std::uint8_t>& marks = combat.unit_marks;
  const auto refer_to = [&](UnitId unit) {
    if (std::uint8_t& mark = marks[combat.entry_of(unit)]; mark == unreferred) mark = referred_to;
  };
  const View<UnitId> sources = combat.effects.source.view();
  const View<UnitId> holders = combat.effects.holder.view();
  for (Row row = 0, rows = combat.effects.rows(); row < rows; ++row) {
    if (marks[combat.entry_of(sources[row])] == unreferred && marks[combat.entry_of(holders[row])] == 0)
      refer_to(sources[row]);
  }
  for (const InstanceDraft& draft : combat.drafts.all) {
    if (combat.deaths.is_dead[draft.holder] == 0 && !combat.rules[draft.effect].is_instant())
      refer_to(draft.source);
  }
  for (const auto& [draft, source] : combat.drafts.contributions) {
    if (!combat.rules[combat.drafts.all[draft].effect].is_instant()) refer_to(source);
  }
  for (const Column<UnitId>* column :
       {&combat.contributors.source, &combat.projectiles.source, &combat.projectiles.target,
        &combat.zones.source, &combat.corpses.unit}) {
    for (const Cell unit : column->cells()) refer_to(UnitId{unit});
  }
  for (const Action& summon : combat.waves.summons) refer_to(combat.units.id[summon.target]);
  if (combat.roster.summoner.is_all(UnitId::none)) return;
  for (const Column<UnitId>* column : {&combat.units.id, &combat.corpses.unit}) {
    for (const Cell unit : column->cells()) refer_to(combat.roster.summoner[combat.roster_row(UnitId{unit})]);
  }
}

/// Drops the rows of the units that nothing refers to, from a table whose key begins with a unit.
void forget(const Combat& combat, Table& table) {
  List<Row> leaving(combat.pool);
  for (Row row = 0; const Cell unit : table.column(0)) {
    if (combat.unit_marks[combat.entry_of(UnitId{unit})] == unreferred) leaving.push_back(row);
    ++row;
  }
  table.erase(leaving);
}

/// Opens a row for each of the units, which ascend, in a table whose key begins with a unit.
List<Row> open_rows(const World& world, Table& table, std::span<const Row> units) {
  List<Row> rows(world.pool);
  for (const Row unit : units)
    rows.push_back(table.find_rows(std::array{number(world.units.id[unit])}).first +
                   static_cast<Row>(rows.size()));
  table.insert(rows);
  return rows;
}

void keep_attributes(World& world, std::span<const Row> dead) {
  const UnitTable& units = world.units;
  DepartedTable& departed = world.departed;
  const List<Row> rows = open_rows(world, departed.table(), dead);
  for (std::size_t i = 0; i < dead.size(); ++i) {
    const Row unit = dead[i];
    departed.id.set(rows[i], units.id[unit]);
    departed.x.set(rows[i], units.x[unit]);
    departed.y.set(rows[i], units.y[unit]);
    departed.blocked.set(rows[i], units.blocked[unit]);
    departed.shield.set(rows[i], units.shield[unit]);
    // A dead unit's hp stays at 0, however far below that the last blow took it.
    for (std::size_t position = index(AttributeId::mana); position < world.rules.attributes.size();
         ++position) {
      const auto attribute = static_cast<AttributeId>(position);
      departed.base(attribute).set(rows[i], units.base(attribute)[unit]);
      departed.value(attribute).set(rows[i], units.value(attribute)[unit]);
    }
  }
}

void keep_effects(Combat& combat, std::span<const Row> dead) {
  struct Held {
    EffectId effect = EffectId::none;
    std::int32_t stacks = 0;
    Fixed remaining;
  };
  List<Row> holders(combat.pool);
  List<Held> held(combat.pool);
  for (const Row unit : dead) {
    for_each_in_force(
        combat, unit, [](EffectId /*effect*/) { return true; },
        [&](Row row) {
          if (holders.empty() || holders.back() != unit || held.back().effect != combat.effects.effect[row]) {
            holders.push_back(unit);
            held.push_back({combat.effects.effect[row]});
          }
          held.back().stacks += combat.effects.stacks[row];
          held.back().remaining = std::max(held.back().remaining, time_remaining(combat, {.row = row}));
        });
  }
  DepartedEffectTable& table = combat.departed_effects;
  const List<Row> rows = open_rows(combat, table.table(), holders);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    table.unit.set(rows[i], combat.units.id[holders[i]]);
    table.effect.set(rows[i], held[i].effect);
    table.stacks.set(rows[i], held[i].stacks);
    table.remaining.set(rows[i], held[i].remaining);
  }
}

}  // namespace

Row departed_row(const World& world, UnitId unit) {
  const auto [first, last] = world.departed.table().find_rows(std::array{number(unit)});
  return first != last ? first : no_row;
}

std::optional<Point> last_position(const World& world, UnitId unit) {
  if (const Row row = world.row_of(unit); row != no_row) return world.units.position(row);
  const Row row = departed_row(world, unit);
  return row != no_row ? std::optional(Point{world.departed.x[row], world.departed.y[row]}) : std::nullopt;
}

std::optional<Point> place_in_this_round(const Combat& combat, UnitId unit) {
  const Row row = combat.row_of(unit);
  return row != no_row && row < combat.space.moves.size() ? standing_place(combat, combat.space, row)
                                                          : last_position(combat, unit);
}

UnitTypeId present_type(const World& world, UnitId unit) {
  const Row row = world.row_of(unit);
  return row != no_row ? world.units.type[row] : world.roster.type[world.roster_row(unit)];
}

Fixed presumed_value(const Combat& combat, UnitId unit, AttributeId attribute) {
  for (const auto& [given, amount] : combat.rules[present_type(combat, unit)].overrides) {
    if (given == attribute) return amount;
  }
  const std::optional<Fixed> initial = combat.rules[attribute].initial;
  return initial ? *initial : value_of(combat, unit, maximum_of(attribute));
}

Fixed base_of(const Combat& combat, UnitId unit, AttributeId attribute) {
  if (is_secret_of(combat, unit, attribute)) return presumed_value(combat, unit, attribute);
  if (const Row row = combat.row_of(unit); row != no_row)
    return with_spending(combat, row, attribute, combat.units.base(attribute)[row]);
  const Row row = departed_row(combat, unit);
  return row != no_row ? combat.departed.base(attribute)[row] : Fixed{};
}

Fixed value_of(const Combat& combat, UnitId unit, AttributeId attribute) {
  if (is_secret_of(combat, unit, attribute)) return presumed_value(combat, unit, attribute);
  if (const Row row = combat.row_of(unit); row != no_row)
    return with_spending(combat, row, attribute, combat.units.value(attribute)[row]);
  const Row row = departed_row(combat, unit);
  return row != no_row ? combat.departed.value(attribute)[row] : Fixed{};
}

void keep_the_departed(Combat& combat) {
  const std::vector<Row>& dead = combat.deaths.rows;
  if (dead.empty() && combat.departed.rows() == 0) return;
  List<Cell> ids(combat.departed.id.cells().begin(), combat.departed.id.cells().end(), combat.pool);
  for (const Row unit : dead) ids.push_back(number(combat.units.id[unit]));
  std::vector<std::uint8_t>& marks = combat.unit_marks;
  marks.resize(combat.unit_rows.size());
  for (const Cell id : ids) marks[combat.entry_of(UnitId{id})] = unreferred;
  mark_references(combat);

  forget(combat, combat.departed.table());
  forget(combat, combat.departed_effects.table());
  List<Row> kept(dead.begin(), dead.end(), combat.pool);
  std::erase_if(kept, [&](Row unit) { return marks[combat.entry_of(combat.units.id[unit])] == unreferred; });
  keep_attributes(combat, kept);
  keep_effects(combat, kept);
  for (const Cell id : ids) marks[combat.entry_of(UnitId{id})] = 0;
}

}  // namespace phalanx::sim
