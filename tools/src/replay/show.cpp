#include <iostream>
#include <memory>

#include "phalanx/sim/limits.hpp"
#include "recording_file.hpp"
#include "replay/subcommands.hpp"
#include "trace_fog.hpp"

namespace phalanx::tools {

void add_replay_show(Program& program, CLI::App& replay) {
  struct Options {
    std::string file;
    std::int32_t tick = 0;
    std::int32_t team = 0;
  };
  const auto options = std::make_shared<Options>();
  CLI::App* show = replay.add_subcommand("show", "Print one tick of a recording as its trace line");
  show->add_option("FILE", options->file, "The recording")->required();
  show->add_option("--tick", options->tick, "The tick; 0 is the initial state")
      ->required()
      ->transform(whole_number(0, sim::limits::max_ticks));
  add_team_option(*show, options->team);
  show->add_flag("--json")->description("The line is one JSON object with or without this");
  show->callback([&program, options] {
    RecordingFile recording(options->file, *program.registry, {options->tick});
    recording.look_as(options->team);
    std::cout << json_line(viewed_tick_json(recording.catalog(), recording.viewpoint())) << '\n';
  });
}

}  // namespace phalanx::tools
