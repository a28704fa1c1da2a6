#include "phalanx/sim/unit_options.hpp"

#include "effects/departed.hpp"
#include "effects/preview.hpp"
#include "phalanx/sim/view.hpp"
#include "phases/abilities.hpp"
#include "phases/order_checks.hpp"
#include "phases/phases.hpp"
#include "phases/seats.hpp"
#include "phases/steering.hpp"
#include "space/distance.hpp"
#include "space/outlook.hpp"
#include "space/turn_moves.hpp"

namespace phalanx::sim {
namespace {

/// What one cell or one target counts for, besides its formulas and its line of sight.
constexpr std::int64_t work_a_check = 64;

/// A unit or a corpse that a command might name.
struct PossibleTarget {
  std::int64_t remoteness = 0;
  /// Under fog this goes by the team's own numbers, since the order of the battle's ids is a secret.
  std::int32_t tie = 0;
  UnitId id = UnitId::none;

  friend auto operator<=>(const PossibleTarget&, const PossibleTarget&) = default;
};

/// The nearest of some possible targets, in their order.
struct NearestTargets {
  List<PossibleTarget> all;
  bool is_cut = false;

  void keep_the_nearest() {
    if (all.size() > limits::max_option_candidates) {
      std::ranges::nth_element(all, all.begin() + limits::max_option_candidates);
      all.resize(limits::max_option_candidates);
      is_cut = true;
    }
    std::ranges::sort(all);
  }
};

/// Lists the options of a unit that takes its seat's commands.
class UnitOptionLister {
 public:
  UnitOptionLister(Combat& combat, Row unit, std::uint32_t player_commands)
      : combat_(&combat),
        unit_(unit),
        team_(combat.units.allegiance[unit]),
        from_(combat.units.position(unit)),
        ap_(combat.units.base(AttributeId::ap)[unit]),
        player_commands_(player_commands),
        preview_(combat, team_, limits::option_work),
        outlook_(combat, combat.space, team_),
        living_(living_by_side(combat)),
        dead_{List<PossibleTarget>(combat.pool)} {
    find_possible_targets();
  }

  void fill(OptionsAnswer& answer) {
    UnitOptions& options = answer.options;
    options.move = list_moves();
    options.attack = list_attacks();
    for (const AbilityId ability : combat_->rules[combat_->units.type[unit_]].abilities)
      options.abilities.push_back(list_casts(ability));
    answer.work = limits::option_work - combat_->work_left + work_cost::candidate * known_;
  }

 private:
  static std::array<NearestTargets, 3> living_by_side(const Combat& combat) {
    const NearestTargets none{List<PossibleTarget>(combat.pool)};
    return {none, none, none};
  }

  [[nodiscard]] bool may_send(CommandKind kind) const { return (player_commands_ & bit(kind)) != 0; }

  PossibleTarget possible_target(UnitId id, Point at) {
    ++known_;
    return {remoteness(*combat_, from_, at),
            combat_->has_fog() ? combat_->view_order[combat_->team_row(team_)][combat_->entry_of(id)]
                               : number(id),
            id};
  }

  void find_possible_targets() {
    const UnitTable& units = combat_->units;
    for (Row other = 0; other < units.rows(); ++other) {
      if (!combat_->is_seen_by(team_, other)) continue;
      living_[index(units.are_allies(other, unit_) ? Side::allies : Side::enemies)].all.push_back(
          possible_target(units.id[other], units.position(other)));
    }
    NearestTargets& both = living_[index(Side::all)];
    for (const Side side : {Side::allies, Side::enemies}) {
      NearestTargets& some = living_[index(side)];
      some.keep_the_nearest();
      both.all.insert(both.all.end(), some.all.begin(), some.all.end());
      both.is_cut = both.is_cut || some.is_cut;
    }
    both.keep_the_nearest();
    for (Row row = 0; row < combat_->corpses.rows(); ++row) {
      const UnitId id = combat_->corpses.unit[row];
      if (combat_->knows_corpse(team_, id))
        dead_.all.push_back(possible_target(id, last_position(*combat_, id).value_or(Point{})));
    }
    dead_.keep_the_nearest();
  }

