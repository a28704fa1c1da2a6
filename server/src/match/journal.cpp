#include "match/journal.hpp"

#include <algorithm>
#include <utility>

#include "phalanx/proto/recovery.hpp"

namespace phalanx::server {

Journal::Journal(Context& context, const proto::Recovery* recovery)
    : context_(&context),
      recorder_(value_or_throw(recovery == nullptr ? proto::Recorder::open(*this)
                                                   : proto::Recorder::resume(*this, *recovery))) {
  if (recovery != nullptr) {
    horizon_ = stored_horizon_ = recovery->horizon;
    is_finished_ = recovery->ending.has_value();
  }
  commit();
}

sim::Result<> Journal::append(std::string_view bytes) {
  context_->outbox.journal += bytes;
  written_ += bytes.size();
  return {};
}

void Journal::commit() {
  committed_ = written_;
  if (!is_stored()) pending_.push_back({written_, context_->now, horizon_});
}

void Journal::note(const v1::MatchNote& note) {
  if (is_finished_) return;
  note_without_commit(note);
  commit();
}

void Journal::note_without_commit(const v1::MatchNote& note) {
  if (!is_finished_) value_or_throw(recorder_.note(note.SerializeAsString()));
}

void Journal::begin(proto::RecordingHeader header, const sim::Battle& battle) {
  value_or_throw(recorder_.begin(std::move(header), battle));
  commit();
}

void Journal::begin(proto::RecordingHeader header, const sim::State& state, std::uint64_t hash) {
  value_or_throw(recorder_.begin(std::move(header), state, hash));
  commit();
}

void Journal::promise(sim::Tick runs_on, const sim::Command& command, proto::CommandOrigin origin) {
  value_or_throw(recorder_.promise(runs_on, command, origin));
  commit();
}

void Journal::finish(sim::Outcome outcome, std::string_view reason) {
  if (std::exchange(is_finished_, true)) return;
  value_or_throw(recorder_.finish(outcome, reason));
  commit();
}

void Journal::flush() {
  if (!is_finished_) value_or_throw(recorder_.flush());
}

void Journal::keep_horizon_ahead(sim::Tick present, std::int32_t lead_ticks, bool has_fog) {
  // A write costs far more than its bytes, so the horizon goes early if it can go with another. But
  // clients can see where a restart or a stall leaves them, which must not tell of an unseen enemy's orders.
  const bool goes_early = !has_fog && !context_->outbox.journal.empty();
  if (horizon_ - present > (goes_early ? lead_ticks * 7 / 8 : lead_ticks / 2)) return;
  // Ticks are flushed with a write that is due anyway, so that the recording's readers are never far behind.
  if (present - flushed_ >= 2 * lead_ticks) {
    flushed_ = present;
    flush();
  }
  horizon_ = present + lead_ticks;
  value_or_throw(recorder_.horizon(horizon_));
  pending_.push_back({written_, context_->now, horizon_});
}

void Journal::draw_horizon_back(sim::Tick present) {
  if (is_finished_ || horizon_ <= present) return;
  horizon_ = present;
  stored_horizon_ = std::min(stored_horizon_, present);
  for (PendingWrite& write : pending_) write.horizon = std::min(write.horizon, present);
  value_or_throw(recorder_.horizon(present));
}

void Journal::on_taken(Time now) {
  const JournalOffset taken_before = written_ - context_->outbox.journal.size();
  for (auto write = pending_.rbegin(); write != pending_.rend() && write->end > taken_before; ++write)
    write->since = std::max(write->since, now);
}

void Journal::on_stored(std::size_t bytes) {
  sim::ensure(bytes <= written_ - stored_, "no more is stored than was written");
  stored_ += bytes;
  const auto unstored = std::ranges::upper_bound(pending_, stored_, {}, &PendingWrite::end);
  if (unstored != pending_.begin()) stored_horizon_ = std::prev(unstored)->horizon;
  pending_.erase(pending_.begin(), unstored);
}

std::optional<Time> Journal::waiting_since() const {
  const bool is_with_the_disk =
      !pending_.empty() && pending_.front().end <= written_ - context_->outbox.journal.size();
  return !is_with_the_disk ? std::nullopt : std::optional(pending_.front().since);
}

}  // namespace phalanx::server
