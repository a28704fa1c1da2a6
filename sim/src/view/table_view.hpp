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

  /// A row of the battle, and the team's number for its unit.
  struct NumberedRow {
    std::uint32_t key = 0;
    Row row = 0;
  };
  /// Neighbouring rows of the view.
  struct Piece {
    enum class Kind : std::uint8_t {
      block,  ///< The team's own, and neighbours in the battle too, so their cells are copied as they lie.
      mixed,
      foreign,  ///< None is the team's own.
    };

    Row first = 0;
    Row rows = 0;
    Kind kind = Kind::mixed;
  };

  [[nodiscard]] bool must_pick(const Table& truth, const Knowledge& knowledge) const;
  Row pick_anew(const State& battle, const Table& truth, const Knowledge& knowledge);
  void pick_rows(const State& battle, const Table& truth, const Knowledge& knowledge);
  void resize_picks(std::size_t rows);
  void pick_roster(const Knowledge& knowledge);
  void pick_by_unit(const Table& truth, const Knowledge& knowledge);
  void pick_instances(const State& battle, const Table& truth, const Knowledge& knowledge);
  void pick_by_place(const Table& truth, const Knowledge& knowledge);
  void cut_into_pieces();
  void resize();
  void fill(const Table& truth, std::size_t column, const Knowledge& knowledge, Row first_stale);
  std::span<const Cell> cells_to_show(std::span<const Cell> cells, std::size_t column, Piece piece,
                                      const Knowledge& knowledge);
  void write(std::size_t column, Row first, std::span<const Cell> cells);

  Table* shown_;
  Owner owner_ = Owner::nobody;
  bool is_roster_;
  bool is_effects_;
  /// By effect.
  std::vector<bool> is_private_;
  /// For each row of the view: the battle's row, and all ones if it is the team's own.
  std::vector<Row> rows_;
  std::vector<Cell> own_masks_;
  std::vector<Piece> pieces_;
  /// The key columns of the view, where they are not the battle's.
  std::vector<std::vector<Cell>> keys_;

  /// What it has shown: the editions of the battle's table, of its columns, and of the team's knowledge.
  std::uint64_t table_edition_ = 0;
  std::vector<std::uint64_t> editions_;
  std::uint64_t knowledge_edition_ = 0;
  std::uint64_t own_edition_ = 0;

  /// Working memory.
  std::vector<Cell> scratch_;
  std::vector<NumberedRow> numbered_;
  std::vector<NumberedRow> spare_;
  std::vector<Row> earlier_rows_;
  std::vector<Cell> earlier_masks_;
};

}  // namespace phalanx::sim
