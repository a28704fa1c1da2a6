#include <iostream>
#include <limits>
#include <memory>

#include "console.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/sim/limits.hpp"
#include "replay/explanation.hpp"
#include "replay/subcommands.hpp"

namespace phalanx::tools {
namespace {

struct ExplainOptions {
  std::string file;
  std::int32_t unit = 0;
  std::int32_t effect = 0;
  std::int32_t tick = sim::limits::max_ticks;
  std::int32_t team = 0;
  bool json = false;
};

Exit explain_recording(const ExplainOptions& options, const sim::Registry& registry) {
  if (options.unit == 0 && options.effect == 0)
    throw Failure(Exit::bad_input, "give --unit ID or --effect UID");
  RecordingFile recording(options.file, registry);
  recording.require_events();
  recording.look_as(options.team);
  Explanation explanation = options.unit != 0
                                ? explain_unit(recording, sim::UnitId{options.unit}, {options.tick}, registry)
                                : explain_effect(recording, sim::EffectUid{options.effect}, {options.tick});
  if (options.team != 0) {
    explanation.summary = "As team " + std::to_string(options.team) + " saw it: " + explanation.summary;
    explanation.facts["view"] = options.team;
  }
  if (options.json) {
    explanation.facts["summary"] = explanation.summary;
    for (const auto& [key, table] : explanation.tables) explanation.facts[key] = table_json(table);
    print_json_object(explanation.facts);
    return Exit::fine;
  }
  // The answer comes last, where a terminal leaves it in sight.
  std::string text;
  for (const auto& [key, table] : explanation.tables) text += table_text(table);
  std::cout << std::string_view(text).substr(1) << '\n' << content::printable(explanation.summary) << '\n';
  return Exit::fine;
}

}  // namespace

void add_replay_explain(Program& program, CLI::App& replay) {
  const auto options = std::make_shared<ExplainOptions>();
  const CLI::Validator an_id = whole_number(1, std::numeric_limits<std::int32_t>::max());
  CLI::App* explain = replay.add_subcommand("explain", "Tell the life of a unit, or of one buff or debuff");
  explain->add_option("FILE", options->file, "The recording")->required();
  CLI::Option* unit = explain->add_option("--unit", options->unit, "The unit's id")->transform(an_id);
  explain->add_option("--effect", options->effect, "The effect's unique id, such as 12 or @12")
      ->transform(an_id)
      ->transform([](const std::string& id) { return id.starts_with('@') ? id.substr(1) : id; })
      ->excludes(unit);
  explain->add_option("--tick", options->tick, "Stop the story here, and give the attributes of this tick")
      ->transform(whole_number(0, sim::limits::max_ticks));
  add_team_option(*explain, options->team);
  explain->add_flag("--json", options->json, "Print one JSON object");
  explain->callback([&program, options] { program.exit = explain_recording(*options, *program.registry); });
}

}  // namespace phalanx::tools
