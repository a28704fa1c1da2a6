#pragma once

#include <deque>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "inbox.hpp"
#include "phalanx/client/session.hpp"
#include "replica.hpp"

namespace phalanx::client {

class Session::Core {
 public:
  explicit Core(Options options);

  void receive(std::string_view bytes);
  void disconnect(std::string why);
  std::string take_output() { return std::exchange(output_, {}); }
  std::optional<Notice> next();
  sim::Result<std::uint64_t> send(const sim::Command& command);

  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] const sim::Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const sim::State& state() const { return replica_ ? replica_->state() : schema_; }

 private:
  /// False if it needs more bytes.
  sim::Result<bool> work();
  sim::Result<> handle(const v1::ServerMessage& message);
  sim::Result<> hold(const v1::ServerMessage& message);
  sim::Result<> on_welcome(const v1::Welcome& welcome);
  sim::Result<> on_snapshot(const v1::Snapshot& snapshot);
  sim::Result<> on_tick(const v1::Tick& tick);
  sim::Result<> on_end(const v1::End& end);
  void on_acknowledgement(const v1::Acknowledgement& acknowledgement);

  /// Plants any fault, and asks for a snapshot if the state does not have the server's hash.
  bool check();
  void judge(std::uint64_t sequence, std::string verdict);
  void write(const v1::ClientMessage& message);
  void conclude(Notice last);

  Options options_;
  Status status_;
  Inbox inbox_;
  std::string output_;
  std::optional<std::string> disconnected_;
  std::deque<Notice> notices_;
  bool is_concluded_ = false;

  sim::Catalog catalog_;
  sim::State schema_;
  std::unique_ptr<Replica> replica_;
  /// What came after a bad tick, until its snapshot has. Encoded, it takes far less room.
  std::deque<std::string> held_;
  std::size_t held_bytes_ = 0;

  std::uint64_t last_sequence_ = 0;
  std::set<std::uint64_t> unjudged_;
};

}  // namespace phalanx::client
