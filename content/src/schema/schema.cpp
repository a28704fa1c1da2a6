#include "phalanx/content/schema.hpp"

#include "merge.hpp"
#include "phalanx/content/survey.hpp"
#include "phalanx/sim/rules.hpp"
#include "schema/json.hpp"

namespace phalanx::content {
namespace {

/// By kind of definition.
using DefinedNames = std::map<std::string, schema::Words>;

void add_defined_names(std::span<const std::filesystem::path> files, const sim::Registry& registry,
                       DefinedNames& names, sim::Diagnostics& diagnostics) {
  FileReader reader;
  std::vector<Source> sources = read_sources(files, reader, diagnostics);
  for (const Source& source : sources) {
    for (const sim::Node& section : source.document.children) {
      if (section.kind != sim::Node::Kind::table) continue;
      for (const sim::Node& definition : section.children) names[section.key].insert(definition.key);
    }
  }
  // The schema is most wanted while the rules have mistakes, and they have their names even then.
  sim::Diagnostics unheard;
  if (const std::optional<Documents> documents = merge(std::move(sources), reader, unheard)) {
    const auto rules = sim::compile_rules(documents->rules, registry, unheard);
    for (const sim::NameList* list : {&rules->tags, &rules->override_names, &rules->catalog.attributes})
      names[list->kind()].insert(list->names().begin(), list->names().end());
  }
}

}  // namespace

std::optional<std::string> json_schema(std::span<const std::filesystem::path> paths,
                                       const sim::Registry& registry, sim::Diagnostics& diagnostics) {
  const std::size_t errors_before = diagnostics.errors();
  const Survey found = survey(paths, diagnostics);
  DefinedNames defined;
  const auto add = [&](std::span<const std::filesystem::path> files) {
    // Scenarios that share a broken file would each report it.
    if (diagnostics.errors() == errors_before) add_defined_names(files, registry, defined, diagnostics);
  };
  for (const std::filesystem::path& scenario : found.scenarios) add({&scenario, 1});
  for (const std::vector<std::filesystem::path>& pack : found.packs) add(pack);
  if (diagnostics.errors() > errors_before) return std::nullopt;

  // A scenario's `command` lists the orders that it gives, and the names of commands come from the game's
  // code.
  schema::Words& commands = defined["command"] = {};
  for (const auto& entry : registry.commands()) commands.insert(entry.first);
  schema::Outline outline = schema::explore(registry);
  for (auto& [kind, names] : outline.names) names.insert(defined[kind].begin(), defined[kind].end());
  return schema::to_json_schema(outline, paths.empty() ? nullptr : &defined["attribute"]);
}

}  // namespace phalanx::content
