#include "script.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "phalanx/content/computer.hpp"

namespace phalanx::content {
namespace {

using sim::CommandKind;

std::string_view help_on(CommandKind kind) {
  switch (kind) {
    case CommandKind::move: return "The unit goes to this point.";
    case CommandKind::attack_move:
      return "The unit goes to this point, and fights what it sees on the way. Real time only.";
    case CommandKind::attack: return "The unit attacks the one with this id.";
    case CommandKind::stop: return "With `true`, the unit stands and fights what comes into range.";
    case CommandKind::cast_at:
    case CommandKind::cast:
      return "The unit casts this ability on `target`, `at` a point, or on the ability's own choice.";
    case CommandKind::consume: return "The unit uses up one of this item.";
    case CommandKind::equip: return "The unit puts this item on.";
    case CommandKind::unequip: return "The unit takes this item off.";
    case CommandKind::drop: return "The unit drops this item.";
    case CommandKind::end_turn:
      return "With `true`, ends the turn of the unit's team, of the `seat`, or of the active team.";
    case CommandKind::apply: return "The unit applies this effect to `target`, or else to itself.";
    case CommandKind::custom: return "The unit runs this command of the game's own.";
    case CommandKind::salt: return "Mixes this number into the tick's rolls, as a server does.";
    case CommandKind::concede: return "This seat gives up.";
    case CommandKind::stand_in: return "The computer takes this seat.";
    case CommandKind::hand_back: return "The computer gives this seat back.";
  }
  return {};
}

void read_action(sim::Command& command, const sim::Field& field, const sim::Catalog& catalog) {
  switch (command.kind) {
    case CommandKind::attack_move:
    case CommandKind::move: command.point = field.position(catalog); break;
    case CommandKind::attack: command.target = read_unit_id(field); break;
    case CommandKind::stop:
    case CommandKind::end_turn:
      if (!field.flag(true)) field.error("can only be true");
      break;
    case CommandKind::salt:
      command.subject = field.integer(std::numeric_limits<std::int32_t>::min(),
                                      std::numeric_limits<std::int32_t>::max(), 0);
      break;
    case CommandKind::stand_in:
    case CommandKind::hand_back:
    case CommandKind::concede: command.subject = field.integer(1, sim::limits::max_seats, 0); break;
    case CommandKind::cast_at:
    case CommandKind::cast:
      command.subject = sim::number(field.id_in<sim::AbilityId>(catalog.abilities));
      break;
    case CommandKind::consume:
    case CommandKind::equip:
    case CommandKind::unequip:
    case CommandKind::drop: command.subject = sim::number(field.id_in<sim::ItemId>(catalog.items)); break;
    case CommandKind::apply:
      command.subject = sim::number(field.id_in<sim::EffectId>(catalog.effects));
      break;
    case CommandKind::custom: {
      enum class GameCommandId : std::int32_t {};
      command.subject = sim::number(field.id_in<GameCommandId>(catalog.commands));
    }
  }
}

std::string key_of(const sim::Command& command) { return sim::quote(command_keys.at(index(command.kind))); }

void read_units(sim::Keys& keys, sim::Command& command) {
  const sim::Field group =
      keys.optional("units", "The ids of a group that gets the command, in place of `unit`.");
  const sim::Field unit = keys.optional("unit", "The id of the unit that gets the command.");
  if (sim::is_for_the_battle(command.kind)) {
    for (const sim::Field& field : {unit, group}) {
      if (field) field.error("cannot go with " + key_of(command) + ", which is for no unit");
    }
    return;
  }
  if (!group && command.kind != CommandKind::end_turn) keys.required("unit");
  command.unit = read_unit_id(unit);
  if (!group) return;
  for (const sim::Field& entry : group.list(sim::limits::max_starting_units))
    command.units.push_back(read_unit_id(entry));
  if (unit) {
    group.error("cannot go with 'unit'; list them all in 'units'");
  } else if (command.units.empty()) {
    group.error("must have a unit");
  }
}

void read_queue(const sim::Field& field, sim::Command& command) {
  command.queue = field.flag();
  if (command.queue && !sim::can_be_queued(command.kind))
    field.error("cannot go with " + key_of(command) + ", which always runs on its own tick");
}

const sim::SeatSetup* find_seat(std::span<const sim::SeatSetup> seats, std::int32_t number) {
  const auto found = std::ranges::find(seats, sim::SeatId{number}, &sim::SeatSetup::id);
  return found != seats.end() ? &*found : nullptr;
}

std::string no_such_seat(std::int32_t number, std::span<const sim::SeatSetup> seats) {
  return "is " + std::to_string(number) + ", and there is no such seat; " +
         (seats.empty() ? "the scenario has none" : "the seats are " + seat_numbers(seats));
}

/// Reads the seat that sends a command, and checks the one that it is about.
void read_sender(sim::Keys& keys, std::span<const sim::SeatSetup> seats, sim::Command& command) {
  if (sim::is_for_the_battle(command.kind) && command.kind != CommandKind::salt && command.subject != 0 &&
      find_seat(seats, command.subject) == nullptr) {
    const sim::Field subject = keys.optional(command_keys.at(index(command.kind)));
    // Files that concede for a team which is not there have always loaded.
    if (command.kind == CommandKind::concede) {
      subject.warn(no_such_seat(command.subject, seats));
    } else {
      subject.error(no_such_seat(command.subject, seats));
    }
  }
  const sim::Field field =
      keys.optional("seat", "The seat that sends it. Without one, the scenario commands any unit.");
  const std::int32_t sender = field.integer(1, sim::limits::max_seats, 0);
  if (sender == 0) return;
  if (!sim::is_for_players(command.kind)) {
    field.error("cannot go with " + key_of(command) + ", which only the scenario itself may give");
  } else if (const sim::SeatSetup* seat = find_seat(seats, sender)) {
    command.seat = seat->id;
    command.sender = seat->team;
  } else {
    field.error(no_such_seat(sender, seats));
  }
}

sim::Command read_command(sim::Keys& keys, const sim::Catalog& catalog) {
  static constexpr auto distinct_keys = [] {
    std::array<std::string_view, command_keys.size() - 1> list;
    std::ranges::copy(std::span(command_keys).first(index(CommandKind::cast_at)), list.begin());
    std::ranges::copy(std::span(command_keys).subspan(index(CommandKind::cast_at) + 1),
                      list.begin() + index(CommandKind::cast_at));
    return list;
  }();
  const std::size_t position = keys.one_of(distinct_keys);
  const std::size_t kind = position < index(CommandKind::cast_at) ? position : position + 1;
  const sim::Field target = keys.optional(
      "target", "The id of the unit that a cast, an `apply` or a game's own command is aimed at.");
  const sim::Field at = keys.optional("at", "The point that a cast or a game's own command is aimed at.");
  const sim::Field arguments = keys.optional("arguments", "Numbers for a game's own command.");
  sim::Command command{.kind = static_cast<CommandKind>(kind)};
  read_units(keys, command);
  read_queue(keys.optional("queue", "Whether the unit does this after the orders that it already has."),
             command);
  if (command.kind == CommandKind::cast && at) command.kind = CommandKind::cast_at;
  if (kind == command_keys.size()) return {};

  const bool custom = command.kind == CommandKind::custom;
  if (target && !custom && command.kind != CommandKind::cast && command.kind != CommandKind::apply) {
    target.error(at ? "cannot go with 'at'" : "goes only with cast, apply and a game's own command");
  }
  if (at && !custom && command.kind != CommandKind::cast_at)
    at.error("goes only with cast and a game's own command");
  if (arguments && !custom) arguments.error("goes only with a game's own command");
  command.target = read_unit_id(target);
  command.point = at.position(catalog);
  for (const sim::Field& argument : arguments.list(sim::limits::max_command_arguments)) {
    command.arguments.push_back(argument.amount());
  }
  read_action(command, keys.optional(command_keys[kind], help_on(command.kind)), catalog);
  return command;
}

}  // namespace

sim::UnitId read_unit_id(const sim::Field& field) {
  return sim::UnitId{field.integer(1, std::numeric_limits<std::int32_t>::max(), 0)};
}

std::vector<ScriptedCommand> read_script(const sim::Field& list, const sim::Catalog& catalog,
                                         std::span<const sim::SeatSetup> seats) {
  std::vector<ScriptedCommand> script;
  for (const sim::Field& entry : list.list(limits::max_script_entries)) {
    sim::Keys keys(entry, "a command");
    const sim::Tick tick{keys.required("tick", "The tick on which the command is given, from 1.")
                             .integer(1, sim::limits::max_ticks, 1)};
    script.push_back({tick, read_command(keys, catalog), entry.node()->origin});
    read_sender(keys, seats, script.back().command);
    keys.reject_unknown();
  }
  std::ranges::stable_sort(script, {}, &ScriptedCommand::tick);
  return script;
}

}  // namespace phalanx::content
