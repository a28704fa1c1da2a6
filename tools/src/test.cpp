#include "commands.hpp"

namespace phalanx::tools {

void add_test(Program& /*program*/) {}

}  // namespace phalanx::tools
