#pragma once

#include <span>
#include <string>

#include "phalanx/content/scenario.hpp"

namespace phalanx::content {

/// "1, 2, 4".
std::string seat_numbers(std::span<const sim::SeatSetup> seats);

/// Makes these seats the computer's, in a set-up and in the document that it was read from. If the battle
/// lacks one of them, this changes nothing and the error lists the seats that there are.
sim::Result<> give_to_computer(std::span<const sim::SeatId> seats, sim::Setup& setup, sim::Node& document);

/// Whoever plays a scenario calls this first, so that it is the same battle served or not. It deploys the
/// computer's units, and keeps the computer to the commands that players may send, unless it has its own
/// list.
void prepare_computers(Scenario& scenario);

/// Lines up the units of every computer seat whose team has a deployment zone, in the scenario's set-up and
/// in its document. Tough, short-ranged units stand in front, and shooters and casters behind. Units keep
/// their ids. Those that cannot walk or whose spawn comes again stay where they are, and so does an army for
/// which the zone has no room. Call it before players place their units.
void deploy_computers(Scenario& scenario);

/// The spawn entry for one unit of a formation, at exactly this point.
sim::Node single_spawn(sim::Node formation, sim::Point at);

}  // namespace phalanx::content
