#include "match/journal.hpp"

#include <algorithm>
#include <utility>

#include "match/must.hpp"
#include "phalanx/proto/recovery.hpp"

namespace phalanx::server {

Journal::Journal(Context& context, const proto::Recovery* recovery)
    : context_(&context), recorder_(open_recorder(recovery)) {
  if (recovery != nullptr) {
    horizon_ = stored_horizon_ = recovery->horizon;
    is_finished_ = recovery->ending.has_value();
  }
  commit();
}

proto::Recorder Journal::open_recorder(const proto::Recovery* recovery) {
  return must(recovery == nullptr ? proto::Recorder::open(*this) : proto::Recorder::resume(*this, *recovery));
}

sim::Result<> Journal::append(std::string_view bytes) {
  context_->outbox.journal += bytes;
  written_ += bytes.size();
  return {};
}

void Journal::commit() {
  committed_ = written_;
  if (!is_stored()) waits_.push_back({written_, context_->now, horizon_});
}

void Journal::note(const v1::MatchNote& note) {
  if (is_finished_) return;
  remark(note);
  commit();
}

void Journal::remark(const v1::MatchNote& note) {
  if (!is_finished_) must(recorder_.note(note.SerializeAsString()));
}

void Journal::begin(proto::RecordingHeader header, const sim::Battle& battle) {
  must(recorder_.begin(std::move(header), battle));
  commit();
}

void Journal::promise(sim::Tick runs_on, const sim::Command& command, proto::CommandOrigin origin) {
  must(recorder_.promise(runs_on, command, origin));
  commit();
}

void Journal::finish(sim::Outcome outcome, std::string_view reason) {
  if (std::exchange(is_finished_, true)) return;
  must(recorder_.finish(outcome, reason));
  commit();
}

void Journal::record(const sim::Battle& battle, std::span<const sim::Command> commands,
                     const sim::TickReport& report, const proto::TickExtras& extras) {
  must(recorder_.record(battle, commands, report, extras));
}

void Journal::flush() {
  if (!is_finished_) must(recorder_.flush());
}

void Journal::keep_horizon_ahead(sim::Tick present, std::int32_t lead_ticks) {
  if (horizon_ - present > lead_ticks / 2) return;
  // With a write that is due anyway, so that those who follow the recording are never far behind.
  if (present - flushed_ >= 2 * lead_ticks) {
    flushed_ = present;
    flush();
  }
  horizon_ = present + lead_ticks;
  must(recorder_.horizon(horizon_));
  waits_.push_back({written_, context_->now, horizon_});
}

void Journal::draw_horizon_back(sim::Tick present) {
  if (is_finished_ || horizon_ <= present) return;
  horizon_ = present;
  stored_horizon_ = std::min(stored_horizon_, present);
  for (Wait& wait : waits_) wait.horizon = std::min(wait.horizon, present);
  must(recorder_.horizon(present));
}

void Journal::on_stored(std::size_t bytes) {
  sim::ensure(bytes <= written_ - stored_, "no more is stored than was written");
  stored_ += bytes;
  const auto unstored = std::ranges::upper_bound(waits_, stored_, {}, &Wait::mark);
  if (unstored != waits_.begin()) stored_horizon_ = std::prev(unstored)->horizon;
  waits_.erase(waits_.begin(), unstored);
}

std::optional<Time> Journal::waiting_since() const {
  return waits_.empty() ? std::nullopt : std::optional(waits_.front().since);
}

}  // namespace phalanx::server
