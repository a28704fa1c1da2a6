// usage: game HOST:PORT [CORRUPT_AT_TICK]
#include <phalanx/client/game.hpp>

#include <algorithm>
#include <iostream>
#include <thread>

using namespace phalanx;

namespace {

void attack(client::Session& session, const client::Frame& frame) {
  const auto is_enemy = [&](const client::Unit& unit) { return unit.team != session.status().team; };
  const auto ours = std::ranges::find(frame.units(), session.status().seat, &client::Unit::seat);
  const auto enemy = std::ranges::find_if(frame.units(), is_enemy);
  if (ours == frame.units().end() || enemy == frame.units().end()) return;
  const auto sent = session.send({.kind = sim::CommandKind::attack, .unit = ours->id, .target = enemy->id});
  if (!sent) std::cout << "not sent: " << sent.error().message << '\n';
}

/// True at an end that this client has verified.
bool show(const client::Notice& notice, const client::Status& status) {
  if (std::holds_alternative<client::Joined>(notice))
    std::cout << "joined as team " << number(status.team) << '\n';
  if (const auto* failed = std::get_if<client::Failed>(&notice))
    std::cout << "failed: " << failed->message << '\n';
  if (const auto* desync = std::get_if<client::Desync>(&notice)) {
    for (const sim::Difference& cell : desync->differences)
      std::cout << "desync on tick " << desync->tick.count << ": " << cell.table << ' ' << cell.column
                << '\n';
  }
  const auto* end = std::get_if<client::Ended>(&notice);
  if (end == nullptr) return false;
  std::cout << "ended on tick " << end->tick.count << ": " << end->reason << ", hash "
            << sim::hash_text(end->hash) << ", " << status.verified_ticks << " ticks verified\n";
  return end->verified;
}

}  // namespace

int main(int argc, char** argv) try {
  const auto address = client::parse_address(argc > 1 ? argv[1] : "127.0.0.1:7777");
  if (!address) throw std::invalid_argument(address.error().message);
  client::Options options;
  if (argc > 2) options.faults.push_back(client::one_wrong_cell({std::stoi(argv[2])}));

  bool is_verified = false;
  client::Game game(
      *address, options,
      {.on_effect_added =
           [&](const client::Effect& effect) {
             std::cout << "unit " << number(effect.holder) << " has "
                       << game.session().catalog().effects.name(number(effect.effect)) << " @"
                       << number(effect.uid) << '\n';
           },
       .on_death = [](const client::Unit& unit) { std::cout << "unit " << number(unit.id) << " died\n"; },
       .on_frame =
           [&](const client::Frame& frame) {
             if (frame.tick().count % 100 == 10) attack(game.session(), frame);
           },
       .on_fate =
           [](const client::Fate& fate) {
             std::cout << "command " << fate.sequence << ": " << fate.verdict << '\n';
           },
       .on_link =
           [](client::Link link) { std::cout << "link: " << client::link_names[sim::index(link)] << '\n'; },
       .on_notice =
           [&](const client::Notice& notice) { is_verified = show(notice, game.session().status()); }});

  while (!game.session().status().finished) {
    game.poll();
    // Draw here: each unit of game.current(), at game.blend() of the way from game.previous().find(unit.id).
    std::cout.flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
  return is_verified ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
