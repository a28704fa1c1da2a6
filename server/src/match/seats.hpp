#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <variant>

#include "match/audience.hpp"

namespace phalanx::server {

/// A seat for each team, and the commands that they have for the next tick. A seat outlasts the
/// connections that take it.
class Seats {
 public:
  Seats(const sim::Battle& battle, std::uint32_t max_commands_per_tick);

  [[nodiscard]] std::size_t size() const { return seats_.size(); }
  /// Team none is a spectator's place.
  [[nodiscard]] std::variant<sim::Team, Refusal> choose(const Arrival& arrival,
                                                        const Audience& audience) const;
  [[nodiscard]] std::uint64_t last_sequence(sim::Team team) const;

  /// Why a command may not reach the battle. Whether it is legal there is for the battle to say.
  [[nodiscard]] std::optional<v1::Reason> objection(const sim::Command& command,
                                                    std::uint64_t sequence) const;
  void accept(sim::Command command, proto::CommandOrigin origin);
  /// The scenario's commands, and then those accepted since the last call.
  TickInput take_input(std::vector<sim::Command> scripted);

 private:
  struct Seat {
    std::uint64_t last_sequence = 0;
    std::uint32_t waiting_commands = 0;
  };

  std::uint32_t max_commands_per_tick_;
  std::map<sim::Team, Seat> seats_;
  TickInput waiting_;
};

}  // namespace phalanx::server
