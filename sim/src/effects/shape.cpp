#include "phalanx/sim/shape.hpp"

#include <algorithm>
#include <utility>

#include "numbers/arithmetic.hpp"

namespace phalanx::sim {

void Shape::multiply(AttributeId attribute, Fixed factor, std::int32_t times) {
  sums_[index(attribute)].multiplied = true;
  factors_.push_back({attribute, factor, times});
}

void Shape::reset(std::size_t attributes) {
  sums_.assign(attributes, {});
  factors_.clear();
  blocked_ = 0;
  shield_ = {};
  form_ = UnitTypeId::none;
  conversion_ = {};
}

std::vector<Adjustment> Shape::adjustments(EffectId effect, EffectUid uid) const {
  std::vector<Adjustment> all;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    for (const auto& [layer, sum] :
         {std::pair(Layer::add, sums_[i].add), {Layer::percent, sums_[i].percent}}) {
      if (sum != 0)
        all.push_back({static_cast<AttributeId>(i), layer, Fixed::thousandths(sum), 1, effect, uid});
    }
  }
  for (const Factor& factor : factors_)
    all.push_back({factor.attribute, Layer::multiply, factor.factor, factor.times, effect, uid});
  return all;
}

Fixed Shape::value(AttributeId attribute, Fixed base, std::int64_t& work_left) const {
  constexpr std::int64_t whole_percent = 100 * std::int64_t{Fixed::scale};
  const Sums& sums = sums_[index(attribute)];
  std::int64_t value = base.wide() + sums.add;
  if (sums.percent != 0)
    value = multiply_divide(value, std::max<std::int64_t>(whole_percent + sums.percent, 0), whole_percent);
  if (!sums.multiplied) return Fixed::thousandths(value);

  for (const Factor& factor : factors_) {
    if (factor.attribute != attribute) continue;
    for (std::int32_t left = factor.times; left > 0 && --work_left >= 0; --left) {
      const std::int64_t before =
          std::exchange(value, multiply_divide(value, factor.factor.raw, Fixed::scale));
      if (value == before) break;
    }
  }
  return Fixed::thousandths(value);
}

}  // namespace phalanx::sim
