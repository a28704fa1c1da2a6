#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::sim {

enum class Layer : std::uint8_t { add, percent, multiply };

/// One effect instance's part in an attribute's value.
struct Adjustment {
  AttributeId attribute = AttributeId::none;
  Layer layer = Layer::add;
  Fixed amount;
  /// How often a factor counts.
  std::int32_t times = 1;
  EffectId effect = EffectId::none;
  EffectUid uid = EffectUid::none;
};

/// A side that a unit fights for in place of its own.
struct Conversion {
  Team team = Team::none;
  SeatId seat = SeatId::none;
  /// Whether it now keeps that team alive, and no longer its own.
  bool is_for_good = false;
};

/// What a unit's effects make of it, gathered in held order. It is always built from nothing, so an
/// effect that goes can leave nothing behind.
class Shape {
 public:
  /// hp, mana and ap take no modifiers.
  void add(AttributeId attribute, Fixed amount) { sums_[index(attribute)].add += amount.raw; }
  void add_percent(AttributeId attribute, Fixed percent) { sums_[index(attribute)].percent += percent.raw; }
  void multiply(AttributeId attribute, Fixed factor, std::int32_t times);
  /// Bits of Control.
  void block(std::uint32_t controls) { blocked_ |= controls; }
  void show_shield(Fixed amount) { shield_ += amount; }
  /// Of these two, the last call counts.
  void take_form(UnitTypeId type) { form_ = type; }
  void change_side(const Conversion& conversion) { conversion_ = conversion; }

  void reset(std::size_t attributes);
  /// `(base + Σ add) × max(0, 1 + Σ percent / 100) × Π multiply`. Takes its steps from `work_left`.
  [[nodiscard]] Fixed value(AttributeId attribute, Fixed base, std::int64_t& work_left) const;
  [[nodiscard]] std::uint32_t blocked() const { return blocked_; }
  [[nodiscard]] Fixed shield() const { return shield_; }
  [[nodiscard]] UnitTypeId form() const { return form_; }
  [[nodiscard]] const Conversion& conversion() const { return conversion_; }
  /// All that it has gathered for attributes, put down to one instance.
  [[nodiscard]] std::vector<Adjustment> adjustments(EffectId effect, EffectUid uid) const;

 private:
  struct Sums {
    std::int64_t add = 0;
    std::int64_t percent = 0;
    bool multiplied = false;
  };
  struct Factor {
    AttributeId attribute = AttributeId::none;
    Fixed factor;
    std::int32_t times = 1;
  };

  std::vector<Sums> sums_;
  std::vector<Factor> factors_;
  std::uint32_t blocked_ = 0;
  Fixed shield_;
  UnitTypeId form_ = UnitTypeId::none;
  Conversion conversion_;
};

}  // namespace phalanx::sim
