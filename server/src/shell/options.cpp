#include "shell/options.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

#include "delivery/delivery.hpp"
#include "disk/disk.hpp"
#include "phalanx/machine/cores.hpp"
#include "shell/advertised.hpp"
#include "shell/connection_limiter.hpp"
#include "shell/origins.hpp"
#include "shell/proxies.hpp"
#include "shell/worker_pool.hpp"
#include "store/match_store.hpp"

namespace phalanx::server {
namespace {

/// RFC 7518 asks that a key for HS256 be as long as the hash.
constexpr std::size_t least_secret_bytes = 32;
/// For small files, the admin interface's downloads and the connections that are being refused.
constexpr std::size_t spare_files = 128 + ConnectionLimiter::most_being_refused;
constexpr std::size_t files_a_thread = 4;

std::size_t raise_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? limit.rlim_max : limit.rlim_cur;
}

sim::Result<> check_reach(const ServerOptions& options, const std::string& host) {
  if (!options.secrets.empty() || options.open || is_loopback(host)) return {};
  return sim::Error{"anyone who reaches " + sim::quote(host) +
                    " could take any seat: set PHALANX_SECRET, listen on loopback, or say --open"};
}

sim::Result<> check_websocket(const ServerOptions& options, const WebSocketOptions& websocket) {
  if (const auto origins = Origins::parse(websocket.origins, !options.secrets.empty()); !origins)
    return sim::Error{"--ws-origins: " + origins.error().message};
  if (const auto proxies = Proxies::parse(websocket.proxies); !proxies)
    return sim::Error{"--ws-proxies: " + proxies.error().message};
  return check_reach(options, websocket.host);
}

}  // namespace

sim::Result<> check(const ServerOptions& options) {
  for (const std::string& secret : options.secrets) {
    // A comment in a file of secrets would otherwise be one that anyone can guess.
    if (secret.starts_with('#') || std::ranges::any_of(secret, [](char c) { return c <= ' ' || c > '~'; })) {
      return sim::Error{
          "a secret must be printable ASCII with no space, and cannot begin with '#' as a comment does"};
    }
    if (secret.size() < least_secret_bytes) {
      return sim::Error{fmt::format("a secret needs at least {} bytes; `openssl rand -hex 32` makes one",
                                    least_secret_bytes)};
    }
  }
  if (auto checked = delivery::check(options.delivery); !checked) return checked;
  if (auto checked = check_reach(options, options.host); !checked) return checked;
  if (options.websocket) {
    if (auto checked = check_websocket(options, *options.websocket); !checked) return checked;
  }
  if (auto checked = check_advertised(options); !checked) return checked;
  return options.admin ? check_access(*options.admin, options.tls.has_value()) : sim::Result<>();
}

bool has_unfinished_matches(const std::filesystem::path& replays) {
  Disk disk;
  return MatchStore(disk, replays, {}).has_unfinished();
}

// Without these limits a crowd of connections could leave no file for a recording or a result.
ServerOptions fit_to_machine(ServerOptions options) {
  if (options.threads == 0) options.threads = machine::usable_cores();
  const std::size_t files = raise_file_limit();
  std::size_t reserved =
      spare_files + files_a_thread * (options.threads + WorkerPool::isolated_threads(options.threads));
  reserved += options.delivery.most_open_files();
  if (options.admin) {
    options.admin->max_connections = std::min(options.admin->max_connections, files / 8);
    reserved += options.admin->max_connections;
  }
  const std::size_t usable = files - std::min(files / 2, reserved);
  Capacity& capacity = options.capacity;
  if (capacity.max_connections + capacity.max_matches > usable) {
    const std::size_t left_by_connections = usable - std::min(usable, capacity.max_connections);
    capacity.max_matches = std::min(capacity.max_matches, std::max(usable / 3, left_by_connections));
    capacity.max_connections = std::min(capacity.max_connections, usable - capacity.max_matches);
  }
  return options;
}

}  // namespace phalanx::server
