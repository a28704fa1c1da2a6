#include <algorithm>
#include <utility>

#include "merge.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/content/scenario.hpp"
#include "script.hpp"

namespace phalanx::content {
namespace {

bool has_summon_action(const sim::Node& node) {
  return node.key == "summon" || std::ranges::any_of(node.children, has_summon_action);
}

void override_setup(sim::Node& setup, const Overrides& overrides, sim::Diagnostics& diagnostics) {
  if (overrides.ticks) setup.set("ticks", sim::Node::make_integer(*overrides.ticks));
  if (!overrides.seed) return;
  setup.set("seed", sim::Node::make_integer(*overrides.seed));
  if (const sim::Node* team_seeds = setup.find("team_seeds")) {
    diagnostics.warn(team_seeds->origin,
                     "another seed changes nothing for the teams that 'team_seeds' lists");
  }
}

sim::Result<> override_seats(Scenario& scenario, const Overrides& overrides) {
  std::vector<sim::SeatId> seats = overrides.computer_seats;
  if (overrides.computer_takes_every_seat) {
    for (const sim::SeatSetup& seat : sim::seats_of(scenario.setup)) seats.push_back(seat.id);
  }
  return give_to_computer(seats, scenario.setup, scenario.setup_document);
}

}  // namespace

bool can_summon(const sim::Rules& rules, const sim::Node& document) {
  return !rules.needs.empty() || has_summon_action(document);
}

Scenario compile_scenario(const Documents& documents, const sim::Registry& registry,
                          sim::Diagnostics& diagnostics) {
  Scenario scenario{.rules = compile_merged_rules(documents, registry, diagnostics)};
  const sim::Rules& rules = *scenario.rules;
  scenario.setup = sim::read_setup(documents.setup, rules, diagnostics);
  scenario.setup_document = documents.setup;
  scenario.script = read_script({documents.script.find("command"), "command", diagnostics}, rules.catalog,
                                sim::seats_of(scenario.setup));
  scenario.expectations =
      read_expectations({documents.script.find("expect"), "expect", diagnostics}, rules.catalog);
  read_players(documents.script, scenario, diagnostics);
  scenario.may_summon = can_summon(rules, documents.rules) ||
                        std::ranges::any_of(scenario.setup.spawns, &sim::Spawn::comes_later);
  return scenario;
}

std::optional<Scenario> load_scenario(const std::filesystem::path& file, const sim::Registry& registry,
                                      sim::Diagnostics& diagnostics, const Overrides& overrides,
                                      const std::filesystem::path& root) {
  const std::size_t errors_before = diagnostics.errors();
  FileReader files(root);
  std::vector<Source> sources = read_sources({&file, 1}, files, diagnostics);
  if (sources.empty()) return std::nullopt;
  std::optional<Documents> documents = merge(std::move(sources), files, diagnostics);
  if (!documents) return std::nullopt;
  override_setup(documents->setup, overrides, diagnostics);
  Scenario scenario = compile_scenario(*documents, registry, diagnostics);
  if (diagnostics.errors() > errors_before) return std::nullopt;
  if (const sim::Result<> given = override_seats(scenario, overrides); !given) {
    diagnostics.error(origin_of_file(file), given.error().message);
    return std::nullopt;
  }
  scenario.name = file.stem().string();
  return scenario;
}

}  // namespace phalanx::content
