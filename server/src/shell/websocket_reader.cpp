#include "shell/websocket_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <new>
#include <utility>

#include "match/messages.hpp"
#include "phalanx/proto/convert.hpp"

namespace phalanx::server {
namespace {

WebSocketReader& reader_at(void* self) { return *static_cast<WebSocketReader*>(self); }

}  // namespace

const wslay_event_callbacks WebSocketReader::callbacks{
    .recv_callback = [](wslay_event_context* context, std::uint8_t* room, std::size_t size, int /*flags*/,
                        void* self) -> ssize_t {
      WebSocketReader& reader = reader_at(self);
      std::string_view& unread = reader.unread_;
      if (unread.empty()) {
        wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
        return -1;
      }
      // The library misjudges the reason of a close that comes in pieces, as it skips two bytes of each.
      // So it gets all but a message's payload byte by byte, and `end_close` judges the reason.
      const std::size_t most = std::clamp<std::uint64_t>(reader.payload_bytes_left_, 1, size);
      const std::size_t count = unread.copy(reinterpret_cast<char*>(room), most);
      unread.remove_prefix(count);
      return static_cast<ssize_t>(count);
    },
    .send_callback = [](wslay_event_context* /*context*/, const std::uint8_t* bytes, std::size_t size,
                        int /*flags*/, void* self) -> ssize_t {
      reader_at(self).answers_.append(reinterpret_cast<const char*>(bytes), size);
      return static_cast<ssize_t>(size);
    },
    .on_frame_recv_start_callback = [](wslay_event_context* /*context*/,
                                       const wslay_event_on_frame_recv_start_arg* frame,
                                       void* self) { reader_at(self).begin_frame(*frame); },
    .on_frame_recv_chunk_callback =
        [](wslay_event_context* /*context*/, const wslay_event_on_frame_recv_chunk_arg* chunk, void* self) {
          WebSocketReader& reader = reader_at(self);
          if (reader.is_in_control_frame_ || reader.fault_) return;
          reader.message_.append(reinterpret_cast<const char*>(chunk->data), chunk->data_length);
          reader.payload_bytes_left_ -= chunk->data_length;
        },
    .on_msg_recv_callback =
        [](wslay_event_context* /*context*/, const wslay_event_on_msg_recv_arg* message, void* self) {
          if (message->opcode == WSLAY_BINARY_FRAME) reader_at(self).end_message();
          if (message->opcode == WSLAY_CONNECTION_CLOSE)
            reader_at(self).end_close({reinterpret_cast<const char*>(message->msg), message->msg_length});
        }};

WebSocketReader::WebSocketReader(const Limits& limits)
    : max_message_bytes_(std::min(limits.max_client_frame_bytes, max_hello_bytes)),
      max_later_message_bytes_(limits.max_client_frame_bytes),
      max_extra_frames_(limits.max_messages_per_second) {
  wslay_event_context* context = nullptr;
  if (wslay_event_context_server_init(&context, &callbacks, this) != 0) throw std::bad_alloc();
  context_.reset(context);
  // The library would take as much memory as a frame claims, before its bytes have come.
  wslay_event_config_set_no_buffering(context, 1);
  wslay_event_config_set_max_recv_msg_length(context, std::numeric_limits<std::uint64_t>::max());
}

std::string WebSocketReader::read(std::string_view bytes, Time now, std::string& frames) {
  if (now >= second_began_at_ + std::chrono::seconds(1)) {
    second_began_at_ = now;
    extra_frames_this_second_ = 0;
  }
  unread_ = bytes;
  frames_ = &frames;
  bool has_failed = false;
  // The library returns whenever a header is not yet whole.
  while (!has_failed && !unread_.empty() && wslay_event_want_read(context_.get()) != 0)
    has_failed = wslay_event_recv(context_.get()) != 0;
  if (has_failed || (wslay_event_get_read_enabled(context_.get()) == 0 && !is_closed())) {
    fail(reject(v1::REASON_BAD_FRAME, "malformed frame: it breaks the rules of WebSocket"),
         WSLAY_CODE_PROTOCOL_ERROR);
  }
  // After a fault the library has a close to send, which would overtake the refusal.
  if (!fault_) wslay_event_send(context_.get());
  return std::exchange(answers_, {});
}

// Chromium cuts a large message into fragments, so the limit is on their sum.
void WebSocketReader::begin_frame(const wslay_event_on_frame_recv_start_arg& frame) {
  is_in_control_frame_ = frame.opcode >= WSLAY_CONNECTION_CLOSE;
  payload_bytes_left_ = is_in_control_frame_ ? 0 : frame.payload_length;
  if (frame.opcode == WSLAY_TEXT_FRAME) {
    fail(reject(v1::REASON_BAD_FRAME, "a WebSocket message must be binary, and this one is text"),
         WSLAY_CODE_UNSUPPORTED_DATA);
  } else if (!is_in_control_frame_ && frame.payload_length > max_message_bytes_ - message_.size()) {
    fail(reject(v1::REASON_BAD_FRAME,
                fmt::format("oversized message: the limit is {} bytes", max_message_bytes_)),
         WSLAY_CODE_MESSAGE_TOO_BIG);
  } else if ((is_in_control_frame_ || frame.fin == 0) && ++extra_frames_this_second_ > max_extra_frames_) {
    fail(reject(v1::REASON_FLOODING,
                fmt::format("the client sent over {} pings and fragments in a second", max_extra_frames_)));
  }
}

void WebSocketReader::end_message() {
  if (fault_) return;
  proto::append_frame(*frames_, std::exchange(message_, {}));
  max_message_bytes_ = max_later_message_bytes_;
}

void WebSocketReader::end_close(std::string_view payload) {
  constexpr std::size_t code_bytes = 2;
  const std::string_view reason = payload.substr(std::min(payload.size(), code_bytes));
  if (proto::valid_utf8(reason) != reason) {
    fail(reject(v1::REASON_BAD_FRAME, "malformed frame: the reason of its close is not UTF-8"),
         WSLAY_CODE_PROTOCOL_ERROR);
  }
}

void WebSocketReader::fail(Rejection rejection, std::optional<std::uint16_t> close_code) {
  if (!fault_) fault_ = {std::move(rejection), close_code};
  wslay_event_shutdown_read(context_.get());
}

}  // namespace phalanx::server
