#include "session_core.hpp"

#include <exception>

#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/sim/limits.hpp"
#include "wording.hpp"

namespace phalanx::client {

Session::Core::Core(Options options) : options_(std::move(options)), inbox_(options_.max_message_bytes) {
  status_.mode = options_.mode;
  v1::ClientMessage message;
  *message.mutable_hello() = make_hello(options_);
  write(message);
}

void Session::Core::receive(std::string_view bytes) {
  if (is_concluded_) return;
  status_.received_bytes += bytes.size();
  inbox_.feed(bytes);
}

void Session::Core::disconnect(std::string why) {
  if (!disconnected_) disconnected_ = std::move(why);
}

std::optional<Notice> Session::Core::next() {
  while (notices_.empty() && !is_concluded_) {
    sim::Result<bool> worked;
    try {
      worked = work();
    } catch (const std::exception& error) {
      // Rules and states from a server can exhaust memory, or break the simulation's invariants.
      worked = sim::Error{error.what()};
    }
    if (!worked) {
      conclude(Failed{Failed::Kind::bad_data, "bad_data", worked.error().message});
    } else if (!*worked) {
      if (!disconnected_) break;
      conclude(Failed{Failed::Kind::lost, "no_connection", *disconnected_});
    }
  }
  if (notices_.empty()) return std::nullopt;
  Notice notice = std::move(notices_.front());
  notices_.pop_front();
  status_.finished = is_concluded_ && notices_.empty();
  return notice;
}

sim::Result<std::uint64_t> Session::Core::send(const sim::Command& command) {
  if (!status_.joined || is_concluded_) return sim::Error{"this client is not in a match"};
  if (command.arguments.size() > sim::limits::max_command_arguments) {
    return sim::Error{"a command has at most " + std::to_string(sim::limits::max_command_arguments) +
                      " arguments"};
  }
  v1::ClientMessage message;
  message.mutable_command()->set_sequence(++last_sequence_);
  *message.mutable_command()->mutable_command() = proto::to_proto(command);
  write(message);
  unjudged_.insert(last_sequence_);
  return last_sequence_;
}

sim::Result<bool> Session::Core::work() {
  std::optional<v1::ServerMessage> message;
  if (!status_.resyncing && !held_.empty()) {
    held_bytes_ -= sizeof(std::string) + held_.front().size();
    sim::ensure(message.emplace().ParseFromString(held_.front()), "a held message parses again");
    held_.pop_front();
  } else {
    auto received = inbox_.next();
    if (!received) return received.error();
    message = *std::move(received);
  }
  if (!message) return false;
  if (const auto handled = handle(*message); !handled) return handled.error();
  return true;
}

sim::Result<> Session::Core::handle(const v1::ServerMessage& message) {
  if (message.body_case() == v1::ServerMessage::BODY_NOT_SET) return {};
  if (message.has_refusal()) {
    conclude(Failed{Failed::Kind::refused, name_of(message.refusal().reason()), message.refusal().message()});
    return {};
  }
  if (message.has_welcome()) return on_welcome(message.welcome());
  if (message.has_snapshot()) return on_snapshot(message.snapshot());
  if (!status_.joined) return sim::Error{"the match went on before the first snapshot"};
  if (status_.resyncing) return hold(message);
  if (message.has_tick()) return on_tick(message.tick());
  if (message.has_end()) return on_end(message.end());
  on_acknowledgement(message.acknowledgement());
  return {};
}

sim::Result<> Session::Core::hold(const v1::ServerMessage& message) {
  held_bytes_ += sizeof(std::string) + held_.emplace_back(message.SerializeAsString()).size();
  if (held_bytes_ <= options_.max_held_bytes) return {};
  return sim::Error{"no snapshot of tick " + std::to_string(status_.tick.count) + " came within " +
                    std::to_string(options_.max_held_bytes) + " bytes of later ticks"};
}

sim::Result<> Session::Core::on_welcome(const v1::Welcome& welcome) {
  if (replica_) return sim::Error{"a second welcome came"};
  auto catalog = proto::from_proto(welcome.catalog());
  if (!catalog) return catalog.error();
  auto schema = proto::from_proto(welcome.schema());
  if (!schema) return schema.error();
  auto replica = make_replica(welcome, options_);
  if (!replica) return replica.error();

  catalog_ = *std::move(catalog);
  schema_ = *std::move(schema);
  replica_ = *std::move(replica);
  last_sequence_ = welcome.last_sequence();
  status_.match = welcome.match();
  status_.team = sim::Team{welcome.team()};
  status_.max_commands_per_tick = welcome.max_commands_per_tick();
  return {};
}

sim::Result<> Session::Core::on_snapshot(const v1::Snapshot& snapshot) {
  const sim::Tick tick{snapshot.tick()};
  const bool is_first =
      replica_ && !status_.joined && tick.count >= 0 && tick.count <= sim::limits::max_ticks;
  const bool is_awaited = status_.resyncing && tick == status_.tick && snapshot.hash() == status_.hash;
  const std::string subject = "the snapshot of tick " + std::to_string(tick.count);
  if (!is_first && !is_awaited) return sim::Error{subject + " is not one that was asked for"};

  auto good = proto::read_snapshot(snapshot.state(), schema_, options_.max_state_cells);
  if (!good) return sim::Error{subject + ": " + good.error().message};
  if (sim::hash(*good) != snapshot.hash()) return sim::Error{subject + " does not have its hash"};
  if (is_awaited) {
    notices_.emplace_back(Desync{tick, sim::diff(replica_->state(), *good)});
    ++status_.desyncs;
  }
  if (const auto restored = replica_->restore(*std::move(good)); !restored) {
    return sim::Error{subject + ": " + restored.error().message};
  }

  status_.resyncing = false;
  if (is_first) {
    status_.joined = true;
    status_.joined_at_tick = status_.tick = tick;
    status_.hash = snapshot.hash();
    notices_.emplace_back(Joined{});
    check();
  } else if (tick != status_.joined_at_tick) {
    notices_.emplace_back(Ticked{tick, {}});
  }
  return {};
}

sim::Result<> Session::Core::on_tick(const v1::Tick& tick) {
  if (status_.tick.count >= sim::limits::max_ticks) return sim::Error{"no battle has so many ticks"};
  auto events = replica_->advance(status_.tick, tick);
  if (!events) {
    return sim::Error{"tick " + std::to_string(status_.tick.count + 1) + ": " + events.error().message};
  }
  status_.tick = status_.tick + 1;
  status_.hash = tick.hash();
  for (const v1::JudgedCommand& judged : tick.commands()) {
    if (judged.command().sender() != number(status_.team)) continue;
    judge(judged.sequence(), std::string(sim::verdict_names.at(index(proto::from_proto(judged.verdict())))));
  }
  if (check()) {
    ++status_.verified_ticks;
    notices_.emplace_back(Ticked{status_.tick, *std::move(events)});
  }
  return {};
}

sim::Result<> Session::Core::on_end(const v1::End& end) {
  if (end.reason() != v1::END_REASON_FINISHED) {
    conclude(Failed{Failed::Kind::interrupted, name_of(end.reason()), end.message()});
    return {};
  }
  if (end.tick() != status_.tick.count || end.hash() != status_.hash) {
    return sim::Error{"the match ended on another tick or hash than was last sent"};
  }
  const auto outcome = proto::from_proto(end.outcome());
  if (!outcome) return outcome.error();
  while (!unjudged_.empty()) judge(*unjudged_.begin(), name_of(v1::REASON_MATCH_OVER));
  conclude(Ended{*outcome});
  return {};
}

void Session::Core::on_acknowledgement(const v1::Acknowledgement& acknowledgement) {
  if (acknowledgement.has_refusal()) {
    judge(acknowledgement.sequence(), name_of(acknowledgement.refusal()));
  } else if (unjudged_.contains(acknowledgement.sequence())) {
    notices_.emplace_back(Acknowledged{acknowledgement.sequence(), {acknowledgement.tick()}});
  }
}

bool Session::Core::check() {
  for (const Fault& fault : options_.faults) {
    if (fault.tick == status_.tick) replica_->tamper(fault.change);
  }
  if (sim::hash(replica_->state()) == status_.hash) return true;
  status_.resyncing = true;
  v1::ClientMessage message;
  message.mutable_snapshot()->set_tick(status_.tick.count);
  write(message);
  return false;
}

void Session::Core::judge(std::uint64_t sequence, std::string verdict) {
  if (unjudged_.erase(sequence) > 0) notices_.emplace_back(Fate{sequence, status_.tick, std::move(verdict)});
}

void Session::Core::write(const v1::ClientMessage& message) {
  proto::append_frame(output_, message.SerializeAsString());
}

void Session::Core::conclude(Notice last) {
  is_concluded_ = true;
  held_.clear();
  notices_.push_back(std::move(last));
}

}  // namespace phalanx::client
