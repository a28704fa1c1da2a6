#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "phalanx/proto/playback.hpp"

namespace phalanx::tools::view {

/// A playback of a file that may still be growing.
class Tape {
 public:
  Tape(std::filesystem::path path, const sim::Registry& registry)
      : path_(std::move(path)), registry_(&registry) {}

  /// Another reader of the same recording, for another thread.
  [[nodiscard]] Tape fork() const;

  /// First opens the file again if its length has changed. Nothing means success.
  [[nodiscard]] std::optional<proto::Fault> seek(std::int32_t tick);
  [[nodiscard]] bool has_changed_size() const;
  /// The last tick that a seek reaches, found without reading the whole file.
  [[nodiscard]] std::optional<std::int32_t> find_last_tick();
  /// Whether a server's marker says that the match has not ended.
  [[nodiscard]] bool is_marked_running() const;
  /// Whether ticks have events, recorded or simulated.
  [[nodiscard]] bool gives_events() const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// These hold after a seek that succeeded.
  [[nodiscard]] proto::Playback& playback() { return *playback_; }
  [[nodiscard]] const proto::RecordingHeader& header() const { return *playback_->header(); }

 private:
  std::optional<proto::Fault> reopen();

  std::filesystem::path path_;
  const sim::Registry* registry_;
  std::unique_ptr<proto::FileSource> source_;
  std::unique_ptr<proto::Playback> playback_;
  /// Of the header, to notice another match recorded over this one.
  std::optional<std::uint64_t> identity_;
};

/// A column that reads as zeros if the state lacks it, as another release's recording may.
class Cells {
 public:
  Cells(const sim::State& state, std::string_view table, std::string_view name)
      : cells_(state.column(table, name)) {}

  [[nodiscard]] std::size_t rows() const { return cells_.size(); }
  sim::Cell operator[](std::size_t row) const { return row < cells_.size() ? cells_[row] : 0; }

 private:
  std::span<const sim::Cell> cells_;
};

}  // namespace phalanx::tools::view
