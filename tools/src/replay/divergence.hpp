#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "phalanx/proto/recording.hpp"
#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/state.hpp"
#include "report_table.hpp"

namespace phalanx::tools {

/// One battle at one tick.
struct BattleView {
  const sim::Catalog* catalog = nullptr;
  const sim::State* state = nullptr;
  std::span<const sim::Event> events;
};

/// A cell in which two battles differ, in words.
struct CellDifference {
  std::string table;
  std::vector<sim::Cell> key;
  /// "knight 3", "knight 3, burn, #12"
  std::string row;
  std::string column;
  std::string a;
  std::string b;
};

/// Watches two battles for where they part. Under different rules it goes by names, so that a definition or
/// an attribute that was merely added changes nothing, and it leaves out the components' own cells, whose
/// meaning may have moved.
class Divergence {
 public:
  static constexpr std::size_t most_cells = 40;

  struct InState {
    sim::Tick tick;
    /// One more than `most_cells` says that there are more.
    std::vector<CellDifference> cells;
  };
  struct InLog {
    sim::Tick tick;
    /// The first lines that differ. Empty for a side that has no more on that tick.
    std::string a;
    std::string b;
  };

  explicit Divergence(bool same_rules) : same_rules_(same_rules) {}

  /// Call it for each tick in turn.
  void watch(sim::Tick tick, const BattleView& a, const BattleView& b);

  [[nodiscard]] const std::optional<InState>& in_state() const { return in_state_; }
  /// A changed attribute shows in the state at once, and in the combat log when it first matters.
  [[nodiscard]] const std::optional<InLog>& in_log() const { return in_log_; }

  /// `tick`, `cells` and `log`.
  [[nodiscard]] Json json() const;
  [[nodiscard]] ReportTable cells() const;

 private:
  bool same_rules_;
  std::optional<InState> in_state_;
  std::optional<InLog> in_log_;
};

/// Two states of different rules or releases, cut down to the columns that both have and numbered alike.
struct ComparableStates {
  /// The first's names, and then those that only the second has.
  sim::Catalog catalog;
  sim::State a;
  sim::State b;
};

ComparableStates comparable_states(const sim::Catalog& a_names, const sim::State& a,
                                   const sim::Catalog& b_names, const sim::State& b);

}  // namespace phalanx::tools
