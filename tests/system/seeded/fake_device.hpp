#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "system/bot.hpp"
#include "system/seeded/fake_host.hpp"

namespace phalanx::testing {

struct DevicePlan {
  std::string name;
  client::Options options;
  std::vector<sim::Tick> desyncs;
  Time starts_at;
  Time calm_at;
  int max_delay_ms = 0;
  std::size_t window_bytes = 0;
  /// The longest time between two of the bot's acts.
  int max_idle_ms = 0;
};

/// A bot, the real session, and the line that joins them to the host.
class FakeDevice {
 public:
  FakeDevice(World& world, FakeHost& host, DevicePlan plan);

  void step();

  /// Both ends learn that the connection is gone.
  void reset_connection();
  /// One end does, or neither.
  void leave_half_open();
  void stall_network(Time until);
  void read_slowly(Time until) { slow_until_ = until; }
  void surrender();

  [[nodiscard]] bool is_finished() const { return session_.status().finished; }
  [[nodiscard]] const Ledger& ledger() const { return bot_.ledger(); }

 private:
  client::Options options_with_desyncs();
  void read();
  void drive();
  void connect();
  void hang_up();
  void count(const client::Notice& notice);

  World* world_;
  FakeHost* host_;
  DevicePlan plan_;
  Bot bot_;
  client::Session session_;
  std::shared_ptr<Wire> wire_;
  /// The session is driven only when its contract says so, so that a wrong `wake_at` hangs the run.
  bool has_news_ = true;
  Time acts_at_;
  Time slow_until_;
};

}  // namespace phalanx::testing
