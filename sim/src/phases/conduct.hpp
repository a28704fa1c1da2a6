#pragma once

#include <optional>

#include "phases/own_orders.hpp"

// The overrides that a unit follows of its own accord.

namespace phalanx::sim {

/// One row of `conduct`.
class Override {
 public:
  Override(const World& world, Row row)
      : world_(&world), row_(row), unit_(world.row_of(world.conduct.unit[row])) {}

  [[nodiscard]] Row row() const { return row_; }
  [[nodiscard]] const OverrideDef& rule() const { return world_->rules[world_->conduct.rule[row_]]; }
  /// Where it retreats to or stands guard, or its lane's next waypoint.
  [[nodiscard]] Point place() const;
  /// How near to that place an enemy must be for a guard to go after it.
  [[nodiscard]] Fixed within() const {
    return rule().within.value_or(world_->units.value(AttributeId::vision)[unit_]);
  }
  /// A lane is walked from the end that is nearer to the unit's home.
  [[nodiscard]] Point waypoint(std::size_t nth) const;
  [[nodiscard]] Reason reason() const;

 private:
  const World* world_;
  Row row_;
  Row unit_;
};

/// What a unit's conduct asks of it just now.
struct Directions {
  /// The first override that casts or consumes, holds, and can be carried out.
  std::optional<Override> deed;
  /// The first of the others that holds, and whether it has only now taken hold.
  std::optional<Override> course;
  bool is_new = false;
};

/// It notes in the unit's rows which override is in force, and how far along its lane the unit has come.
Directions consult_conduct(Combat& combat, Row unit);

Command command_for_deed(const World& world, Row unit, const OverrideDef& rule);

/// The override that says where a unit goes, as it was last consulted.
std::optional<Override> course_of(const World& world, Row unit);

}  // namespace phalanx::sim
