#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/result.hpp"

namespace phalanx::v1 {
class Part;
}

namespace phalanx::proto {

inline constexpr std::size_t default_max_frame_bytes = std::size_t{1} << 20U;
/// This limit holds for a message in parts, and for one that was compressed.
inline constexpr std::size_t default_max_message_bytes = std::size_t{1} << 30U;

/// Appends the payload's length as a varint, and then the payload.
void append_frame(std::string& out, std::string_view payload);

/// Cuts a stream into frames, however its bytes arrive. It holds only bytes that it was fed.
class FrameReader {
 public:
  explicit FrameReader(std::size_t max_frame_bytes = default_max_frame_bytes)
      : max_frame_bytes_(max_frame_bytes) {}

  /// The new limit holds from the next frame on.
  void set_max_frame_bytes(std::size_t bytes) { max_frame_bytes_ = bytes; }
  void feed(std::string_view bytes);
  /// The next payload, which holds until the next `feed`; nothing if it has not all come. An oversized
  /// or malformed length is an error as soon as it shows, and for good.
  sim::Result<std::optional<std::string_view>> next();

  /// Bytes that were fed and not yet given out.
  [[nodiscard]] std::size_t buffered_bytes() const { return buffer_.size() - taken_bytes_; }

 private:
  sim::Error refuse(std::string why);

  std::size_t max_frame_bytes_;
  std::string buffer_;
  std::size_t taken_bytes_ = 0;
  std::optional<sim::Error> refusal_;
};

/// What a part leaves free in its frame, for its own fields and the message around it.
inline constexpr std::size_t part_overhead_bytes = 32;

/// Cuts an encoded message into parts that each fit a frame. Include "phalanx/v1/part.pb.h" to call it.
std::vector<v1::Part> split_into_parts(std::string_view message,
                                       std::size_t max_frame_bytes = default_max_frame_bytes);

/// Puts parts together again. It grows with the bytes that come, and not with the size that they claim.
class PartJoiner {
 public:
  explicit PartJoiner(std::size_t max_message_bytes = default_max_message_bytes)
      : max_message_bytes_(max_message_bytes) {}

  /// The whole message once this was its last part, and otherwise nothing.
  sim::Result<std::optional<std::string>> add(const v1::Part& part);

 private:
  std::size_t max_message_bytes_;
  std::uint64_t total_bytes_ = 0;
  std::string joined_;
};

}  // namespace phalanx::proto
