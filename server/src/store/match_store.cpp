#include "store/match_store.hpp"

#include <algorithm>
#include <exception>

#include "match/spec_note.hpp"
#include "store/layout.hpp"
#include "store/result_file.hpp"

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
DiskResult<std::unique_ptr<File>> MatchStore::create(const std::string& id, std::string_view first_bytes) {
  if (const auto marked = markers_.touch(id); !marked) return reported(marked.error());
  auto recording = files_->open(recording_path(id), OpenMode::create_recording);
  if (!recording) return recording.error().is_taken() ? recording.error() : reported(recording.error());
  DiskResult<> stored = markers_.touch(id);
  if (stored) stored = (*recording)->write(0, first_bytes);
  if (stored) stored = make_safe(id, **recording);
  if (stored) {
    // This must not fail the creation: a part of the line could outlast the clearing up, and a match that
    // never was count as lost.
    std::ignore = markers_.sign(id);
    return recording;
  }
  // The caller is told that there is no match, so none may be found later.
  remove_marker(id);
  std::ignore = files_->remove(recording_path(id));
  return reported(stored.error());
}

DiskResult<std::unique_ptr<File>> MatchStore::create(const std::string& id, Match& match, Time now) {
  const std::string first_bytes = match.take_outbox(now).journal;
  auto recording = create(id, first_bytes);
  if (recording) match.stored(first_bytes.size(), now);
  return recording;
}

DiskResult<> MatchStore::make_safe(const std::string& id, File& recording) {
  const DiskResult<> synced = recording.sync();
  return synced ? markers_.make_safe(id) : synced;
}

// The marker is checked with the recording in hand, since its last owner may have just finished the match.
Takeover MatchStore::take_over(const std::string& id, const sim::Registry& registry, const Limits& limits,
                               Time now, const std::function<void()>& on_owned, IfUnrunnable if_unrunnable) {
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
  if (resumed.lost && resumed.needs_other_build && if_unrunnable == IfUnrunnable::leave)
    return leave_for_other_build(id, **recording, *std::move(resumed.lost));
  return resume(id, *std::move(recording), std::move(resumed));
}

// A match that has its result needs no build any more.
Takeover MatchStore::leave_for_other_build(const std::string& id, const File& recording, MatchResult lost) {
  const auto earlier = load_result(*files_, folder_, id, true);
  if (!earlier) return {.fault = earlier.error().message};
  if (earlier->state == StoredResult::State::whole) return give_up(id, std::move(lost));
  return {.outcome = Takeover::Outcome::needs_other_build,
          .unrunnable = {std::move(lost.message), recording.size()}};
}

Takeover MatchStore::resume(const std::string& id, std::unique_ptr<File> recording, Resumed resumed) {
  if (resumed.error) return {.fault = resumed.error->message};
  if (resumed.lost) return give_up(id, *std::move(resumed.lost));
  if (!resumed.match) return clear_away(id, *recording);
  if (const std::string found = resumed.match->view().id; found != id)
    return give_up(id, {.message = "the recording is that of the match " + sim::quote(found)});
  const std::uint64_t torn_bytes = recording->size() - resumed.sound_bytes;
  // A match that has a result has ended, so a recording that has lost its end must not be played on.
  if (has_result_file(id)) {
    const proto::Glance glance = proto::glance_at(*recording);
    if (glance.error) return {.fault = glance.error->message};
    if (!glance.is_complete || torn_bytes > 0)
      return give_up(id, {.message = "the recording has lost its end"});
  }
  // The last owner may have died before a sync, and the match is about to rest on what that one wrote.
  DiskResult<> ready = recording->truncate(resumed.sound_bytes);
  if (ready) ready = make_safe(id, *recording);
  if (ready) ready = markers_.sign(id);
  if (!ready) return {.fault = ready.error().message};
  return {Takeover::Outcome::resumed, {}, std::move(resumed.match), std::move(recording), torn_bytes};
}

// The recording holds nothing that a match could be made from.
Takeover MatchStore::clear_away(const std::string& id, const File& recording) {
  Takeover takeover{Takeover::Outcome::never_created};
  if (markers_.is_signed(id) || has_result_file(id)) {
    takeover = give_up(id, {.message = "the recording is missing, empty or wiped"});
    if (takeover.outcome != Takeover::Outcome::finished) return takeover;
    observer_.on_damage({Damage::Kind::recording, id, "its recording is missing, empty or wiped"});
    if (recording.size() > 0) return takeover;
  } else {
    remove_marker(id);
  }
  const DiskResult<> removed = files_->remove(recording_path(id));
  return removed ? std::move(takeover) : Takeover{.fault = removed.error().message};
}

// A result that was stored before is the true one, and stays unless it is damaged too.
Takeover MatchStore::give_up(const std::string& id, MatchResult lost) {
  const auto earlier = load_result(*files_, folder_, id, true);
  if (!earlier) return {.fault = earlier.error().message};
  lost.id = id;
  lost.reason = EndReason::cannot_resume;
  if (earlier->state == StoredResult::State::damaged) {
    const auto summary = load_result(*files_, folder_, id, false);
    if (!summary) return {.fault = summary.error().message};
    lost.message = "its result is damaged, and cannot be made again: " + lost.message;
    // The summary has a checksum of its own, so the winner outlasts damage to the units.
    if (summary->state == StoredResult::State::whole) {
      lost = summary->result;
      lost.message = "the list of its units was lost to damage";
    }
  }
  if (!put_result(earlier->state == StoredResult::State::whole ? earlier->result : lost))
    return {Takeover::Outcome::try_later};
  remove_marker(id);
  return {Takeover::Outcome::finished};
}

