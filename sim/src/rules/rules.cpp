#include "phalanx/sim/rules.hpp"

#include <array>

#include "phalanx/sim/state.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

void read_settings(Compilation& compilation, Keys& keys) {
  static constexpr std::array<std::string_view, 2> turn_end_names{"own", "enemy"};
  Catalog& catalog = compilation.rules.catalog;
  Settings& settings = compilation.rules.settings;
  catalog.tick_rate = keys.optional("tick_rate", "Ticks a second; 30 by default.")
                          .integer(1, limits::max_tick_rate, catalog.tick_rate);
  catalog.turns = keys.optional("turns", "Whether the battle is turn-based.").flag();
  catalog.fog = keys.optional("fog", "Whether each team is sent only what it sees.").flag();
  settings.first_team = Team{keys.optional("first_team", "The team that has the first turn; 1 by default.")
                                 .integer(1, limits::max_teams, 1)};
  settings.turn_ends_with_enemy =
      keys.optional("turn_end",
                    "With `enemy`, a team's `turn_end` and its countdown come just before its own next turn.")
          .choice(turn_end_names, 0) == 1;
  settings.turn_ticks =
      compilation.ticks(keys.optional("turn_time", "How long a turn may last before it ends by itself."), 0);
  settings.table_step = compilation.interval(
      keys.optional("table_step", "The unit of time in CSV buff tables; one tick by default."),
      settings.table_step);
  settings.max_summons =
      keys.optional("max_summons",
                    "How many units a team may have beyond its starting size; 4096 by default.")
          .integer(0, limits::max_team_summons, settings.max_summons);
  settings.max_remembered = keys.optional("max_remembered",
                                          "How many dead summons and later spawns the battle lists before it "
                                          "forgets them; 4096 by default.")
                                .integer(0, limits::max_starting_units, settings.max_remembered);
  settings.corpse_time = compilation.duration(
      keys.optional(
          "corpse_time",
          "How long a corpse can be selected or raised; 30 seconds by default, and for good in turns."),
      catalog.turns ? Duration::permanent() : Duration::ticks(30 * catalog.tick_rate));
  const Field turn_limit = keys.optional("turn_limit", "Time is up once every team has had this many turns.");
  settings.turn_limit = turn_limit.integer(1, limits::max_value, 0);
  if (turn_limit && !catalog.turns) turn_limit.error("needs turns = true");
}

void read_turn_order(Compilation& compilation, const Field& field) {
  compilation.next_salt = hash_bytes("turn_order");
  compilation.rules.settings.turn_order = compile_formula(compilation, field, {});
  if (field && !compilation.rules.catalog.turns) field.error("needs turns = true");
}

void read_victory(Compilation& compilation, Keys& keys) {
  constexpr Reads of_a_team{.holder = false};
  Settings& settings = compilation.rules.settings;
  compilation.next_salt = hash_bytes("victory");
  settings.victory = compile_formula(
      compilation,
      keys.optional("victory", "A formula by which a team wins, besides being the last one left."),
      of_a_team);
  for (const Field& entry : keys.optional("tiebreak",
                                          "Formulas that decide between level teams. The highest wins, and "
                                          "each counts only if those before it tie.")
                                .list())
    settings.tiebreaks.push_back(compile_formula(compilation, entry, of_a_team));
}

void read_game_commands(Compilation& compilation, const Field& list) {
  for (const Field& entry : list.list()) {
    const std::string name = entry.text();
    if (!entry.is(Node::Kind::text) || compilation.rules.catalog.commands.find(name) >= 0) continue;
    const auto* make = find_registered(compilation, compilation.registry->commands(), entry, name, "command");
    Vocabulary vocabulary(compilation, entry);
    compilation.rules.catalog.commands.add({name});
    compilation.rules.commands.push_back(make != nullptr ? (*make)(vocabulary) : nullptr);
  }
}

/// Calls `read(keys, position)` for each definition of one kind.
template <class Read>
void read_each(Compilation& compilation, const std::vector<Field>& definitions, const std::string& kind,
               Read read) {
  for (std::size_t i = 0; i < definitions.size(); ++i) {
    const std::string what = kind == "zone" ? "a zone" : kind + " " + quote(definitions[i].name());
    compilation.next_salt = hash_bytes(what);
    Keys keys(definitions[i], what);
    keys.optional("meta", meta_help);
    read(keys, static_cast<std::int32_t>(i));
    keys.reject_unknown();
  }
}

