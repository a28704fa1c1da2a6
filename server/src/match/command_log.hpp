#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "match/command_budget.hpp"
#include "match/journal.hpp"
#include "match/messages.hpp"
#include "match/simulation.hpp"
#include "phalanx/proto/recovery.hpp"

namespace phalanx::server {

/// The players' commands: those that wait for the next tick, and what became of the last that ran. It is
/// what lets a command run exactly once, however often it is sent.
class CommandLog {
 public:
  using Fates = google::protobuf::RepeatedPtrField<v1::CommandFate>;

  CommandLog(Context& context, Journal& journal, const Simulation& simulation)
      : context_(&context), journal_(&journal), simulation_(&simulation) {}

  void restore(std::map<std::uint32_t, proto::SeatHistory> histories);

  /// Journals a command and queues it for `next_tick`, or else refuses it. Returns the acknowledgement.
  Bytes submit(sim::SeatId seat, sim::Team team, const v1::CommandRequest& request, bool is_playing,
               sim::Tick next_tick);
  /// Journals and queues a command of the server's own that a restart could not work out again.
  void submit_own(const sim::Command& command, sim::Tick next_tick);
  /// Queues a command that the journal already has.
  void enqueue(sim::Command command, proto::CommandOrigin origin);
  [[nodiscard]] bool has_waiting() const { return !waiting_.commands.empty(); }
  /// Gives the scripted commands, and then those queued since the last call.
  TickInput take_input(std::span<const sim::Command> scripted);
  void record_verdicts(sim::Tick tick, const TickInput& input, std::span<const sim::Verdict> verdicts);

  [[nodiscard]] std::uint64_t last_sequence(sim::SeatId seat) const {
    return commands_of(seat).history.last_sequence;
  }
  /// Lists a seat's commands after this one, with those that wait for `next_tick`.
  void list_after_sequence(sim::SeatId seat, std::uint64_t sequence, sim::Tick next_tick, Fates& fates) const;
  /// Lists a seat's commands that were judged after this tick.
  void list_after_tick(sim::SeatId seat, sim::Tick tick, Fates& fates) const;

 private:
  struct SeatCommands {
    proto::SeatHistory history;
    CommandBudget budget;
  };

  /// Says why a command may not reach the battle. Whether it is legal there is for the battle to say.
  [[nodiscard]] std::optional<v1::Reason> check(const sim::Command& command, std::uint64_t sequence,
                                                bool is_playing) const;
  /// Says whether a command names another seat's unit, or no living one of its sender's.
  [[nodiscard]] bool is_stray(const sim::Command& command) const;
  [[nodiscard]] const SeatCommands& commands_of(sim::SeatId seat) const;

  /// Gives the budgets the units that have been born or have changed hands since the last call.
  void count_new_units();
  /// The roster's rows move when units are forgotten, so the count then starts again from their totals.
  void count_forgotten_units();
  void count_converts();

  Context* context_;
  Journal* journal_;
  const Simulation* simulation_;
  std::map<std::uint32_t, SeatCommands> seats_;
  /// Some seat has yet to earn back what it has spent.
  bool has_debts_ = false;
  std::size_t counted_units_ = 0;
  std::int64_t forgotten_units_ = 0;
  std::optional<sim::Tick> converts_counted_on_;
  TickInput waiting_;
};

}  // namespace phalanx::server
