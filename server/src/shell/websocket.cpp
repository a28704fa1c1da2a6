#include "shell/websocket.hpp"

#include <algorithm>
#include <utility>

#include "match/messages.hpp"
#include "phalanx/http/upgrade.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "shell/websocket_reader.hpp"
#include "shell/websocket_writer.hpp"

namespace phalanx::server {
namespace {

/// A browser sends the cookies of every other program on the same host.
constexpr std::size_t max_request_bytes = std::size_t{32} << 10U;
/// Only a client that pings and reads nothing reaches this limit.
constexpr std::size_t max_unsent_pong_bytes = std::size_t{64} << 10U;
constexpr std::uint16_t close_code_service_restart = 1012;
constexpr std::uint16_t close_code_try_again_later = 1013;
/// The metrics count these two beside the protocol's reasons.
constexpr const char* not_websocket = "not_websocket";
constexpr const char* origin_not_allowed = "origin_not_allowed";

std::uint16_t close_code_for(const v1::Refusal& refusal) {
  switch (refusal.reason()) {
    case v1::REASON_UNSPECIFIED:
    case v1::REASON_MATCH_OVER: return WSLAY_CODE_NORMAL_CLOSURE;
    case v1::REASON_MALFORMED: return WSLAY_CODE_INVALID_FRAME_PAYLOAD_DATA;
    case v1::REASON_SUSPENDED: return close_code_service_restart;
    default:
      return refusal.try_again() ? close_code_try_again_later : std::uint16_t{WSLAY_CODE_POLICY_VIOLATION};
  }
}

/// Every method has at least three capitals, and the start of a hello never has.
bool may_be_http(std::string_view start) {
  return std::ranges::all_of(start.substr(0, 3), [](char c) { return c >= 'A' && c <= 'Z'; });
}

class WebSocketTransport final : public Transport {
 public:
  WebSocketTransport(const Limits& limits, const Origins& origins) : limits_(&limits), origins_(&origins) {}

  Decoded decode(std::string_view wire, Time now, std::string& scratch) override {
    if (stop_) return {};
    Decoded decoded;
    if (!reader_) decoded.forwarded_for = shake_hands(wire);
    if (reader_) read_messages(*reader_, wire, now, scratch);
    decoded.payload = scratch;
    decoded.needs_flush = stop_ || writer_.inserted_bytes() > 0;
    return decoded;
  }

  std::optional<std::size_t> encode(PeerQueue& queue, bool is_closing, Buffers room) override {
    if (!reader_ && !writer_.is_finished()) return 0;
    if (is_closing && queue.messages.empty() && !writer_.is_finished()) close();
    return writer_.encode(queue, room);
  }

  void on_written(PeerQueue& queue, std::size_t bytes) override { writer_.on_written(queue, bytes); }
  [[nodiscard]] bool is_established() const override { return reader_.has_value(); }
  [[nodiscard]] const Stop* stop() const override { return stop_ ? &*stop_ : nullptr; }
  // Firefox calls a close unclean if the connection ends before it has answered.
  [[nodiscard]] bool awaits_close() const override { return reader_ && !stop_; }

 private:
  /// Leaves in `wire` what follows the request. Once that is whole, it gives its X-Forwarded-For.
  std::optional<std::string> shake_hands(std::string_view& wire) {
    constexpr std::string_view empty_line = "\r\n\r\n";
    const std::size_t known = request_.size();
    request_ += wire.substr(0, max_request_bytes - known);
    if (!may_be_http(request_)) {
      refuse_other_protocol();
      return std::nullopt;
    }
    const std::size_t end = request_.find(empty_line, known - std::min(known, empty_line.size()));
    if (end == std::string::npos) {
      if (request_.size() == max_request_bytes)
        refuse_request(431, not_websocket, "the request's headers have over 32 KiB");
      return std::nullopt;
    }
    request_.resize(end + empty_line.size());
    wire.remove_prefix(request_.size() - known);
    http::Upgrade upgrade = http::read_upgrade(request_);
    std::string().swap(request_);
    answer(upgrade);
    return std::move(upgrade.forwarded_for);
  }

  void answer(const http::Upgrade& upgrade) {
    if (!upgrade.fault.empty()) {
      refuse_request(upgrade.status, not_websocket, upgrade.fault);
    } else if (!origins_->allow(upgrade.origin)) {
      refuse_request(403, origin_not_allowed,
                     "pages from " + sim::quote(upgrade.origin.value_or("")) +
                         " may not connect; the server's --ws-origins names those that may");
    } else {
      writer_.insert(upgrade.response);
      reader_.emplace(*limits_);
    }
  }

  void refuse_request(int status, const char* reason, const std::string& why) {
    turn_away({std::make_shared<std::string>(http::refusal_response(status, why)), reason, why});
  }

  // The answer is in the form that a TCP client reads.
  void refuse_other_protocol() {
    const bool is_tls = request_.starts_with("\x16\x03");
    Rejection rejection = reject(v1::REASON_MALFORMED,
                                 is_tls ? "the client speaks TLS, and this port does not"
                                        : "this port is for WebSocket; over TCP, use the port of --listen");
    rejection.reason = not_websocket;
    turn_away(std::move(rejection));
  }

  void turn_away(Rejection rejection) {
    writer_.finish(*rejection.bytes);
    stop_ = Stop{std::move(rejection)};
  }

  void read_messages(WebSocketReader& reader, std::string_view wire, Time now, std::string& frames) {
    const std::string answers = reader.read(wire, now, frames);
    if (const auto& fault = reader.fault()) {
      stop_ = Stop{fault->rejection};
      close_code_ = fault->close_code;
    } else if (reader.is_closed()) {
      stop_ = Stop{};
      writer_.finish(answers);
    } else if (writer_.inserted_bytes() > max_unsent_pong_bytes) {
      stop_ = Stop{reject(v1::REASON_TOO_SLOW, "the client pings, and does not read the answers")};
    } else {
      writer_.insert(answers);
    }
  }

  // Whoever refuses a client knows nothing of its transport, so the code follows from the last message.
  void close() {
    const std::string_view bytes = writer_.last_message();
    v1::ServerMessage last;
    if (!last.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) last.Clear();
    writer_.finish_with_close(close_code_.value_or(close_code_for(last.refusal())),
                              last.has_refusal() ? reason_name(last.refusal().reason()) : "");
  }

  const Limits* limits_;
  const Origins* origins_;
  std::string request_;
  /// This is set once the handshake has succeeded.
  std::optional<WebSocketReader> reader_;
  WebSocketWriter writer_;
  std::optional<Stop> stop_;
  std::optional<std::uint16_t> close_code_;
};

}  // namespace

std::unique_ptr<Transport> make_websocket_transport(const Limits& limits, const Origins& origins) {
  return std::make_unique<WebSocketTransport>(limits, origins);
}

}  // namespace phalanx::server
