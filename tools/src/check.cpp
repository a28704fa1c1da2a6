#include "commands.hpp"

namespace phalanx::tools {

void add_check(Program& /*program*/) {}

}  // namespace phalanx::tools
