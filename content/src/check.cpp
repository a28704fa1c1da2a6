#include <algorithm>
#include <map>
#include <tuple>

#include "extends.hpp"
#include "mistakes/mistakes.hpp"
#include "phalanx/content/survey.hpp"
#include "script.hpp"

namespace phalanx::content {
namespace {

namespace fs = std::filesystem;

/// Which definitions some scenario or pack uses.
class Usage {
 public:
  void add(const Source& source, const sim::Diagnostics& uses, bool in_scenario) {
    for (const std::string_view kind : definition_kinds) {
      const sim::Node* section = source.document.find(kind);
      if (section == nullptr || section->kind != sim::Node::Kind::table) continue;
      // Units, items, terrains and conduct are what a pack offers; it takes a scenario to use them.
      const bool is_offered =
          !in_scenario && mistakes::is_any_of(kind, {"unit", "item", "terrain", "conduct"});
      for (const sim::Node& definition : section->children) {
        Use& use =
            uses_.try_emplace({source.path, kind, definition.key}, Use{definition.origin}).first->second;
        use.is_used = use.is_used || is_offered || uses.is_used(kind, definition.key);
      }
    }
  }

  void warn_of_unused(sim::Diagnostics& diagnostics) const {
    for (const auto& [definition, use] : uses_) {
      const auto& [file, kind, name] = definition;
      if (!use.is_used)
        diagnostics.warn(use.origin, std::string(kind) + " " + sim::quote(name) + " is never used");
    }
  }

 private:
  struct Use {
    sim::Origin origin;
    bool is_used = false;
  };

  std::map<std::tuple<fs::path, std::string_view, std::string>, Use> uses_;
};

/// Rows name a terrain by its symbol, so no reader has noted that use.
void note_terrains_on_map(const sim::Node& rules, sim::Diagnostics& uses) {
  const sim::Node* map = rules.find("map");
  const sim::Node* terrains = rules.find("terrain");
  if (map == nullptr || terrains == nullptr || terrains->children.size() > sim::limits::max_terrains) return;
  for (const sim::Node& terrain : terrains->children) {
    const std::string_view symbol = mistakes::text_at(terrain, "symbol");
    const auto has_it = [&](const sim::Node& row) { return row.text.find(symbol) != std::string::npos; };
    if (!symbol.empty() && std::ranges::any_of(mistakes::entries(*map, "rows"), has_it))
      uses.note_use("terrain", terrain.key);
  }
}

/// The most units that the spawns can bring before the battle ends. A turn takes a tick at the least.
std::int64_t most_units_spawned(const sim::Setup& setup) {
  std::int64_t units = 0;
  for (const sim::Spawn& spawn : setup.spawns) {
    const std::int64_t ticks = setup.last_tick.count - (spawn.after.is_counted() ? spawn.after.count : 0);
    if (ticks < 0) continue;
    const std::int64_t fit = spawn.every.is_counted() ? 1 + ticks / spawn.every.count : 1;
    units += spawn.count * (spawn.times > 0 ? std::min<std::int64_t>(fit, spawn.times) : fit);
  }
  return units;
}

void warn_of_real_time_orders(const Scenario& scenario, sim::Diagnostics& diagnostics) {
  if (!scenario.rules->catalog.turns) return;
  for (const ScriptedCommand& entry : scenario.script) {
    if (entry.command.kind == sim::CommandKind::attack_move) {
      diagnostics.warn(entry.origin, "'attack_move' is for real time, and is refused in turns");
    } else if (entry.command.queue) {
      diagnostics.warn(entry.origin,
                       "'queue' does nothing in turns, where each command runs on its own tick");
    }
  }
}

void warn_of_the_impossible(const Scenario& scenario, bool has_summons, sim::Diagnostics& diagnostics) {
  const std::int64_t spawned = most_units_spawned(scenario.setup);
  const auto look_at = [&](const std::string& what, sim::Tick tick, sim::UnitId unit,
                           const sim::Origin& origin) {
    if (tick > scenario.setup.last_tick) {
      diagnostics.warn(origin, what + " is for tick " + std::to_string(tick.count) +
                                   ", but 'ticks' ends the battle at " +
                                   std::to_string(scenario.setup.last_tick.count));
    }
    if (sim::number(unit) > spawned && !has_summons) {
      diagnostics.warn(origin, what + " names unit " + std::to_string(sim::number(unit)) +
                                   ", but the last unit is " + std::to_string(spawned));
    }
  };
  for (const ScriptedCommand& entry : scenario.script) {
    sim::UnitId highest = std::max(entry.command.unit, entry.command.target);
    for (const sim::UnitId member : entry.command.units) highest = std::max(highest, member);
    look_at("this command", entry.tick, highest, entry.origin);
  }
  for (const Expectation& entry : scenario.expectations) {
    // This is how a scenario says that no further wave comes.
    const bool expects_nobody =
        scenario.may_summon && entry.of == Expectation::Of::alive && entry.value == "false";
    if (!entry.allows_earlier_end())
      look_at("this expectation", entry.tick, expects_nobody ? sim::UnitId::none : entry.unit, entry.origin);
  }
}

class Checker {
 public:
  Checker(const Survey& survey, const sim::Registry& registry, sim::Diagnostics& diagnostics)
      : survey_(&survey), registry_(&registry), diagnostics_(&diagnostics) {}

