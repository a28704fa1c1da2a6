#include "serve_settings.hpp"

#include <algorithm>
#include <iterator>

#include "phalanx/client/address.hpp"
#include "phalanx/content/packs.hpp"
#include "recording_file.hpp"
#include "serve_sources.hpp"

namespace phalanx::tools {
namespace {

constexpr std::chrono::seconds backend_start_within{600};
constexpr std::chrono::seconds backend_abandon_after{120};
constexpr std::chrono::seconds backend_turn_time{120};

sim::Result<std::optional<server::TlsOptions>> pair_up(const server::TlsOptions& files,
                                                       const std::string& flag) {
  if (files.certificate_chain.empty() != files.private_key.empty())
    return sim::Error{flag + "-cert and " + flag + "-key go together"};
  return files.private_key.empty() ? std::nullopt : std::optional(files);
}

sim::Result<> settle_admin(const CLI::App& command, ServeSettings& settings) {
  const sim::Result<client::Address> address = client::parse_address(settings.admin);
  if (!address) return sim::Error{"--admin: " + address.error().message};
  server::AdminOptions& admin = settings.options.admin.emplace(settings.admin_options);
  const auto tls = pair_up(settings.admin_tls, "--admin-tls");
  if (!tls) return tls.error();
  admin.tls = *tls;
  admin.host = address->host;
  admin.port = address->port;
  std::ranges::remove_copy_if(settings.scenarios, std::back_inserter(admin.scenario_files), names_recording);
  admin.uploads = settings.options.replays / "packs";
  for (const std::filesystem::path& folder : admin.pack_folders) {
    std::error_code ignored;
    if (!is_directory(folder, ignored))
      return sim::Error{"--packs: " + sim::quote(folder.string()) + " is no folder"};
  }
  if (admin.pack_folders.empty()) admin.pack_folders = {content::shipped_packs()};

  // Nobody watches a backend's matches, so by default none of them stays for ever.
  server::MatchPolicy& policy = settings.options.backend_policy.emplace(settings.options.policy);
  if (command.count("--start-within") == 0) policy.start_within = backend_start_within;
  if (command.count("--abandon-after") == 0) policy.abandon_after = backend_abandon_after;
  if (command.count("--turn-time") == 0) policy.turn_time = backend_turn_time;
  return {};
}

sim::Result<> settle_websocket(const CLI::App& command, ServeSettings& settings) {
  if (settings.listen_ws == "off") {
    for (const std::string flag : {"--advertise-ws", "--ws-origins", "--ws-proxies"}) {
      if (command.count(flag) > 0 && command.count("--listen-ws") == 0)
        return sim::Error{flag + " needs --listen-ws"};
    }
    return {};
  }
  const sim::Result<client::Address> address = client::parse_address(settings.listen_ws);
  if (!address) return sim::Error{"--listen-ws: " + address.error().message};
  server::WebSocketOptions& websocket = settings.options.websocket.emplace(settings.websocket);
  websocket.host = address->host;
  websocket.port = address->port;
  for (std::string& origin : websocket.origins) CLI::detail::trim(origin);
  for (std::string& proxy : websocket.proxies) CLI::detail::trim(proxy);
  return {};
}

}  // namespace

sim::Result<> settle(CLI::App& command, ServeSettings& settings) {
  if (auto read = read_other_sources(command, settings); !read) return read;
  server::ServerOptions& options = settings.options;
  if (settings.listen.empty()) return sim::Error{"--listen is required, such as --listen 127.0.0.1:7777"};
  const sim::Result<client::Address> address = client::parse_address(settings.listen);
  if (!address) return sim::Error{"--listen: " + address.error().message};
  options.host = address->host;
  options.port = address->port;
  const auto tls = pair_up(settings.tls, "--tls");
  if (!tls) return tls.error();
  options.tls = *tls;
  if (auto websocket = settle_websocket(command, settings); !websocket) return websocket;
  if (!settings.admin.empty()) {
    if (auto admin = settle_admin(command, settings); !admin) return admin;
  }
  if (!settings.computer.empty() && std::ranges::all_of(settings.scenarios, names_recording))
    return sim::Error{"--computer needs a scenario on the command line; a backend lists its own 'seats'"};
  if (settings.agones_port) options.agones.emplace(settings.agones).port = *settings.agones_port;
  return server::check(options);
}

}  // namespace phalanx::tools
