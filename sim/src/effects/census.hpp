#pragma once

#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "space/point_tree.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

struct Combat;

/// The units that pass a selector's filter for one team, worked out once for all of its seekers. It only
/// saves work: a search gives the same with it as without.
class Census {
 public:
  struct Key {
    SelectorId selector = SelectorId::none;
    Team team = Team::none;
    /// Whether it has only the units that the team sees.
    bool needs_sight = false;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  void reset(const Key& key);

  /// Notes a search that listed so many units by itself.
  void note_search(std::size_t listed) { listed_ += listed; }
  /// Whether such searches have by now cost more than ranking everybody would.
  [[nodiscard]] bool pays(const World& world) const { return listed_ > 2 * std::size_t{world.units.rows()}; }

  /// The accepted unit within a distance that scores highest. Of equals it is the nearest, and then the first
  /// in source order. `no_row` if there is none.
  Row best(const Combat& combat, Point from, std::optional<Fixed> within, const PointTree::Filter& accepts);
  /// The sum of a term over all its units but one, or with no term their number. There is none if the order
  /// of adding could matter.
  std::optional<std::int64_t> sum(const Combat& combat, const FormulaProgram& term, Row left_out);

 private:
  struct Member {
    std::int64_t demerit = 0;
    /// In source order.
    Row place = 0;
    Row unit = no_row;

    friend auto operator<=>(const Member&, const Member&) = default;
  };

  struct Sum {
    const FormulaProgram* term = nullptr;
    std::optional<std::int64_t> total;
  };

  [[nodiscard]] std::int64_t judge(const Combat& combat, const FormulaProgram& formula, Row unit) const;
  [[nodiscard]] bool has(const Combat& combat, Row unit) const;
  [[nodiscard]] std::optional<std::int64_t> add_up(const Combat& combat, const FormulaProgram& term) const;
  void take(const Combat& combat);
  void rank(const Combat& combat);

  Key key_;
  std::size_t listed_ = 0;
  bool is_taken_ = false;
  bool is_ranked_ = false;
  /// The best first, once they are ranked. The tree holds positions in this list in place of rows.
  std::vector<Member> members_;
  PointTree tree_;
  std::vector<Sum> sums_;
};

/// The censuses of the present Lull.
class Censuses {
 public:
  explicit Censuses(Pool& pool) : positions_(pool) {}

  /// Null outside a lull.
  Census* find(const Census::Key& key);

 private:
  friend class Lull;

  bool is_lull_ = false;
  Map<Census::Key, std::size_t> positions_;
  /// Those past the ones in use are kept for their memory.
  std::vector<std::unique_ptr<Census>> all_;
};

/// While one lasts, nothing that a formula reads of a unit changes, so seekers can share a census. The law of
/// simultaneity makes that so in every loop that has units act one after another.
class Lull {
 public:
  explicit Lull(const Combat& combat);
  Lull(const Lull&) = delete;
  Lull(Lull&&) = delete;
  Lull& operator=(const Lull&) = delete;
  Lull& operator=(Lull&&) = delete;
  ~Lull();

 private:
  Censuses* censuses_;
};

/// Whether a formula gives the same for every seeker of a team just now.
bool is_shared(const Combat& combat, const FormulaProgram& formula);

}  // namespace phalanx::sim
