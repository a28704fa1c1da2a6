#pragma once

#include <CLI/CLI.hpp>

#include <cstdint>

#include "failure.hpp"
#include "phalanx/sim/registry.hpp"

namespace phalanx::tools {

/// Pass this to `transform`. CLI11 alone would read 010 as 8, and a number too large as the largest that
/// there is.
CLI::Validator whole_number(std::int64_t least, std::int64_t most);

/// What every subcommand is given. Its callback sets `exit`.
struct Program {
  CLI::App* app = nullptr;
  const sim::Registry* registry = nullptr;
  Exit exit = Exit::fine;
};

void add_demo(Program& program);
void add_init(Program& program);
void add_check(Program& program);
void add_test(Program& program);
void add_run(Program& program);
void add_serve(Program& program);
void add_health(Program& program);
void add_replay(Program& program);
void add_balance(Program& program);
void add_bench(Program& program);
void add_load(Program& program);

}  // namespace phalanx::tools
