#include "merge.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "extends.hpp"
#include "maps/import.hpp"
#include "phalanx/sim/keys.hpp"
#include "sources.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

using sim::Node;

/// How the values that several files give for a key become one.
enum class MergeRule : std::uint8_t { definitions, settings, setting, list };

struct TopKey {
  const char* name;
  MergeRule joining;
  Node Documents::* part;
  const char* help;
};

constexpr std::array<TopKey, 24> top_keys{{
    {"rules", MergeRule::settings, &Documents::rules, "Settings for the whole battle."},
    {"attribute", MergeRule::definitions, &Documents::rules,
     "Adds a number that every unit has, or changes a built-in one: `[attribute.NAME]`."},
    {"aliases", MergeRule::definitions, &Documents::rules,
     "Other names for attributes, which CSV tables may use."},
    {"damage", MergeRule::definitions, &Documents::rules,
     "Adds a damage type, or changes a built-in one: `[damage.NAME]`."},
    {"unit", MergeRule::definitions, &Documents::rules, "The unit types: `[unit.NAME]`."},
    {"effect", MergeRule::definitions, &Documents::rules, "Buffs, debuffs and passives: `[effect.NAME]`."},
    {"ability", MergeRule::definitions, &Documents::rules, "What units cast: `[ability.NAME]`."},
    {"item", MergeRule::definitions, &Documents::rules, "What units consume or equip: `[item.NAME]`."},
    {"selector", MergeRule::definitions, &Documents::rules, "Named ways to choose units: `[selector.NAME]`."},
    {"terrain", MergeRule::definitions, &Documents::rules, "The kinds of cell on a map: `[terrain.NAME]`."},
    {"conduct", MergeRule::definitions, &Documents::rules,
     "Named overrides of what a unit does by itself: `[conduct.NAME]`."},
    {"computer", MergeRule::settings, &Documents::rules, "Tunes how the computer plays."},
    {"map", MergeRule::settings, &Documents::rules, "The grid of terrain. Without it the field is open."},
    {"zone", MergeRule::list, &Documents::rules,
     "Parts of the field that give an effect to the units in them."},
    {"seed", MergeRule::setting, &Documents::setup, "The number that all chance follows from."},
    {"team_seeds", MergeRule::setting, &Documents::setup,
     "A seed for each team in turn. Equal ones give the teams the same luck."},
    {"ticks", MergeRule::setting, &Documents::setup, "The tick on which time is up; ten minutes by default."},
    {"seat", MergeRule::list, &Documents::setup,
     "Who gives the orders. With none, each team has one seat, numbered as the team."},
    {"computer_commands", MergeRule::setting, &Documents::setup,
     "The commands that the computer may give for a seat; `player_commands` by default."},
    {"spawn", MergeRule::list, &Documents::setup,
     "The units that come onto the field. They get their ids in this order, from 1."},
    {"command", MergeRule::list, &Documents::script, "Orders that the scenario gives, each on its tick."},
    {"expect", MergeRule::list, &Documents::script, "What `phalanx test` compares with the battle."},
    {"player_commands", MergeRule::setting, &Documents::script,
     "The commands that a server takes from players; all by default."},
    {"deployment", MergeRule::setting, &Documents::script,
     "A phase before tick 0 in which players place their units."},
}};

constexpr std::int64_t known_format = 1;

constexpr std::string_view above_headings = "at the top of the file, above the first [heading]";

/// TOML gives a key to the heading before it, so one that is added at the end of a file goes astray.
void note_homes(sim::Diagnostics& diagnostics) {
  for (const TopKey& key : top_keys) {
    if (key.joining == MergeRule::setting || key.joining == MergeRule::list)
      diagnostics.note_home(key.name, above_headings);
  }
  for (const char* key : {"format", "include"}) diagnostics.note_home(key, above_headings);
  for (const char* key :
       {"tick_rate", "turns", "first_team", "turn_end", "turn_time", "table_step", "max_summons",
        "max_remembered", "victory", "tiebreak", "turn_limit", "turn_order", "secret_chance", "commands"}) {
    diagnostics.note_home(key, "under [rules]");
  }
}

