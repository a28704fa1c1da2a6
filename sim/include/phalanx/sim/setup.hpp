#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/duration.hpp"
#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/player.hpp"

namespace phalanx::sim {

struct Rules;

/// A formation of units of one type.
struct Spawn {
  UnitTypeId type = UnitTypeId::none;
  Team team = Team::none;
  Point at;
  std::int32_t count = 1;
  std::int32_t columns = 1;
  Point spacing;
  Fixed jitter;
  std::vector<std::pair<AttributeId, Fixed>> overrides;
  /// On top of the type's own.
  std::vector<EffectId> passives;
  std::vector<ItemId> items;
  /// Worn from birth. An item that `items` lacks is carried as well.
  std::vector<ItemId> equipped;
  /// Who owns its units, and none for nobody. Without it they are the team's first seat's.
  std::optional<SeatId> seat;
  /// These come after the type's own.
  std::vector<OverrideId> conduct;
  /// When it first comes, how often it comes again, and how many times in all; 0 is for ever. Both durations
  /// are in ticks, or both in turns. With no `after` it is there on tick 0, and with no `every` it comes
  /// once.
  Duration after;
  Duration every;
  std::int32_t times = 0;

  [[nodiscard]] bool is_there_at_start() const { return !after.is_counted(); }
  [[nodiscard]] bool comes_later() const { return after.is_counted() || (every.is_counted() && times != 1); }
};

struct SeatSetup {
  SeatId id = SeatId::none;
  Team team = Team::none;
  /// `human` or `computer`.
  Player player = Player::human;

  friend bool operator==(const SeatSetup&, const SeatSetup&) = default;
};

/// How a battle begins.
struct Setup {
  std::uint64_t seed = 0;
  /// For teams 1, 2 and so on. A team past the end derives its seed from `seed`.
  std::vector<std::uint64_t> team_seeds;
  Tick last_tick;
  std::vector<Spawn> spawns;
  /// As written, by id. `seats_of` gives those that the battle has.
  std::vector<SeatSetup> seats;
  /// The kinds of command that the computer may not give for a seat, as bits of CommandKind.
  std::uint32_t barred_commands = 0;
};

/// Reads a list of the commands that players can give, as bits of CommandKind.
std::uint32_t read_command_kinds(const Field& list);

/// The seats that are written, or with none a human's seat for each team, which is numbered as the team.
std::vector<SeatSetup> seats_of(const Setup& setup);

/// Who owns a spawn's units. `seats` are the battle's.
SeatId owner_of(const Spawn& spawn, std::span<const SeatSetup> seats);

/// Each team's facing, +1 or -1, by its number: along x toward its enemies as they start.
std::array<std::int32_t, limits::max_teams + 1> find_facings(const Setup& setup, const Rules& rules);

/// Where the `nth` unit of a spawn starts, before any jitter. With movement by cells it is a cell's centre.
Point starting_place(const Spawn& spawn, std::int32_t nth, std::int32_t facing, const Rules& rules);

/// Reads a table with the keys `seed`, `team_seeds`, `ticks`, `seat` and `spawn`. The result can be started
/// only if neither this nor the rules had errors.
Setup read_setup(const Node& document, const Rules& rules, Diagnostics& diagnostics);

}  // namespace phalanx::sim
