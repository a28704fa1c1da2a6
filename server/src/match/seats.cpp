#include "match/seats.hpp"

#include <algorithm>
#include <utility>

#include "match/words.hpp"

namespace phalanx::server {
namespace {

bool knows_client(const Seat& seat, std::uint64_t rejoin_key) {
  return rejoin_key != 0 && seat.rejoin_key == rejoin_key;
}

}  // namespace

Seats::Seats(const Context& context, Journal& journal, const Lifecycle& lifecycle,
             const Simulation& simulation)
    : context_(&context), journal_(&journal), lifecycle_(&lifecycle), simulation_(&simulation) {
  for (const sim::SeatSetup& seat : simulation.seats())
    seats_.emplace(seat.id, Seat{seat.id, seat.team, seat.player == sim::Player::computer});
}

std::size_t Seats::count_humans() const {
  return static_cast<std::size_t>(std::ranges::count(all(), false, &Seat::is_computer));
}

std::vector<SeatStatus> Seats::statuses() const {
  std::vector<SeatStatus> statuses;
  statuses.reserve(seats_.size());
  for (const Seat& seat : all()) {
    const bool is_out = seat.concedes_on || has_conceded_in_battle(seat.id);
    statuses.push_back({seat.id, seat.team, simulation_->player_of(seat.id),
                        is_out ? std::optional(seat.conceded_by) : std::nullopt});
  }
  return statuses;
}

sim::SeatId Seats::find_seat(std::optional<sim::Team> team, std::uint64_t rejoin_key) const {
  const Seat* best = nullptr;
  for (const Seat& seat : all()) {
    if (seat.is_computer || seat.team != team.value_or(seat.team)) continue;
    if (knows_client(seat, rejoin_key)) return seat.id;
    // From a seat that has given up one can only watch, so it is the last to be handed out.
    if (!seat.client && (best == nullptr || (!best->is_in_play() && seat.is_in_play()))) best = &seat;
  }
  return best != nullptr ? best->id : sim::SeatId::none;
}

std::variant<sim::SeatId, Rejection> Seats::choose(const Arrival& arrival) const {
  if (arrival.spectates) return sim::SeatId::none;
  if (arrival.seat) return choose_numbered(*arrival.seat, arrival);
  if (arrival.team) return choose_in_team(*arrival.team, arrival.client_id);
  return find_seat(std::nullopt, arrival.client_id);
}

std::variant<sim::SeatId, Rejection> Seats::choose_numbered(sim::SeatId id, const Arrival& arrival) const {
  const auto found = seats_.find(id);
  if (found == seats_.end()) {
    std::string why = fill_in("there is no seat {}; the seats are:", number(id));
    for (const Seat& other : all()) why += fill_in(" {}", number(other.id));
    return reject(v1::REASON_BAD_SEAT, why);
  }
  const Seat& seat = found->second;
  // Only a token can put a seat beside a hello's team.
  if (arrival.team.value_or(seat.team) != seat.team) return reject_other_seat();
  if (seat.is_computer) return reject(v1::REASON_BAD_SEAT, "the computer plays " + seat_name(id));
  if (arrival.token_has_expired && arrival.token_id != seat.token_id) return reject_expired_token();
  if (seat.client && !arrival.is_vouched_for && !knows_client(seat, arrival.client_id))
    return reject(v1::REASON_SEAT_TAKEN, seat_name(id) + " already has a player");
  return id;
}

std::variant<sim::SeatId, Rejection> Seats::choose_in_team(sim::Team team, std::uint64_t rejoin_key) const {
  if (const sim::SeatId id = find_seat(team, rejoin_key); id != sim::SeatId::none) return id;
  const std::span<const sim::Cell> teams = simulation_->column("teams", "id");
  if (std::ranges::count(teams, number(team)) == 0) {
    return reject(v1::REASON_BAD_SEAT,
                  fill_in("there is no team {}; the teams are: {}", number(team), joined(teams, " ")));
  }
  const auto humans =
      std::ranges::count_if(all(), [&](const Seat& seat) { return seat.team == team && !seat.is_computer; });
  if (humans == 0)
    return reject(v1::REASON_BAD_SEAT, fill_in("team {} has no seat for a human", number(team)));
  return reject(v1::REASON_SEAT_TAKEN, fill_in("team {} already has {}", number(team),
                                               humans == 1 ? "a player" : "all its players"));
}

void Seats::take(sim::SeatId id, ClientId client, const Arrival& arrival) {
  Seat& seat = seats_.at(id);
  seat.client = client;
  seat.rejoin_key = arrival.client_id;
  seat.is_away_since_restart = false;
  seat.disconnected_at.reset();
  if (std::exchange(seat.token_id, arrival.token_id) != arrival.token_id) {
    // The welcome waits for this, so a player who was let in is still known after a crash.
    v1::MatchNote note;
    note.mutable_seat_token()->set_seat(number(id));
    note.mutable_seat_token()->set_token_id(arrival.token_id);
    journal_->note(note);
  }
  if (std::exchange(seat.has_had_player, true)) return;
  journal_->note_without_commit(make_note(&v1::MatchNote::set_seat_taken, number(id)));
}

void Seats::vacate(sim::SeatId id) {
  Seat& seat = seats_.at(id);
  seat.client.reset();
  seat.empty_since = lifecycle_->play_time();
  seat.disconnected_at = context_->now;
}

void Seats::on_restart() {
  for (auto& [id, seat] : seats_) {
    if (!seat.is_computer) seat.disconnected_at = context_->now;
  }
}

bool Seats::are_filled() const { return std::ranges::none_of(all(), &Seat::lacks_player); }

bool Seats::is_anyone_away_since_restart() const {
  return std::ranges::any_of(all(), &Seat::is_away_since_restart);
}

std::optional<Time> Seats::last_disconnected_at() const {
  std::optional<Time> last;
  for (const Seat& seat : all()) last = std::max(last, seat.disconnected_at);
  return last;
}

void Seats::concede(const v1::ConcessionNote& note) {
  Seat& seat = seats_.at(noted_seat(note));
  seat.concedes_on = sim::Tick{note.tick()};
  seat.conceded_by = from_wire(note.reason());
  seat.is_away_since_restart = false;
  last_concession_ = seat.conceded_by;
}

bool Seats::has_conceded_in_battle(sim::SeatId id) const {
  return simulation_->cell("seats", number(id), "conceded") != 0;
}

void Seats::add_concessions(std::vector<sim::Command>& commands) const {
  for (const Seat& seat : all()) {
    if (seat.concedes_on && *seat.concedes_on <= simulation_->tick() + 1 && !has_conceded_in_battle(seat.id))
      commands.push_back({.kind = sim::CommandKind::concede, .subject = number(seat.id)});
  }
}

bool Seats::has_seats(sim::Team team) const { return std::ranges::count(all(), team, &Seat::team) > 0; }

bool Seats::has_given_up(sim::Team team) const {
  return has_seats(team) && std::ranges::all_of(all(), [&](const Seat& seat) {
           return seat.team != team || seat.concedes_on || has_conceded_in_battle(seat.id);
         });
}

std::vector<sim::Team> Seats::contenders() const {
  std::vector<sim::Team> seated;
  std::vector<sim::Team> seatless;
  for (const sim::Team team : simulation_->teams_with_units()) {
    if (!has_given_up(team)) (has_seats(team) ? seated : seatless).push_back(team);
  }
  return seated.empty() ? seatless : seated;
}

std::string seat_name(sim::SeatId seat) {
  return seat == sim::SeatId::none ? "a spectator" : fill_in("seat {}", number(seat));
}

}  // namespace phalanx::server