/// For tables that take any key, where no reader would call a stray one unknown. A stray is a number or a
/// list on a line of its own.
void warn_of_strays(const Node& table, sim::Diagnostics& diagnostics) {
  for (const Node& member : table.children) {
    if (diagnostics.home_of(member.key) != above_headings || member.origin.line == table.origin.line)
      continue;
    if (member.kind != Node::Kind::list && member.kind != Node::Kind::integer) continue;
    diagnostics.warn(member.origin, sim::quote(member.key) + " is read as a part of " +
                                        sim::quote(table.key) + "; the scenario's own belongs " +
                                        std::string(above_headings));
  }
}

void check_top_keys(const Node& document, sim::Diagnostics& diagnostics) {
  sim::Keys keys(sim::Field(&document, "", diagnostics), "the file");
  const sim::Field format = keys.optional("format", "The version of the file format, which is 1.");
  if (format && (!format.is(Node::Kind::integer) || format.node()->number != known_format)) {
    format.error("must be 1, the only format that this release reads");
  }
  keys.optional("include",
                "TOML files, CSV tables and folders that load before this file. Paths are relative to it.");
  for (const TopKey& key : top_keys) keys.optional(key.name, key.help);
  keys.reject_unknown();
  for (const TopKey& key : top_keys) {
    const Node* section = document.find(key.name);
    if (section == nullptr || key.joining != MergeRule::definitions) continue;
    warn_of_strays(*section, diagnostics);
    for (const Node& definition : section->children) {
      if (const Node* meta = definition.find("meta")) warn_of_strays(*meta, diagnostics);
    }
  }
}

/// Leaves the key behind, so that the table's other members can still be found.
Node take_member(Node& member) { return std::exchange(member, Node{.key = member.key}); }

/// A map's `file` and its `rows` are two ways to give one setting, so either overrides the other.
std::string setting_of(const TopKey& key, const Node& member) {
  return key.name == std::string_view("map") && member.key == "file" ? "rows" : member.key;
}

/// A value, and the position of the source that gives it.
struct GivenValue {
  Node* node;
  std::size_t source;
};

class Merger {
 public:
  Merger(std::span<Source> sources, sim::Diagnostics& diagnostics)
      : sources_(sources), diagnostics_(&diagnostics) {}

  void merge_into(Node& part, const TopKey& key) {
    std::vector<GivenValue> values;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      if (Node* value = sources_[i].document.find(key.name)) values.push_back({value, i});
    }
    if (values.empty()) return;
    if (key.joining == MergeRule::setting) {
      part.set(key.name, choose_setting(values));
    } else if (Node joined = key.joining == MergeRule::list ? join_lists(values) : join_tables(values, key);
               !joined.children.empty()) {
      part.set(key.name, std::move(joined));
    }
  }

 private:
  static Node join_lists(std::span<const GivenValue> values) {
    Node list = Node::make_list(values.back().node->origin);
    for (const GivenValue& value : values) {
      if (value.node->kind == Node::Kind::list) {
        std::ranges::move(value.node->children, std::back_inserter(list.children));
      } else {
        list.children.push_back(take_member(*value.node));
      }
    }
    return list;
  }

  Node join_tables(std::span<const GivenValue> values, const TopKey& key) {
    std::map<std::string, std::vector<GivenValue>> members;
    for (const GivenValue& value : values) {
      if (sim::Field(value.node, key.name, *diagnostics_).members().empty()) continue;
      for (Node& member : value.node->children)
        members[setting_of(key, member)].push_back({&member, value.source});
    }
    Node table = Node::make_table(values.back().node->origin);
    for (const auto& [name, given] : members) {
      Node chosen = key.joining == MergeRule::settings ? choose_setting(given) : only_definition(given, key);
      const std::string chosen_key = chosen.key;
      table.set(chosen_key, std::move(chosen));
    }
    return table;
  }

  Node only_definition(std::span<const GivenValue> values, const TopKey& key) {
    Node& first = *values.front().node;
    const std::string kind = key.name == std::string_view("aliases") ? "alias" : key.name;
    for (const GivenValue& again : values.subspan(1)) {
      diagnostics_->error(again.node->origin, kind + " " + sim::quote(first.key) + " is already defined at " +
                                                  place_of(first.origin));
    }
    return take_member(first);
  }

  /// A file overrides those that it includes, and no others.
  Node choose_setting(std::vector<GivenValue> values) {
    SourceSet overridden;
    for (const GivenValue& value : values) overridden |= sources_[value.source].includes;
    std::erase_if(values, [&](const GivenValue& value) { return overridden[value.source]; });
    Node& first = *values.front().node;
    for (const GivenValue& again : std::span(values).subspan(1)) {
      if (again.source == values.front().source) {
        diagnostics_->error(again.node->origin,
                            sim::quote(again.node->key) + " cannot go with " + sim::quote(first.key));
        continue;
      }
      diagnostics_->error(again.node->origin, sim::quote(first.key) + " is already set at " +
                                                  place_of(first.origin) +
                                                  "; only a file that includes another can override it");
    }
    return take_member(first);
  }

  std::span<Source> sources_;
  sim::Diagnostics* diagnostics_;
};

