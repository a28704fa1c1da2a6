#include "shell/websocket_writer.hpp"

#include <algorithm>

namespace phalanx::server {
namespace {

constexpr char binary_message = '\x82';
constexpr char close_message = '\x88';
/// Every refusal is smaller, and a snapshot should not be kept in memory.
constexpr std::size_t most_remembered_bytes = 4096;

void append_big_endian(std::string& out, std::uint64_t value, unsigned bytes) {
  while (bytes-- > 0) out.push_back(static_cast<char>(value >> (8 * bytes)));
}

std::string websocket_header(char kind, std::size_t payload_bytes) {
  std::string header(1, kind);
  if (payload_bytes < 126) {
    append_big_endian(header, payload_bytes, 1);
  } else {
    const bool is_long = payload_bytes > 0xffff;
    header.push_back(is_long ? '\x7f' : '\x7e');
    append_big_endian(header, payload_bytes, is_long ? 8 : 2);
  }
  return header;
}

/// Takes the first frame off `frames`, which the server has made itself, and gives its payload.
std::string_view take_payload(std::string_view& frames) {
  std::size_t length = 0;
  for (unsigned shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
    byte = static_cast<std::uint8_t>(frames.front());
    length |= std::size_t{byte & 0x7fU} << shift;
    frames.remove_prefix(1);
  }
  const std::string_view payload = frames.substr(0, length);
  frames.remove_prefix(length);
  return payload;
}

void erase_written(std::string& text, std::size_t& bytes) {
  const std::size_t count = std::min(bytes, text.size());
  text.erase(0, count);
  bytes -= count;
}

}  // namespace

void WebSocketWriter::finish(std::string_view bytes) {
  insert(bytes);
  is_finished_ = true;
}

void WebSocketWriter::finish_with_close(std::uint16_t code, std::string_view reason) {
  std::string frame = websocket_header(close_message, reason.size() + 2);
  append_big_endian(frame, code, 2);
  finish(frame.append(reason));
}

std::size_t WebSocketWriter::encode(PeerQueue& queue, Transport::Buffers room) {
  if (is_finished_ && payload_bytes_left_ == 0) {
    while (!queue.messages.empty()) queue.take(queue.messages.front()->size() - queue.offset);
  }
  std::size_t count = 0;
  const auto add = [&](std::string_view bytes) {
    if (!bytes.empty()) room[count++] = boost::asio::buffer(bytes);
  };
  auto next = queue.messages.begin();
  std::string_view frames;
  if (next != queue.messages.end()) frames = std::string_view(**next++).substr(queue.offset);
  add(header_left_);
  add(frames.substr(0, payload_bytes_left_));
  add(inserted_);
  frames.remove_prefix(payload_bytes_left_);
  for (std::string& header : headers_) {
    while (frames.empty() && next != queue.messages.end()) frames = **next++;
    if (frames.empty() || is_finished_ || count + 2 > room.size()) break;
    const std::string_view payload = take_payload(frames);
    header = websocket_header(binary_message, payload.size());
    add(header);
    add(payload);
  }
  return count;
}

void WebSocketWriter::on_written(PeerQueue& queue, std::size_t bytes) {
  while (true) {
    erase_written(header_left_, bytes);
    const std::size_t payload_bytes = std::min(bytes, payload_bytes_left_);
    queue.take(payload_bytes);
    payload_bytes_left_ -= payload_bytes;
    bytes -= payload_bytes;
    erase_written(inserted_, bytes);
    if (bytes == 0) return;
    begin_message(queue);
  }
}

void WebSocketWriter::begin_message(PeerQueue& queue) {
  const Bytes& front = queue.messages.front();
  std::string_view rest = std::string_view(*front).substr(queue.offset);
  const std::string_view payload = take_payload(rest);
  header_left_ = websocket_header(binary_message, payload.size());
  payload_bytes_left_ = payload.size();
  const bool is_small = front->size() <= most_remembered_bytes;
  last_frames_ = is_small ? front : nullptr;
  last_message_ = is_small ? payload : std::string_view();
  queue.take(front->size() - queue.offset - payload.size() - rest.size());
}

}  // namespace phalanx::server
