#include "phalanx/content/expectation.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "script.hpp"

namespace phalanx::content {
namespace {

using Of = Expectation::Of;

struct PlainKey {
  const char* name;
  Of of;
  const char* help;
};

constexpr auto plain_keys = std::to_array<PlainKey>({
    {"x", Of::x, "The unit's position along x."},
    {"y", Of::y, "The unit's position along y."},
    {"cell", Of::cell, "The cell that the unit's centre is in, as [column, row]."},
    {"shield", Of::shield, "All that the unit's shields can still absorb."},
    {"dealt", Of::dealt, "All damage credited to the unit so far, dead or alive."},
    {"alive", Of::alive, "Whether the unit is alive."},
    {"effects", Of::effects, "The names of all that the unit holds, in held order."},
    {"uids", Of::uids, "The unique ids of all that the unit holds, in held order."},
    {"blocked", Of::blocked,
     "The unit's control flags, in the order `act`, `move`, `cast`, `item`, `targeting`, `sight`."},
    {"seat", Of::seat, "The unit's owner, or 0 if it is nobody's."},
    {"team", Of::team, "The team that the unit fights for."},
    {"type", Of::type, "The type whose form the unit has."},
    {"summoner", Of::summoner, "The unit that summoned it, or 0."},
    {"corpse", Of::corpse, "Whether the unit lies dead, and can be selected."},
    {"casting", Of::casting, "Whether the unit is in a cast time or a channel."},
    {"seen_by", Of::seen_by, "The teams that see the unit, in ascending order."},
    {"active_team", Of::active_team, "The team whose turn it is; 0 in real time."},
    {"active_unit", Of::active_unit, "The unit whose turn it is; 0 unless turns go by initiative."},
    {"winner", Of::winner, "The team that has won by this tick, or 0 if the battle ended with no winner."},
    {"ending", Of::ending, "How the battle has ended by this tick, or `running`."},
});

/// These take a table with a value for each effect or ability that it names.
constexpr auto table_keys = std::to_array<PlainKey>({
    {"stacks", Of::stacks, "The total stacks of each effect named; 0 if it is not held."},
    {"charges", Of::charges, "The charges left of each ability named."},
    {"cooldowns", Of::cooldowns, "The seconds or turns until each ability named is ready."},
});

bool is_of_battle(Of of) {
  return of == Of::winner || of == Of::ending || of == Of::active_team || of == Of::active_unit;
}

bool is_key_of_battle(std::string_view name) {
  return std::ranges::any_of(plain_keys,
                             [&](const auto& key) { return key.name == name && is_of_battle(key.of); });
}

std::string spell_flag(bool flag) { return flag ? "true" : "false"; }

std::string spell_ending(sim::Ending ending) { return sim::quote(sim::ending_names[sim::index(ending)]); }

std::string spell_list(const std::vector<std::string>& entries) {
  std::string text = "[";
  for (const std::string& entry : entries) text.append(text.size() > 1 ? ", " : "").append(entry);
  return text + "]";
}

std::string spell_cell(sim::MapCell cell) {
  return spell_list({std::to_string(cell.column), std::to_string(cell.row)});
}

constexpr std::int32_t any_count = std::numeric_limits<std::int32_t>::max();

/// Gives the spelling of the number.
std::string add_bounds(Expectation& expectation, const Bounds& bounds) {
  expectation.bounds.push_back(bounds);
  return spell_bounds(bounds);
}

std::string read_list_entry(Expectation& expectation, const sim::Field& entry, const sim::Catalog& catalog) {
  if (expectation.of == Of::uids) return add_bounds(expectation, read_count_bounds(entry, any_count));
  if (expectation.of == Of::seen_by) return std::to_string(entry.integer(1, sim::limits::max_teams, 1));
  if (expectation.of == Of::effects) {
    return sim::quote(catalog.effects.name(sim::number(entry.id_in<sim::EffectId>(catalog.effects))));
  }
  return sim::quote(sim::control_names[sim::index(entry.choice(sim::control_names, sim::Control::act))]);
}

std::string read_value(Expectation& expectation, const sim::Field& field, const sim::Catalog& catalog) {
  switch (expectation.of) {
    case Of::alive:
    case Of::corpse:
    case Of::casting: return spell_flag(field.flag());
    case Of::type: return sim::quote(catalog.unit_types.name(field.id_in<std::int32_t>(catalog.unit_types)));
    case Of::cell: return spell_cell(field.cell(catalog));
    case Of::active_unit:
    case Of::summoner:
    case Of::charges:
    case Of::stacks: return add_bounds(expectation, read_count_bounds(field, any_count));
    case Of::seat: return add_bounds(expectation, read_count_bounds(field, sim::limits::max_seats));
    case Of::team:
    case Of::active_team:
    case Of::winner: return add_bounds(expectation, read_count_bounds(field, sim::limits::max_teams));
    case Of::ending:
      expectation.subject = sim::number(field.choice(sim::ending_names, sim::Ending::running));
      return spell_ending(sim::Ending{expectation.subject});
    case Of::effects:
    case Of::seen_by:
    case Of::uids:
    case Of::blocked: break;
    default: return add_bounds(expectation, read_amount_bounds(field));
  }
  std::vector<std::string> entries;
  for (const sim::Field& entry : field.list(sim::limits::max_held_instances)) {
    entries.push_back(read_list_entry(expectation, entry, catalog));
  }
  return spell_list(entries);
}

std::int32_t id_of_key(const sim::Field& member, const char* table, const sim::NameList& names) {
  const sim::Node name = sim::Node::make_text(member.name(), member.node()->origin);
  return sim::Field(&name, table, member.diagnostics()).id_in<std::int32_t>(names);
}

void check_scope(const sim::Field& field, Of of, const sim::Field& unit) {
  if (is_of_battle(of) && unit)
    field.error("is of the whole battle, so it needs an expectation with no 'unit'");
  if (!is_of_battle(of) && !unit) field.error("is of one unit, so its expectation needs 'unit'");
}

void read_expect_entry(const sim::Field& entry, const sim::Catalog& catalog, std::vector<Expectation>& all) {
  const std::size_t errors_before = entry.diagnostics().errors();
  const std::size_t count_before = all.size();
  sim::Keys keys(entry, "an expectation");
  const sim::Tick tick{keys.required("tick", "The tick at whose end the values are compared, from 0.")
                           .integer(0, sim::limits::max_ticks, 0)};
  const sim::Field unit_field =
      keys.optional("unit", "The id of the unit that it is about. With none it is about the battle.");
  const sim::UnitId unit = read_unit_id(unit_field);
  const auto add = [&](const sim::Field& field, Of of, std::int32_t subject, const std::string& prefix = "") {
    if (!field) return;
    check_scope(field, of, unit_field);
    Expectation& added = all.emplace_back(Expectation{.tick = tick,
                                                      .unit = unit,
                                                      .of = of,
                                                      .subject = subject,
                                                      .key = prefix + field.name(),
                                                      .origin = field.node()->origin});
    added.value = read_value(added, field, catalog);
  };

  // A game may have an attribute called `winner` or the like, and beside `unit` that is what is meant.
  std::int32_t attribute = 0;
  for (const std::string& name : catalog.attributes.names()) {
    if (unit_field || !is_key_of_battle(name))
      add(keys.optional(name, "The value of this attribute, with modifiers."), Of::attribute, attribute);
    ++attribute;
  }
  for (const auto& [key, of, help] : plain_keys) {
    if ((!unit_field && is_of_battle(of)) || catalog.attributes.find(key) < 0)
      add(keys.optional(key, help), of, 0);
  }
  for (const auto& [key, of, help] : table_keys) {
    if (catalog.attributes.find(key) >= 0) continue;
    for (const sim::Field& member : keys.optional(key, help).members())
      add(member, of, id_of_key(member, key, of == Of::stacks ? catalog.effects : catalog.abilities),
          std::string(key) + ".");
  }
  keys.reject_unknown();
  if (all.size() == count_before && entry.diagnostics().errors() == errors_before) {
    keys.error(std::string("expects nothing; give it a value such as ") +
               (unit_field ? "hp = 100" : "winner = 1"));
  }
}

/// A value of the battle in the spelling of `Expectation::value`, with its numbers as thousandths.
struct FoundValue {
  std::string value;
  std::vector<std::int64_t> numbers;
};

FoundValue found_amount(std::int64_t thousandths) { return {spell_thousandths(thousandths), {thousandths}}; }

FoundValue found_count(std::int64_t count) { return found_amount(count * sim::Fixed::scale); }

FoundValue found_in_effects(const Expectation& expectation, const sim::Battle& battle) {
  const sim::EffectTable& effects = battle.tables().effects;
  const auto [first, end] = effects.table().find_rows(std::array{sim::number(expectation.unit)});
  std::vector<std::string> held;
  std::vector<std::int64_t> uids;
  std::int64_t stacks = 0;
  for (sim::Row row = first; row < end; ++row) {
    const std::int32_t effect = sim::number(effects.effect[row]);
    if (effect == expectation.subject) stacks += effects.stacks[row];
    uids.push_back(std::int64_t{sim::number(effects.uid[row])} * sim::Fixed::scale);
    held.push_back(expectation.of == Of::uids ? spell_thousandths(uids.back())
                                              : sim::quote(battle.rules().catalog.effects.name(effect)));
  }
  return expectation.of == Of::stacks ? found_count(stacks) : FoundValue{spell_list(held), uids};
}

std::string found_blocked(const sim::UnitTable& units, sim::Row row) {
  std::vector<std::string> flags;
  for (std::size_t i = 0; i < sim::control_names.size(); ++i) {
    if (units.is_blocked(row, static_cast<sim::Control>(i)))
      flags.push_back(sim::quote(sim::control_names[i]));
  }
  return spell_list(flags);
}

sim::Row row_of_team(const sim::Tables& tables, sim::Team team) {
  return tables.teams.table().find_rows(std::array{sim::number(team)}).first;
}

sim::MapCell found_cell(const sim::Battle& battle, sim::Row row) {
  const sim::Tables& tables = battle.tables();
  return battle.rules().catalog.map->cell_at(
      {tables.units.x[row], tables.units.y[row]},
      tables.teams.facing[row_of_team(tables, tables.units.team[row])]);
}

/// A unit that waits to rise keeps its row after its corpse is gone.
bool has_corpse(const sim::Battle& battle, sim::UnitId unit, sim::Team team) {
  const sim::Tables& tables = battle.tables();
  const auto [row, end] = tables.corpses.table().find_rows(std::array{sim::number(unit)});
  const bool in_turns = battle.rules().settings.corpse_time.in_turns();
  return row != end &&
         tables.corpses.rots_at[row] >
             (in_turns ? tables.teams.turns_ended[row_of_team(tables, team)] : battle.tick().count);
}

sim::Result<FoundValue> found_in_cooldowns(const Expectation& expectation, const sim::Battle& battle,
                                           sim::Row unit) {
  const sim::Tables& tables = battle.tables();
  const auto [row, end] =
      tables.cooldowns.table().find_rows(std::array{sim::number(expectation.unit), expectation.subject});
  if (row == end) return sim::Error{"the unit has no such ability"};
  const sim::AbilityDef& ability = battle.rules()[sim::AbilityId{expectation.subject}];
  if (expectation.of == Of::charges) {
    if (ability.charges == 0) return sim::Error{"that ability has no 'charges'"};
    return found_count(tables.cooldowns.charges[row]);
  }
  const std::int64_t ready_at = tables.cooldowns.ready_at[row];
  if (ready_at == sim::Tick::never().count) return found_amount(sim::Fixed::highest().raw);
  if (ability.cooldown.in_turns()) {
    const std::int32_t turns = tables.initiative.rows() > 0
                                   ? tables.initiative.turns_ended[unit]
                                   : tables.teams.turns_ended[row_of_team(tables, tables.units.team[unit])];
    return found_count(std::max<std::int64_t>(ready_at - turns, 0));
  }
  const std::int64_t ticks = ready_at - battle.tick().count;
  // A unit never casts one ability twice in a tick, so a wait that ends with the next tick is none.
  return found_amount(ticks > 1 ? ticks * sim::Fixed::scale / battle.rules().catalog.tick_rate : 0);
}

sim::Error ended_too_soon(const sim::Battle& battle) {
  return {"the battle ended on tick " + std::to_string(battle.tick().count)};
}

sim::Result<FoundValue> found_in_battle(const Expectation& expectation, const sim::Battle& battle) {
  if (expectation.of == Of::active_team || expectation.of == Of::active_unit) {
    if (battle.tick() != expectation.tick) return ended_too_soon(battle);
    const sim::ClockTable& clock = battle.tables().clock;
    return found_count(expectation.of == Of::active_team ? number(clock.active_team[0])
                                                         : number(clock.active_unit[0]));
  }
  const sim::Outcome outcome = battle.outcome();
  if (expectation.of == Of::ending) return FoundValue{spell_ending(outcome.ending)};
  if (!battle.is_over()) return sim::Error{"the battle is still running"};
  return found_count(sim::number(outcome.winner));
}

std::string found_seers(const sim::Tables& tables, sim::Row unit) {
  std::vector<std::string> teams;
  for (const sim::Cell team : tables.teams.id.cells()) {
    if (!tables.fog_tables || (tables.units.seen_by[unit] & sim::sight_bit(sim::Team{team})) != 0)
      teams.push_back(std::to_string(team));
  }
  return spell_list(teams);
}

sim::Result<FoundValue> found_in_living_unit(const Expectation& expectation, const sim::Battle& battle,
                                             sim::Row row) {
  const sim::Tables& tables = battle.tables();
  switch (expectation.of) {
    case Of::attribute:
      return found_amount(tables.units.value(sim::AttributeId{expectation.subject})[row].wide());
    case Of::x: return found_amount(tables.units.x[row].wide());
    case Of::y: return found_amount(tables.units.y[row].wide());
    case Of::cell: return FoundValue{spell_cell(found_cell(battle, row))};
    case Of::shield: return found_amount(tables.units.shield[row].wide());
    case Of::blocked: return FoundValue{found_blocked(tables.units, row)};
    case Of::seen_by: return FoundValue{found_seers(tables, row)};
    case Of::casting:
      return FoundValue{
          spell_flag(tables.casts.rows() > 0 && tables.casts.ability[row] != sim::AbilityId::none)};
    case Of::charges:
    case Of::cooldowns: return found_in_cooldowns(expectation, battle, row);
    default: return found_in_effects(expectation, battle);
  }
}

sim::Result<FoundValue> found_in_unit(const Expectation& expectation, const sim::Battle& battle,
                                      bool may_summon) {
  if (battle.tick() != expectation.tick) return ended_too_soon(battle);
  const sim::Tables& tables = battle.tables();
  if (expectation.unit == sim::UnitId::none || number(expectation.unit) > tables.teams.units_born()) {
    // A unit that has not come is rightly not alive. Where none can come, the id is a slip.
    if (may_summon && expectation.of == Of::alive) return FoundValue{spell_flag(false)};
    const char* cause = tables.spawns.rows() > 0 ? "no such unit has arrived yet" : "there is no such unit";
    return sim::Error{std::string(cause) + "; the last is " + std::to_string(tables.teams.units_born())};
  }
  const auto [roster_row, roster_end] = tables.roster.table().find_rows(std::array{number(expectation.unit)});
  if (roster_row == roster_end) {
    if (expectation.of == Of::alive || expectation.of == Of::corpse) return FoundValue{spell_flag(false)};
    return sim::Error{"the unit has died and been forgotten; a higher 'max_remembered' keeps it"};
  }
  const auto [row, end] = tables.units.table().find_rows(std::array{sim::number(expectation.unit)});
  const bool lives = row != end;
  const sim::RosterTable& roster = tables.roster;
  switch (expectation.of) {
    case Of::alive: return FoundValue{spell_flag(lives)};
    case Of::corpse:
      return FoundValue{spell_flag(has_corpse(battle, expectation.unit, roster.team[roster_row]))};
    case Of::dealt: return found_amount(roster.total_dealt(roster_row));
    case Of::summoner: return found_count(number(roster.summoner[roster_row]));
    case Of::seat: return found_count(number(lives ? tables.units.seat[row] : roster.seat[roster_row]));
    case Of::team: return found_count(number(lives ? tables.units.allegiance[row] : roster.team[roster_row]));
    case Of::type:
      return FoundValue{sim::quote(battle.rules().catalog.unit_types.name(
          number(lives ? tables.units.type[row] : roster.type[roster_row])))};
    default: break;
  }
  if (!lives) return sim::Error{"the unit has died and left the battle"};
  return found_in_living_unit(expectation, battle, row);
}

bool meets(const FoundValue& found, const Expectation& expectation) {
  if (expectation.bounds.empty()) return found.value == expectation.value;
  return std::ranges::equal(expectation.bounds, found.numbers, &Bounds::contains);
}

}  // namespace

std::vector<Expectation> read_expectations(const sim::Field& list, const sim::Catalog& catalog) {
  std::vector<Expectation> all;
  for (const sim::Field& entry : list.list(limits::max_script_entries))
    read_expect_entry(entry, catalog, all);
  std::ranges::stable_sort(all, {}, &Expectation::tick);
  return all;
}

std::optional<std::string> why_unmet(const Expectation& expectation, const sim::Battle& battle,
                                     bool rules_may_summon) {
  const bool is_of_unit = expectation.unit != sim::UnitId::none;
  const sim::Result<FoundValue> found = is_of_unit ? found_in_unit(expectation, battle, rules_may_summon)
                                                   : found_in_battle(expectation, battle);
  if (found && meets(*found, expectation)) return std::nullopt;
  return "tick " + std::to_string(expectation.tick.count) +
         (is_of_unit ? ", unit " + std::to_string(sim::number(expectation.unit)) : "") + ": expected " +
         expectation.key + " = " + expectation.value + ", but " +
         (found ? "it is " + found->value : found.error().message);
}

}  // namespace phalanx::content
