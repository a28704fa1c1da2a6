#pragma once

#include <exception>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>

#include "match/broadcast.hpp"
#include "match/desync_desk.hpp"
#include "match/field.hpp"
#include "match/ledger.hpp"
#include "match/muster.hpp"
#include "match/seats.hpp"
#include "match/snapshot_desk.hpp"
#include "phalanx/server/match.hpp"

namespace phalanx::server {

/// Ties the parts of a match together. Each group of functions below is in the file that it names.
class Match::Logic {
 public:
  /// The battle is taken from the recovery, if there is one and it has one. Otherwise it is as the scenario
  /// alone would have it.
  Logic(MatchSpec spec, const Limits& limits, Time now, proto::Recovery* recovery);

  /// Every call from outside goes through here.
  template <class Work>
  void guarded(Time now, const Work& work) {
    context_.now = now;
    try {
      work();
      settle();
    } catch (const std::exception& error) {
      break_down(error.what());
    }
  }

  // logic.cpp
  void create();
  void use_executor(const sim::Executor& executor) { field_.use_executor(executor); }
  void stored(std::size_t bytes);
  void control(Control control);
  void suspend();
  Outbox take_outbox() { return std::exchange(context_.outbox, {}); }
  [[nodiscard]] MatchView view() const;
  [[nodiscard]] bool is_stored() const { return journal_.is_stored(); }
  [[nodiscard]] bool is_done() const;

  // duties.cpp
  void advance();
  [[nodiscard]] std::optional<Time> wake_at() const;

  // joining.cpp
  void join(ClientId client, Arrival arrival);
  void leave(ClientId client);

  // requests.cpp
  void receive(ClientId client, std::string_view bytes);
  void deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot);

  // ticking.cpp
  void sent(ClientId client, std::size_t bytes);

  // resuming.cpp
  /// Throws if the notes make no sense.
  void restore(proto::Recovery& recovery, std::span<const v1::MatchNote> notes);
  void run_to_horizon(const proto::Recovery& recovery);

 private:
  /// Why a match is to end, unless its battle does so first.
  struct Decision {
    EndReason reason = EndReason::finished;
    sim::Team winner = sim::Team::none;
    std::string message;
  };

  struct Duty {
    Time at = Time::max();
    void (Logic::*perform)() = nullptr;

    void offer(std::optional<Time> time, void (Logic::*other)()) {
      if (time && *time < at) *this = {*time, other};
    }
  };

  // logic.cpp
  /// Draws the consequences of whatever has just changed.
  void settle();
  void keep_time();
  void announce_phase();
  [[nodiscard]] Phase phase(bool is_over) const;
  [[nodiscard]] bool is_ticking() const { return clock_.is_running() && started_at_ && !muster_; }
  [[nodiscard]] Bytes pack_for(const Member& member, const v1::ServerMessage& message) const;

  // duties.cpp
  [[nodiscard]] Duty next_duty() const;
  void offer_play(Duty& duty) const;
  [[nodiscard]] bool has_enough_clients() const;
  [[nodiscard]] std::optional<Time> stalls_at() const;
  [[nodiscard]] std::optional<Time> forfeits_at() const;
  void stall();
  void start();
  void sweep() { audience_.sweep(); }
  void dispatch_snapshots() { snapshots_.dispatch(); }

  // joining.cpp
  [[nodiscard]] std::variant<sim::Team, Refusal> admit(const Arrival& arrival) const;
  void make_room(sim::Team team, std::uint64_t client_id);
  void seat(const Member& member);
  void welcome(Member& member, std::uint64_t last_judged_sequence);
  void see_off_departures();

  // requests.cpp
  [[nodiscard]] bool is_flooding(Member& member) const;
  void on_frame(Member& member, std::string_view frame);
  void on_command(Member& member, const v1::CommandRequest& request);
  void on_ping(Member& member, const v1::Ping& ping);
  void on_snapshot_request(Member& member, sim::Tick tick);
  void on_goodbye(const Member& member);
  [[nodiscard]] bool has_run(sim::Tick tick) const;

  // deploying.cpp
  void on_placement(Member& member, const v1::Placement& placement);
  [[nodiscard]] v1::ServerMessage deployment_for(const Member& member) const;
  void show_deployment();
  [[nodiscard]] PlayTime deployment_ends() const;
  void finish_deployment();
  /// It does nothing the second time.
  void record_tick_zero();

  // ticking.cpp
  void tick_on_time();
  void run_tick();
  void skip_ahead(Member& member);

  // ending.cpp
  void concede(sim::Team team, EndReason reason);
  void forfeit();
  void give_up_waiting();
  [[nodiscard]] bool has_played_out() const;
  void end_if_decided();
  void end(Decision decision);
  void conclude(const Decision& decision);
  void break_down(const std::string& message);
  void give_result();
  [[nodiscard]] std::optional<Time> closes_at() const;
  void close();

  // resuming.cpp
  void replay(const v1::MatchNote& note);
  [[nodiscard]] std::optional<Time> gathered_at() const;
  void gather();

  Context context_;
  /// Once tick 0 is recorded, its rules, set-up and expectations are let go.
  MatchSpec spec_;
  Journal journal_;
  Field field_;
  /// There until tick 0 is recorded, if the scenario has a deployment.
  std::optional<Muster> muster_;
  Audience audience_;
  Broadcast broadcast_{context_, audience_, field_};
  Seats seats_;
  Ledger ledger_;
  SnapshotDesk snapshots_;
  DesyncDesk desyncs_;
  PlayClock clock_;

  std::optional<PlayTime> started_at_;
  bool is_paused_ = false;
  bool is_stalled_ = false;
  bool is_suspended_ = false;
  /// After a restart, it waits for its clients. The time runs from the first `advance`, since getting that
  /// far may have taken long.
  bool is_gathering_ = false;
  std::optional<Time> gathering_since_;
  Phase announced_ = Phase::waiting;

  /// How the last team to concede did so.
  std::optional<EndReason> concession_;
  /// What an earlier process had decided.
  std::optional<Decision> noted_decision_;
  /// It is there once the match is over.
  std::optional<v1::End> end_;
  /// Held from then until the ending is stored, when the match begins to linger.
  std::optional<MatchResult> result_;
  std::optional<Time> lingering_since_;
  bool is_closed_ = false;
};

}  // namespace phalanx::server
