#include "commands.hpp"

namespace phalanx::tools {

void add_bench(Program& /*program*/) {}

}  // namespace phalanx::tools
