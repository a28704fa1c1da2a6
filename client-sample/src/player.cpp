#include "phalanx/sample/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "event_words.hpp"
#include "fog_words.hpp"
#include "option_words.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/sample/describe.hpp"
#include "scene.hpp"
#include "seat_words.hpp"

namespace phalanx::sample {
namespace {

constexpr std::size_t most_differences_told = 3;
/// In a larger battle, a line for each unit would drown all other news.
constexpr std::size_t most_units_named = 100;

}  // namespace

Player::Player(const client::Address& server, client::Options options, const std::optional<client::Tls>& tls)
    : connection_(server, std::move(options), tls) {}

void Player::type(std::string line) {
  const std::size_t start = line.find_first_not_of(" \t\r");
  if (start == std::string::npos || line[start] == '#') return;
  line.erase(line.find_last_not_of(" \t\r") + 1);
  typed_.push_back(std::move(line));
}

std::vector<LogLine> Player::play(std::chrono::milliseconds time) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + time;
  for (auto left = time; left.count() > 0 && !is_done();
       left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now())) {
    const std::optional<client::Notice> notice = connection_.poll(left);
    tell_mode();
    if (notice) std::visit([this](const auto& each) { on(each); }, *notice);
    follow_orders();
  }
  return std::exchange(news_, {});
}

void Player::on(const client::Deploying& deploying) {
  if (!told_ready_teams_) tell_roster(deploying);
  if (deploying.is_answer && !unanswered_.empty()) {
    const bool is_taken = deploying.refusal.empty();
    tell(is_taken ? Tone::good : Tone::bad,
         unanswered_.front() + (is_taken ? ": done" : ": refused, " + deploying.refusal));
    unanswered_.pop_front();
  }
  const auto told =
      std::exchange(told_ready_teams_, deploying.ready_teams).value_or(std::vector<sim::Team>{});
  for (const sim::Team team : deploying.ready_teams) {
    if (std::ranges::count(told, team) == 0) tell(Tone::plain, fmt::format("team {} is ready", number(team)));
  }
  for (const sim::SeatId seat : deploying.ready_seats) {
    if (told_ready_seats_.insert(seat).second && are_worth_naming(session().seats()))
      tell(Tone::plain, seat_name(session(), seat) + " is ready");
  }
}

void Player::on(const client::Joined& /*joined*/) {
  for (const std::string& line : std::exchange(unanswered_, {})) {
    tell(Tone::plain, line + ": the deployment ended before its answer");
  }
  const client::Status& status = session().status();
  const bool plays = status.team != sim::Team::none;
  tell(Tone::plain,
       fmt::format(
           "joined {} at tick {} as {}", status.match, status.tick.count,
           plays ? fmt::format("team {}; type help for the commands", number(status.team)) : "a spectator"));
  if (session().catalog().fog) tell(Tone::plain, "under fog: " + view_text(session()));
  told_sightings_ = sighting_statuses(session().state(), most_units_named);
  if (are_worth_naming(session().seats())) tell_seats();
  tell_changes();
}

void Player::on(const client::Ticked& ticked) {
  tell_sightings(ticked.events);
  if (session().state().column("units", "id").size() <= most_units_named) {
    for (const std::string& news : event_news(session(), ticked.events))
      tell(Tone::plain, fmt::format("tick {}: {}", ticked.tick.count, news));
  }
  tell_changes();
}

void Player::on(const client::SkippedAhead& skipped) {
  tell(Tone::bad,
       fmt::format("tick {}: too slow, skipped ahead from tick {}", skipped.to.count, skipped.from.count));
  tell_changes();
}

void Player::on(const client::PhaseChanged& changed) {
  if (changed.phase == client::Phase::over) return;
  tell(Tone::plain, fmt::format("tick {}: {}", session().status().tick.count, describe(changed.phase)));
}

void Player::on(const client::Desync& desync) {
  desyncs_.push_back(desync);
  if (desync.differences.empty()) {
    tell(Tone::bad, fmt::format("tick {}: desync, and no snapshot came to explain it", desync.tick.count));
    return;
  }
  const std::size_t told = std::min(desync.differences.size(), most_differences_told);
  for (const sim::Difference& difference : std::span(desync.differences).first(told)) {
    tell(Tone::bad, fmt::format("tick {}: desync in {}", desync.tick.count, describe(difference)));
  }
  tell(Tone::good, fmt::format("tick {}: mended from the server's snapshot", desync.tick.count));
}

// The fate follows within a tick, and is all that a person needs.
void Player::on(const client::Acknowledged& /*acknowledged*/) {}

void Player::on(const client::Fate& fate) {
  const std::string line = std::move(unjudged_[fate.sequence]);
  unjudged_.erase(fate.sequence);
  tell(fate.ran() ? Tone::good : Tone::bad,
       fmt::format("tick {}: {}: {}{}", fate.tick.count, line, fate.ran() ? "" : "refused, ", fate.verdict));
  judged_.push_back({line, fate});
}

