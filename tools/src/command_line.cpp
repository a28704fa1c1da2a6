#include "phalanx/tools/command_line.hpp"

#include <exception>
#include <iostream>

#include "commands.hpp"

namespace phalanx::tools {

int run_command_line(int argc, const char* const* argv, const sim::Registry& registry) {
  CLI::App app("Phalanx, an authoritative lockstep battle server.", "phalanx");
  app.set_version_flag("--version", PHALANX_VERSION);
  app.require_subcommand(1);
  Program program{&app, &registry};
  for (const auto add : {add_demo, add_check, add_test, add_run, add_serve, add_replay, add_bench, add_load})
    add(program);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    program.exit = app.exit(error) == 0 ? Exit::fine : Exit::bad_input;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    program.exit = Exit::cannot_here;
  }
  return static_cast<int>(program.exit);
}

}  // namespace phalanx::tools
