#include "sim/play.hpp"

#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace phalanx::sim::testing {
namespace {

std::optional<content::Scenario> load_text(const std::string& toml, const Registry& registry,
                                           Diagnostics& diagnostics) {
  const auto file =
      std::filesystem::temp_directory_path() / ("phalanx-" + std::to_string(getpid()) + ".toml");
  std::ofstream(file) << toml;
  std::optional<content::Scenario> scenario = content::load_scenario(file, registry, diagnostics);
  std::filesystem::remove(file);
  return scenario;
}

}  // namespace

content::Scenario scenario_from(const std::string& toml, const Registry& registry) {
  Diagnostics diagnostics;
  std::optional<content::Scenario> scenario = load_text(toml, registry, diagnostics);
  if (!scenario) throw std::runtime_error(diagnostics.error_text() + "\n" + toml);
  return std::move(*scenario);
}

std::string complaints_about(const std::string& toml, const Registry& registry) {
  Diagnostics diagnostics;
  load_text(toml, registry, diagnostics);
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.all()) text += to_string(diagnostic) + "\n";
  return text;
}

void Play::to(std::int32_t tick) {
  while (battle.tick().count < tick && !battle.is_over()) {
    const TickReport& report = battle.step(scenario.commands_at(battle.tick() + 1));
    events.insert(events.end(), report.events.begin(), report.events.end());
  }
}

Verdict Play::send(const Command& command) {
  std::vector<Command> commands = scenario.commands_at(battle.tick() + 1);
  commands.push_back(command);
  const TickReport& report = battle.step(commands);
  events.insert(events.end(), report.events.begin(), report.events.end());
  return report.verdicts.back();
}

Row Play::row(std::int32_t unit) const {
  const auto [first, last] = battle.tables().units.table().find_rows(std::array{unit});
  if (first == last) throw std::runtime_error("unit " + std::to_string(unit) + " is not in the battle");
  return first;
}

std::string Play::value(std::int32_t unit, std::string_view attribute) const {
  const AttributeId id{battle.rules().catalog.attributes.find(attribute)};
  return to_string(battle.tables().units.value(id)[row(unit)]);
}

std::vector<Event> Play::events_of(EventKind kind) const {
  std::vector<Event> found = events;
  std::erase_if(found, [&](const Event& event) { return event.kind != kind; });
  return found;
}

}  // namespace phalanx::sim::testing
