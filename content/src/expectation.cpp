#include "phalanx/content/expectation.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "script.hpp"

namespace phalanx::content {
namespace {

using Of = Expectation::Of;

constexpr std::array<std::pair<const char*, Of>, 8> plain_keys{{{"x", Of::x},
                                                                {"y", Of::y},
                                                                {"shield", Of::shield},
                                                                {"dealt", Of::dealt},
                                                                {"alive", Of::alive},
                                                                {"effects", Of::effects},
                                                                {"uids", Of::uids},
                                                                {"blocked", Of::blocked}}};

std::string spell_flag(bool flag) { return flag ? "true" : "false"; }

std::string spell_list(const std::vector<std::string>& entries) {
  std::string text = "[";
  for (const std::string& entry : entries) text.append(text.size() > 1 ? ", " : "").append(entry);
  return text + "]";
}

std::string read_count(const sim::Field& field) {
  return std::to_string(field.integer(0, std::numeric_limits<std::int32_t>::max(), 0));
}

std::string read_list_entry(Of of, const sim::Field& entry, const sim::Catalog& catalog) {
  if (of == Of::uids) return read_count(entry);
  if (of == Of::effects) {
    return sim::quote(catalog.effects.name(sim::number(entry.id_in<sim::EffectId>(catalog.effects))));
  }
  return sim::quote(sim::control_names[sim::index(entry.choice(sim::control_names, sim::Control::act))]);
}

std::string read_expected(Of of, const sim::Field& field, const sim::Catalog& catalog) {
  if (of == Of::alive) return spell_flag(field.flag());
  if (of == Of::stacks) return read_count(field);
  if (of != Of::effects && of != Of::uids && of != Of::blocked) return sim::to_string(field.amount());
  std::vector<std::string> entries;
  for (const sim::Field& entry : field.list(sim::limits::max_held_instances)) {
    entries.push_back(read_list_entry(of, entry, catalog));
  }
  return spell_list(entries);
}

void read_expect_entry(const sim::Field& entry, const sim::Catalog& catalog, std::vector<Expectation>& all) {
  const std::size_t errors_before = entry.diagnostics().errors();
  const std::size_t count_before = all.size();
  sim::Keys keys(entry, "an expectation");
  const sim::Tick tick{keys.required("tick").integer(0, sim::limits::max_ticks, 0)};
  const sim::UnitId unit = read_unit_id(keys.required("unit"));
  const auto add = [&](const sim::Field& field, Of of, std::int32_t subject) {
    if (!field) return;
    const std::string key = (of == Of::stacks ? "stacks." : "") + field.name();
    all.push_back({tick, unit, of, subject, key, read_expected(of, field, catalog), field.node()->origin});
  };

  std::int32_t attribute = 0;
  for (const std::string& name : catalog.attributes.names())
    add(keys.optional(name), Of::attribute, attribute++);
  for (const auto& [key, of] : plain_keys) add(keys.optional(key), of, 0);
  for (const sim::Field& stacks : keys.optional("stacks").members()) {
    const sim::Node name = sim::Node::make_text(stacks.name(), stacks.node()->origin);
    const auto effect =
        sim::Field(&name, "stacks", entry.diagnostics()).id_in<sim::EffectId>(catalog.effects);
    add(stacks, Of::stacks, sim::number(effect));
  }
  keys.reject_unknown();
  if (all.size() == count_before && entry.diagnostics().errors() == errors_before) {
    keys.error("expects nothing; give it a value such as hp = 100");
  }
}

std::string found_in_effects(const Expectation& expectation, const sim::Battle& battle) {
  const sim::EffectTable& effects = battle.tables().effects;
  const auto [first, end] = effects.table().find_rows(std::array{sim::number(expectation.unit)});
  std::vector<std::string> held;
  std::int64_t stacks = 0;
  for (sim::Row row = first; row < end; ++row) {
    const std::int32_t effect = sim::number(effects.effect[row]);
    if (effect == expectation.subject) stacks += effects.stacks[row];
    held.push_back(expectation.of == Of::uids ? std::to_string(sim::number(effects.uid[row]))
                                              : sim::quote(battle.rules().catalog.effects.name(effect)));
  }
  return expectation.of == Of::stacks ? std::to_string(stacks) : spell_list(held);
}

std::string found_blocked(const sim::UnitTable& units, sim::Row row) {
  std::vector<std::string> flags;
  for (std::size_t i = 0; i < sim::control_names.size(); ++i) {
    if (units.is_blocked(row, static_cast<sim::Control>(i)))
      flags.push_back(sim::quote(sim::control_names[i]));
  }
  return spell_list(flags);
}

sim::Result<std::string> found_value(const Expectation& expectation, const sim::Battle& battle,
                                     bool may_summon) {
  if (battle.tick() != expectation.tick) {
    return sim::Error{"the battle ended on tick " + std::to_string(battle.tick().count)};
  }
  const sim::Tables& tables = battle.tables();
  const auto roster_row = static_cast<sim::Row>(sim::number(expectation.unit) - 1);
  if (roster_row >= tables.roster.rows()) {
    // A summon that has not come is rightly not alive. Where none can come, the id is a slip.
    if (may_summon && expectation.of == Of::alive) return spell_flag(false);
    return sim::Error{"there is no such unit; the last is " + std::to_string(tables.roster.rows())};
  }
  const auto [row, end] = tables.units.table().find_rows(std::array{sim::number(expectation.unit)});
  if (expectation.of == Of::alive) return spell_flag(row != end);
  if (expectation.of == Of::dealt) return sim::to_string(tables.roster.dealt[roster_row]);
  if (row == end) return sim::Error{"the unit has died and left the battle"};
  switch (expectation.of) {
    case Of::attribute: return sim::to_string(tables.units.value(sim::AttributeId{expectation.subject})[row]);
    case Of::x: return sim::to_string(tables.units.x[row]);
    case Of::y: return sim::to_string(tables.units.y[row]);
    case Of::shield: return sim::to_string(tables.units.shield[row]);
    case Of::blocked: return found_blocked(tables.units, row);
    default: return found_in_effects(expectation, battle);
  }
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
  const sim::Result<std::string> found = found_value(expectation, battle, rules_may_summon);
  if (found && *found == expectation.value) return std::nullopt;
  return "tick " + std::to_string(expectation.tick.count) + ", unit " +
         std::to_string(sim::number(expectation.unit)) + ": expected " + expectation.key + " = " +
         expectation.value + ", but " + (found ? "it is " + *found : found.error().message);
}

}  // namespace phalanx::content
