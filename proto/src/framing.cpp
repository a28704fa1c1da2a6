#include "phalanx/proto/framing.hpp"

#include <utility>

#include "phalanx/v1/part.pb.h"

namespace phalanx::proto {

void append_frame(std::string& out, std::string_view payload) {
  if (out.empty()) out.reserve(payload.size() + 5);
  std::size_t length = payload.size();
  for (; length >= 0x80; length >>= 7U) out.push_back(static_cast<char>(length | 0x80U));
  out.push_back(static_cast<char>(length));
  out += payload;
}

void FrameReader::feed(std::string_view bytes) {
  if (refusal_) return;
  buffer_.erase(0, std::exchange(taken_bytes_, 0));
  buffer_ += bytes;
}

sim::Result<std::optional<std::string_view>> FrameReader::next() {
  constexpr std::size_t max_length_bytes = 5;
  using Payload = std::optional<std::string_view>;

  if (refusal_) return *refusal_;
  const std::string_view rest = std::string_view(buffer_).substr(taken_bytes_);
  std::uint64_t length = 0;
  std::size_t length_bytes = 0;
  for (bool more = true; more;) {
    if (length_bytes == max_length_bytes) return refuse("malformed frame: its length takes over 5 bytes");
    if (length_bytes == rest.size()) return Payload();
    const auto byte = static_cast<std::uint8_t>(rest[length_bytes]);
    length |= std::uint64_t{byte & 0x7fU} << (7 * length_bytes++);
    more = byte >= 0x80;
    if (length > max_frame_bytes_)
      return refuse("oversized frame: the limit is " + std::to_string(max_frame_bytes_) + " bytes");
  }
  if (rest.size() - length_bytes < length) return Payload();
  taken_bytes_ += length_bytes + length;
  return Payload(rest.substr(length_bytes, length));
}

sim::Error FrameReader::refuse(std::string why) { return refusal_.emplace(sim::Error{std::move(why)}); }

std::vector<v1::Part> split_into_parts(std::string_view message, std::size_t max_frame_bytes) {
  sim::ensure(max_frame_bytes > part_overhead_bytes, "a frame has room for a part");
  const std::size_t part_bytes = max_frame_bytes - part_overhead_bytes;
  std::vector<v1::Part> parts;
  for (std::size_t offset = 0; offset < message.size(); offset += part_bytes) {
    v1::Part& part = parts.emplace_back();
    part.set_total_bytes(message.size());
    part.mutable_data()->assign(message.substr(offset, part_bytes));
  }
  return parts;
}

sim::Result<std::optional<std::string>> PartJoiner::add(const v1::Part& part) {
  using Whole = std::optional<std::string>;

  if (part.total_bytes() > max_message_bytes_) {
    return sim::Error{"oversized message: " + std::to_string(part.total_bytes()) + " bytes; the limit is " +
                      std::to_string(max_message_bytes_)};
  }
  if (joined_.empty()) total_bytes_ = part.total_bytes();
  if (part.total_bytes() != total_bytes_) return sim::Error{"malformed part: it is of another message"};
  if (part.data().empty()) return sim::Error{"malformed part: it is empty"};
  if (part.data().size() > total_bytes_ - joined_.size())
    return sim::Error{"malformed part: it runs past the end of its message"};
  joined_ += part.data();
  return joined_.size() == total_bytes_ ? Whole(std::exchange(joined_, {})) : Whole();
}

}  // namespace phalanx::proto