/// Where a bearer's strength depends on who receives it, each bearer must list the units in its radius.
void give_selectors_to_auras(Compilation& compilation) {
  for (AuraDef& aura : compilation.rules.auras) {
    if (aura.selector != SelectorId::none || aura.effect == EffectId::none) continue;
    const EffectDef& effect = compilation.rules[aura.effect];
    if (effect.ranks_sources && effect.potencies.front().formula.reads(Formula::Party::holder))
      aura.selector =
          compilation.add_selector({.side = aura.affects, .within = Formula::constant(aura.radius)});
  }
}

void read_definitions(Compilation& compilation, const Sections& sections) {
  Rules& rules = compilation.rules;
  NameList slots("slot");
  rules.effects.resize(sections.effects.size());
  read_named_selectors(compilation, sections.selectors);
  read_each(compilation, sections.attributes, "attribute", [&](Keys& keys, std::int32_t id) {
    rules.attributes.push_back(read_attribute(keys, AttributeId{id}));
  });
  read_each(compilation, sections.damage_types, "damage type", [&](Keys& keys, std::int32_t id) {
    rules.damage_formulas.push_back(read_damage_type(compilation, keys, DamageTypeId{id}));
    rules.ignores_shields.push_back(
        keys.optional("ignores_shields", "Whether its hits go past shields.").flag());
  });
  read_each(compilation, sections.effects, "effect",
            [&](Keys& keys, std::int32_t id) { read_effect(compilation, keys, EffectId{id}); });
  give_selectors_to_auras(compilation);
  read_each(compilation, sections.items, "item",
            [&](Keys& keys, std::int32_t) { rules.items.push_back(read_item(compilation, keys, slots)); });
  read_each(compilation, sections.overrides, "conduct",
            [&](Keys& keys, std::int32_t) { rules.overrides.push_back(read_override(compilation, keys)); });
  read_each(compilation, sections.unit_types, "unit", [&](Keys& keys, std::int32_t id) {
    rules.unit_types.push_back(read_unit(compilation, keys, UnitTypeId{id}));
  });
  read_each(compilation, sections.abilities, "ability",
            [&](Keys& keys, std::int32_t) { rules.abilities.push_back(read_ability(compilation, keys)); });

  for (UnitDef& unit : rules.unit_types) {
    for (const AbilityId ability : unit.abilities)
      unit.cast_projectile_speed = std::max(unit.cast_projectile_speed, rules[ability].projectile_speed);
  }
  read_each(compilation, sections.zones, "zone",
            [&](Keys& keys, std::int32_t) { rules.zones.push_back(read_zone(compilation, keys)); });
}

}  // namespace

std::shared_ptr<const Rules> compile_rules(const Node& document, const Registry& registry,
                                           Diagnostics& diagnostics) {
  Compilation compilation{.registry = &registry};
  Keys top(Field(&document, "rules", diagnostics), "the rules");
  Keys settings(top.optional("rules"), "[rules]");
  read_settings(compilation, settings);
  const Sections sections = declare_names(compilation, top);
  compilation.rules.true_sight = AttributeId{compilation.rules.catalog.attributes.find("true_sight")};
  read_map(compilation, top.optional("map"), sections.terrains);
  read_definitions(compilation, sections);
  read_game_commands(compilation,
                     settings.optional("commands", "The game's own commands that are turned on."));
  read_victory(compilation, settings);
  read_turn_order(
      compilation,
      settings.optional("turn_order",
                        "A formula that gives the turns to units and not teams, the highest first."));
  read_computer(compilation, top.optional("computer"));
  compilation.rules.settings.secret_chance =
      settings
          .optional(
              "secret_chance",
              "Whether a server hides coming rolls from clients. It does by default, if any formula rolls.")
          .flag(compilation.can_roll);
  settings.reject_unknown();
  top.reject_unknown();

  Rules& rules = compilation.rules;
  for (const auto& [field, effect] : compilation.must_last) {
    if (rules[effect].is_instant())
      field.error("must be an effect that can be held, and " + quote(field.text()) + " is instant");
  }
  rules.needs.assign(compilation.needs.begin(), compilation.needs.end());
  rules.encoded = encode(document);
  rules.hash = hash_bytes(rules.encoded);
  return std::make_shared<const Rules>(std::move(rules));
}

Result<std::shared_ptr<const Rules>> decode_rules(std::string_view encoded, const Registry& registry) {
  const Result<Node> document = decode(encoded);
  if (!document) return document.error();
  Diagnostics diagnostics;
  std::shared_ptr<const Rules> rules = compile_rules(*document, registry, diagnostics);
  if (diagnostics.errors() > 0) return Error{diagnostics.error_text()};
  return rules;
}

}  // namespace phalanx::sim
