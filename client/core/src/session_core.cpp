#include "session_core.hpp"

#include <algorithm>
#include <exception>

#include "phalanx/sim/limits.hpp"
#include "wire_messages.hpp"

namespace phalanx::client {

Session::Core::Core(Options options) : options_(std::move(options)) {
  status_.mode = options_.mode;
  for (const std::string& text : options_.other_addresses) {
    const sim::Result<Address> address = parse_address(text);
    if (!address) {
      fail({Failed::Kind::lost, "bad_address", "other_addresses: " + address.error().message});
      return;
    }
    connection_.add_server(*address);
  }
}

std::optional<Notice> Session::Core::next(Time now) {
  connection_.keep_time(now);
  placements_.keep_time(now, status_.phase == Phase::deploying);
  while (notices_.empty() && stage_ != Stage::closed) {
    sim::Result<bool> worked;
    try {
      worked = work();
    } catch (const std::exception& error) {
      // Rules and states from a server can exhaust memory, or break the simulation's invariants.
      worked = sim::Error{error.what()};
    }
    if (!worked) fail({Failed::Kind::bad_data, "bad_data", worked.error().message});
    write_pending();
    if (!worked || *worked) continue;
    std::optional<Failed> loss = connection_.loss();
    if (!loss) break;
    reconnect_after(*loss);
  }
  tracker_.copy_progress_to(status_);
  if (notices_.empty()) return std::nullopt;
  Notice notice = std::move(notices_.front());
  notices_.pop_front();
  status_.finished = stage_ == Stage::closed && notices_.empty();
  return notice;
}

void Session::Core::connected() {
  if (!connection_.connected()) return;
  v1::ClientMessage message;
  *message.mutable_hello() = make_hello(options_, asked_mode_);
  message.mutable_hello()->set_rejoins(tracker_.rules_hash().has_value());
  message.mutable_hello()->set_client_id(connection_.client_id());
  message.mutable_hello()->set_last_judged_sequence(commands_.last_judged_sequence());
  connection_.write(message);
}

void Session::Core::receive(std::string_view bytes) {
  if (!connection_.is_open() || bytes.empty()) return;
  status_.received_bytes += bytes.size();
  connection_.note_activity();
  inbox_.feed(bytes);
}

sim::Result<std::uint64_t> Session::Core::send(const sim::Command& command) {
  if (!is_in_match()) return sim::Error{"this client is not in a match"};
  if (command.arguments.size() > sim::limits::max_command_arguments) {
    return sim::Error{"a command has at most " + std::to_string(sim::limits::max_command_arguments) +
                      " arguments"};
  }
  // The server would refuse it, or drop every connection on which a frame so large came.
  if (command.units.size() > status_.max_group_units) {
    return sim::Error{"a group has at most " + std::to_string(status_.max_group_units) + " units"};
  }
  if (commands_.size() >= options_.max_open_commands) {
    return sim::Error{std::to_string(commands_.size()) + " commands already await their fate"};
  }
  const std::uint64_t sequence = commands_.add(command);
  write_pending();
  return sequence;
}

sim::Result<> Session::Core::place(std::span<const PlacedUnit> units, bool ready) {
  if (const auto seated = check_seat(); !seated) return seated.error();
  if (status_.joined) return sim::Error{"the match is not deploying"};
  if (units.size() > max_units_per_placement) {
    return sim::Error{"a placement has at most " + std::to_string(max_units_per_placement) + " units"};
  }
  if (placements_.size() >= options_.max_open_commands) {
    return sim::Error{std::to_string(placements_.size()) + " placements already await their answer"};
  }
  placements_.add(units, ready);
  write_pending();
  return {};
}

sim::Result<> Session::Core::surrender() {
  if (const auto seated = check_seat(); !seated) return seated.error();
  if (surrender_ == Surrender::none) surrender_ = Surrender::unsent;
  write_pending();
  return {};
}

sim::Result<> Session::Core::say(std::string_view payload, bool to_all) {
  if (const auto seated = check_seat(); !seated) return seated.error();
  if (status_.max_say_bytes == 0) return sim::Error{"this server takes no messages"};
  if (payload.size() > status_.max_say_bytes) {
    return sim::Error{"a message has at most " + std::to_string(status_.max_say_bytes) + " bytes"};
  }
  if (status_.link != Link::online || !connection_.take_allowance()) {
    return sim::Error{"the connection can take no message just now"};
  }
  v1::ClientMessage message;
  message.mutable_say()->set_payload(std::string(payload));
  message.mutable_say()->set_to_all(to_all);
  connection_.write(message);
  return {};
}

sim::Result<> Session::Core::ask_options(sim::UnitId unit) {
  if (const auto seated = check_seat(); !seated) return seated.error();
  if (!has_facts_) return sim::Error{"this server is too old to list a unit's options"};
  if (status_.link != Link::online || !connection_.take_allowance()) {
    return sim::Error{"the connection can take no request just now"};
  }
  v1::ClientMessage message;
  message.mutable_options()->set_unit(number(unit));
  connection_.write(message);
  return {};
}

std::vector<Seat> Session::Core::seats() const {
  if (!status_.joined) return welcomed_seats_;
  std::vector<Seat> seats = seats_in(tracker_.state());
  for (Seat& seat : seats) {
    const auto welcomed = std::ranges::find(welcomed_seats_, seat.id, &Seat::id);
    if (welcomed != welcomed_seats_.end()) seat.meta = welcomed->meta;
  }
  return seats;
}

void Session::Core::leave() {
  if (stage_ == Stage::closed) return;
  say_goodbye();
  fail({Failed::Kind::left, "left", "this client has left the match"});
}

sim::Result<bool> Session::Core::work() {
  const bool is_settled = !tracker_.is_resyncing() && !inbox_.holds_any();
  if (stage_ == Stage::ending && end_ && is_settled && !tracker_.awaits_snapshot()) {
    if (const auto reached = reach_end(*end_); !reached) return reached.error();
    return true;
  }
  const auto message = !tracker_.is_resyncing() && inbox_.holds_any() ? inbox_.take_held() : inbox_.next();
  if (!message) return message.error();
  const std::optional<v1::ServerMessage>& complete = *message;
  if (!complete) return false;
  // An owner that is slow to work through what it has received is not facing a silent server.
  connection_.note_activity();
  if (const auto handled = handle(*complete); !handled) return handled.error();
  return true;
}

void Session::Core::write_pending() {
  if (stage_ == Stage::closed) return;
  const sim::Tick tick = tracker_.tick();
  connection_.ping_if_due(tracker_.is_resyncing() && tick.count > 0 ? tick + -1 : tick);
  if (follows_ticks()) tracker_.request_snapshot();
  if (stage_ != Stage::deploying && stage_ != Stage::playing) return;
  if (stage_ == Stage::deploying) {
    placements_.write_to(connection_);
  } else {
    commands_.write_to(connection_, tick);
    if (commands_.has_unwritten()) return;
  }
  if (surrender_ != Surrender::unsent) return;
  surrender_ = Surrender::sent;
  v1::ClientMessage message;
  message.mutable_surrender();
  connection_.write(message);
}

sim::Result<> Session::Core::check_seat() const {
  if (!is_in_match()) return sim::Error{"this client is not in a match"};
  if (status_.team == sim::Team::none) return sim::Error{"a spectator has no seat"};
  return {};
}

void Session::Core::reconnect_after(const Failed& cause, const Directions& directions) {
  const bool only_lacks_explanation = stage_ == Stage::ending && !tracker_.is_resyncing();
  if (only_lacks_explanation) {
    fail(cause);
    return;
  }
  asked_mode_ = options_.mode;
  auto plan = connection_.back_off(cause, directions);
  if (auto* attempt = std::get_if<Reconnecting>(&plan)) {
    await_attempt(std::move(*attempt));
  } else {
    fail(std::get<Failed>(std::move(plan)));
  }
}

void Session::Core::await_attempt(Reconnecting attempt) {
  // Ticks that were held back go too. The next welcome gives the fates that they held.
  inbox_.clear();
  tracker_.on_connection_lost();
  stage_ = Stage::greeting;
  if (surrender_ == Surrender::sent) surrender_ = Surrender::unsent;
  // The search for the first welcome is still connecting.
  if (status_.link == Link::online || attempt.delay.count() > 0) status_.link = Link::reconnecting;
  notices_.emplace_back(std::move(attempt));
}

void Session::Core::say_goodbye() {
  if (stage_ == Stage::greeting) return;
  v1::ClientMessage message;
  message.mutable_goodbye();
  connection_.write(message);
}

void Session::Core::fail(Failed failed) {
  if (end_ && (failed.kind == Failed::Kind::lost || failed.kind == Failed::Kind::refused)) {
    finish(*end_);
    return;
  }
  tracker_.give_up();
  commands_.on_failure(tracker_.tick());
  close(std::move(failed));
}

void Session::Core::finish(Ended ended) {
  ended.verified = !tracker_.is_resyncing() && tracker_.is_at(ended.tick, ended.hash);
  status_.phase = Phase::over;
  tracker_.give_up();
  commands_.on_end(ended, tracker_.tick());
  close(std::move(ended));
}

void Session::Core::close(Notice last) {
  stage_ = Stage::closed;
  tracker_.copy_progress_to(status_);
  status_.link = Link::closed;
  connection_.hang_up();
  inbox_.clear();
  notices_.push_back(std::move(last));
}

}  // namespace phalanx::client
