#pragma once

#include <deque>
#include <optional>
#include <string>

#include "phalanx/client/session.hpp"
#include "system/chance.hpp"
#include "system/ledger.hpp"

namespace phalanx::testing {

/// Plays at random through a session, whatever carries its bytes, and keeps a ledger.
class Bot {
 public:
  Bot(std::string name, std::uint64_t seed) : chance_(seed) { ledger_.name = std::move(name); }
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;

  /// For the options of its session, which it must outlive.
  client::Fault planted_desync(sim::Tick tick);
  void hear(const client::Notice& notice, const client::Session& session);
  /// Places a unit, gets ready or sends commands and messages, with or without a connection.
  void act(client::Session& session);

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }

 private:
  void hear_deployment(const client::Deploying& deploying);
  void deploy(client::Session& session, client::Deploying& deploying);
  sim::Command random_command(const client::Session& session);
  void draw_group(const client::Session& session, int units, sim::Command& command);

  Chance chance_;
  Ledger ledger_;
  /// Its units are those that are yet to be placed.
  std::optional<client::Deploying> deploying_;
  /// An empty one stands for `ready`.
  std::deque<std::optional<client::PlacedUnit>> unanswered_;
  bool is_ready_ = false;
  int messages_ = 0;
};

}  // namespace phalanx::testing
