#pragma once

#include "phalanx/server/match.hpp"
#include "store/results.hpp"

namespace phalanx::server {

/// What came of trying to take over a match from the process that had it last.
struct Takeover {
  enum class Outcome : std::uint8_t { resumed, try_later, finished, never_created };

  Outcome outcome = Outcome::try_later;
  /// What went wrong, if anything did. A match that another process holds is no fault.
  std::string fault;
  /// These two are set if the match was resumed.
  std::optional<Match> match;
  std::unique_ptr<File> recording;
};

/// The files of all matches in one folder, which processes may share. A match gets its marker before its
/// recording, and its result before it loses the marker. Whoever holds the recording's lock owns the match.
/// Any thread may call the store, every call may block, and an id must be a valid match id.
class MatchStore {
 public:
  /// These are called on the caller's thread.
  struct Observer {
    std::function<void(const DiskError&)> on_failure = [](const DiskError&) {};
    std::function<void(const MatchResult&)> on_result = [](const MatchResult&) {};
  };

  MatchStore(FileSystem& files, std::filesystem::path folder, Observer observer)
      : files_(&files), folder_(std::move(folder)), observer_(std::move(observer)) {}

  /// Makes a new match's marker and its empty recording, which the caller then owns.
  DiskResult<std::unique_ptr<File>> create(const std::string& id);
  /// Resumes a match that has a marker and no owner, or else settles its files. `on_owned` is called before
  /// the slow part. A match that cannot be resumed gets a result that says so.
  Takeover take_over(const std::string& id, const sim::Registry& registry, const Limits& limits, Time now,
                     const std::function<void()>& on_owned);
  [[nodiscard]] bool put_result(const MatchResult& result);
  /// Gives up a match. One that is over must have its result stored, and is then never resumed.
  void release(const std::string& id, std::unique_ptr<File> recording, bool is_over);

  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] std::filesystem::path recording_path(const std::string& id) const;
  [[nodiscard]] bool has_recording(const std::string& id) const;
  [[nodiscard]] bool has_marker(const std::string& id) const;
  /// The valid ids that have a marker, sorted.
  [[nodiscard]] DiskResult<std::vector<std::string>> unfinished() const;
  /// What to tell a client whose match is not in memory. `names` are matches that it may have meant.
  [[nodiscard]] Rejection explain_absence(const std::string& id, std::span<const std::string> names) const;

  /// These two replay a recording, and throw nothing that a game's code threw.
  [[nodiscard]] sim::Result<Bytes> read_snapshot(const std::string& id, const SnapshotJob& job) const;
  /// Returns the name of the report's file.
  sim::Result<std::string> put_desync_report(const std::string& id, const DesyncJob& job);

 private:
  Takeover resume(const std::string& id, std::unique_ptr<File> recording, Resumed resumed);
  Takeover give_up(const std::string& id, MatchResult lost);
  void remove_marker(const std::string& id);
  /// Tells the observer of the failure, and returns it.
  [[nodiscard]] DiskError reported(DiskError error) const;

  FileSystem* files_;
  std::filesystem::path folder_;
  Observer observer_;
  Results results_{*files_, folder_};
};

}  // namespace phalanx::server
