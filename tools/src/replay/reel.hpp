#pragma once

#include <optional>
#include <string>

#include "commands.hpp"
#include "phalanx/content/blueprint.hpp"
#include "phalanx/proto/playback.hpp"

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

/// By its extension.
bool names_recording(const std::filesystem::path& file);
proto::FileSource open_recording(const std::string& file);

/// A recording's file, open at some tick. A cut is an end like any other, and every other fault throws.
class Reel {
 public:
  Reel(std::string file, const sim::Registry& registry, sim::Tick start = {});
  Reel(const Reel&) = delete;
  Reel& operator=(const Reel&) = delete;

  void seek(sim::Tick tick);
  /// It plays only what follows the last keyframe.
  void seek_end();
  /// False at the end, where it stays on the last tick.
  bool step();

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::uint64_t bytes() const { return source_.size(); }
  [[nodiscard]] const proto::RecordingHeader& header() const { return *playback_.header(); }
  [[nodiscard]] const sim::Catalog& catalog() const { return header().catalog; }
  [[nodiscard]] const proto::Playback* operator->() const { return &playback_; }

  /// These two hold once it has come to the end.
  [[nodiscard]] bool is_cut() const { return playback_.fault().has_value(); }
  [[nodiscard]] const std::optional<proto::RecordedEnding>& ending() const { return playback_.ending(); }

  /// False if the recording has none and this build cannot work them out.
  [[nodiscard]] bool has_events() const;
  void require_events() const;

 private:
  [[noreturn]] void fail() const;

  std::string file_;
  const sim::Registry* registry_;
  proto::FileSource source_;
  proto::Playback playback_;
};

/// The rules and the set-up that a recording began with, and no commands yet.
content::Blueprint blueprint_of(const proto::RecordingHeader& header);

/// Adds the commands of the tick that the reel is on.
void add_commands(const Reel& reel, content::Blueprint& blueprint);

}  // namespace phalanx::tools
