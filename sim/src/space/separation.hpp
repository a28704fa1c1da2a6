#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "space/body_layer.hpp"
#include "space/moves.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

/// Pushes overlapping units apart. Bodies of very different sizes go in separate layers, lest one giant make
/// every cell huge.
class Separation {
 public:
  /// Until this is called nobody is pushed, and a battle in turns never calls it.
  void note_bodies(const World& world);

  /// The rows, ascending, of the bodies that cannot walk. They push, and are not pushed.
  [[nodiscard]] std::span<const Row> obstacles() const { return obstacles_; }
  /// What a walker on a map is doing in this tick.
  struct Passage {
    Point step;
    Point goal;
    bool is_held_up = false;
    bool is_ordered = false;
  };
  /// By row of `units`, or empty on an open field. A map has gaps that two crowds could block for ever, so
  /// there a walker that is held up slips past those that come the other way, unless they are enemies out to
  /// fight, and past friends that stand idle.
  [[nodiscard]] std::vector<Passage>& passages() { return passages_; }

  /// Works out each unit's push. It reads nothing that changes before commit, so waves may run beside it.
  void measure(const World& world);
  /// Adds each unit's push to its destination.
  void separate(const World& world, Moves& moves);

  struct Push {
    std::int64_t x = 0;
    std::int64_t y = 0;

    Push operator-() const { return {-x, -y}; }
  };

 private:
  [[nodiscard]] bool slip_past(const World& world, Row unit, Row other) const;
  void add(Row unit, Row pusher, Push push);
  /// Visits the row and the push of each body in `around` that pushes the unit.
  template <class Visit>
  void for_each_push(const World& world, const BodyGrid& grid, const Neighbours& around, Row unit,
                     Visit visit) const;
  /// Null where units slip past each other or meet obstacles, of which vector code knows nothing.
  [[nodiscard]] Kernels::PushSummer push_summer(const World& world, const BodyGrid& grid) const;
  void push_pair_by_pair(const World& world, const BodyGrid& grid);
  /// `bodies` are the layer's pushers or its bystanders.
  void push_one_by_one(const World& world, const BodySizeLayer& layer, std::span<const Body> bodies,
                       bool are_pushers);
  void push_within(const World& world, const BodySizeLayer& layer);
  void push_between(const World& world, const BodySizeLayer& small, const BodySizeLayer& large);

  Radii radii_;
  std::vector<Row> obstacles_;
  std::vector<Passage> passages_;
  /// By row of `units`, or empty if there are none.
  std::vector<std::uint8_t> is_obstacle_;
  /// From the largest bodies to the smallest.
  std::vector<BodySizeLayer> layers_;
  /// By row of `units`: the sum, and -1 if anything went into it. `separate` leaves both zero.
  std::vector<Push> pushes_;
  std::vector<Cell> marks_;
  /// By chunk of a layer: pushes on the units of later chunks, which another thread may be adding to.
  std::vector<std::vector<std::tuple<Row, Row, Push>>> passed_on_;
};

}  // namespace phalanx::sim