bool import_named_map(std::span<const Source> sources, FileReader& files, Documents& documents,
                      sim::Diagnostics& diagnostics) {
  const Node* map = documents.rules.find("map");
  const sim::Field file =
      sim::Keys(sim::Field(map, "map", diagnostics), "[map]")
          .optional("file",
                    "A Tiled or Moving AI map, in place of `rows`. The path is relative to this file.");
  if (!file) return true;
  const std::string name = file.text();
  if (!file.is(Node::Kind::text)) return false;
  const sim::Origin asker = file.node()->origin;
  const auto source =
      std::ranges::find(sources, asker.file, [](const Source& each) { return each.document.origin.file; });
  sim::ensure(source != sources.end(), "a setting comes from one of the sources");
  const sim::Result<std::filesystem::path> path = files.resolve(source->folder, name);
  if (!path) file.error(name.empty() ? "must name a file" : path.error().message);
  return path && maps::import_map(*path, asker, files, documents, diagnostics);
}

}  // namespace

std::optional<Documents> merge_patch(std::vector<Source> sources, FileReader& files,
                                     sim::Diagnostics& diagnostics) {
  note_homes(diagnostics);
  for (const Source& source : sources) check_top_keys(source.document, diagnostics);

  const Node empty = Node::make_table(sources.empty() ? sim::Origin{} : sources.back().document.origin);
  Documents documents{empty, empty, empty};
  link_tables(sources, documents.repeats, diagnostics);
  Merger merger(sources, diagnostics);
  for (const TopKey& key : top_keys) merger.merge_into(documents.*key.part, key);
  if (!import_named_map(sources, files, documents, diagnostics)) return std::nullopt;
  return documents;
}

std::optional<Documents> merge(std::vector<Source> sources, FileReader& files,
                               sim::Diagnostics& diagnostics) {
  std::optional<Documents> documents = merge_patch(std::move(sources), files, diagnostics);
  if (documents) resolve_extends(documents->rules, documents->repeats, diagnostics);
  return documents;
}

std::shared_ptr<const sim::Rules> compile_merged_rules(const Documents& documents,
                                                       const sim::Registry& registry,
                                                       sim::Diagnostics& diagnostics) {
  if (documents.repeats.is_empty()) return sim::compile_rules(documents.rules, registry, diagnostics);
  sim::Diagnostics found;
  note_homes(found);
  std::shared_ptr<const sim::Rules> rules = sim::compile_rules(documents.rules, registry, found);
  documents.repeats.pass_on(found, diagnostics);
  for (const Node& section : documents.rules.children) {
    for (const Node& definition : section.children) {
      if (found.is_used(section.key, definition.key)) diagnostics.note_use(section.key, definition.key);
    }
  }
  return rules;
}

}  // namespace phalanx::content
