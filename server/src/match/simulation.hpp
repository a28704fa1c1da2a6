#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "match/feed.hpp"
#include "match/tick_source.hpp"
#include "phalanx/sim/facts.hpp"
#include "phalanx/sim/unit_options.hpp"
#include "phalanx/sim/view.hpp"

namespace phalanx::server {

/// Gives `no_row` if `id` is not among the ids, which ascend.
sim::Row row_with_id(std::span<const sim::Cell> ids, sim::Cell id);

/// The battle, and its last whole tick. If a step throws, `tick`, `hash` and `state` still hold.
class Simulation final : public Feed {
 public:
  /// The battle is taken from the recovery if that has one, and otherwise made from the spec.
  Simulation(MatchSpec& spec, Journal& journal, proto::Recovery* recovery);

  /// Replaces the spec's scenario and the battle, before tick 0 is recorded.
  void restart_from(content::Scenario scenario);
  /// Frees the spec's rules, set-up and expectations too. Returns false if tick 0 was already recorded.
  bool record_tick_zero();
  /// Gives the next tick's commands that come from no player: the scenario's, the salt, and the end of a
  /// turn that is overdue.
  [[nodiscard]] std::vector<sim::Command> next_scripted_commands() const;
  /// Runs and records the next tick. What it gives holds until the next call, and as long as the input.
  TickContent step(const TickInput& input);
  /// Says whether the battle is over, or a replayed recording has reached its last tick.
  [[nodiscard]] bool has_played_out() const;

  void use_executor(const sim::Executor& executor);
  [[nodiscard]] const sim::Executor& executor() const { return *executor_; }

  [[nodiscard]] const MatchSpec& spec() const { return *spec_; }
  [[nodiscard]] const sim::Rules& rules() const { return source_->rules(); }
  [[nodiscard]] sim::Facts facts() const;
  /// The ids are those of `view`, which is none without fog.
  [[nodiscard]] sim::OptionsAnswer list_options(sim::SeatId seat, sim::Team view, sim::UnitId unit);
  [[nodiscard]] bool allows_lockstep() const { return source_->shared_battle() != nullptr; }
  [[nodiscard]] sim::Tick tick() const override { return tick_; }
  [[nodiscard]] std::uint64_t hash() const override { return hash_; }
  /// This is the state that clients are given, or that their views are made from.
  [[nodiscard]] const sim::State& state() const override { return deltas_.last(); }
  [[nodiscard]] bool has_fog() const { return rules().catalog.fog; }
  /// Says whether the battle has fog, and a human who could gain by seeing through it.
  [[nodiscard]] bool keeps_secrets() const;
  /// Lists the teams that have a view. There are none without fog.
  [[nodiscard]] const std::vector<sim::Team>& viewers() const { return viewers_; }
  /// The team must be one of the viewers. Its view is brought up to date only when it is asked for.
  [[nodiscard]] const sim::TeamView& view_of(sim::Team team) const;
  /// This reads the battle's whole state, so the column is empty only in a stream that lacks it.
  [[nodiscard]] std::span<const sim::Cell> column(std::string_view table, std::string_view name) const {
    return source_->whole().column(table, name);
  }
  /// Reads the row with this `id`, and gives 0 if there is none.
  [[nodiscard]] sim::Cell cell(std::string_view table, sim::Cell id, std::string_view name) const;
  /// Lists the seats by number, each with who plays it just now.
  [[nodiscard]] std::vector<sim::SeatSetup> seats() const;
  [[nodiscard]] sim::Player player_of(sim::SeatId seat) const;
  [[nodiscard]] sim::Outcome outcome() const { return source_->outcome(); }
  [[nodiscard]] bool is_over() const { return outcome().ending != sim::Ending::running; }
  /// Lists the teams that a unit keeps alive, whether it lives, is still to come or is to rise.
  [[nodiscard]] std::set<sim::Team> teams_with_units() const;
  [[nodiscard]] std::size_t starting_units() const;
  [[nodiscard]] std::int32_t dropped_reactions() const;

  [[nodiscard]] std::vector<UnitResult> unit_results() const;
  [[nodiscard]] std::vector<ForgottenUnits> forgotten_units() const;

 private:
  struct KeptView {
    sim::TeamView view;
    sim::Tick tick;
  };

  [[nodiscard]] std::vector<sim::Team> find_viewers() const;
  /// The server ends a turn after this many ticks. It is 0 if that is left to the rules or the players.
  [[nodiscard]] std::int32_t policy_turn_ticks() const;
  [[nodiscard]] bool is_turn_overdue() const;
  [[nodiscard]] bool turn_waits_for_human() const;

  MatchSpec* spec_;
  Journal* journal_;
  const sim::Executor* executor_ = &sim::serial_executor;
  std::unique_ptr<TickSource> source_;
  proto::DeltaEncoder deltas_;
  sim::Tick tick_;
  std::uint64_t hash_;
  std::vector<sim::Team> viewers_ = find_viewers();
  mutable std::map<sim::Team, KeptView> views_;
};

}  // namespace phalanx::server
