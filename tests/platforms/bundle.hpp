#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "phalanx/sim/battle.hpp"

/// A bundle is an encoded list of battles, which needs nothing but `sim` to play. A battle is a table of its
/// `name`, its encoded `rules`, its `setup` and its `commands`, each of which is a list of numbers.
namespace phalanx::testing {

inline sim::Node bundled(sim::Tick tick, const sim::Command& command) {
  sim::Node list = sim::Node::make_list();
  for (const std::int32_t each :
       {tick.count, number(command.kind), number(command.from_seat()), number(command.unit),
        number(command.target), command.subject, command.point.x.raw, command.point.y.raw,
        command.queue ? 1 : 0, static_cast<std::int32_t>(command.units.size())})
    list.children.push_back(sim::Node::make_integer(each));
  for (const sim::UnitId unit : command.units) list.children.push_back(sim::Node::make_integer(number(unit)));
  for (const sim::Fixed argument : command.arguments)
    list.children.push_back(sim::Node::make_integer(argument.raw));
  return list;
}

inline std::pair<sim::Tick, sim::Command> unbundled(const sim::Node& list) {
  const auto at = [&](std::size_t i) { return static_cast<std::int32_t>(list.children[i].number); };
  sim::Command command{sim::CommandKind{at(1)}, sim::Team::none, sim::UnitId{at(3)},
                       sim::UnitId{at(4)},      at(5),           {{at(6)}, {at(7)}}};
  command.seat = sim::SeatId{at(2)};
  command.queue = at(8) != 0;
  std::size_t i = 10;
  while (std::cmp_less(command.units.size(), at(9))) command.units.push_back(sim::UnitId{at(i++)});
  for (; i < list.children.size(); ++i) command.arguments.push_back({at(i)});
  return {{at(0)}, command};
}

inline std::string hash_line(const std::string& name, const sim::Battle& battle) {
  return name + " " + std::to_string(battle.tick().count) + " " + sim::hash_text(battle.hash()) + "\n";
}

}  // namespace phalanx::testing
