#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "failure.hpp"
#include "phalanx/content/blueprint.hpp"
#include "phalanx/proto/playback.hpp"
#include "viewpoint.hpp"

namespace phalanx::tools {

Exit exit_for_fault(proto::FaultKind kind);

/// A recording that a command cannot go on with.
class RecordingFailure : public Failure {
 public:
  RecordingFailure(Exit exit, const std::string& message, proto::Fault fault)
      : Failure(exit, message), fault_(std::move(fault)) {}
  [[nodiscard]] const proto::Fault& fault() const { return fault_; }

 private:
  proto::Fault fault_;
};

/// Goes by the file's extension.
bool names_recording(const std::filesystem::path& file);
proto::FileSource open_recording(const std::string& file);

/// A recording's file, open at some tick. For `seek`, `seek_end` and `step` a cut is an end like any other,
/// and every other fault throws. The viewer outlives faults and follows a growing file, so it uses
/// `try_seek`.
class RecordingFile {
 public:
  RecordingFile(std::string file, const sim::Registry& registry, sim::Tick start = {});
  /// Opens nothing until `try_seek`, since a match that has yet to begin has no header.
  static RecordingFile unopened(std::string file, const sim::Registry& registry) {
    return {std::move(file), &registry, std::nullopt};
  }
  /// Gives another, unopened reader of the same recording, for another thread.
  [[nodiscard]] RecordingFile fork() const { return {file_, registry_, identity_}; }

  /// From now on `->` gives this team's view, or with 0 everything. It fails if there is no such view.
  void look_as(std::int32_t team);

  void seek(sim::Tick tick);
  /// Plays only what follows the last keyframe.
  void seek_end();
  /// Returns false at the end, and then stays on the last tick.
  bool step();

  /// First opens the file again if its length has changed. Nothing means success.
  [[nodiscard]] std::optional<proto::Fault> try_seek(std::int32_t tick);
  /// Finds the last tick that a seek reaches, without reading the whole file.
  [[nodiscard]] std::optional<std::int32_t> find_last_tick();
  [[nodiscard]] bool has_changed_size() const;
  /// Says whether a server's marker shows that the match has not ended.
  [[nodiscard]] bool is_marked_running() const;

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::filesystem::path path() const { return file_; }
  [[nodiscard]] const sim::Registry& registry() const { return *registry_; }
  /// The calls below hold after a seek that succeeded.
  [[nodiscard]] proto::Source& source() const { return *source_; }
  [[nodiscard]] std::uint64_t bytes() const { return source_->size(); }
  [[nodiscard]] const proto::RecordingHeader& header() const { return *playback_->header(); }
  [[nodiscard]] const sim::Catalog& catalog() const { return header().catalog; }
  [[nodiscard]] proto::Playback& playback() { return *playback_; }
  [[nodiscard]] const Viewpoint& viewpoint() const { return viewpoint_; }
  [[nodiscard]] const Viewpoint* operator->() const { return &viewpoint_; }

  /// These two hold once the playback has come to the end.
  [[nodiscard]] bool is_cut() const { return playback_->fault().has_value(); }
  [[nodiscard]] const std::optional<proto::RecordedEnding>& ending() const { return playback_->ending(); }

  /// Returns false if the recording has no events and this build cannot work them out.
  [[nodiscard]] bool has_events() const;
  void require_events() const;

 private:
  RecordingFile(std::string file, const sim::Registry* registry, std::optional<std::uint64_t> identity)
      : file_(std::move(file)), registry_(registry), identity_(identity) {}

  std::optional<proto::Fault> reopen();
  [[noreturn]] void fail() const;

  std::string file_;
  const sim::Registry* registry_;
  std::unique_ptr<proto::FileSource> source_;
  std::unique_ptr<proto::Playback> playback_;
  Viewpoint viewpoint_;
  /// This hash of the header shows when another match has been recorded over this one.
  std::optional<std::uint64_t> identity_;
};

/// The rules and the set-up that a recording began with, and no commands yet.
content::Blueprint blueprint_of(const proto::RecordingHeader& header);

/// Adds the commands of the tick that the recording is on.
void add_commands(const RecordingFile& recording, content::Blueprint& blueprint);

}  // namespace phalanx::tools
