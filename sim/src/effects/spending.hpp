#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "phalanx/sim/context.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::sim {

struct Action;

/// What a team's components have spent in answer to hits, by actions that have not landed yet.
///
/// A wave judges all its hits before it writes anything, so one charge or one pool of mana would answer them
/// all. While a unit's components run, they therefore read bases and stacks less what their team has already
/// spent. A team's units are visited in the order of their places, and no other team sees its spending, so
/// ids never show.
class SpendingLedger {
 public:
  /// Whose components are running, and in answer to what.
  struct Occasion {
    Team team = Team::none;
    /// None for interceptors. Stacks are counted apart for each event, so that an effect whose last charge
    /// blocks a hit still hears of that hit.
    std::optional<Signal> signal;
    /// One attack or cast is judged as a whole, whatever its first effect cost.
    std::int32_t blow = 0;
  };

  explicit SpendingLedger(Pool& pool) : adds_(pool), stacks_(pool), marks_(pool) {}

  void begin(const Occasion& occasion) { occasion_ = occasion; }
  void end() { occasion_ = {}; }
  [[nodiscard]] bool has_occasion() const { return occasion_.team != Team::none; }
  void clear();

  /// Counts the actions of the next wave from `first` on as spent on this occasion.
  void note(Combat& combat, std::size_t first);
  /// Counts all stacks of an instance as spent, since this occasion ends it.
  void note_end(const Combat& combat, Row instance) { take(combat, instance, limits::max_stacks); }
  /// Counts what this round's commands and casts have paid, before its first wave.
  void note_costs(Combat& combat);
  void note_landing(const Combat& combat, const Action& add);

  /// What is to be added to a base, as the running components see it.
  [[nodiscard]] std::int64_t added_to(Row unit, AttributeId attribute) const;
  /// The stacks of a row of `effects`, likewise.
  [[nodiscard]] std::int32_t stacks_left(const Combat& combat, Row instance) const;

  /// Calls `visit(effect, stacks)` for what has been applied to a unit on this occasion, such as a cooldown's
  /// mark.
  template <class Visit>
  void for_each_mark(Row unit, Visit visit) const {
    const Subject subject = subject_of(unit);
    for (auto mark = marks_.lower_bound({subject, EffectId::none});
         mark != marks_.end() && mark->first.first == subject; ++mark) {
      if (const std::int32_t stacks = mark->second.before(occasion_.blow); stacks > 0)
        visit(mark->first.second, stacks);
    }
  }

 private:
  struct Count {
    std::int32_t total = 0;
    std::int32_t last_blow = 0;
    std::int32_t by_last_blow = 0;

    void add(std::int32_t count, std::int32_t blow);
    [[nodiscard]] std::int32_t before(std::int32_t blow) const {
      return blow != 0 && blow == last_blow ? total - by_last_blow : total;
    }
  };

  /// A row of `units` or of `effects`, as a team sees it on one kind of occasion.
  using Subject = std::tuple<Row, Team, std::optional<Signal>>;

  [[nodiscard]] Subject subject_of(Row row) const { return {row, occasion_.team, occasion_.signal}; }
  /// Gives how many it took.
  std::int32_t take(const Combat& combat, Row instance, std::int32_t count);
  /// An add counts as spent by its holder's team until it has landed.
  void note_add(const Combat& combat, Action& add);
  void note_removal(Combat& combat, const Action& action);
  void note_mark(Combat& combat, const Action& application);

  Occasion occasion_;
  /// By who spends, whose base it is, and which.
  Map<std::tuple<Team, Row, AttributeId>, std::int64_t> adds_;
  Map<Subject, Count> stacks_;
  Map<std::pair<Subject, EffectId>, Count> marks_;
};

}  // namespace phalanx::sim
