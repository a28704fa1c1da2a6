#include "shell/origins.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>

#include "phalanx/server/admin_options.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {
namespace {

struct Site {
  std::string scheme;
  /// An IPv6 address has no brackets here.
  std::string host;
  /// This is empty for the scheme's usual port, which browsers leave out.
  std::string port;

  [[nodiscard]] std::string key() const { return scheme + " " + host + " " + port; }
};

bool is_made_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

/// Takes SCHEME://HOST[:PORT] in either case, and with the slash that an address bar adds.
std::optional<Site> parse_site(std::string text) {
  constexpr std::string_view name_characters = "abcdefghijklmnopqrstuvwxyz0123456789-._+";
  boost::to_lower(text, std::locale::classic());
  if (text.ends_with('/')) text.pop_back();
  const std::size_t scheme_end = text.find("://");
  if (scheme_end == std::string::npos) return std::nullopt;
  Site site{text.substr(0, scheme_end), text.substr(scheme_end + 3)};
  if (const std::size_t colon = site.host.rfind(':');
      colon != std::string::npos && !site.host.ends_with(']')) {
    site.port = site.host.substr(colon + 1);
    site.host.erase(colon);
    if (!is_made_of(site.port, "0123456789")) return std::nullopt;
    if ((site.scheme == "http" && site.port == "80") || (site.scheme == "https" && site.port == "443"))
      site.port.clear();
  }
  const bool is_ipv6 = site.host.starts_with('[') && site.host.ends_with(']');
  if (is_ipv6) site.host = site.host.substr(1, site.host.size() - 2);
  if (!is_made_of(site.scheme, name_characters) ||
      !is_made_of(site.host, is_ipv6 ? "0123456789abcdef:" : name_characters))
    return std::nullopt;
  return site;
}

}  // namespace

sim::Result<Origins> Origins::parse(const std::vector<std::string>& named, bool tokens_are_required) {
  Origins origins;
  origins.allows_all_ = named.empty() && tokens_are_required;
  for (const std::string& text : named) {
    const std::optional<Site> site = parse_site(text);
    if (text == "*") {
      origins.allows_all_ = true;
    } else if (text == "null") {
      return sim::Error{"any site can give a page the origin 'null', so serve yours over HTTP, or say '*'"};
    } else if (!site || site->scheme == "ws" || site->scheme == "wss") {
      return sim::Error{sim::quote(text) +
                        " is not a page's origin, such as https://game.example or http://10.0.0.5:8080, "
                        "with no path and no wildcard"};
    } else {
      origins.named_.insert(site->key());
    }
  }
  return origins;
}

// The request's Host proves nothing, and no name is looked up, since a site can point its own name at this
// machine.
bool Origins::allow(const std::optional<std::string>& origin) const {
  if (!origin || allows_all_) return true;
  const std::optional<Site> site = parse_site(*origin);
  return site && (is_loopback(site->host) || named_.contains(site->key()));
}

}  // namespace phalanx::server
