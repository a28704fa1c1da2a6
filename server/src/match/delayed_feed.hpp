#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "match/feed.hpp"
#include "match/journal.hpp"
#include "match/past_reader.hpp"

namespace phalanx::server {

/// The whole battle as it was some time ago. Its ticks come from the recording, a stretch at a time, so the
/// memory that it takes does not grow with the delay, and a restart loses nothing.
class DelayedFeed final : public Feed {
 public:
  DelayedFeed(Context& context, Journal& journal) : context_(&context), journal_(&journal) {}

  /// These three hold once it `has_state`.
  [[nodiscard]] sim::Tick tick() const override { return tick_; }
  [[nodiscard]] std::uint64_t hash() const override { return hash_; }
  [[nodiscard]] const sim::State& state() const override { return state_; }
  [[nodiscard]] bool has_state() const { return !state_.tables.empty(); }

  /// Begins at `due` if it was asleep, and reads on when few ticks are left. `present` is the last that ran.
  void read_ahead(sim::Tick due, sim::Tick present);
  /// Takes what its job has read.
  void deliver();
  /// Forgets its place, unless a job is under way. Returns whether it did.
  bool sleep();
  /// Forgets its place after a job that failed.
  void give_up();

  [[nodiscard]] bool has_next() const { return !ready_.empty(); }
  /// Goes to the next tick. What it gives holds until the next call.
  TickContent advance();

 private:
  /// A job that waits until its ticks are stored.
  struct Wanted {
    sim::Tick last;
    JournalOffset waits_for = 0;
  };

  Context* context_;
  Journal* journal_;
  std::shared_ptr<PastReader> reader_;
  std::optional<Wanted> wanted_;
  bool is_reading_ = false;

  sim::State state_;
  sim::Tick tick_;
  std::uint64_t hash_ = 0;
  std::deque<PastTick> ready_;
  /// The next stretch is read once no more than this many ticks are ready.
  std::size_t low_mark_ = 0;
  PastTick shown_;
};

}  // namespace phalanx::server
