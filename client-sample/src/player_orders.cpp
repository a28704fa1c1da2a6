#include <fmt/format.h>

#include <array>

#include "fog_words.hpp"
#include "life_words.hpp"
#include "phalanx/sample/describe.hpp"
#include "phalanx/sample/player.hpp"
#include "scene.hpp"
#include "seat_words.hpp"

namespace phalanx::sample {
namespace {

/// The session paces what it is given. This only keeps a long script in its pipe.
constexpr std::size_t most_open_orders = 1024;

std::vector<sim::UnitId> own_units(const client::Session& session) {
  const client::Deploying* deploying = session.deployment();
  if (deploying == nullptr) return client::units_of(session.state(), session.status().seat);
  std::vector<sim::UnitId> units;
  units.reserve(deploying->units.size());
  for (const client::PlacedUnit& placed : deploying->units) units.push_back(placed.unit);
  return units;
}

/// "knight 3: team 1, seat 1, at cell 4 5, 30 of 40 hp, 2 ap"
std::string unit_line(const client::Session& session, const UnitView& unit) {
  const sim::UnitId id{unit.id};
  const sim::SeatId owner = client::owner_of(session.state(), id);
  std::string line =
      fmt::format("{} {}: team {}, {}, at {}, {:g} of {:g} hp", unit.type, unit.id, unit.team,
                  owner == sim::SeatId::none ? "nobody's" : fmt::format("seat {}", number(owner)),
                  place_text(unit.at(), session.catalog()), unit.hp, unit.max_hp);
  if (session.catalog().turns) line += fmt::format(", {:g} ap", unit.ap);
  for (const std::string& note : life_notes(session, unit)) line += ", " + note;
  for (const client::QueuedOrder& order : client::orders_of(session.state(), id))
    line += "; " + order_text(session, order);
  return line;
}

}  // namespace

void Player::follow_orders() {
  const client::Status& status = session().status();
  const bool has_seat = status.joined || has_deployed();
  while (!typed_.empty() && has_seat && status.link != client::Link::closed) {
    const std::string& line = typed_.front();
    const sim::Result<Order> order = parse_order(line, session().catalog(), own_units(session()));
    if (!order) {
      tell(Tone::bad, line + ": " + order.error().message);
    } else if (!std::visit([&](const auto& each) { return follow(each, line); }, *order)) {
      return;
    }
    typed_.pop_front();
  }
}

bool Player::follow(const sim::Command& command, const std::string& line) {
  if (unjudged_.size() >= most_open_orders) return false;
  const sim::Result<std::uint64_t> sequence = connection_.session().send(command);
  if (sequence) {
    unjudged_[*sequence] = line;
  } else {
    tell(Tone::bad, line + ": " + sequence.error().message);
  }
  return true;
}

bool Player::follow(Wait wait, const std::string& /*line*/) {
  const client::Status& status = session().status();
  if (!status.joined || !unjudged_.empty()) return false;
  if (wait.ticks == 0)
    return !session().catalog().turns || (status.phase == client::Phase::running && session().is_my_turn());
  if (!waiting_since_) waiting_since_ = status.tick;
  if (status.tick - *waiting_since_ < wait.ticks) return false;
  waiting_since_.reset();
  return true;
}

bool Player::follow(PlaceUnit place, const std::string& line) {
  if (unanswered_.size() >= most_open_orders) return false;
  await_answer(connection_.session().place(std::array{client::PlacedUnit{place.unit, place.at}}), line);
  return true;
}

bool Player::follow(const Say& say, const std::string& line) {
  if (session().status().link != client::Link::online) return false;
  if (const sim::Result<> said = connection_.session().say(say.text, say.to_all)) {
    ++unanswered_says_;
  } else {
    tell(Tone::bad, line + ": " + said.error().message);
  }
  return true;
}

// The answer should allow for the commands that were typed before, so it waits for their fates.
bool Player::follow(AskOptions ask, const std::string& line) {
  const client::Status& status = session().status();
  const bool awaits_fate = status.phase == client::Phase::running && !unjudged_.empty();
  if (status.link != client::Link::online || awaits_fate || awaits_options_) return false;
  const sim::Result<> asked = connection_.session().ask_options(ask.unit);
  awaits_options_ = static_cast<bool>(asked);
  if (!asked) tell(Tone::bad, line + ": " + asked.error().message);
  return true;
}

bool Player::follow(ListSeats /*list*/, const std::string& /*line*/) {
  tell_seats();
  return true;
}

bool Player::follow(ListUnits /*list*/, const std::string& /*line*/) {
  if (const client::Deploying* deploying = session().deployment()) tell_roster(*deploying);
  for (const UnitView& unit : read_figures(session().state(), session().catalog()))
    tell(Tone::plain, unit_line(session(), unit));
  for (const std::string& each : ground_lines(session())) tell(Tone::plain, each);
  for (const std::string& each : last_seen_lines(session())) tell(Tone::plain, each);
  return true;
}

bool Player::follow(Ready /*ready*/, const std::string& line) {
  await_answer(connection_.session().ready(), line);
  return true;
}

bool Player::follow(Surrender /*surrender*/, const std::string& line) {
  const sim::Result<> asked = connection_.session().surrender();
  has_surrendered_ = static_cast<bool>(asked);
  tell(asked ? Tone::plain : Tone::bad, asked ? "giving up" : line + ": " + asked.error().message);
  return true;
}

bool Player::follow(Help /*help*/, const std::string& /*line*/) {
  for (const std::string& help : order_help(session().catalog())) tell(Tone::plain, help);
  return true;
}

bool Player::follow(Quit /*quit*/, const std::string& /*line*/) {
  const client::Status& status = session().status();
  const bool awaits_fate = status.joined && !unjudged_.empty();
  const bool awaits_link = has_surrendered_ && status.link != client::Link::online;
  if (awaits_fate || awaits_link || !unanswered_.empty() || unanswered_says_ > 0 || awaits_options_)
    return false;
  connection_.session().leave();
  return true;
}

void Player::await_answer(const sim::Result<>& asked, const std::string& line) {
  if (asked) {
    unanswered_.push_back(line);
  } else {
    tell(Tone::bad, line + ": " + asked.error().message);
  }
}

}  // namespace phalanx::sample
