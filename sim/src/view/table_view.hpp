#pragma once

#include "view/knowledge.hpp"

namespace phalanx::sim {

/// One table of a view, made from the battle's by what its columns' declarations say.
class TableView {
 public:
  /// `shown` must be declared as in `Tables`.
  TableView(Table& shown, const Catalog& catalog);

  void update(const State& battle, const Table& truth, const Knowledge& knowledge, bool afresh);

 private:
  /// Whose a row is.
  enum class Owner : std::uint8_t {
    nobody,  ///< It is shown only if its first column is shown to all.
    unit,    ///< Its first column's.
    team,
    place,  ///< It is shown where it is seen, and is its `source`'s.
  };

  void pick_rows(const State& battle, const Table& truth, const Knowledge& knowledge);
  void pick_by_unit(const Table& truth, const Knowledge& knowledge);
  void pick_instances(const State& battle, const Table& truth, const Knowledge& knowledge);
  void pick_by_place(const Table& truth, const Knowledge& knowledge);
  void fill(const Table& truth, std::size_t column, const Knowledge& knowledge);
  void write(std::size_t column, std::span<const Cell> cells);

  Table* shown_;
  Owner owner_ = Owner::nobody;
  bool is_roster_;
  bool is_effects_;
  /// By effect.
  std::vector<bool> is_private_;
  /// For each row of the view: the battle's row, and all ones if it is the team's own.
  std::vector<Row> rows_;
  std::vector<Cell> own_masks_;
  /// The key columns of the view, where they are not the battle's.
  std::vector<std::vector<Cell>> keys_;
  std::vector<Cell> scratch_;

  std::vector<Row> first_rows_;
  std::vector<std::uint64_t> editions_;
  std::uint64_t knowledge_edition_ = 0;
};

}  // namespace phalanx::sim
