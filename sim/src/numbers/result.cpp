#include "phalanx/sim/result.hpp"

#include <cstdlib>
#include <stdexcept>

namespace phalanx::sim {

void broken_invariant([[maybe_unused]] const char* what, [[maybe_unused]] std::source_location where) {
#ifdef __cpp_exceptions
  throw std::logic_error(std::string("broken invariant: ") + what + ", in " + where.function_name());
#else
  std::abort();
#endif
}

}  // namespace phalanx::sim
