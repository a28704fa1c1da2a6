#pragma once

#include <boost/asio/ip/address.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "phalanx/server/server.hpp"

namespace phalanx::server {

namespace asio = boost::asio;

/// Counts connections, in all and by address. Any thread may call it.
class ConnectionLimiter {
 public:
  /// A connection counts for as long as its ticket lives.
  using Ticket = std::shared_ptr<void>;
  enum class Verdict : std::uint8_t { admitted, too_many, too_many_from_address };

  struct Answer {
    Verdict verdict = Verdict::admitted;
    /// A refused client gets a ticket too, so that it can hear why, unless many are being refused already.
    Ticket ticket;
  };

  static constexpr std::size_t default_per_address = 64;
  static constexpr std::size_t most_being_refused = 128;

  explicit ConnectionLimiter(const Capacity& capacity) : capacity_(capacity) {}

  Answer enter(const asio::ip::address& from);
  /// Counts a proxy's connection against the total alone, while it has yet to name its client.
  Answer enter_unnamed();
  [[nodiscard]] std::size_t connections() const;

 private:
  Answer refuse(Verdict verdict);

  Capacity capacity_;
  mutable std::mutex mutex_;
  std::size_t admitted_ = 0;
  std::size_t being_refused_ = 0;
  std::map<asio::ip::address, std::size_t> by_address_;
};

}  // namespace phalanx::server
