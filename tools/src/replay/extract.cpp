#include <fmt/format.h>

#include <filesystem>
#include <iostream>
#include <memory>
#include <set>

#include "console.hpp"
#include "credits.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/content/toml_writer.hpp"
#include "phalanx/sim/limits.hpp"
#include "recording_file.hpp"
#include "replay/narrator.hpp"
#include "replay/subcommands.hpp"
#include "scripted_battle.hpp"

namespace phalanx::tools {
namespace {

constexpr std::int32_t most_expected_units = 200;

struct ExtractOptions {
  std::string file;
  std::string out;
  std::optional<std::string> include;
  std::vector<std::int32_t> ticks;
  std::vector<std::int32_t> units;
};

/// These verdicts are for commands that a file may be unable to hold. None leaves a trace.
bool can_be_scripted(const proto::RecordedCommand& recorded) {
  using enum sim::Verdict;
  const sim::Command& command = recorded.command;
  const bool names_its_target = number(command.target) >= (command.kind == sim::CommandKind::attack ? 1 : 0);
  const std::set unscriptable{malformed, no_such_unit, not_your_unit, not_for_players, not_your_turn};
  return recorded.verdict == done || (names_its_target && !unscriptable.contains(recorded.verdict));
}

sim::Node expectation_of(const RecordingFile& recording, std::int32_t unit) {
  using sim::Node;
  const sim::State& state = recording->state();
  Node entry = Node::make_table();
  entry.set("tick", Node::make_integer(recording->tick().count));
  entry.set("unit", Node::make_integer(unit));
  if (const auto listed = NamedColumn(state, "roster", "id").find(unit))
    entry.set("dealt", Node::make_decimal(DamageDealt(state)[*listed]));
  const auto row = NamedColumn(state, "units", "id").find(unit);
  if (!row) {
    entry.set("alive", Node::make_flag(false));
    return entry;
  }
  for (const auto& [key, column] : {std::pair("hp", "base.hp"), {"x", "x"}, {"y", "y"}, {"shield", "shield"}})
    entry.set(key, Node::make_decimal(NamedColumn(state, "units", column)[*row]));
  Node& effects = entry.set("effects", Node::make_list());
  const NamedColumn holder(state, "effects", "holder");
  const NamedColumn effect(state, "effects", "effect");
  for (std::size_t held = holder.find(unit).value_or(holder.rows()); holder[held] == unit; ++held)
    effects.children.push_back(Node::make_text(name_at(recording.catalog().effects.names(), effect[held])));
  return entry;
}

std::string expectations_of(const RecordingFile& recording, std::vector<std::int32_t> units) {
  const std::int64_t known = last_unit_in(recording->state());
  if (const std::span<const sim::Cell> listed = recording->state().column("roster", "id"); units.empty())
    units.assign(listed.begin(),
                 listed.begin() + std::min<std::ptrdiff_t>(std::ssize(listed), most_expected_units));
  std::string text;
  for (const std::int32_t unit : units) {
    if (unit > known)
      throw Failure(Exit::bad_input, fmt::format("there is no unit {} on tick {}; the last is {}", unit,
                                                 recording->tick().count, known));
    text += "  " +
            content::toml_value(expectation_of(recording, unit),
                                {"tick", "unit", "alive", "hp", "shield", "x", "y"}) +
            ",\n";
  }
  return text;
}

std::string setup_as_toml(const sim::Node& setup) {
  std::string text;
  std::string spawns;
  for (const sim::Node& member : setup.children) {
    if (member.key != "spawn") {
      text += member.key + " = " + content::toml_value(member) + "\n";
      continue;
    }
    for (const sim::Node& spawn : member.children)
      spawns += "  " + content::toml_value(spawn, {"unit", "team", "at"}) + ",\n";
  }
  return text + "spawn = [\n" + spawns + "]\n";
}

/// A map is most often the scenario's own, so the rules that are included seldom have it. This gives the
/// recorded one then, with the terrains that they lack.
sim::Node map_missing_from(const std::string& include, const sim::Node& recorded) {
  sim::Node missing = sim::Node::make_table();
  const sim::Node* map = recorded.find("map");
  sim::Diagnostics unheard;
  const std::optional<sim::Node> included =
      map != nullptr ? content::load_patch(include, unheard) : std::nullopt;
  if (!included || included->find("map") != nullptr) return missing;
  missing.set("map", *map);
  if (const sim::Node* terrains = recorded.find("terrain")) {
    const sim::Node* known = included->find("terrain");
    std::erase_if(missing.set("terrain", *terrains).children, [&](const sim::Node& terrain) {
      return known != nullptr && known->find(terrain.key) != nullptr;
    });
  }
  return missing;
}

/// Leaves the recording on the last tick that is expected.
std::string scenario_as_toml(RecordingFile& recording, const ExtractOptions& options) {
  std::set<std::int32_t> ticks(options.ticks.begin(), options.ticks.end());
  recording.seek_end();
  if (ticks.empty()) ticks.insert(recording->tick().count);
  recording.seek({*ticks.rbegin()});
  recording.seek({0});

  std::string commands;
  std::string expectations;
  do {
    for (const proto::RecordedCommand& recorded : recording->commands()) {
      if (can_be_scripted(recorded))
        commands +=
            "  " + content::toml_command(recording->tick(), recorded.command, recording.catalog()) + ",\n";
    }
    if (ticks.contains(recording->tick().count)) expectations += expectations_of(recording, options.units);
  } while (recording->tick().count < *ticks.rbegin() && recording.step());

  const content::Blueprint blueprint = blueprint_of(recording.header());
  std::string text = "# Extracted from the match " + sim::quote(content::printable(blueprint.name)) +
                     ". It expects what happened: change that to what should.\n";
  if (options.include) {
    const auto from_scenario =
        std::filesystem::relative(*options.include, std::filesystem::absolute(options.out).parent_path());
    text += "include = [" + content::toml_value(sim::Node::make_text(from_scenario.generic_string())) + "]\n";
  }
  text += setup_as_toml(blueprint.setup);
  if (!commands.empty()) text += "command = [\n" + commands + "]\n";
  text += "expect = [\n" + expectations + "]\n";
  return text + content::toml_rules(options.include ? map_missing_from(*options.include, blueprint.rules)
                                                    : blueprint.rules);
}

/// Plays what was written, so that nobody trusts a scenario that departs from its recording.
Exit try_extract(const RecordingFile& recording, const ExtractOptions& options,
                 const sim::Registry& registry) {
  sim::Diagnostics diagnostics;
  const std::optional<content::Scenario> scenario =
      content::load_scenario(options.out, registry, diagnostics);
  print_diagnostics(diagnostics);
  if (!scenario)
    throw Failure(Exit::cannot_here, options.out + " was written, but this build cannot load it as it is");
  ScriptedBattle played(*scenario);
  played.battle().report_events(false);
  std::size_t unmet = 0;
  for (const content::Expectation& expectation : scenario->expectations) {
    while (played.battle().tick() < expectation.tick && !played.battle().is_over()) played.step();
    if (content::why_unmet(expectation, played.battle(), true)) ++unmet;
  }
  std::cout << content::printable(fmt::format(
      "Wrote {}: {} and {} up to tick {}. ", options.out, count_of(scenario->script.size(), "command"),
      count_of(scenario->expectations.size(), "expected value"), recording->tick().count));
  if (unmet > 0) {
    std::cout << "Here it misses " << unmet << " of them, which `phalanx test` lists.\n";
  } else {
    std::cout << (played.battle().hash() == recording->hash() ? "It passes, on the recorded hash.\n"
                                                              : "It passes.\n");
  }
  return Exit::fine;
}

Exit extract_scenario(ExtractOptions options, const sim::Registry& registry) {
  if (options.out.empty()) options.out = std::filesystem::path(options.file).stem().string() + ".toml";
  if (std::filesystem::exists(options.out))
    throw Failure(Exit::bad_input, options.out + " exists; give --out a new file");
  RecordingFile recording(options.file, registry);
  const std::string text = scenario_as_toml(recording, options);
  auto sink = proto::FileSink::create(options.out, proto::IfExists::refuse);
  sim::Result<> written = sink ? sink->append(text) : sink.error();
  if (written) written = sink->close();
  if (!written) throw Failure(Exit::cannot_here, written.error().message);
  return try_extract(recording, options, registry);
}

}  // namespace

void add_replay_extract(Program& program, CLI::App& replay) {
  const auto options = std::make_shared<ExtractOptions>();
  CLI::App* extract = replay.add_subcommand("extract", "Turn a recording into a scenario with expectations");
  extract->add_option("FILE", options->file, "The recording")->required();
  extract->add_option("--out", options->out, "A new file (default: the recording's name with .toml)")
      ->type_name("FILE");
  extract
      ->add_option("--include", options->include,
                   "Include these rules, in place of a copy of the recorded ones")
      ->check(CLI::ExistingPath);
  extract->add_option("--tick", options->ticks, "The ticks to expect, such as 30,90 (default: the last)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(whole_number(0, sim::limits::max_ticks));
  extract->add_option("--unit", options->units, "The units to expect (default: the first 200)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(whole_number(1, std::numeric_limits<std::int32_t>::max()));
  extract->callback([&program, options] { program.exit = extract_scenario(*options, *program.registry); });
}

}  // namespace phalanx::tools
