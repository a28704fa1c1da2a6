#include "phalanx/sample/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "phalanx/content/printable.hpp"
#include "phalanx/sample/describe.hpp"
#include "scene.hpp"

namespace phalanx::sample {
namespace {

constexpr std::size_t most_differences_told = 3;
/// In a larger battle, a line for each unit would drown all other news.
constexpr std::size_t most_units_named = 100;

std::string terrain_news(const sim::Event& event, const sim::State& state, const sim::Catalog& catalog) {
  const bool is_one = event.amount == sim::Fixed::whole(1);
  const std::string cells = to_string(event.amount) + (is_one ? " cell" : " cells");
  const std::string_view terrain = catalog.terrains.name(event.subject);
  if (event.source == sim::UnitId::none)
    return fmt::format("{} {} into {}", cells, is_one ? "turns" : "turn", terrain);
  return fmt::format("{} turns {} into {}", unit_name(state, catalog, event.source), cells, terrain);
}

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
  tell_turn();
}

void Player::on(const client::Ticked& ticked) {
  const sim::State& state = session().state();
  const auto name = [&](sim::UnitId unit) { return unit_name(state, session().catalog(), unit); };
  if (state.column("roster", "id").size() <= most_units_named) {
    for (const sim::Event& event : ticked.events) {
      if (event.kind == sim::EventKind::terrain) {
        tell(Tone::plain,
             fmt::format("tick {}: {}", ticked.tick.count, terrain_news(event, state, session().catalog())));
      }
      if (event.kind != sim::EventKind::death) continue;
      tell(Tone::plain, fmt::format("tick {}: {} falls{}", ticked.tick.count, name(event.target),
                                    event.source == sim::UnitId::none ? "" : " to " + name(event.source)));
    }
  }
  tell_turn();
}

void Player::on(const client::SkippedAhead& skipped) {
  tell(Tone::bad,
       fmt::format("tick {}: too slow, skipped ahead from tick {}", skipped.to.count, skipped.from.count));
  tell_turn();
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
  tell(Tone::bad, fmt::format("reconnecting to {} in {} ms (attempt {}): {}", to_string(reconnecting.address),
                              reconnecting.delay.count(), reconnecting.attempt,
                              reconnecting.message.empty() ? reconnecting.reason : reconnecting.message));
}

void Player::on(const client::Rejoined& rejoined) {
  tell(Tone::good, fmt::format("rejoined at tick {}", rejoined.tick.count));
  if (session().status().joined) tell_turn();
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
    tell(Tone::plain, fmt::format("watching {} deploy", status.match));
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
  tell(Tone::plain, "going on as a mirror, since the match is at another revision");
}

void Player::tell_turn() {
  if (!session().catalog().turns) return;
  const sim::Tick began{clock_cell(session().state(), "turn_began_tick")};
  if (std::exchange(told_turn_began_, began) == began) return;
  const sim::Cell team = clock_cell(session().state(), "active_team");
  const bool is_ours = team == number(session().status().team);
  tell(Tone::plain, fmt::format("tick {}: team {}'s turn{}", began.count, team, is_ours ? " (yours)" : ""));
}

void Player::tell(Tone tone, std::string_view text) {
  news_.push_back({tone, content::printable(text, "?")});
}

}  // namespace phalanx::sample
