#include "commands.hpp"

namespace phalanx::tools {

void add_run(Program& /*program*/) {}

}  // namespace phalanx::tools
