#include "shell/proxies.hpp"

#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <charconv>
#include <optional>

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {
namespace {

namespace ip = boost::asio::ip;

constexpr unsigned ipv6_bits = 128;
constexpr unsigned ipv4_bits = 32;

ip::address_v6 as_ipv6(const ip::address& address) {
  return address.is_v4() ? ip::make_address_v6(ip::v4_mapped, address.to_v4())
                         : ip::address_v6(address.to_v6().to_bytes());
}

std::optional<ip::address> parse_ip(const std::string& text) {
  boost::system::error_code error;
  const ip::address address = ip::make_address(text, error);
  return error ? std::nullopt : std::optional(address);
}

std::optional<ip::network_v6> parse_network(const std::string& text) {
  const std::size_t slash = text.find('/');
  const std::optional<ip::address> address = parse_ip(text.substr(0, slash));
  if (!address) return std::nullopt;
  const unsigned all_bits = address->is_v4() ? ipv4_bits : ipv6_bits;
  unsigned bits = all_bits;
  if (slash != std::string::npos) {
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + slash + 1, end, bits);
    if (error != std::errc() || stop != end || bits > all_bits) return std::nullopt;
  }
  return ip::network_v6(as_ipv6(*address), static_cast<unsigned short>(ipv6_bits - all_bits + bits))
      .canonical();
}

/// Some proxies write the port too, as 192.0.2.1:4711 or [2001:db8::1]:4711.
std::optional<ip::address> parse_hop(std::string text) {
  boost::trim(text, std::locale::classic());
  if (text.starts_with('[')) return parse_ip(text.substr(1, text.find(']') - 1));
  return parse_ip(std::ranges::count(text, ':') == 1 ? text.substr(0, text.find(':')) : text);
}

}  // namespace

sim::Result<Proxies> Proxies::parse(const std::vector<std::string>& named) {
  Proxies proxies;
  for (const std::string& text : named) {
    const std::optional<ip::network_v6> network = parse_network(text);
    if (!network)
      return sim::Error{sim::quote(text) + " is neither an IP address nor a network such as 10.0.0.0/8"};
    proxies.networks_.push_back(*network);
  }
  return proxies;
}

bool Proxies::contain(const Address& address) const {
  return std::ranges::any_of(networks_, [&](const ip::network_v6& network) {
    return ip::network_v6(as_ipv6(address), network.prefix_length()).canonical() == network;
  });
}

// Each proxy appends the address that it saw. So an entry is true only while a trusted proxy wrote it, and
// whatever stands further left may be the client's own invention.
Proxies::Address Proxies::client_of(Address peer, std::string_view forwarded_for) const {
  while (contain(peer)) {
    const std::size_t comma = forwarded_for.rfind(',');
    const bool is_first = comma == std::string_view::npos;
    const std::optional<Address> hop = parse_hop(std::string(forwarded_for.substr(is_first ? 0 : comma + 1)));
    if (!hop) break;
    peer = *hop;
    forwarded_for = forwarded_for.substr(0, is_first ? 0 : comma);
  }
  return peer;
}

}  // namespace phalanx::server
