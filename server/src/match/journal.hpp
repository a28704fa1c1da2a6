#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "match/context.hpp"
#include "phalanx/proto/recorder.hpp"
#include "phalanx/v1/match.pb.h"

namespace phalanx::server {

/// A match's recording as its write-ahead log: what has been written to the outbox, how much of it is
/// stored, and how far that lets the match go.
///
/// A write that a restart could not do without is *committed*: whatever clients are told afterwards waits
/// for it. Ticks are not, since a restart works them out again from the promises and the horizon.
class Journal final : private proto::Sink {
 public:
  /// Goes on from a recovery, or with none begins an empty recording. Any call may throw.
  Journal(Context& context, const proto::Recovery* recovery);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal() override = default;

  // These commit.
  void note(const v1::MatchNote& note);
  void begin(proto::RecordingHeader header, const sim::Battle& battle);
  void begin(proto::RecordingHeader header, const sim::State& state, std::uint64_t hash);
  void promise(sim::Tick runs_on, const sim::Command& command, proto::CommandOrigin origin);
  void finish(sim::Outcome outcome, std::string_view reason);

  /// No message waits for this note. A finished recording takes none.
  void note_without_commit(const v1::MatchNote& note);
  /// `after` is the battle, or the state of a streamed tick.
  template <class After>
  void record(const After& after, std::span<const sim::Command> commands, const sim::TickReport& report,
              const proto::TickExtras& extras) {
    value_or_throw(recorder_.record(after, commands, report, extras));
  }
  /// Writes out every tick so far.
  void flush();

  /// Keeps the horizon between half of `lead_ticks` and all of it ahead of `present`.
  void keep_horizon_ahead(sim::Tick present, std::int32_t lead_ticks, bool has_fog);
  /// A match that stops calls this, so that a restart does not run past where it stood.
  void draw_horizon_back(sim::Tick present);
  /// No later tick may run.
  [[nodiscard]] sim::Tick stored_horizon() const { return stored_horizon_; }

  /// The outbox's bytes are being taken to the disk.
  void on_taken(Time now);
  void on_stored(std::size_t bytes);
  [[nodiscard]] JournalOffset written() const { return written_; }
  [[nodiscard]] JournalOffset committed() const { return committed_; }
  [[nodiscard]] JournalOffset stored() const { return stored_; }
  [[nodiscard]] bool is_stored() const { return stored_ == written_; }
  /// Says when the oldest commit or horizon that is not yet stored was taken to the disk.
  [[nodiscard]] std::optional<Time> waiting_since() const;

 private:
  struct PendingWrite {
    JournalOffset end = 0;
    Time since;
    sim::Tick horizon;
  };

  sim::Result<> append(std::string_view bytes) override;
  [[nodiscard]] std::uint64_t unsynced_bytes() const override { return written_ - stored_; }
  void commit();

  Context* context_;
  JournalOffset written_ = 0;
  JournalOffset committed_ = 0;
  JournalOffset stored_ = 0;
  sim::Tick horizon_;
  sim::Tick flushed_;
  sim::Tick stored_horizon_;
  std::vector<PendingWrite> pending_;
  bool is_finished_ = false;
  /// The recorder is the last member, since its constructor writes through the others.
  proto::Recorder recorder_;
};

template <class Value>
v1::MatchNote make_note(void (v1::MatchNote::*set)(Value), Value value) {
  v1::MatchNote note;
  (note.*set)(value);
  return note;
}

}  // namespace phalanx::server
