#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "phalanx/client/address.hpp"
#include "phalanx/client/session.hpp"

namespace phalanx::client {

/// A session over TCP. All of its work happens inside `poll`, on the caller's thread.
class Connection {
 public:
  /// A failure to connect, or no answer within `patience`, comes as a `Failed` notice.
  Connection(const Address& server, Options options,
             std::chrono::milliseconds patience = std::chrono::seconds(30));
  Connection(Connection&& other) noexcept;
  Connection& operator=(Connection&& other) noexcept;
  ~Connection();

  /// The next notice, if one comes within `wait`. With no wait it never blocks.
  [[nodiscard]] std::optional<Notice> poll(std::chrono::milliseconds wait = {});

  [[nodiscard]] Session& session();
  [[nodiscard]] const Session& session() const;

 private:
  class Link;

  std::unique_ptr<Link> link_;
};

}  // namespace phalanx::client
