#pragma once

#include <cstdint>
#include <vector>

#include "phalanx/sim/context.hpp"

namespace phalanx::sim {

/// Pushes overlapping units apart.
///
/// Units are sorted into square cells as wide as a body, so that all who overlap one lie in three short
/// runs. To bound the work in a dense crowd only the first few of each team in a cell push; all are
/// pushed. The cells are symmetric about x = 0 and "first" goes by place, so a reflected battle makes the
/// same choice. Bodies of very different sizes go in separate layers, lest one giant make every cell huge.
class Crowd {
 public:
  /// Adds each unit's push to its destination.
  void separate(World& world);

 private:
  struct Body {
    std::uint64_t key = 0;
    Point at;
    Fixed radius;
    Row row = no_row;

    [[nodiscard]] bool overlaps(const Body& other) const;
  };
  struct Push {
    std::int64_t x = 0;
    std::int64_t y = 0;
  };
  struct Layer {
    std::int64_t cell_size = 1;
    std::uint64_t reciprocal = 0;
    std::int64_t first_column = 0;
    std::int64_t first_line = 0;
    std::int64_t columns = 0;
    std::vector<Body> bodies;
    /// The bodies that push, and then one with the highest key.
    std::vector<Body> pushers;

    [[nodiscard]] std::int64_t cell(Fixed coordinate) const;
    [[nodiscard]] std::uint64_t key(Point at) const;
    [[nodiscard]] const Body* first_pusher_from(std::uint64_t cell_key) const;
  };

  void fill_layers(const World& world);
  void sort_into_cells(const World& world, Layer& layer);
  static Push push_on(const World& world, const Body& body, const Body& pusher);
  void push_within(const World& world, const Layer& layer, std::size_t first, std::size_t last);
  void push_between(const World& world, const Layer& small, const Layer& large);

  /// From the largest bodies to the smallest; only the first `layers_used_` count.
  std::vector<Layer> layers_;
  std::size_t layers_used_ = 0;
  Point low_;
  Point high_;
  std::vector<Body> spare_;
  /// By row of `units`.
  std::vector<Push> pushes_;
};

}  // namespace phalanx::sim
