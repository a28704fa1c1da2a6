#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace phalanx::http {

/// What a server makes of a client's wish to speak WebSocket.
struct Upgrade {
  /// 101 if the request is sound.
  int status = 101;
  /// For another status, this says what is wrong, in words for a person.
  std::string fault;
  /// The bytes to answer with.
  std::string response;
  /// In these two, the values of a repeated header are joined by commas.
  std::optional<std::string> origin;
  std::string forwarded_for;
};

/// `head` ends with the request's empty line. No subprotocol and no extension is agreed to.
Upgrade read_upgrade(std::string_view head);

/// The bytes of a response that turns the client away with a line of text.
std::string refusal_response(int status, std::string_view text);

}  // namespace phalanx::http
