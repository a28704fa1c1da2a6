#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace phalanx::testing {

/// The example of RFC 6455, before its empty line.
inline constexpr std::string_view upgrade_request =
    "GET /chat HTTP/1.1\r\nHost: server.example.com\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n";

/// The first byte of a WebSocket frame.
enum FrameStart : std::uint8_t {
  middle_fragment = 0x00,
  first_fragment = 0x02,
  last_fragment = 0x80,
  text_frame = 0x81,
  binary_frame = 0x82,
  close_frame = 0x88,
  ping_frame = 0x89,
  pong_frame = 0x8a,
};

/// A frame as a server sends it.
inline std::string unmasked_frame(std::uint8_t start, std::string_view payload) {
  const std::uint64_t size = payload.size();
  std::string frame{static_cast<char>(start), static_cast<char>(size)};
  if (size >= 126) {
    frame[1] = size > 0xffff ? '\x7f' : '\x7e';
    for (unsigned bits = size > 0xffff ? 64 : 16; bits > 0; bits -= 8)
      frame.push_back(static_cast<char>(size >> (bits - 8)));
  }
  return frame.append(payload);
}

/// A frame as a client sends it.
inline std::string masked_frame(std::uint8_t start, std::string_view payload) {
  constexpr std::string_view mask = "\x37\xfa\x21\x3d";
  std::string frame = unmasked_frame(start, payload);
  const std::size_t header_bytes = frame.size() - payload.size();
  frame[1] = static_cast<char>(frame[1] | 0x80);
  for (std::size_t i = 0; i < payload.size(); ++i)
    frame[header_bytes + i] = static_cast<char>(payload[i] ^ mask[i % mask.size()]);
  return frame.insert(header_bytes, mask);
}

}  // namespace phalanx::testing
