#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "match/absences.hpp"
#include "match/broadcast.hpp"
#include "match/chat.hpp"
#include "match/deployment_phase.hpp"
#include "match/desync_reporter.hpp"
#include "match/ending.hpp"
#include "match/option_requests.hpp"
#include "match/snapshot_scheduler.hpp"

namespace phalanx::server {

/// Passes each call, message and deadline to the parts of a match. All of the state is in those parts.
class Match::Logic {
 public:
  /// The battle is taken from the recovery if that has one, and otherwise made from the scenario.
  Logic(MatchSpec spec, const Limits& limits, Time now, proto::Recovery* recovery);

  /// Every call from outside goes through here, so that an exception ends this match alone.
  template <class Work, class... Arguments>
  void guarded(Time now, const Work& work, Arguments&&... arguments) {
    context_.now = now;
    try {
      std::invoke(work, *this, std::forward<Arguments>(arguments)...);
      settle();
    } catch (const std::exception& error) {
      end_after_error(error.what());
    }
  }

  void create();
  /// Throws if the notes make no sense.
  void resume(proto::Recovery& recovery, std::span<const v1::MatchNote> notes);

  void use_executor(const sim::Executor& executor) { simulation_.use_executor(executor); }
  void join(ClientId id, Arrival arrival);
  void receive(ClientId id, std::string_view bytes);
  void sent(ClientId id, std::size_t bytes) { broadcast_.on_sent(id, bytes); }
  void stored(std::size_t bytes);
  void deliver(const SnapshotJob& job, const sim::Result<Bytes>& bytes);
  void leave(ClientId id) { clients_.on_disconnect(id); }
  void advance();
  void control(Control control);
  void suspend();
  void checkpoint();

  Outbox take_outbox(Time now) {
    journal_.on_taken(now);
    return std::exchange(context_.outbox, {});
  }
  [[nodiscard]] std::optional<Time> wake_at() const;
  [[nodiscard]] MatchView view() const;
  [[nodiscard]] bool is_stored() const { return journal_.is_stored(); }
  [[nodiscard]] bool is_done() const {
    return clients_.is_closed() && is_stored() && state() != State::ending;
  }
  [[nodiscard]] bool awaits_player() const {
    const std::optional<Time> lost_at = seats_.last_disconnected_at();
    return lifecycle_.has_pause(Pause::suspended) && lost_at &&
           context_.now < *lost_at + clamp_wait(context_.limits.return_time);
  }

 private:
  using State = Lifecycle::State;
  using Pause = Lifecycle::Pause;
  struct Deadline;

  [[nodiscard]] State state() const { return lifecycle_.state(); }
  [[nodiscard]] sim::Tick tick() const { return simulation_.tick(); }

  void replay(const v1::MatchNote& note);
  void run_to_horizon(const proto::Recovery& recovery);
  /// Says when the match can next welcome a client of this view.
  [[nodiscard]] std::optional<Time> can_welcome_at(sim::Team view) const;
  void welcome_postponed();
  void hear_those_waiting();
  void on_message(Client& client, const v1::ClientMessage& message);
  void on_command(Client& client, const v1::CommandRequest& request);
  /// Draws the consequences of whatever has just changed.
  void settle();

  /// Finds the earliest of all the things that a match does of its own accord.
  [[nodiscard]] Deadline next_deadline() const;
  void offer_play_deadlines(Deadline& next) const;

  void start();
  void finish_deployment();
  void run_due_tick();
  void hand_over_seats();
  void run_tick(bool is_conceded = false);
  void concede(sim::SeatId seat, EndReason reason);
  void end_if_decided();
  void end_early(EndDecision decision);
  void end_after_error(const std::string& message);

  Context context_;
  MatchSpec spec_;
  Journal journal_;
  Simulation simulation_;
  Lifecycle lifecycle_{context_, journal_, simulation_.rules().catalog.tick_rate* spec_.policy.speed};
  Seats seats_{context_, journal_, lifecycle_, simulation_};
  Absences absences_{spec_.policy, lifecycle_, seats_, simulation_};
  Clients clients_{context_, journal_, seats_};
  Chat chat_{context_, journal_, lifecycle_, clients_};
  CommandLog commands_{context_, journal_, simulation_};
  Broadcast broadcast_{context_, journal_, clients_, simulation_, commands_};
  OptionRequests options_{context_, lifecycle_, seats_, clients_, simulation_, broadcast_};
  SnapshotScheduler snapshots_{context_, journal_, clients_};
  DesyncReporter desyncs_{context_, journal_, seats_.count_humans()};
  MatchEnding ending_{context_, journal_, lifecycle_, seats_, simulation_};
  /// If the scenario has a deployment, this exists until tick 0 is recorded, so `waiting` has it too.
  std::optional<DeploymentPhase> deployment_;
};

}  // namespace phalanx::server
