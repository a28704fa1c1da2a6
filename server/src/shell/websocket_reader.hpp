#pragma once

#include <wslay/wslay.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "phalanx/server/greeter.hpp"

namespace phalanx::server {

/// Turns a client's WebSocket messages into the frames that it would have sent over TCP.
class WebSocketReader {
 public:
  struct Fault {
    Rejection rejection;
    /// This is set if WebSocket has a code that says more than the refusal's reason.
    std::optional<std::uint16_t> close_code;
  };

  explicit WebSocketReader(const Limits& limits);
  WebSocketReader(const WebSocketReader&) = delete;
  WebSocketReader& operator=(const WebSocketReader&) = delete;

  /// Appends each message that is now whole to `frames`, and gives the WebSocket frames that answer the
  /// client's pings and its close. Do not call it after a fault or a close.
  std::string read(std::string_view bytes, Time now, std::string& frames);
  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }
  [[nodiscard]] bool is_closed() const { return wslay_event_get_close_received(context_.get()) != 0; }

 private:
  static const wslay_event_callbacks callbacks;

  void begin_frame(const wslay_event_on_frame_recv_start_arg& frame);
  void end_message();
  void end_close(std::string_view payload);
  void fail(Rejection rejection, std::optional<std::uint16_t> close_code = {});

  std::unique_ptr<wslay_event_context, void (*)(wslay_event_context*)> context_{nullptr,
                                                                                wslay_event_context_free};
  std::size_t max_message_bytes_;
  std::size_t max_later_message_bytes_;
  std::uint32_t max_extra_frames_;

  /// These hold during `read`.
  std::string_view unread_;
  std::string* frames_ = nullptr;
  std::string answers_;

  std::string message_;
  bool is_in_control_frame_ = false;
  /// This is 0 except within a frame of a message.
  std::uint64_t payload_bytes_left_ = 0;
  /// The match counts messages. These are the frames that it never sees: pings, pongs and early fragments.
  std::uint32_t extra_frames_this_second_ = 0;
  Time second_began_at_;
  std::optional<Fault> fault_;
};

}  // namespace phalanx::server