bool MatchStore::put_result(const MatchResult& result) {
  const DiskResult<> put = results_.put(result);
  put ? observer_.on_result(result) : observer_.on_failure(put.error());
  return put.has_value();
}

// The marker goes while the recording is still ours, so that no other process resumes a finished match.
void MatchStore::release(const std::string& id, std::unique_ptr<File> recording, bool is_settled) {
  // A page may have passed over a result that was damaged meanwhile, trusting the marker to bring it back.
  const auto stored = is_settled && !has_lost(id) ? load_result(*files_, folder_, id, false) : StoredResult{};
  if (stored && stored->state == StoredResult::State::whole) remove_marker(id);
  recording.reset();
}

std::filesystem::path MatchStore::recording_path(const std::string& id) const {
  return layout::file(folder_, id, layout::recording);
}

bool MatchStore::has_recording(const std::string& id) const { return files_->may_exist(recording_path(id)); }

bool MatchStore::has_marker(const std::string& id) const { return server::has_marker(*files_, folder_, id); }

bool MatchStore::has_result_file(const std::string& id) const {
  return files_->may_exist(layout::file(folder_, id, layout::result));
}

proto::Glance MatchStore::glance_at(const std::string& id) const {
  const auto recording = files_->open(recording_path(id), OpenMode::read);
  if (!recording) return {.error = sim::Error{recording.error().message}};
  return proto::glance_at(**recording);
}

bool MatchStore::needs_other_build(const std::string& id, const sim::Registry& registry,
                                   const Limits& limits) const {
  const auto recording = files_->open(recording_path(id), OpenMode::adopt_recording);
  return recording && Match::resume(**recording, registry, limits, {}).needs_other_build;
}

bool MatchStore::has_changed(const std::string& id, const Unrunnable& known) const {
  if (!has_marker(id)) return true;
  const auto recording = files_->open(recording_path(id), OpenMode::read);
  return recording ? (*recording)->size() != known.recording_bytes : recording.error().is_missing();
}

// A marker outlives its signer, so only the lock shows that the match has an owner.
ServerAddresses MatchStore::find_owner(const std::string& id) const {
  const std::optional<ServerAddresses> signer = markers_.other_signer(id);
  if (!signer || !files_->open(recording_path(id), OpenMode::adopt_recording).error().is_taken()) return {};
  return *signer;
}

bool MatchStore::has_lost(const std::string& id) const {
  return markers_.other_signer(id) || (!has_marker(id) && has_result_file(id));
}

std::vector<std::string> MatchStore::find_unmarked(const std::vector<std::string>& names) {
  std::set<std::string> ids = layout::ids_with(layout::recording, names);
  for (const std::string_view suffix : {layout::marker, layout::first_release_marker, layout::result}) {
    for (const std::string& id : layout::ids_with(suffix, names)) ids.erase(id);
  }
  const std::scoped_lock lock(dismissed_mutex_);
  std::erase_if(dismissed_, [&](const std::string& id) { return !ids.contains(id); });
  std::vector<std::string> unmarked;
  for (const std::string& id : ids) {
    // A listing is no snapshot. The marker is looked at first, since it goes only once there is a result.
    if (dismissed_.contains(id) || has_marker(id) || has_result_file(id)) continue;
    const proto::Glance glance = glance_at(id);
    // A blank file that is locked has only just been made, and not by a server, which makes the marker first.
    if (glance.error || (glance.is_blank && !files_->open(recording_path(id), OpenMode::adopt_recording)))
      continue;
    // A copy of a live recording under another name is no match of its own.
    if (looks_unfinished(glance) && !names_other_match(glance.first_note.value_or(""), id)) {
      unmarked.push_back(id);
    } else {
      dismissed_.insert(id);
    }
  }
  return unmarked;
}

DiskResult<std::vector<std::string>> MatchStore::unfinished() {
  const auto names = files_->list(folder_);
  if (!names) return reported(names.error());
  std::set<std::string> ids = ids_with_markers(*names);
  for (const std::string& id : find_unmarked(*names)) {
    if (const auto marked = markers_.touch(id); !marked) {
      observer_.on_failure(marked.error());
      continue;
    }
    observer_.on_damage(
        {Damage::Kind::marker, id, "it is unfinished and had lost its marker, which is back"});
    ids.insert(id);
  }
  return std::vector(ids.begin(), ids.end());
}

bool MatchStore::has_unfinished() {
  const auto names = files_->list(folder_);
  return names && (!ids_with_markers(*names).empty() || !find_unmarked(*names).empty());
}

// A match with both a result and a marker is still to show its last ticks to players who were cut off.
Rejection MatchStore::explain_absence(const Arrival& arrival, std::span<const std::string> names,
                                      bool is_websocket) const {
  const std::string& id = arrival.match;
  if (has_marker(id)) {
    const ServerAddresses owner = find_owner(id);
    return reject_match_elsewhere(is_websocket ? owner.websocket : owner.game);
  }
  const auto result = results_.get(id);
  if (!result) return reject_suspended_match();
  if (const std::optional<MatchResult>& known = *result) return reject_finished_match(*known, arrival);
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
  const DiskResult<> removed = markers_.remove(id);
  if (!removed) observer_.on_failure(removed.error());
}

DiskError MatchStore::reported(DiskError error) const {
  observer_.on_failure(error);
  return error;
}

}  // namespace phalanx::server