  void check_all() {
    for (const fs::path& scenario : survey_->scenarios) check_one({&scenario, 1}, true);
    for (const std::vector<fs::path>& pack : survey_->packs) check_one(pack, false);
    sim::Diagnostics warnings;
    findings_.warn(warnings);
    repeats_.pass_on(warnings, *diagnostics_);
    usage_.warn_of_unused(*diagnostics_);
  }

 private:
  void check_one(std::span<const fs::path> files, bool is_scenario) {
    sim::Diagnostics found;
    FileReader reader(survey_->root);
    const std::vector<Source> sources = read_sources(files, reader, found);
    if (auto documents = sources.empty() ? std::nullopt : merge(sources, reader, found)) {
      compile(*documents, is_scenario, found);
      repeats_.add(documents->repeats);
      for (const Source& source : sources) {
        if (survey_->files.contains(source.path)) usage_.add(source, found, is_scenario);
      }
    }
    pass_on(found);
  }

  void compile(Documents& documents, bool is_scenario, sim::Diagnostics& found) {
    const Scenario scenario = is_scenario
                                  ? compile_scenario(documents, *registry_, found)
                                  : Scenario{.rules = compile_merged_rules(documents, *registry_, found)};
    note_terrains_on_map(documents.rules, found);
    documents.repeats.excuse_bases(documents.rules, found);
    if (found.errors() > 0) return;
    if (is_scenario) {
      warn_of_the_impossible(scenario, can_summon(*scenario.rules, documents.rules), found);
      warn_of_real_time_orders(scenario, found);
      warn_of_misplaced_units(scenario, found);
    }
    mistakes::find_all({&documents, scenario.rules.get(), is_scenario ? &scenario : nullptr}, findings_);
  }

  /// Scenarios that share a pack find the same faults in it.
  void pass_on(const sim::Diagnostics& found) {
    for (const sim::Diagnostic& diagnostic : found.all()) {
      if (!reported_.insert(sim::to_string(diagnostic)).second) continue;
      if (diagnostic.severity == sim::Diagnostic::Severity::error) {
        diagnostics_->error(diagnostic.origin, diagnostic.message);
      } else {
        diagnostics_->warn(diagnostic.origin, diagnostic.message);
      }
    }
    for (std::size_t unkept = sim::Diagnostics::most_kept; unkept < found.errors(); ++unkept) {
      diagnostics_->error({}, "an error past those that are listed");
    }
  }

  const Survey* survey_;
  const sim::Registry* registry_;
  sim::Diagnostics* diagnostics_;
  Usage usage_;
  mistakes::Findings findings_;
  Repeats repeats_;
  std::set<std::string> reported_;
};

}  // namespace

void check(const Survey& survey, const sim::Registry& registry, sim::Diagnostics& diagnostics) {
  Checker(survey, registry, diagnostics).check_all();
}

}  // namespace phalanx::content
