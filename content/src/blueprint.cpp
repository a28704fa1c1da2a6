#include "phalanx/content/blueprint.hpp"

#include <algorithm>

#include "merge.hpp"

namespace phalanx::content {
namespace {

bool is_scenario_file(const std::filesystem::path& file) {
  sim::Diagnostics unheard;
  return std::ranges::any_of(read_sources({&file, 1}, unheard, {}),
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
  Scenario scenario{.name = blueprint.name,
                    .rules = sim::compile_rules(blueprint.rules, registry, diagnostics),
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
  sim::Node rules = merge(read_sources(files, diagnostics, {}), diagnostics).rules;
  if (diagnostics.errors() > errors_before) return std::nullopt;
  if (!rules.children.empty()) return rules;
  diagnostics.error(origin_of_file(path), "has no rules");
  return std::nullopt;
}

std::vector<std::string> apply_patch(sim::Node& rules, const sim::Node& patch) {
  std::vector<std::string> changed;
  for (const sim::Node& section : patch.children) {
    sim::Node* old = rules.find(section.key);
    if (section.key == "zone") {
      if (replace_if_different(rules, "zone", old != nullptr ? patched_zones(*old, section) : section))
        changed.emplace_back("zone");
      continue;
    }
    if (old == nullptr) old = &rules.set(section.key, sim::Node::make_table(section.origin));
    for (const sim::Node& member : section.children) {
      if (replace_if_different(*old, member.key, member)) changed.push_back(section.key + "." + member.key);
    }
  }
  return changed;
}

}  // namespace phalanx::content
