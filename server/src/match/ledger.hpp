#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "match/messages.hpp"
#include "phalanx/proto/recovery.hpp"

namespace phalanx::server {

/// The players' commands: those that wait for the next tick, and what became of the last that ran. It is
/// what lets a command run exactly once, however often it is sent.
class Ledger {
 public:
  using Fates = google::protobuf::RepeatedPtrField<v1::CommandFate>;

  Ledger(const Limits& limits, std::uint32_t player_commands)
      : limits_(&limits), player_commands_(player_commands) {}

  void restore(std::map<std::uint32_t, proto::SeatHistory> histories);

  /// Why a command may not reach the battle. Whether it is legal there is for the battle to say.
  [[nodiscard]] std::optional<v1::Reason> objection(const sim::Command& command,
                                                    std::uint64_t sequence) const;
  void accept(sim::Command command, proto::CommandOrigin origin);
  [[nodiscard]] bool has_waiting() const { return !waiting_.commands.empty(); }
  /// The scenario's commands, and then those accepted since the last call.
  TickInput take_input(std::vector<sim::Command> scripted);
  void judged(sim::Tick tick, const TickInput& input, std::span<const sim::Verdict> verdicts);

  [[nodiscard]] std::uint64_t last_sequence(sim::Team team) const;
  /// A seat's commands after this one, with those that wait for `next_tick`.
  void list_after_sequence(sim::Team team, std::uint64_t sequence, sim::Tick next_tick, Fates& fates) const;
  /// A seat's commands that were judged after this tick.
  void list_after_tick(sim::Team team, sim::Tick tick, Fates& fates) const;

 private:
  struct Account {
    proto::SeatHistory history;
    std::uint32_t waiting_commands = 0;
  };

  [[nodiscard]] const Account& account_of(sim::Team team) const;

  const Limits* limits_;
  std::uint32_t player_commands_;
  std::map<std::uint32_t, Account> accounts_;
  TickInput waiting_;
};

}  // namespace phalanx::server
