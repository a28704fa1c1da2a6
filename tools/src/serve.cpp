#include "commands.hpp"

namespace phalanx::tools {

void add_serve(Program& /*program*/) {}

}  // namespace phalanx::tools
