#include "phalanx/content/blueprint.hpp"

#include <algorithm>

#include "extends.hpp"
#include "merge.hpp"

namespace phalanx::content {
namespace {

bool is_scenario_file(const std::filesystem::path& file) {
  sim::Diagnostics unheard;
  FileReader files;
  return std::ranges::any_of(read_sources({&file, 1}, files, unheard),
                             [](const Source& source) { return describes_battle(source.document); });
}

std::string name_of_zone(const sim::Node& zone) {
  const sim::Node* name = zone.find("name");
  return name != nullptr ? name->text : "";
}

// Zones that share a name are replaced one for one, since their order decides ties.
sim::Node patched_zones(const sim::Node& zones, const sim::Node& patch) {
  sim::Node patched = sim::Node::make_list(patch.origin);
  std::vector<sim::Node> waiting = patch.children;
  for (const sim::Node& zone : zones.children) {
    const std::string name = name_of_zone(zone);
    if (const auto next = std::ranges::find(waiting, name, name_of_zone); next != waiting.end()) {
      patched.children.push_back(*next);
      waiting.erase(next);
    } else if (std::ranges::count(patch.children, name, name_of_zone) == 0) {
      patched.children.push_back(zone);
    }
  }
  std::ranges::move(waiting, std::back_inserter(patched.children));
  return patched;
}

/// A map file is read before the rules that it will patch are known.
void warn_of_map_without_terrains(std::span<const Source> sources, sim::Diagnostics& diagnostics) {
  const auto has_terrains = [](const Source& source) { return source.document.find("terrain") != nullptr; };
  if (std::ranges::any_of(sources, has_terrains)) return;
  for (const Source& source : sources) {
    const sim::Node* map = source.document.find("map");
    if (const sim::Node* file = map != nullptr ? map->find("file") : nullptr)
      diagnostics.warn(file->origin,
                       "these rules define no terrain, so this map can have only floor and wall");
  }
}

/// The rows that stay are written in the old symbols, which a map file may have been given unasked.
sim::Node with_old_symbol(sim::Node terrain, const sim::Node* old) {
  const sim::Node* symbol = old != nullptr ? old->find("symbol") : nullptr;
  if (symbol != nullptr && terrain.kind == sim::Node::Kind::table && terrain.find("symbol") == nullptr)
    terrain.set("symbol", *symbol);
  return terrain;
}

bool replace_if_different(sim::Node& table, const std::string& key, const sim::Node& value) {
  const sim::Node* old = table.find(key);
  if (old != nullptr && sim::encode(*old) == sim::encode(value)) return false;
  table.set(key, value);
  return true;
}

}  // namespace

const sim::NameList* subjects_of(sim::CommandKind kind, const sim::Catalog& catalog) {
  switch (kind) {
    case sim::CommandKind::cast_at:
    case sim::CommandKind::cast: return &catalog.abilities;
    case sim::CommandKind::consume:
    case sim::CommandKind::equip:
    case sim::CommandKind::unequip:
    case sim::CommandKind::drop: return &catalog.items;
    case sim::CommandKind::apply: return &catalog.effects;
    case sim::CommandKind::custom: return &catalog.commands;
    default: return nullptr;
  }
}

sim::Command renumbered(sim::Command command, const sim::Catalog& from, const sim::Catalog& to) {
  if (const sim::NameList* names = subjects_of(command.kind, from))
    command.subject = subjects_of(command.kind, to)->find(names->name(command.subject));
  return command;
}

Blueprint blueprint_of(const Scenario& scenario) {
  return {scenario.name, *sim::decode(scenario.rules->encoded), scenario.setup_document,
          scenario.rules->catalog, scenario.script};
}

std::optional<Scenario> build(const Blueprint& blueprint, const sim::Registry& registry,
                              sim::Diagnostics& diagnostics) {
  const std::size_t errors_before = diagnostics.errors();
  Documents documents{.rules = blueprint.rules};
  // A patch leaves behind each `extends` that it could not follow, and this says why.
  resolve_extends(documents.rules, documents.repeats, diagnostics);
  Scenario scenario{.name = blueprint.name,
                    .rules = compile_merged_rules(documents, registry, diagnostics),
                    .setup_document = blueprint.setup,
                    .script = blueprint.script};
  scenario.setup = sim::read_setup(blueprint.setup, *scenario.rules, diagnostics);
  if (diagnostics.errors() > errors_before) return std::nullopt;
  for (ScriptedCommand& entry : scenario.script)
    entry.command = renumbered(std::move(entry.command), blueprint.catalog, scenario.rules->catalog);
  return scenario;
}

std::optional<sim::Node> load_patch(const std::filesystem::path& path, sim::Diagnostics& diagnostics) {
  const std::size_t errors_before = diagnostics.errors();
  std::vector<std::filesystem::path> files{path};
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    std::size_t entries_seen = 0;
    auto listed = list_folder(path, entries_seen);
    if (!listed) {
      diagnostics.error(origin_of_file(path), "cannot be read: " + listed.error().message);
      return std::nullopt;
    }
    files = *std::move(listed);
    std::erase_if(files, is_scenario_file);
  }
  FileReader reader;
  std::vector<Source> sources = read_sources(files, reader, diagnostics);
  warn_of_map_without_terrains(sources, diagnostics);
  std::optional<Documents> documents = merge_patch(std::move(sources), reader, diagnostics);
  if (!documents || diagnostics.errors() > errors_before) return std::nullopt;
  if (!documents->rules.children.empty()) return std::move(documents->rules);
  diagnostics.error(origin_of_file(path), "has no rules");
  return std::nullopt;
}

std::vector<std::string> apply_patch(sim::Node& rules, const sim::Node& patch) {
  std::vector<std::string> changed;
  const sim::Node* new_map = patch.find("map");
  const bool keeps_rows = new_map == nullptr || new_map->find("rows") == nullptr;
  const sim::Node written_out = extended_over(patch, rules);
  for (const sim::Node& section : written_out.children) {
    sim::Node* old = rules.find(section.key);
    if (section.key == "zone") {
      if (replace_if_different(rules, "zone", old != nullptr ? patched_zones(*old, section) : section))
        changed.emplace_back("zone");
      continue;
    }
    if (old == nullptr) old = &rules.set(section.key, sim::Node::make_table(section.origin));
    for (const sim::Node& member : section.children) {
      const bool keeps_symbol = keeps_rows && section.key == "terrain";
      if (replace_if_different(*old, member.key,
                               keeps_symbol ? with_old_symbol(member, old->find(member.key)) : member))
        changed.push_back(section.key + "." + member.key);
    }
  }
  return changed;
}

}  // namespace phalanx::content
