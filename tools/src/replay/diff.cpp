#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <memory>

#include "console.hpp"
#include "phalanx/content/printable.hpp"
#include "recording_file.hpp"
#include "replay/divergence.hpp"
#include "replay/narrator.hpp"
#include "replay/subcommands.hpp"

namespace phalanx::tools {
namespace {

std::vector<std::string> commands_in_words(const RecordingFile& recording) {
  std::vector<std::string> lines;
  const Narrator narrator(recording.catalog(), recording->state());
  for (const proto::RecordedCommand& command : recording->commands())
    lines.push_back(narrator.command(command));
  return lines;
}

std::string end_in_words(const RecordingFile& recording) {
  const std::optional<proto::RecordedEnding>& ending = recording.ending();
  return fmt::format("{} on tick {}", ending ? ending_in_words(*ending) : "cut off", recording->tick().count);
}

class RecordingDiff {
 public:
  RecordingDiff(const std::array<std::string, 2>& files, const sim::Registry& registry)
      : a_(files[0], registry), b_(files[1], registry) {
    for (bool goes_on = true; goes_on && !(divergence_.in_state() && divergence_.in_log());) {
      look();
      goes_on = a_.step() && b_.step();
    }
    a_.seek_end();
    b_.seek_end();
  }

  [[nodiscard]] bool differ() const {
    return divergence_.in_state() || divergence_.in_log() || end_differently();
  }

  [[nodiscard]] Json json() const {
    Json json{{"same", !differ()}, {"same_rules", same_rules()}};
    json.update(divergence_.json());
    json["commands"] = table_json(commands_);
    json["a"] = end_in_words(a_);
    json["b"] = end_in_words(b_);
    return json;
  }

  void print() const {
    const auto say = [](const std::string& line) { std::cout << content::printable(line) << '\n'; };
    say(fmt::format("A is {}: {}", a_.file(), end_in_words(a_)));
    say(fmt::format("B is {}: {}", b_.file(), end_in_words(b_)));
    if (!same_rules()) say("Their rules differ, so they are compared by names.");
    if (const auto& state = divergence_.in_state()) {
      say(fmt::format("They part on {}.", Narrator(a_.catalog(), a_->state()).moment(state->tick)));
      std::cout << table_text(commands_) << table_text(divergence_.cells());
    } else {
      say(fmt::format("Their states are the same up to tick {}{}.", std::min(a_->tick(), b_->tick()).count,
                      end_differently() ? ", but they end differently" : ""));
    }
    if (const auto& log = divergence_.in_log()) {
      const auto line = [](const std::string& text) { return text.empty() ? "nothing" : text; };
      std::cout << table_text({fmt::format("The combat logs part on tick {}", log->tick.count),
                               {{"in"}, {"event"}},
                               {{"A", line(log->a)}, {"B", line(log->b)}}});
    }
  }

 private:
  [[nodiscard]] bool same_rules() const { return a_.header().rules == b_.header().rules; }

  // One that is cut may yet end as the other does, unless it has outlasted it.
  [[nodiscard]] bool end_differently() const {
    if (a_.ending() && b_.ending()) return end_in_words(a_) != end_in_words(b_);
    return (a_.ending() && b_->tick() > a_->tick()) || (b_.ending() && a_->tick() > b_->tick());
  }

  void look() {
    const bool had_parted = divergence_.in_state().has_value();
    const bool has_logs = a_.has_events() && b_.has_events();
    const auto view_of = [&](const RecordingFile& recording) {
      return BattleView{&recording.catalog(), &recording->state(),
                        has_logs ? recording->events() : std::span<const sim::Event>()};
    };
    divergence_.watch(a_->tick(), view_of(a_), view_of(b_));
    if (had_parted || !divergence_.in_state()) return;
    const std::array lines{commands_in_words(a_), commands_in_words(b_)};
    for (const std::size_t side : {0, 1}) {
      for (const std::string& line : lines.at(side)) {
        if (std::ranges::count(lines.at(1 - side), line) == 0)
          commands_.rows.push_back({side == 0 ? "A" : "B", line});
      }
    }
  }

  RecordingFile a_;
  RecordingFile b_;
  Divergence divergence_{same_rules()};
  ReportTable commands_{"Commands of that tick that differ", {{"in"}, {"command"}}};
};

}  // namespace

void add_replay_diff(Program& program, CLI::App& replay) {
  const auto files = std::make_shared<std::array<std::string, 2>>();
  CLI::App* diff = replay.add_subcommand("diff", "Find the first tick on which two recordings part");
  diff->add_option("A", (*files)[0], "A recording")->required();
  diff->add_option("B", (*files)[1], "Another")->required();
  const CLI::Option* json = diff->add_flag("--json")->description("Print one JSON object");
  diff->callback([&program, files, json] {
    const RecordingDiff found(*files, *program.registry);
    if (*json) {
      print_json_object(found.json());
    } else {
      found.print();
    }
    program.exit = found.differ() ? Exit::check_failed : Exit::fine;
  });
}

}  // namespace phalanx::tools
