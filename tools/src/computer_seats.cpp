#include "computer_seats.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "phalanx/sim/limits.hpp"

namespace phalanx::tools {
namespace {

/// Finds the seats that a script's commands are for.
class ScriptedSeats {
 public:
  ScriptedSeats(const sim::Setup& setup, std::span<const sim::SeatSetup> seats) {
    std::int32_t last_id = 0;
    for (const sim::Spawn& spawn : setup.spawns) {
      if (spawn.count == 0) continue;
      if (spawn.comes_later()) later_owners_.insert(sim::owner_of(spawn, seats));
      if (spawn.is_there_at_start())
        owners_[sim::UnitId{last_id += spawn.count}] = sim::owner_of(spawn, seats);
    }
  }

  void add(const sim::Command& command) {
    if (command.kind == sim::CommandKind::stand_in) found_.insert(sim::SeatId{command.subject});
    if (!sim::is_for_players(command.kind)) return;
    if (command.from_seat() != sim::SeatId::none) {
      found_.insert(command.from_seat());
      return;
    }
    if (command.unit != sim::UnitId::none) add_owner_of(command.unit);
    for (const sim::UnitId member : command.units) add_owner_of(member);
  }

  [[nodiscard]] bool contains(sim::SeatId seat) const { return found_.contains(seat); }

 private:
  void add_owner_of(sim::UnitId unit) {
    if (const auto spawn = owners_.lower_bound(unit); spawn != owners_.end()) {
      found_.insert(spawn->second);
    } else {
      // Which later spawn gets an id depends on how the battle goes.
      found_.merge(later_owners_);
    }
  }

  /// By the last id of each spawn of tick 0.
  std::map<sim::UnitId, sim::SeatId> owners_;
  std::set<sim::SeatId> later_owners_;
  std::set<sim::SeatId> found_;
};

}  // namespace

void add_computer_option(CLI::App& command, std::vector<std::string>& words) {
  const auto check = [a_seat = whole_number(1, sim::limits::max_seats)](std::string& word) -> std::string {
    const std::string written = word;
    if (word == "all" || word == "none" || a_seat(word).empty()) return {};
    return "takes seats from 1 to " + std::to_string(sim::limits::max_seats) + ", 'all' or 'none', not " +
           sim::quote(written);
  };
  command.add_option("--computer", words, "Have the computer play these seats, such as 2,4, or 'all'")
      ->type_name("SEAT")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::Validator(check, ""));
}

void read_computer_option(std::span<const std::string> words, content::Overrides& overrides) {
  for (const std::string& word : words) {
    if (word == "all") {
      overrides.computer_takes_every_seat = true;
    } else if (word != "none") {
      overrides.computer_seats.push_back(sim::SeatId{std::stoi(word)});
    } else if (words.size() > 1) {
      throw Failure(Exit::bad_input, "--computer none cannot go with a seat or 'all'");
    }
  }
}

std::vector<sim::SeatId> computer_seats(const content::Scenario& scenario) {
  std::vector<sim::SeatId> found;
  for (const sim::SeatSetup& seat : scenario.setup.seats) {
    if (seat.player == sim::Player::computer) found.push_back(seat.id);
  }
  return found;
}

std::vector<sim::SeatId> idle_seats(const content::Scenario& scenario) {
  if (!scenario.rules->catalog.turns) return {};
  const std::vector<sim::SeatSetup> seats = sim::seats_of(scenario.setup);
  ScriptedSeats scripted(scenario.setup, seats);
  for (const content::ScriptedCommand& entry : scenario.script) scripted.add(entry.command);
  std::set<sim::SeatId> owners;
  for (const sim::Spawn& spawn : scenario.setup.spawns) {
    if (spawn.count > 0) owners.insert(sim::owner_of(spawn, seats));
  }
  std::vector<sim::SeatId> idle;
  for (const sim::SeatSetup& seat : seats) {
    if (seat.player == sim::Player::human && owners.contains(seat.id) && !scripted.contains(seat.id))
      idle.push_back(seat.id);
  }
  return idle;
}

std::string seats_in_words(std::span<const sim::SeatId> seats) {
  std::string text = seats.size() == 1 ? "seat " : "seats ";
  for (std::size_t i = 0; i < seats.size(); ++i) {
    if (i > 0) text += i + 1 == seats.size() ? " and " : ", ";
    text += std::to_string(number(seats[i]));
  }
  return text;
}

}  // namespace phalanx::tools
