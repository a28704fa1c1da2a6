#include <algorithm>
#include <string>
#include <utility>

#include "phalanx/content/computer.hpp"

namespace phalanx::content {
namespace {

sim::Node seat_entries(std::span<const sim::SeatSetup> seats, const sim::Origin& origin) {
  sim::Node list = sim::Node::make_list(origin);
  std::int32_t last = 0;
  for (const sim::SeatSetup& seat : seats) {
    sim::Node& entry = list.children.emplace_back(sim::Node::make_table(origin));
    if (number(seat.id) != last + 1) entry.set("number", sim::Node::make_integer(number(seat.id), origin));
    entry.set("team", sim::Node::make_integer(number(seat.team), origin));
    entry.set("player", sim::Node::make_text(std::string(sim::player_names[index(seat.player)]), origin));
    last = number(seat.id);
  }
  return list;
}

}  // namespace

std::string seat_numbers(std::span<const sim::SeatSetup> seats) {
  std::string text;
  for (const sim::SeatSetup& seat : seats)
    text += (text.empty() ? "" : ", ") + std::to_string(number(seat.id));
  return text;
}

sim::Result<> give_to_computer(std::span<const sim::SeatId> seats, sim::Setup& setup, sim::Node& document) {
  if (seats.empty()) return {};
  std::vector<sim::SeatSetup> all = sim::seats_of(setup);
  for (const sim::SeatId seat : seats) {
    const auto found = std::ranges::find(all, seat, &sim::SeatSetup::id);
    if (found == all.end()) {
      return sim::Error{"there is no seat " + std::to_string(number(seat)) +
                        " to give to the computer; the seats are " + seat_numbers(all)};
    }
    found->player = sim::Player::computer;
  }
  document.set("seat", seat_entries(all, document.origin));
  setup.seats = std::move(all);
  return {};
}

void prepare_computers(Scenario& scenario) {
  deploy_computers(scenario);
  if (scenario.player_commands == Scenario{}.player_commands ||
      scenario.setup_document.find("computer_commands") != nullptr)
    return;
  sim::Node& list = scenario.setup_document.set("computer_commands", sim::Node::make_list());
  for (std::size_t i = 0; i < sim::command_kind_names.size(); ++i) {
    const auto kind = static_cast<sim::CommandKind>(i);
    if (sim::is_for_players(kind) && (scenario.player_commands & sim::bit(kind)) != 0)
      list.children.push_back(sim::Node::make_text(std::string(sim::command_kind_names.at(i))));
  }
  scenario.setup.barred_commands = ~scenario.player_commands;
}

}  // namespace phalanx::content
