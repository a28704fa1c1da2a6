#include "inbox.hpp"

#include <limits>
#include <utility>

#include "phalanx/proto/compression.hpp"

namespace phalanx::client {
namespace {

constexpr std::size_t held_overhead_bytes = sizeof(std::string) + 2 * sizeof(void*);

bool parse_into(v1::ServerMessage& message, std::string_view bytes) {
  return std::cmp_less_equal(bytes.size(), std::numeric_limits<int>::max()) &&
         message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

}  // namespace

sim::Result<std::optional<v1::ServerMessage>> Inbox::next() {
  while (true) {
    const auto frame = frames_.next();
    if (!frame) return frame.error();
    const std::optional<std::string_view>& payload = *frame;
    if (!payload) return {};
    auto message = unwrap(*payload);
    if (!message || message->has_value()) return message;
  }
}

sim::Result<> Inbox::hold(const v1::ServerMessage& message) {
  held_bytes_ += held_overhead_bytes + held_.emplace_back(message.SerializeAsString()).size();
  if (held_bytes_ <= max_held_bytes_) return {};
  return sim::Error{"no snapshot came within " + std::to_string(max_held_bytes_) + " bytes of later ticks"};
}

sim::Result<std::optional<v1::ServerMessage>> Inbox::take_held() {
  auto message = unwrap(held_.front());
  held_bytes_ -= held_overhead_bytes + held_.front().size();
  held_.pop_front();
  return message;
}

sim::Result<std::optional<v1::ServerMessage>> Inbox::unwrap(std::string_view frame) {
  v1::ServerMessage message;
  if (!parse_into(message, frame)) return sim::Error{"a frame does not parse"};
  if (message.has_part()) {
    const auto joined = parts_.add(message.part());
    if (!joined) return joined.error();
    const std::optional<std::string>& complete = *joined;
    if (!complete) return {};
    if (!parse_into(message, *complete)) return sim::Error{"a message in parts does not parse"};
  }
  if (message.has_zstd()) {
    const auto plain = proto::decompress(message.zstd(), max_message_bytes_);
    if (!plain) return plain.error();
    if (!parse_into(message, *plain)) return sim::Error{"a compressed message does not parse"};
  }
  if (message.has_part() || message.has_zstd()) return sim::Error{"a message is wrapped too deeply"};
  return std::optional(std::move(message));
}

}  // namespace phalanx::client
