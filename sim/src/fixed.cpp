#include "phalanx/sim/fixed.hpp"

namespace phalanx::sim {

std::string to_string(Fixed value) {
  const std::int64_t magnitude = value.raw < 0 ? -value.wide() : value.wide();
  std::string text = (value.raw < 0 ? "-" : "") + std::to_string(magnitude / Fixed::scale);
  if (magnitude % Fixed::scale == 0) return text;
  text += "." + std::to_string(Fixed::scale + magnitude % Fixed::scale).substr(1);
  return text.substr(0, text.find_last_not_of('0') + 1);
}

}  // namespace phalanx::sim
