#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::sim {

enum class CommandKind : std::int32_t {
  move,         ///< To `point`.
  attack,       ///< `target`.
  stop,         ///< Stand here, and fight what comes into range.
  cast,         ///< Ability `subject`, on `target` or else on the ability's own choice.
  consume,      ///< Item `subject`.
  equip,        ///< Item `subject`.
  unequip,      ///< Item `subject`.
  drop,         ///< Item `subject`.
  end_turn,     ///< A player may leave `unit` empty.
  apply,        ///< Effect `subject`, on `target` or else on the unit. Scenarios only.
  custom,       ///< The game's own command `subject`, with `target`, `point` and `arguments`.
  cast_at,      ///< Ability `subject`, at `point`.
  salt,         ///< Mixes `subject` into this tick's rolls. It has no unit. Servers and scenarios only.
  concede,      ///< Seat `subject` gives up. It has no unit. Servers and scenarios only.
  attack_move,  ///< To `point`, fighting whatever comes in sight on the way. Real time only.
  stand_in,   ///< The computer plays seat `subject` from now on. It has no unit. Servers and scenarios only.
  hand_back,  ///< That seat is its player's again. It has no unit. Servers and scenarios only.
};

/// Whether a command is for the whole battle, and never names a unit.
constexpr bool is_for_the_battle(CommandKind kind) {
  return kind == CommandKind::salt || kind == CommandKind::concede || kind == CommandKind::stand_in ||
         kind == CommandKind::hand_back;
}

/// Whether a command sends its unit to its `point`.
constexpr bool is_a_move(CommandKind kind) {
  return kind == CommandKind::move || kind == CommandKind::attack_move;
}

/// Whether a command can wait in a unit's queue.
constexpr bool can_be_queued(CommandKind kind) {
  return (kind >= CommandKind::move && kind <= CommandKind::drop) || kind == CommandKind::cast_at ||
         kind == CommandKind::attack_move;
}

constexpr bool is_for_players(CommandKind kind) {
  return kind != CommandKind::apply && !is_for_the_battle(kind);
}

inline constexpr std::array<std::string_view, 17> command_kind_names{
    "move",  "attack", "stop",    "cast", "consume", "equip",       "unequip",  "drop",     "end_turn",
    "apply", "custom", "cast_at", "salt", "concede", "attack_move", "stand_in", "hand_back"};

/// Any values are safe to pass to a battle: what makes no sense is refused.
struct Command {
  CommandKind kind = CommandKind::stop;
  /// The team of the player who sent it, or none for a scenario's own command.
  Team sender = Team::none;
  UnitId unit = UnitId::none;
  UnitId target = UnitId::none;
  std::int32_t subject = 0;
  Point point;
  std::vector<Fixed> arguments;
  /// The seat of the player who sent it. It can be left out for a seat that is numbered as its team.
  SeatId seat = SeatId::none;
  /// A group, in place of `unit`. Each gets the command, and for a move its own place around `point`.
  std::vector<UnitId> units;
  /// In real time: do this after the orders that the unit already has.
  bool queue = false;

  /// None for a scenario's own command.
  [[nodiscard]] SeatId from_seat() const { return seat != SeatId::none ? seat : SeatId{number(sender)}; }

  friend bool operator==(const Command&, const Command&) = default;
};

/// Whether a command ran, or why not.
enum class Verdict : std::int32_t {
  done,
  malformed,
  no_such_unit,
  not_your_unit,
  not_for_players,
  not_your_turn,
  not_turn_based,
  blocked,
  cannot_move,
  cannot_attack,
  no_target,
  wrong_target,
  out_of_range,
  no_such_ability,
  cooling_down,
  not_enough_mana,
  not_enough_ap,
  no_such_item,
  wrong_item,
  already_equipped,
  not_equipped,
  refused_by_game,
  untargetable,
  forced_target,
  casting,
  condition_unmet,
  battle_over,
  no_sight,
  no_path,
  cell_taken,
  not_real_time,
  queue_full,
};

inline constexpr std::array<std::string_view, 32> verdict_names{"done",
                                                                "malformed",
                                                                "no_such_unit",
                                                                "not_your_unit",
                                                                "not_for_players",
                                                                "not_your_turn",
                                                                "not_turn_based",
                                                                "blocked",
                                                                "cannot_move",
                                                                "cannot_attack",
                                                                "no_target",
                                                                "wrong_target",
                                                                "out_of_range",
                                                                "no_such_ability",
                                                                "cooling_down",
                                                                "not_enough_mana",
                                                                "not_enough_ap",
                                                                "no_such_item",
                                                                "wrong_item",
                                                                "already_equipped",
                                                                "not_equipped",
                                                                "refused_by_game",
                                                                "untargetable",
                                                                "forced_target",
                                                                "casting",
                                                                "condition_unmet",
                                                                "battle_over",
                                                                "no_sight",
                                                                "no_path",
                                                                "cell_taken",
                                                                "not_real_time",
                                                                "queue_full"};

}  // namespace phalanx::sim
