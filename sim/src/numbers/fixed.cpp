#include "phalanx/sim/fixed.hpp"

#include "numbers/arithmetic.hpp"

namespace phalanx::sim {

std::string to_string(Fixed value) { return thousandths_text(value.raw); }

std::string thousandths_text(std::int64_t thousandths) {
  const std::uint64_t size = magnitude(thousandths);
  std::string text = (thousandths < 0 ? "-" : "") + std::to_string(size / Fixed::scale);
  if (size % Fixed::scale == 0) return text;
  text += "." + std::to_string(Fixed::scale + size % Fixed::scale).substr(1);
  return text.substr(0, text.find_last_not_of('0') + 1);
}

}  // namespace phalanx::sim
