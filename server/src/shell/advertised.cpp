#include "shell/advertised.hpp"

#include <boost/asio/ip/address.hpp>

#include <algorithm>
#include <charconv>

namespace phalanx::server {
namespace {

constexpr std::size_t most_address_bytes = 512;

bool is_wildcard(std::string_view host) {
  boost::system::error_code error;
  const boost::asio::ip::address address = boost::asio::ip::make_address(host, error);
  return host.empty() || (!error && address.is_unspecified());
}

bool is_one_word(std::string_view text) {
  return text.size() <= most_address_bytes &&
         std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
}

bool is_host_and_port(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || !is_one_word(text)) return false;
  std::string_view host = text.substr(0, colon);
  const bool has_brackets = host.starts_with('[') && host.ends_with(']');
  if (has_brackets) host = host.substr(1, host.size() - 2);
  const std::string digits(text.substr(colon + 1));
  std::uint16_t port = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), port);
  return port != 0 && digits == std::to_string(port) && !is_wildcard(host) &&
         host.find_first_of(has_brackets ? "/[]" : "/[]:") == std::string_view::npos;
}

bool is_http_url(std::string_view text) {
  const auto follows = [&](std::string_view scheme) { return text.starts_with(scheme) && text != scheme; };
  return is_one_word(text) && (follows("http://") || follows("https://"));
}

std::string host_and_port(const std::string& host, std::uint16_t port) {
  return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + std::to_string(port);
}

sim::Result<> check_for_clients(const std::string& flag, const std::string& address) {
  if (address.empty() || is_host_and_port(address)) return {};
  return sim::Error{flag + ": " + sim::quote(address) +
                    " is not a HOST:PORT that a client could connect to, such as 10.0.0.5:7777"};
}

std::string for_clients(const std::string& advertised, const std::string& host, std::uint16_t port) {
  return advertised.empty() && !is_wildcard(host) ? host_and_port(host, port) : advertised;
}

}  // namespace

sim::Result<> check_advertised(const ServerOptions& options) {
  if (auto checked = check_for_clients("--advertise", options.advertise); !checked) return checked;
  if (options.websocket) {
    if (auto checked = check_for_clients("--advertise-ws", options.websocket->advertise); !checked)
      return checked;
  }
  if (options.advertise_admin.empty()) return {};
  if (!options.admin) return sim::Error{"--advertise-admin needs --admin"};
  if (is_http_url(options.advertise_admin)) return {};
  return sim::Error{"--advertise-admin: " + sim::quote(options.advertise_admin) +
                    " is not a URL such as https://10.0.0.5:7778"};
}

ServerAddresses advertised_addresses(const ServerOptions& options, std::uint16_t port,
                                     std::uint16_t admin_port, bool admin_has_tls,
                                     std::uint16_t websocket_port) {
  ServerAddresses addresses{for_clients(options.advertise, options.host, port), options.advertise_admin};
  if (const auto& websocket = options.websocket)
    addresses.websocket = for_clients(websocket->advertise, websocket->host, websocket_port);
  if (addresses.admin.empty() && options.admin && !is_wildcard(options.admin->host))
    addresses.admin =
        (admin_has_tls ? "https://" : "http://") + host_and_port(options.admin->host, admin_port);
  return addresses;
}

}  // namespace phalanx::server
