#pragma once

#include "space/space.hpp"

namespace phalanx::sim {

/// While it lasts, the board, its graphs and the occupancy of its cells are as a team believes them to be. So
/// whatever plans a way under it goes round nothing that the team has not seen. Without fog it does nothing.
class Outlook {
 public:
  Outlook(const World& world, Space& space, Team team)
      : world_(&world), map_(world.has_fog() ? space.map.get() : nullptr) {
    if (map_ == nullptr) return;
    // One within another has nothing left to do.
    if (const Team before = map_->occupancy.look_as(team); before != Team::none) {
      map_->occupancy.look_as(before);
      map_ = nullptr;
      return;
    }
    known_ = &map_->known[world.team_row(team)];
    swap();
  }
  Outlook(const Outlook&) = delete;
  Outlook& operator=(const Outlook&) = delete;
  ~Outlook() {
    if (map_ == nullptr) return;
    swap();
    map_->occupancy.look_as(Team::none);
  }

 private:
  void swap() {
    if (!known_->board) return;
    std::swap(world_->board, known_->board);
    std::swap(map_->grids, known_->grids);
  }

  const World* world_;
  MapSpace* map_;
  KnownGround* known_ = nullptr;
};

}  // namespace phalanx::sim