void Player::on(const client::Reconnecting& reconnecting) {
  unanswered_says_ = 0;
  if (std::exchange(awaits_options_, false))
    tell(Tone::bad, "options: the answer was lost with the connection");
  tell(Tone::bad, fmt::format("reconnecting to {} in {} ms (attempt {}): {}", to_string(reconnecting.address),
                              reconnecting.delay.count(), reconnecting.attempt,
                              reconnecting.message.empty() ? reconnecting.reason : reconnecting.message));
}

void Player::on(const client::Rejoined& rejoined) {
  tell(Tone::good, fmt::format("rejoined at tick {}", rejoined.tick.count));
  if (session().status().joined) tell_changes();
}

void Player::on(const client::Said& said) {
  if (said.seat == session().status().seat && unanswered_says_ > 0) --unanswered_says_;
  if (!said.refusal.empty()) {
    tell(Tone::bad, "say: refused, " + said.refusal);
    return;
  }
  tell(Tone::plain,
       fmt::format("tick {}: {} says to {}: {}", said.tick.count, seat_name(session(), said.seat),
                   said.to_all ? "all" : "the team", said.payload));
}

void Player::on(const client::UnitOptions& options) {
  awaits_options_ = false;
  for (const std::string& line : option_lines(session(), options))
    tell(options.verdict == sim::Verdict::done ? Tone::plain : Tone::bad, line);
}

void Player::on(const client::Ended& ended) {
  ended_ = ended;
  tell(ended.verified ? Tone::good : Tone::bad,
       fmt::format("tick {}: {}", ended.tick.count, describe(ended)));
}

void Player::on(const client::Failed& failed) {
  if (failed.kind != client::Failed::Kind::left) failure_ = failed;
}

void Player::tell_roster(const client::Deploying& deploying) {
  const client::Status& status = session().status();
  if (status.team == sim::Team::none) {
    tell(Tone::plain, status.delay_ticks > 0 && status.phase != client::Phase::deploying
                          ? fmt::format("waiting to watch {}: {}", status.match, view_text(session()))
                          : fmt::format("watching {} deploy", status.match));
    return;
  }
  tell(Tone::plain, fmt::format("deploying in {} as team {}: {}, {} s; type place UNIT {}, then ready",
                                status.match, number(status.team), zone_text(deploying),
                                std::chrono::ceil<std::chrono::seconds>(deploying.time_left).count(),
                                session().catalog().map ? "cell COLUMN ROW" : "X Y"));
  if (deploying.units.size() > most_units_named) return;
  for (const client::PlacedUnit& unit : deploying.units) {
    tell(Tone::plain,
         fmt::format("{} {} stands at {}", session().catalog().unit_types.name(number(unit.type)),
                     number(unit.unit), place_text(unit.at, session().catalog())));
  }
}

void Player::tell_mode() {
  const client::Mode mode = session().status().mode;
  if (std::exchange(told_mode_, mode) == mode) return;
  tell(Tone::plain, session().status().mirror_reason == "fog_needs_mirror"
                        ? "going on as a mirror, since a team's view under fog is too little to simulate"
                        : "going on as a mirror, since the match is at another revision");
}

void Player::tell_sightings(std::span<const sim::Event> events) {
  const auto before = std::exchange(told_sightings_, sighting_statuses(session().state(), most_units_named));
  if (before.empty() || told_sightings_.empty() || before == told_sightings_) return;
  for (const std::string& news : sighting_news(session(), before, events))
    tell(Tone::plain, fmt::format("tick {}: {}", session().status().tick.count, news));
}

void Player::tell_seats() {
  for (const client::Seat& seat : session().seats()) tell(Tone::plain, seat_line(session(), seat));
}

void Player::tell_changes() {
  const std::vector<client::Seat> before = std::exchange(told_seats_, client::seats_in(session().state()));
  for (std::size_t i = 0; i < std::min(before.size(), told_seats_.size()); ++i) {
    if (const auto news = seat_news(session(), before[i], told_seats_[i]))
      tell(Tone::plain, fmt::format("tick {}: {}", session().status().tick.count, *news));
  }
  if (!session().catalog().turns) return;
  const sim::Tick began{clock_cell(session().state(), "turn_began_tick")};
  if (std::exchange(told_turn_began_, began) == began) return;
  tell(Tone::plain, fmt::format("tick {}: {}{}", began.count, turn_text(session()),
                                session().is_my_turn() ? " (yours)" : ""));
}

void Player::tell(Tone tone, std::string_view text) {
  news_.push_back({tone, content::printable(text, "?")});
}

}  // namespace phalanx::sample
