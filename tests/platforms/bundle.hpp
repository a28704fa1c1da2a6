#pragma once

#include <cstdint>
#include <string>

#include "phalanx/sim/battle.hpp"

/// A bundle is an encoded list of battles, which needs nothing but `sim` to play. A battle is a table of its
/// `name`, its encoded `rules`, its `setup` and its `commands`, each of which is a list of numbers.
namespace phalanx::testing {

inline sim::Node bundled(sim::Tick tick, const sim::Command& command) {
  sim::Node list = sim::Node::make_list();
  for (const std::int32_t each :
       {tick.count, number(command.kind), number(command.sender), number(command.unit),
        number(command.target), command.subject, command.point.x.raw, command.point.y.raw})
    list.children.push_back(sim::Node::make_integer(each));
  for (const sim::Fixed argument : command.arguments)
    list.children.push_back(sim::Node::make_integer(argument.raw));
  return list;
}

inline std::pair<sim::Tick, sim::Command> unbundled(const sim::Node& list) {
  const auto at = [&](std::size_t i) { return static_cast<std::int32_t>(list.children[i].number); };
  sim::Command command{
      sim::CommandKind{at(1)}, sim::Team{at(2)}, sim::UnitId{at(3)}, sim::UnitId{at(4)}, at(5),
      {{at(6)}, {at(7)}}};
  for (std::size_t i = 8; i < list.children.size(); ++i) command.arguments.push_back({at(i)});
  return {{at(0)}, command};
}

inline std::string hash_line(const std::string& name, const sim::Battle& battle) {
  return name + " " + std::to_string(battle.tick().count) + " " + sim::hash_text(battle.hash()) + "\n";
}

}  // namespace phalanx::testing
