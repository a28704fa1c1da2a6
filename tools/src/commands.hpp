#pragma once

#include <CLI/CLI.hpp>

#include "phalanx/sim/registry.hpp"

namespace phalanx::tools {

enum class Exit : int { fine = 0, check_failed = 1, bad_input = 2, cannot_here = 3 };

/// What every subcommand is given. Its callback sets `exit`.
struct Program {
  CLI::App* app = nullptr;
  const sim::Registry* registry = nullptr;
  Exit exit = Exit::fine;
};

void add_demo(Program& program);
void add_check(Program& program);
void add_test(Program& program);
void add_run(Program& program);
void add_serve(Program& program);
void add_replay(Program& program);
void add_bench(Program& program);
void add_load(Program& program);

}  // namespace phalanx::tools
