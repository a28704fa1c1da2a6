#include <fmt/format.h>

#include "console.hpp"
#include "recording_file.hpp"
#include "replay/batch.hpp"
#include "replay/divergence.hpp"
#include "replay/narrator.hpp"

namespace phalanx::tools {
namespace {

struct MatchEnd {
  sim::Tick tick;
  /// There is no ending if the recording is cut.
  std::optional<proto::RecordedEnding> ending;

  [[nodiscard]] sim::Team winner() const { return ending ? ending->outcome.winner : sim::Team::none; }
  [[nodiscard]] std::string text() const {
    return fmt::format("{} on tick {}", ending ? ending_in_words(*ending) : "no result yet", tick.count);
  }
  [[nodiscard]] Json json() const {
    return {{"ticks", tick.count},
            {"winner", winner() == sim::Team::none ? Json() : Json(number(winner()))},
            {"reason", ending ? Json(ending->reason) : Json()}};
  }
};

class Rerun {
 public:
  Rerun(RecordingFile& recording, const content::Scenario& scenario)
      : recording_(&recording),
        battle_(scenario.rules, scenario.setup),
        divergence_(scenario.rules->encoded == recording.header().rules) {
    battle_.report_events(recording.has_events());
    watch({});
    while (recording.step()) {
      if (!battle_.is_over()) play_recorded_tick();
    }
    before_ = {recording->tick(), recording.ending()};
    // A match that was ended from outside would have been ended then all the same.
    const bool was_fought_out = before_.ending && before_.ending->outcome.ending != sim::Ending::running;
    battle_.report_events(false);
    while (was_fought_out && !battle_.is_over()) battle_.step();
    after_ = before_;
    if (!battle_.is_over()) return;
    const sim::Outcome outcome = battle_.outcome();
    after_ = {battle_.tick(), {{outcome, name_at(sim::ending_names, number(outcome.ending))}}};
  }

  [[nodiscard]] Finding finding(const std::vector<std::string>& changes) const {
    const bool is_changed = divergence_.in_state() || divergence_.in_log();
    const bool has_new_winner = before_.ending && before_.winner() != after_.winner();
    Json json{{"changed", is_changed}, {"winner_changed", has_new_winner}};
    json.update(divergence_.json());
    json.update(Json{{"before", before_.json()},
                     {"after", after_.json()},
                     {"newly_refused_commands", newly_refused_},
                     {"definitions", changes}});
    if (!is_changed) return {"same", "Nothing changes: " + before_.text() + ".", Exit::fine, json};
    return {has_new_winner ? "new_winner" : "changed", what_changed(), Exit::check_failed, json};
  }

 private:
  void watch(std::span<const sim::Event> events) {
    divergence_.watch(battle_.tick(),
                      {&recording_->catalog(), &(*recording_)->state(), (*recording_)->events()},
                      {&battle_.rules().catalog, &battle_.state(), events});
  }

  void play_recorded_tick() {
    const std::span<const proto::RecordedCommand> recorded = (*recording_)->commands();
    std::vector<sim::Command> commands;
    for (const proto::RecordedCommand& each : recorded)
      commands.push_back(content::renumbered(each.command, recording_->catalog(), battle_.rules().catalog));
    const sim::TickReport& report = battle_.step(commands);
    for (std::size_t i = 0; i < recorded.size(); ++i) {
      if (recorded[i].verdict == sim::Verdict::done && report.verdicts[i] != sim::Verdict::done)
        ++newly_refused_;
    }
    watch(report.events);
  }

  [[nodiscard]] std::string what_changed() const {
    std::string text = fmt::format("Before, {}; now, {}.", before_.text(), after_.text());
    if (const auto& state = divergence_.in_state()) {
      const CellDifference& cell = state->cells.front();
      text += fmt::format(" It differs from tick {} ({}: {} was {}, now {}).", state->tick.count, cell.row,
                          cell.column, cell.a, cell.b);
    }
    if (const auto& log = divergence_.in_log())
      text += fmt::format(" Its combat log differs from tick {}.", log->tick.count);
    if (newly_refused_ > 0) text += " Now refused: " + count_of(newly_refused_, "command") + ".";
    return text;
  }

  RecordingFile* recording_;
  sim::Battle battle_;
  Divergence divergence_;
  MatchEnd before_;
  MatchEnd after_;
  std::size_t newly_refused_ = 0;
};

}  // namespace

Finding rerun_recording(const std::string& file, const sim::Node& patch, const sim::Registry& registry) {
  RecordingFile recording(file, registry);
  content::Blueprint blueprint = blueprint_of(recording.header());
  const std::vector<std::string> changes = content::apply_patch(blueprint.rules, patch);
  sim::Diagnostics diagnostics;
  const std::optional<content::Scenario> scenario = content::build(blueprint, registry, diagnostics);
  if (scenario) return Rerun(recording, *scenario).finding(changes);
  std::string why = "the rules do not fit it: " + diagnostics.error_text();
  why.erase(std::min(why.find('\n'), why.size()));
  return {"bad_rules", why, Exit::bad_input, {{"fault", "bad_rules"}, {"message", why}}, true};
}

}  // namespace phalanx::tools