  MoveOptions list_moves() {
    const bool in_turns = combat_->rules.catalog.turns;
    if (!may_send(CommandKind::move) && (in_turns || !may_send(CommandKind::attack_move)))
      return {Verdict::not_for_players};
    MoveOptions move{check_mover(*combat_, unit_)};
    if (move.verdict != Verdict::done || !in_turns) return move;
    const std::int64_t affordable = affordable_way(*combat_, unit_, ap_);
    if (!combat_->on_cells()) {
      move.distance = Fixed::thousandths(affordable);
      return move;
    }
    const TurnReach reach =
        find_turn_reach(*combat_, combat_->space, unit_, affordable, limits::max_option_cells);
    combat_->spend(work_a_check * std::ssize(reach.cells));
    for (const auto& [cell, cost] : reach.cells)
      move.cells.push_back({cell, price_of_way(*combat_, unit_, cost)});
    move.is_cut = reach.is_cut;
    if (move.cells.empty()) move.verdict = Verdict::no_path;
    return move;
  }

  /// A line of sight costs by its length.
  [[nodiscard]] std::int64_t work_to_check(Point at) const {
    return work_a_check +
           (combat_->board ? 4 * distance(*combat_, from_, at) / combat_->board->cell_size.raw : 0);
  }

  /// Runs one check, and adds to a list if that passes. It says whether to go on with the next.
  template <class Entry, class Check>
  bool try_entry(ActionOptions& action, std::vector<Entry>& list, std::size_t most, Entry entry, Point at,
                 const Check& check) {
    const bool passes = combat_->spend(work_to_check(at)) && check() == Verdict::done;
    // A formula that ran out of work has given no true answer.
    if (combat_->is_overloaded() || (passes && list.size() == most)) {
      action.is_cut = true;
      return false;
    }
    if (passes) list.push_back(entry);
    return true;
  }

  /// `reach` only spares the checks of those who are plainly too far away.
  template <class Check>
  void add_targets(ActionOptions& action, const NearestTargets& nearest, std::optional<Fixed> reach,
                   const Check& check) {
    bool is_near = true;
    for (const PossibleTarget& each : nearest.all) {
      const Row row = combat_->row_of(each.id);
      const Point at = last_position(*combat_, each.id).value_or(Point{});
      is_near = !reach || (row != no_row ? reaches(*combat_, unit_, row, *reach)
                                         : is_within(*combat_, from_, at, *reach));
      if (is_near && !try_entry(action, action.targets, limits::max_option_targets, each.id, at,
                                [&] { return check(each.id); }))
        return;
    }
    combat_->spend(work_cost::candidate * std::ssize(nearest.all));
    action.is_cut = nearest.is_cut && is_near;
  }

  ActionOptions list_attacks() {
    ActionOptions attack{.verdict = may_send(CommandKind::attack) ? check_attacker(*combat_, unit_)
                                                                  : Verdict::not_for_players};
    if (attack.verdict == Verdict::done) attack.verdict = check_attack_price(*combat_, unit_, ap_);
    if (attack.verdict != Verdict::done) return attack;
    const auto check = [&](UnitId id) { return check_attack_target(*combat_, unit_, combat_->row_of(id)); };
    // A forced target may be an ally, and may be far down the list.
    if (const Row forced = forced_target(*combat_, unit_); forced != no_row) {
      const UnitId id = combat_->units.id[forced];
      if (combat_->knows_of(unit_, forced) && check(id) == Verdict::done) attack.targets.push_back(id);
      return attack;
    }
    const Fixed range = combat_->units.value(AttributeId::range)[unit_];
    add_targets(attack, living_[index(Side::enemies)],
                combat_->rules.catalog.turns ? std::optional(range) : std::nullopt, check);
    return attack;
  }

