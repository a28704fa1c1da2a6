#include "commands.hpp"

namespace phalanx::tools {

void add_replay(Program& /*program*/) {}

}  // namespace phalanx::tools
