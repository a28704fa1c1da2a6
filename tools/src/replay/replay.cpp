#include "replay/subcommands.hpp"

namespace phalanx::tools {

void add_replay(Program& program) {
  CLI::App* replay = program.app->add_subcommand("replay", "Verify recordings, or look into one");
  replay->require_subcommand(1);
  for (const auto add : {add_replay_verify, add_replay_info, add_replay_show, add_replay_diff,
                         add_replay_explain, add_replay_events, add_replay_extract, add_replay_view})
    add(program, *replay);
}

}  // namespace phalanx::tools
