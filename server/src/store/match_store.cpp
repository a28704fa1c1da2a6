#include "store/match_store.hpp"

#include <algorithm>
#include <exception>

#include "store/layout.hpp"

namespace phalanx::server {
namespace {

template <class Job, class Value>
sim::Result<Value> replay(sim::Result<Value> (*work)(const Job&, proto::Source&), const Job& job,
                          const DiskResult<std::unique_ptr<File>>& recording) {
  // A client may be told this, and has no business with our paths.
  if (!recording) return sim::Error{"the recording cannot be opened"};
  try {
    return work(job, **recording);
  } catch (const std::exception& error) {
    return sim::Error{error.what()};
  }
}

}  // namespace

// The marker comes first, so that a crash leaves no recording without one. It is made again once the
// recording is ours, since until then another process may take it for a crash's leftover and remove it.
DiskResult<std::unique_ptr<File>> MatchStore::create(const std::string& id) {
  const std::filesystem::path marker = layout::file(folder_, id, layout::marker);
  if (const auto marked = files_->touch(marker); !marked) return reported(marked.error());
  auto recording = files_->open(recording_path(id), OpenMode::create_recording);
  if (!recording) return recording.error().is_taken() ? recording.error() : reported(recording.error());
  const DiskResult<> marked = has_marker(id) ? DiskResult<>() : files_->touch(marker);
  if (!marked) return reported(marked.error());
  return recording;
}

// The marker is checked with the recording in hand, since its last owner may have just finished the match.
Takeover MatchStore::take_over(const std::string& id, const sim::Registry& registry, const Limits& limits,
                               Time now, const std::function<void()>& on_owned) {
  auto recording = files_->open(recording_path(id), OpenMode::adopt_recording);
  if (recording.error().is_missing()) {
    if (!has_marker(id)) return {Takeover::Outcome::finished};
    // Holding an empty recording keeps out a process that is just now creating this match.
    recording = files_->open(recording_path(id), OpenMode::create_recording);
  }
  if (!recording) return {.fault = recording.error().is_taken() ? "" : recording.error().message};
  if (!has_marker(id)) return {Takeover::Outcome::finished};
  on_owned();
  Resumed resumed = Match::resume(**recording, registry, limits, now);
  return resume(id, *std::move(recording), std::move(resumed));
}

Takeover MatchStore::resume(const std::string& id, std::unique_ptr<File> recording, Resumed resumed) {
  if (resumed.error) return {.fault = resumed.error->message};
  if (resumed.lost) return give_up(id, *std::move(resumed.lost));
  if (!resumed.match) {
    remove_marker(id);
    const DiskResult<> removed = files_->remove(recording_path(id));
    return removed ? Takeover{Takeover::Outcome::never_created} : Takeover{.fault = removed.error().message};
  }
  if (const std::string found = resumed.match->view().id; found != id) {
    return give_up(id, {.reason = EndReason::cannot_resume,
                        .message = "the recording is that of the match " + sim::quote(found)});
  }
  if (const auto cut = recording->truncate(resumed.sound_bytes); !cut) return {.fault = cut.error().message};
  return {Takeover::Outcome::resumed, {}, std::move(resumed.match), std::move(recording)};
}

// A result that was stored before the crash is the true one, and stays.
Takeover MatchStore::give_up(const std::string& id, MatchResult lost) {
  const auto earlier = results_.get(id);
  if (!earlier) return {.fault = earlier.error().message};
  lost.id = id;
  if (!put_result(earlier->value_or(lost))) return {Takeover::Outcome::try_later};
  remove_marker(id);
  return {Takeover::Outcome::finished};
}

bool MatchStore::put_result(const MatchResult& result) {
  const DiskResult<> put = results_.put(result);
  put ? observer_.on_result(result) : observer_.on_failure(put.error());
  return put.has_value();
}

// The marker goes while the recording is still ours, so that no other process resumes a finished match.
void MatchStore::release(const std::string& id, std::unique_ptr<File> recording, bool is_over) {
  if (is_over) remove_marker(id);
  recording.reset();
}

std::filesystem::path MatchStore::recording_path(const std::string& id) const {
  return layout::file(folder_, id, layout::recording);
}

bool MatchStore::has_recording(const std::string& id) const { return files_->may_exist(recording_path(id)); }

bool MatchStore::has_marker(const std::string& id) const {
  return files_->may_exist(layout::file(folder_, id, layout::marker));
}

DiskResult<std::vector<std::string>> MatchStore::unfinished() const {
  auto ids = files_->list(folder_, layout::marker);
  if (!ids) return reported(ids.error());
  std::erase_if(*ids, std::not_fn(is_valid_match_id));
  std::ranges::sort(*ids);
  return ids;
}

// A match with both a result and a marker is still to show its last ticks to players who were cut off.
Rejection MatchStore::explain_absence(const std::string& id, std::span<const std::string> names) const {
  if (has_marker(id)) return reject_suspended_match();
  const auto result = results_.get(id);
  if (!result) return reject_suspended_match();
  if (const std::optional<MatchResult>& known = *result) return reject_finished_match(*known);
  return reject_unknown_match(id, names);
}

sim::Result<Bytes> MatchStore::read_snapshot(const std::string& id, const SnapshotJob& job) const {
  return replay(rebuild_snapshot, job, files_->open(recording_path(id), OpenMode::read));
}

sim::Result<std::string> MatchStore::put_desync_report(const std::string& id, const DesyncJob& job) {
  std::string name = std::string(id)
                         .append(layout::report_start)
                         .append(std::to_string(job.number))
                         .append(layout::report_end);
  const auto report = replay(describe_desync, job, files_->open(recording_path(id), OpenMode::read));
  const DiskResult<> written = report ? files_->replace(folder_ / name, *report) : DiskResult<>();
  if (report && written) return name;
  return sim::Error{"cannot write " + name + ": " +
                    (report ? reported(written.error()).message : report.error().message)};
}

void MatchStore::remove_marker(const std::string& id) {
  const DiskResult<> removed = files_->remove(layout::file(folder_, id, layout::marker));
  if (!removed) observer_.on_failure(removed.error());
}

DiskError MatchStore::reported(DiskError error) const {
  observer_.on_failure(error);
  return error;
}

}  // namespace phalanx::server
