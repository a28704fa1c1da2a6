#include "phalanx/tools/command_line.hpp"

int main(int argc, char** argv) {
  return phalanx::tools::run_command_line(argc, argv, phalanx::sim::Registry());
}
