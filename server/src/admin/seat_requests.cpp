#include <algorithm>
#include <set>

#include "admin/create_request.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t max_seat_meta_bytes = 2048;

/// Only a seat that is written can be the computer's, so it has an entry in the document.
void give_to_human(sim::SeatId id, content::Scenario& scenario) {
  std::vector<sim::SeatSetup>& seats = scenario.setup.seats;
  const auto seat = std::ranges::find(seats, id, &sim::SeatSetup::id);
  if (seat == seats.end()) return;
  seat->player = sim::Player::human;
  sim::Node& entry = scenario.setup_document.find("seat")->children.at(seat - seats.begin());
  entry.set("player", sim::Node::make_text("human"));
}

void read_player(const sim::Field& field, sim::SeatId seat, content::Scenario& scenario) {
  if (!field) return;
  if (field.choice(std::span(sim::player_names).first(2), sim::Player::human) == sim::Player::human) {
    give_to_human(seat, scenario);
  } else if (const auto given =
                 content::give_to_computer({&seat, 1}, scenario.setup, scenario.setup_document);
             !given) {
    field.error("cannot be 'computer': " + given.error().message);
  }
}

}  // namespace

std::optional<sim::SeatSetup> read_seat(const sim::Field& field, const sim::Setup& setup) {
  const sim::SeatId id{field.integer(1, sim::limits::max_seats, 0)};
  if (id == sim::SeatId::none) return std::nullopt;
  const std::vector<sim::SeatSetup> seats = sim::seats_of(setup);
  const auto seat = std::ranges::find(seats, id, &sim::SeatSetup::id);
  if (seat != seats.end()) return *seat;
  field.error("is " + std::to_string(number(id)) + ", and the scenario has no such seat");
  return std::nullopt;
}

void apply_seats(const sim::Field& seats, MatchSpec& spec) {
  std::set<sim::SeatId> listed;
  for (const sim::Field& entry : seats.list(sim::limits::max_seats)) {
    sim::Keys keys(entry, "a seat");
    const sim::Field number = keys.required("seat");
    const sim::Field player = keys.optional("player");
    sim::Node meta = read_meta(keys.optional("meta"), max_seat_meta_bytes);
    keys.reject_unknown();
    const std::optional<sim::SeatSetup> seat = read_seat(number, spec.scenario.setup);
    if (!seat) continue;
    if (!listed.insert(seat->id).second) number.error("is listed already");
    read_player(player, seat->id, spec.scenario);
    if (!meta.children.empty()) spec.seat_meta[seat->id] = std::move(meta);
  }
}

}  // namespace phalanx::server
