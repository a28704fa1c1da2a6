#pragma once

#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/network_v6.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/result.hpp"

namespace phalanx::server {

/// The proxies that the operator trusts to say whose connection they pass on.
class Proxies {
 public:
  using Address = boost::asio::ip::address;

  /// Each is an address, or a network such as 10.0.0.0/8.
  static sim::Result<Proxies> parse(const std::vector<std::string>& named);

  [[nodiscard]] bool contain(const Address& address) const;
  /// The client behind a connection from `peer` with this X-Forwarded-For. If a proxy names nobody, the
  /// client is that proxy.
  [[nodiscard]] Address client_of(Address peer, std::string_view forwarded_for) const;

 private:
  /// IPv4 networks are mapped into IPv6, as a socket that takes both shows their clients.
  std::vector<boost::asio::ip::network_v6> networks_;
};

}  // namespace phalanx::server
