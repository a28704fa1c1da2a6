#pragma once

#include <limits>
#include <vector>

#include "map/lit_cells.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

/// The cells that one team's units see on a map. It remembers where each unit looked from, so that one which
/// has stayed in its cell costs next to nothing. Making it anew changes no answer.
class Lookouts {
 public:
  /// Looks from where the units stand now. True if it has started afresh, with all cells dark.
  bool look(const World& world, FieldsOfView& fields, Team team);

  [[nodiscard]] LitCells& cells() { return cells_; }
  [[nodiscard]] const LitCells& cells() const { return cells_; }

 private:
  static constexpr FieldsOfView::Id no_field = std::numeric_limits<FieldsOfView::Id>::max();

  struct Lookout {
    UnitId unit = UnitId::none;
    Row row = no_row;
    /// The centre of the cell that it looked from, and how far it looked.
    Point centre;
    Fixed distance = Fixed::lowest();
    FieldsOfView::Id field = no_field;
  };
  struct Move {
    Lookout* lookout = nullptr;
    MapCell to;
  };

  void line_up(const UnitTable& units, Team team);
  List<Move> find_moves(const World& world);
  void leave_field(Lookout& lookout);
  void relight(const World& world, const FieldsOfView& fields, std::span<const Move> moves);

  /// By unit.
  std::vector<Lookout> lookouts_;
  /// The editions of the units' ids and sides that gave those, and the edition of their fields.
  std::pair<std::uint64_t, std::uint64_t> lineup_editions_;
  std::uint64_t fields_edition_ = 0;
  /// By field: how many lookouts have it.
  std::vector<std::int32_t> users_;
  LitCells cells_;
  /// The fields that lookouts have left in this look.
  std::vector<FieldsOfView::Id> left_;
  /// Working memory.
  std::vector<Lookout> earlier_;
};

}  // namespace phalanx::sim
