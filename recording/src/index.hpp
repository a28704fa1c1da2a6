#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "chunk.hpp"
#include "phalanx/proto/recording.hpp"

/// The index chunks: one stands before each keyframe and points back at others. Reading throws Stop.
namespace phalanx::proto {

std::string encode_index(const KeyframeTrail& earlier);
std::vector<KeyframePlace> read_index(Source& source, const Chunk& chunk);
/// The offset of the last index.
std::uint64_t read_trailer(Source& source, const Chunk& chunk);

/// Finds keyframes from the end of the file. The latest takes the same few reads at any age, and the rest
/// a number that grows with the logarithm of how far back they lie.
class KeyframeFinder {
 public:
  KeyframeFinder() = default;
  KeyframeFinder(Source& source, std::uint64_t first_index_offset)
      : source_(&source), first_offset_(first_index_offset) {}

  /// The last keyframe at or before a tick. With none, where the first should be: reading there tells why.
  KeyframePlace find(sim::Tick tick);

 private:
  [[nodiscard]] std::optional<Chunk> index_by_trailer() const;
  [[nodiscard]] std::optional<Chunk> index_by_searching(sim::Tick latest) const;
  [[nodiscard]] KeyframePlace follow_back(Chunk index, sim::Tick tick) const;

  Source* source_ = nullptr;
  std::uint64_t first_offset_ = 0;
  std::optional<Chunk> last_index_;
};

}  // namespace phalanx::proto
