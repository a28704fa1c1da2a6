#include "phalanx/sim/result.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::sim {
namespace {

class TableDiff {
 public:
  TableDiff(const Table& ours, const Table& theirs, std::size_t most)
      : ours_(&ours), theirs_(&theirs), most_(most) {}

  // A damaged key would look like one row gone and another come, so positions are tried first.
  std::vector<Difference> find() && {
    if (ours_->rows() == theirs_->rows()) {
      by_position();
      if (found_.size() <= 1) return std::move(found_);
      found_.clear();
    }
    by_key();
    return std::move(found_);
  }

 private:
  void by_position() {
    for (Row row = 0; row < ours_->rows() && found_.size() <= 1; ++row) compare_rows(row, row);
  }

  void by_key() {
    Row our_row = 0;
    Row their_row = 0;
    while (found_.size() < most_ && (our_row < ours_->rows() || their_row < theirs_->rows())) {
      auto order = our_row < ours_->rows() ? std::strong_ordering::less : std::strong_ordering::greater;
      if (our_row < ours_->rows() && their_row < theirs_->rows()) {
        order = compare_keys(*ours_, our_row, *theirs_, their_row);
      }
      const std::size_t last_key = ours_->schema().key_columns - 1;
      if (std::is_eq(order)) {
        compare_rows(our_row++, their_row++);
      } else if (std::is_lt(order)) {
        add(ours_->key(our_row), last_key, ours_->column(last_key)[our_row], std::nullopt);
        ++our_row;
      } else {
        add(theirs_->key(their_row), last_key, std::nullopt, theirs_->column(last_key)[their_row]);
        ++their_row;
      }
    }
  }

  void compare_rows(Row our_row, Row their_row) {
    for (std::size_t column = 0; column < ours_->columns(); ++column) {
      const Cell ours = ours_->column(column)[our_row];
      const Cell theirs = theirs_->column(column)[their_row];
      if (ours != theirs) add(theirs_->key(their_row), column, ours, theirs);
    }
  }

  void add(std::vector<Cell> key, std::size_t column, std::optional<Cell> ours, std::optional<Cell> theirs) {
    const ColumnSchema& schema = ours_->schema().columns[column];
    found_.push_back({ours_->schema().name, std::move(key), schema.name, schema.type, ours, theirs});
  }

  const Table* ours_;
  const Table* theirs_;
  std::size_t most_;
  std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> diff(const State& ours, const State& theirs, std::size_t most) {
  ensure(ours.has_schema_of(theirs), "diffed states have one schema");
  std::vector<Difference> all;
  for (std::size_t table = 0; table < ours.tables.size() && all.size() < most; ++table) {
    for (Difference& difference : TableDiff(ours.tables[table], theirs.tables[table], most).find()) {
      if (all.size() < most) all.push_back(std::move(difference));
    }
  }
  return all;
}

}  // namespace phalanx::sim
