#include "phalanx/sample/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "phalanx/sample/words.hpp"
#include "scene.hpp"

namespace phalanx::sample {
namespace {

constexpr std::size_t most_differences_told = 3;
/// In a larger battle, deaths would drown all other news.
constexpr std::size_t most_units_with_obituaries = 100;

bool change_first_cell(sim::State& state, std::string_view table_name, std::string_view column_name) {
  for (sim::Table& table : state.tables) {
    const auto column = table.find_column(column_name);
    if (table.schema().name != table_name || !column || table.rows() == 0) continue;
    sim::Cell& cell = table.column(*column).front();
    cell = static_cast<sim::Cell>(std::int64_t{cell} + sim::Fixed::scale);
    return true;
  }
  return false;
}

}  // namespace

client::Fault one_wrong_cell(sim::Tick tick) {
  return {tick, [](sim::State& state) {
            if (!change_first_cell(state, "units", "base.hp")) change_first_cell(state, "clock", "last_uid");
          }};
}

Player::Player(const client::Address& server, client::Options options)
    : connection_(server, std::move(options)) {}

void Player::type(std::string line) {
  const std::size_t start = line.find_first_not_of(" \t\r");
  if (start == std::string::npos || line[start] == '#') return;
  line.erase(line.find_last_not_of(" \t\r") + 1);
  typed_.push_back(std::move(line));
}

std::vector<News> Player::play(std::chrono::milliseconds time) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + time;
  for (auto left = time; left.count() > 0 && !is_done();
       left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now())) {
    const std::optional<client::Notice> notice = connection_.poll(left);
    if (notice) std::visit([this](const auto& each) { on(each); }, *notice);
    follow_orders();
  }
  return std::exchange(news_, {});
}

void Player::on(const client::Joined& /*joined*/) {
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
  if (state.column("roster", "id").size() <= most_units_with_obituaries) {
    for (const sim::Event& event : ticked.events) {
      if (event.kind != sim::EventKind::death) continue;
      tell(Tone::plain, fmt::format("tick {}: {} falls{}", ticked.tick.count, name(event.target),
                                    event.source == sim::UnitId::none ? "" : " to " + name(event.source)));
    }
  }
  tell_turn();
}

void Player::on(const client::Desync& desync) {
  desyncs_.push_back(desync);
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

void Player::on(const client::Ended& ended) {
  outcome_ = ended.outcome;
  tell(Tone::good, fmt::format("tick {}: {}", session().status().tick.count, describe(ended.outcome)));
}

void Player::on(const client::Failed& failed) { failure_ = failed; }

void Player::follow_orders() {
  while (!typed_.empty() && session().status().joined && !is_done()) {
    const sim::Result<Order> order = parse_order(typed_.front(), session().catalog());
    if (!order) {
      tell(Tone::bad, typed_.front() + ": " + order.error().message);
    } else if (!follow(*order, typed_.front())) {
      return;
    }
    typed_.pop_front();
  }
}

bool Player::follow(const Order& order, const std::string& line) {
  if (const auto* wait = std::get_if<Wait>(&order)) return has_waited(*wait);
  if (std::holds_alternative<Quit>(order)) {
    has_quit_ = unjudged_.empty();
    return has_quit_;
  }
  if (std::holds_alternative<Help>(order)) {
    for (const std::string& help : order_help(session().catalog())) tell(Tone::plain, help);
    return true;
  }
  if (unjudged_.size() >= std::max(1U, session().status().max_commands_per_tick)) return false;
  const sim::Result<std::uint64_t> sequence = connection_.session().send(std::get<sim::Command>(order));
  if (sequence) {
    unjudged_[*sequence] = line;
  } else {
    tell(Tone::bad, line + ": " + sequence.error().message);
  }
  return true;
}

bool Player::has_waited(Wait wait) {
  const client::Status& status = session().status();
  if (!unjudged_.empty()) return false;
  if (wait.ticks == 0) {
    return !session().catalog().turns || clock_cell(session().state(), "active_team") == number(status.team);
  }
  if (!waiting_since_) waiting_since_ = status.tick;
  if (status.tick - *waiting_since_ < wait.ticks) return false;
  waiting_since_.reset();
  return true;
}

void Player::tell_turn() {
  if (!session().catalog().turns) return;
  const sim::Tick began{clock_cell(session().state(), "turn_began_tick")};
  if (std::exchange(told_turn_began_, began) == began) return;
  const sim::Cell team = clock_cell(session().state(), "active_team");
  const bool is_ours = team == number(session().status().team);
  tell(Tone::plain, fmt::format("tick {}: team {}'s turn{}", began.count, team, is_ours ? " (yours)" : ""));
}

void Player::tell(Tone tone, std::string_view text) { news_.push_back({tone, printable(text)}); }

}  // namespace phalanx::sample
