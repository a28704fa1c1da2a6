#pragma once

#include "phases/computer/scene.hpp"

namespace phalanx::sim {

/// What enemies could do to a scene's unit in the next beat, wherever it might stand.
class Danger {
 public:
  explicit Danger(const Scene& scene);

  /// The harm, times the rules' `caution`. `fallen` is an enemy that will be dead by then.
  [[nodiscard]] Score at(Point point, Row fallen = no_row) const;

 private:
  struct Threat {
    Row enemy = no_row;
    Score damage = 0;
    /// What it can do to one of the unit's friends anyway.
    Score otherwise = 0;
  };

  const Scene* scene_;
  Score caution_;
  List<Threat> threats_;
};

}  // namespace phalanx::sim
