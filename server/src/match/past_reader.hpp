#pragma once

#include <optional>
#include <string>
#include <vector>

#include "match/messages.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/proto/playback.hpp"

namespace phalanx::server {

/// One tick of a match's own recording.
struct PastTick {
  TickInput input;
  sim::TickReport report;
  std::string delta;
  std::uint64_t hash = 0;
};

/// Ticks that follow one another.
struct PastStretch {
  /// Only a reader's first stretch has these: the state that its ticks start from, and its hash.
  std::optional<sim::State> start;
  std::uint64_t start_hash = 0;
  std::vector<PastTick> ticks;
};

/// Reads a match's recording on another thread, each stretch from where the last one stopped. It belongs to
/// its job until that is delivered.
class PastReader final : private proto::Source {
 public:
  explicit PastReader(sim::Tick start) : start_(start) {}
  PastReader(const PastReader&) = delete;
  PastReader& operator=(const PastReader&) = delete;
  ~PastReader() override = default;

  /// Stops before `last` once the stretch is large. Throws if the recording cannot give a tick.
  void read_up_to(sim::Tick last, proto::Source& recording);
  PastStretch take() { return std::exchange(stretch_, {}); }

 private:
  // Each job opens the file anew, and the playback outlives them all.
  [[nodiscard]] std::uint64_t size() const override { return recording_->size(); }
  sim::Result<std::string> read(std::uint64_t offset, std::size_t bytes) override {
    return recording_->read(offset, bytes);
  }

  sim::Tick start_;
  proto::Source* recording_ = nullptr;
  std::optional<proto::Playback> playback_;
  std::optional<proto::DeltaEncoder> deltas_;
  PastStretch stretch_;
};

}  // namespace phalanx::server
