#pragma once

#include <CLI/CLI.hpp>

#include "failure.hpp"
#include "phalanx/sample/whole_number.hpp"
#include "phalanx/sim/registry.hpp"

namespace phalanx::tools {

using sample::whole_number;

/// What every subcommand is given. Its callback sets `exit`.
struct Program {
  CLI::App* app = nullptr;
  const sim::Registry* registry = nullptr;
  Exit exit = Exit::fine;
};

void add_demo(Program& program);
void add_play(Program& program);
void add_init(Program& program);
void add_check(Program& program);
void add_test(Program& program);
void add_schema(Program& program);
void add_map(Program& program);
void add_run(Program& program);
void add_compile(Program& program);
void add_serve(Program& program);
void add_health(Program& program);
void add_replay(Program& program);
void add_balance(Program& program);
void add_bench(Program& program);
void add_load(Program& program);

}  // namespace phalanx::tools
