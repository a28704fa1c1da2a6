#include "phalanx/tools/command_line.hpp"

#include <fmt/format.h>

#include <exception>
#include <iostream>

#include "commands.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/sim/battle.hpp"

namespace phalanx::tools {

int run_command_line(int argc, const char* const* argv, const sim::Registry& registry) {
  CLI::App app("Phalanx, an authoritative lockstep battle server.", "phalanx");
  app.set_version_flag("--version",
                       fmt::format("{} (simulation revision {})", PHALANX_VERSION, sim::revision));
  app.require_subcommand(1);
  Program program{&app, &registry};
  for (const auto add : {add_demo, add_play, add_init, add_check, add_test, add_schema, add_map, add_run,
                         add_compile, add_serve, add_health, add_replay, add_balance, add_bench, add_load})
    add(program);

  try {
    app.parse(argc, argv);
    if (!std::cout.flush()) throw Failure(Exit::cannot_here, "the results could not be written to stdout");
  } catch (const CLI::ParseError& error) {
    program.exit = app.exit(error) == 0 ? Exit::fine : Exit::bad_input;
  } catch (const Failure& failure) {
    std::cerr << "error: " << content::printable(failure.what()) << '\n';
    program.exit = failure.exit();
  } catch (const std::exception& error) {
    std::cerr << "error: " << content::printable(error.what()) << '\n';
    program.exit = Exit::cannot_here;
  }
  return static_cast<int>(program.exit);
}

}  // namespace phalanx::tools
