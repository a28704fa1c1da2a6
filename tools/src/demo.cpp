#include "commands.hpp"

namespace phalanx::tools {

void add_demo(Program& /*program*/) {}

}  // namespace phalanx::tools
