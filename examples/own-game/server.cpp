#include "phalanx/tools/command_line.hpp"
#include "registry.hpp"

int main(int argc, char** argv) { return phalanx::tools::run_command_line(argc, argv, own_game::registry()); }
