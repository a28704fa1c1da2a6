#include "load/mirror_client.hpp"

#include <utility>

namespace phalanx::tools::load {
namespace {

client::Options mirror_options(std::string token, std::uint64_t seed) {
  client::Options options;
  options.token = std::move(token);
  options.seed = seed;
  options.build = "phalanx load";
  return options;
}

std::string describe_cells(const client::Desync& desync) {
  std::string text = "desync on tick " + std::to_string(desync.tick.count);
  if (!desync.differences.empty())
    text += " in " + desync.differences.front().table + ", " + desync.differences.front().column;
  return text;
}

}  // namespace

MirrorClient::MirrorClient(ClientContext& context, std::string match, std::string token)
    : context_(&context),
      match_(std::move(match)),
      session_(mirror_options(std::move(token), context.random())) {}

void MirrorClient::update(client::Time now) {
  if (now >= commands_at_) {
    commands_at_ = now + std::chrono::milliseconds(500 + context_->random() % 1000);
    command();
    drive();
  } else if (now >= wakes_at_) {
    drive();
  }
}

void MirrorClient::drive() {
  const client::Time now = std::chrono::steady_clock::now();
  while (const std::optional<client::Notice> notice = session_.next(now)) hear(*notice);
  const std::int32_t verified = session_.status().verified_ticks;
  context_->report.counts.verified_ticks += verified - std::exchange(tallied_ticks_, verified);
  const std::string output = session_.take_output();
  if (connection_) connection_->write(output);
  const client::Request request = session_.take_request();
  if (request != client::Request::none) hang_up();
  if (request == client::Request::connect) connect();
  wakes_at_ = session_.wake_at().value_or(client::Time::max());
}

void MirrorClient::connect() {
  TcpConnection::Listener listener;
  listener.on_open = [this] {
    session_.connected();
    drive();
  };
  listener.on_bytes = [this](std::string_view bytes) {
    session_.receive(bytes);
    drive();
  };
  listener.on_lost = [this](const std::string& why) {
    session_.disconnect(why);
    drive();
  };
  connection_ = TcpConnection::open(context_->io, context_->port, std::move(listener));
}

void MirrorClient::hang_up() {
  if (connection_) connection_->close();
  connection_.reset();
}

void MirrorClient::hear(const client::Notice& notice) {
  ClientCounts& counts = context_->report.counts;
  if (const auto* ticked = std::get_if<client::Ticked>(&notice)) {
    if (context_->times_ticks && session_.status().seat == sim::SeatId{1})
      context_->report.tick_arrivals.push_back(
          {match_, ticked->tick.count, std::chrono::steady_clock::now()});
  } else if (std::holds_alternative<client::Acknowledged>(notice)) {
    ++counts.commands;
  } else if (std::holds_alternative<client::Rejoined>(notice)) {
    ++counts.reconnects;
  } else if (std::holds_alternative<client::SkippedAhead>(notice)) {
    ++counts.skips_ahead;
  } else if (std::holds_alternative<client::Deploying>(notice)) {
    is_ready_ = is_ready_ || static_cast<bool>(session_.ready());
  } else if (const auto* desync = std::get_if<client::Desync>(&notice)) {
    ++counts.desyncs;
    context_->report.problems.push_back(match_ + ": " + describe_cells(*desync));
  } else if (const auto* failed = std::get_if<client::Failed>(&notice)) {
    fail(failed->reason + ": " + failed->message);
  } else if (const auto* ended = std::get_if<client::Ended>(&notice)) {
    saw_the_end_ = ended->verified && ended->reason == "finished";
    if (!saw_the_end_) fail("no verified finish, but " + ended->reason + ": " + ended->message);
  }
}

void MirrorClient::fail(const std::string& why) {
  ++context_->report.counts.failed_clients;
  context_->report.problems.push_back(match_ + ": a client failed: " + why);
}

/// Sets one of its units on an enemy, so that the battle stays a battle. With turns, it also ends some.
void MirrorClient::command() {
  const client::Status& status = session_.status();
  if (!status.joined || status.finished || status.phase != client::Phase::running) return;
  const auto ids = session_.state().column("units", "id");
  const auto teams = session_.state().column("units", "allegiance");
  const auto seats = session_.state().column("units", "seat");
  const auto any_unit = [&](bool ours) {
    const std::size_t start = context_->random() >> 1U;
    for (std::size_t step = 0; step < ids.size(); ++step) {
      const std::size_t row = (start + step) % ids.size();
      if (ours ? seats[row] == number(status.seat) : teams[row] != number(status.team))
        return sim::UnitId{ids[row]};
    }
    return sim::UnitId::none;
  };
  const bool ends_turn = session_.catalog().turns && context_->random() % 3 == 0;
  const sim::Command order{.kind = ends_turn ? sim::CommandKind::end_turn : sim::CommandKind::attack,
                           .unit = any_unit(true),
                           .target = any_unit(false)};
  // One that cannot be sent shows as a command less in the tally.
  if (order.unit != sim::UnitId::none) std::ignore = session_.send(order);
}

}  // namespace phalanx::tools::load
