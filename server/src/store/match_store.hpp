#pragma once

#include <mutex>
#include <set>

#include "phalanx/proto/recovery.hpp"
#include "phalanx/server/match.hpp"
#include "store/markers.hpp"
#include "store/results.hpp"

namespace phalanx::server {

/// What is known of an unfinished match that this build cannot run.
struct Unrunnable {
  std::string cause;
  /// A build that goes on with the match adds to its recording, so until then it need not be read again.
  std::uint64_t recording_bytes = 0;
};

enum class IfUnrunnable : std::uint8_t { leave, end };

/// What came of trying to take over a match from the process that had it last.
struct Takeover {
  enum class Outcome : std::uint8_t { resumed, try_later, finished, never_created, needs_other_build };

  Outcome outcome = Outcome::try_later;
  /// What went wrong, if anything did. A match that another process holds is no fault.
  std::string fault;
  /// These two are set if the match was resumed.
  std::optional<Match> match;
  std::unique_ptr<File> recording;
  /// This much was cut off the recording's end.
  std::uint64_t torn_bytes = 0;
  /// This is set if the match needs another build.
  Unrunnable unrunnable;
};

/// Whether a recording may be a server's, of a match that has not ended. Only a server begins one with a
/// note.
inline bool looks_unfinished(const proto::Glance& glance) {
  return !glance.is_complete && (glance.first_note || glance.is_blank);
}

/// The files of all matches in one folder, which processes may share. A match gets its marker before its
/// recording, and its result before it loses the marker. Whoever holds the recording's lock owns the match.
/// Any thread may call the store, every call may block, and an id must be a valid match id.
class MatchStore {
 public:
  /// These are called on the caller's thread.
  struct Observer {
    std::function<void(const DiskError&)> on_failure = [](const DiskError&) {};
    std::function<void(const MatchResult&)> on_result = [](const MatchResult&) {};
    OnDamage on_damage = [](const Damage&) {};
  };

  MatchStore(FileSystem& files, std::filesystem::path folder, Observer observer)
      : files_(&files), folder_(std::move(folder)), observer_(std::move(observer)) {}

  /// Other servers give these addresses for the matches that are created or resumed here from now on.
  void advertise(ServerAddresses addresses) { markers_.advertise(std::move(addresses)); }

  /// Makes a new match's marker and its recording, which the caller then owns. The match would outlast a
  /// power cut from then on.
  DiskResult<std::unique_ptr<File>> create(const std::string& id, std::string_view first_bytes);
  /// Does so with the journal of a match that has just been made, and tells the match that it is stored.
  DiskResult<std::unique_ptr<File>> create(const std::string& id, Match& match, Time now);
  /// Resumes a match that has a marker and no owner, or else settles its files. `on_owned` is called before
  /// the slow part. A match that no build could resume gets a result that says so.
  Takeover take_over(const std::string& id, const sim::Registry& registry, const Limits& limits, Time now,
                     const std::function<void()>& on_owned, IfUnrunnable if_unrunnable = IfUnrunnable::leave);
  [[nodiscard]] bool put_result(const MatchResult& result);
  /// Gives up a match. One that is settled is never resumed, provided that its result is still there.
  void release(const std::string& id, std::unique_ptr<File> recording, bool is_settled);

  /// Tells the observer of a failure on a recording that the store has handed out.
  void report_failure(const DiskError& error) const { observer_.on_failure(error); }

  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] std::filesystem::path recording_path(const std::string& id) const;
  [[nodiscard]] bool has_recording(const std::string& id) const;
  [[nodiscard]] bool has_marker(const std::string& id) const;
  /// The result may be damaged.
  [[nodiscard]] bool has_result_file(const std::string& id) const;
  /// The valid ids that have a marker, sorted. An unfinished match that has lost its marker gets it back
  /// first.
  [[nodiscard]] DiskResult<std::vector<std::string>> unfinished();
  /// Whether `unfinished` would list any. This changes no file.
  [[nodiscard]] bool has_unfinished();
  [[nodiscard]] proto::Glance glance_at(const std::string& id) const;
  /// Whether the match has no owner, and this build cannot run it. This changes no file.
  [[nodiscard]] bool needs_other_build(const std::string& id, const sim::Registry& registry,
                                       const Limits& limits) const;
  /// Whether another process has gone on with the match since, or has ended it.
  [[nodiscard]] bool has_changed(const std::string& id, const Unrunnable& known) const;
  /// The addresses of the other process that owns the match. They are empty while nobody holds its lock.
  [[nodiscard]] ServerAddresses find_owner(const std::string& id) const;
  /// Whether another process has taken a match that the caller believes to be its own.
  [[nodiscard]] bool has_lost(const std::string& id) const;
  /// What to tell a client whose match is not in memory. `names` are matches that it may have meant.
  [[nodiscard]] Rejection explain_absence(const Arrival& arrival, std::span<const std::string> names,
                                          bool is_websocket = false) const;

  /// These two replay a recording, and throw nothing that a game's code threw.
  [[nodiscard]] sim::Result<Bytes> read_snapshot(const std::string& id, const SnapshotJob& job) const;
  /// Returns the name of the report's file.
  sim::Result<std::string> put_desync_report(const std::string& id, const DesyncJob& job);

 private:
  Takeover resume(const std::string& id, std::unique_ptr<File> recording, Resumed resumed);
  Takeover leave_for_other_build(const std::string& id, const File& recording, MatchResult lost);
  Takeover give_up(const std::string& id, MatchResult lost);
  Takeover clear_away(const std::string& id, const File& recording);
  /// Makes the recording and the names of a match outlast a power cut.
  DiskResult<> make_safe(const std::string& id, File& recording);
  /// The recordings among `names` that a server began, and that have no ending, no marker and no result.
  std::vector<std::string> find_unmarked(const std::vector<std::string>& names);
  void remove_marker(const std::string& id);
  /// Tells the observer of the failure, and returns it.
  [[nodiscard]] DiskError reported(DiskError error) const;

  FileSystem* files_;
  std::filesystem::path folder_;
  Observer observer_;
  Markers markers_{*files_, folder_};
  Results results_{*files_, folder_, observer_.on_damage};
  std::mutex dismissed_mutex_;
  /// These recordings have no marker and no result, and need neither. So each is read only once.
  std::set<std::string> dismissed_;
};

}  // namespace phalanx::server
