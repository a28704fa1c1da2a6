#include "shell/transport.hpp"

#include <algorithm>

namespace phalanx::server {

void PeerQueue::take(std::size_t bytes) {
  total_taken_bytes += bytes;
  offset += bytes;
  for (; !messages.empty() && offset >= messages.front()->size(); messages.pop_front())
    offset -= messages.front()->size();
}

std::optional<std::size_t> PlainTransport::encode(PeerQueue& queue, bool /*is_closing*/, Buffers room) {
  const std::size_t count = std::min(queue.messages.size(), room.size());
  for (std::size_t i = 0; i < count; ++i) room[i] = boost::asio::buffer(*queue.messages[i]);
  room[0] += queue.offset;
  return count;
}

}  // namespace phalanx::server