  ActionOptions list_casts(AbilityId id) {
    const AbilityDef& ability = combat_->rules[id];
    const bool names_units = may_send(CommandKind::cast);
    const bool names_points = ability.aims_at_point && may_send(CommandKind::cast_at);
    ActionOptions cast{
        id, names_units || names_points ? check_caster(*combat_, unit_, id) : Verdict::not_for_players};
    if (cast.verdict != Verdict::done) return cast;
    const auto check = [&](UnitId target) { return check_cast_on(*combat_, unit_, id, target); };
    if (ability.target == SelectorId::none && !ability.aims_at_point) {
      const Verdict verdict = check(UnitId::none);
      cast.is_cut = combat_->is_overloaded();
      if (!cast.is_cut) cast.verdict = verdict;
    } else if (names_units && aims_at_the_dead(combat_->rules, ability)) {
      add_targets(cast, dead_, ability.range, check);
    } else if (names_units && ability.target != SelectorId::none) {
      add_targets(cast, living_[index(combat_->rules[ability.target].side)],
                  search_for_cast(*combat_, unit_, ability).reach, check);
    }
    if (names_points && combat_->on_cells()) add_cells(cast, ability);
    return cast;
  }

  /// The largest box around the unit that is needed for a range, and that has no more cells than a list may.
  [[nodiscard]] CellBox box_within(std::optional<Fixed> range, bool& is_cut) const {
    const Board& board = *combat_->board;
    const MapCell own = board.cell_at(from_);
    const auto cells_in = [](CellBox box) {
      return static_cast<std::size_t>(box.high.column - box.low.column + 1) *
             static_cast<std::size_t>(box.high.row - box.low.row + 1);
    };
    const std::int32_t widest = std::max(board.width, board.height);
    CellBox box{own, own};
    for (std::int32_t left = range ? std::min(range->raw / board.cell_size.raw, widest) : widest; left > 0;
         --left) {
      const CellBox larger = box.grown(1, board);
      if (cells_in(larger) > limits::max_option_cells) {
        is_cut = true;
        break;
      }
      box = larger;
    }
    return box;
  }

  void add_cells(ActionOptions& cast, const AbilityDef& ability) {
    if (combat_->is_overloaded()) {
      cast.is_cut = true;
      return;
    }
    const Board& board = *combat_->board;
    List<std::tuple<std::int64_t, std::int32_t, std::int32_t>> cells(combat_->pool);
    // A straight projectile takes only its direction from the point, so that may be anywhere.
    box_within(ability.flies_straight ? std::nullopt : ability.range, cast.is_cut)
        .for_each([&](MapCell cell) {
          cells.emplace_back(remoteness(*combat_, from_, board.centre(cell)), cell.row, cell.column);
        });
    std::ranges::sort(cells);
    for (const auto& [how_far, row, column] : cells) {
      const MapCell cell{column, row};
      const Point at = board.centre(cell);
      if (!try_entry(cast, cast.cells, limits::max_option_cells, cell, ability.flies_straight ? from_ : at,
                     [&] { return check_cast_at(*combat_, unit_, cast.ability, at); }))
        return;
    }
  }

  Combat* combat_;
  Row unit_;
  Team team_;
  Point from_;
  Fixed ap_;
  std::uint32_t player_commands_;
  Preview preview_;
  Outlook outlook_;
  /// By Side.
  std::array<NearestTargets, 3> living_;
  NearestTargets dead_;
  /// How many units and corpses the team knows of.
  std::int64_t known_ = 0;
};

void rename_targets(ActionOptions& action, const TeamView& view) {
  for (UnitId& target : action.targets) target = view.to_view(target);
}

}  // namespace

OptionsAnswer list_unit_options(Battle& battle, const OptionsQuery& query) {
  Combat& combat = combat_of(battle);
  const UnitId id = query.view != nullptr ? query.view->to_battle(query.unit) : query.unit;
  OptionsAnswer answer{{.unit = query.unit, .tick = battle.tick()}};
  UnitOptions& options = answer.options;
  if (battle.is_over()) {
    options.verdict = Verdict::battle_over;
  } else if (query.seat == SeatId::none) {
    options.verdict = Verdict::not_your_unit;
  } else {
    options.verdict = check_authority(combat, {.kind = CommandKind::stop, .unit = id, .seat = query.seat});
  }
  if (options.verdict != Verdict::done) return answer;
  UnitOptionLister(combat, combat.row_of(id), query.player_commands).fill(answer);
  if (query.view == nullptr) return answer;
  rename_targets(options.attack, *query.view);
  for (ActionOptions& cast : options.abilities) rename_targets(cast, *query.view);
  return answer;
}

}  // namespace phalanx::sim
