#include <algorithm>
#include <cctype>
#include <chrono>
#include <set>
#include <sstream>

#include "computer_seats.hpp"
#include "phalanx/machine/executor.hpp"
#include "phalanx/sample/whole_number.hpp"
#include "serve_settings.hpp"

namespace phalanx::tools {
namespace {

/// Adds flags under one heading.
class FlagGroup {
 public:
  FlagGroup(CLI::App& command, std::string heading) : command_(&command), heading_(std::move(heading)) {}

  void flag(const std::string& name, bool& value, const std::string& help) {
    finish(command_->add_flag("--" + name, value, help))->check(true_or_false);
  }

  template <class Value>
  CLI::Option* text(const std::string& name, const std::string& type, Value& value, const std::string& help) {
    return finish(command_->add_option("--" + name, value, help)->type_name(type));
  }

  /// The flag may be repeated, or have commas between its values.
  template <class Value>
  void list(const std::string& name, const std::string& type, std::vector<Value>& values,
            const std::string& help) {
    text(name, type, values, help)->allow_extra_args(false)->delimiter(',');
  }

  template <class Value>
  CLI::Option* number(const std::string& name, Value& value, double least, double most,
                      const std::string& help) {
    CLI::Option* option = text(name, "N", value, help);
    if constexpr (!std::is_floating_point_v<Value>)
      option->transform(
          sample::whole_number(static_cast<std::int64_t>(least), static_cast<std::int64_t>(most)));
    // The last transform runs first, so a value that is out of range gets the same words in every flag.
    option->transform(within(least, most));
    if constexpr (std::is_arithmetic_v<Value>) option->capture_default_str();
    return option;
  }

  template <class Duration>
  CLI::Option* seconds(const std::string& name, Duration& value, double least, const std::string& help) {
    using Seconds = std::chrono::duration<double>;
    const auto set = [&value](double count) { value = std::chrono::ceil<Duration>(Seconds(count)); };
    return finish(command_->add_option_function<double>("--" + name, set, help))
        ->type_name("SECONDS")
        ->check(within(least, most_seconds))
        ->default_str(in_words(Seconds(value).count()));
  }

  void days(const std::string& name, std::chrono::milliseconds& value, const std::string& help) {
    using Days = std::chrono::duration<double, std::chrono::days::period>;
    const auto set = [&value](double count) {
      value = std::chrono::ceil<std::chrono::milliseconds>(Days(count));
    };
    finish(command_->add_option_function<double>("--" + name, set, help))
        ->type_name("DAYS")
        ->check(within(0, 36'500));
  }

  CLI::Option* size(const std::string& name, std::uint64_t& bytes, const std::string& help) {
    return text(name, "SIZE", bytes, help)
        ->transform(CLI::AsSizeValue(true).description(""))
        ->transform(in_plain_decimal);
  }

  /// `set` is given the choice's place in the list.
  void choice(const std::string& name, const std::vector<std::string>& choices,
              const std::function<void(std::size_t)>& set, const std::string& help) {
    const auto choose = [=](const std::string& chosen) {
      set(std::ranges::find(choices, chosen) - choices.begin());
    };
    finish(command_->add_option_function<std::string>("--" + name, choose, help))
        ->type_name("")
        ->check(CLI::IsMember(choices));
  }

 private:
  static constexpr double most_seconds = 2'592'000;

  static std::string in_words(double value) {
    std::ostringstream words;
    words.precision(12);
    words << value;
    return words.str();
  }

  // CLI11 alone would take 2x for true and -5 for false.
  static std::string true_or_false(const std::string& given) {
    static const std::set<std::string> words{"true", "false", "t",   "f", "yes", "no",     "y",
                                             "n",    "on",    "off", "1", "0",   "enable", "disable"};
    return words.contains(CLI::detail::to_lower(given)) ? "" : "must be true or false";
  }

  // CLI11 would read -1 as the largest size, and 010 as 8.
  static std::string in_plain_decimal(std::string size) {
    const auto is_digit = [&](std::size_t at) {
      return at < size.size() && size[at] >= '0' && size[at] <= '9';
    };
    if (!is_digit(0)) throw CLI::ValidationError("must be a size, such as 20GB");
    while (size[0] == '0' && is_digit(1)) size.erase(0, 1);
    return size;
  }

  // CLI::Range lets NaN through.
  static CLI::Validator within(double least, double most) {
    const auto judge = [=](const std::string& given) -> std::string {
      double value = 0;
      if (CLI::detail::lexical_cast(given, value) && value >= least && value <= most) return {};
      return "must be a number from " + in_words(least) + " to " + in_words(most);
    };
    return {judge, ""};
  }

  CLI::Option* finish(CLI::Option* option) { return option->group(heading_); }

  CLI::App* command_;
  std::string heading_;
};

void add_running_flags(FlagGroup group, ServeSettings& settings) {
  server::ServerOptions& options = settings.options;
  group.text("config", "FILE", settings.config, "A TOML file whose keys are these flags' names");
  group.text("listen", "HOST:PORT", settings.listen, "For game clients; with port 0 the system chooses");
  group.text("admin", "HOST:PORT", settings.admin, "For a game's backend, metrics and health checks");
  group.text(
      "advertise", "HOST:PORT", options.advertise,
      "Where other servers on the folder send this one's clients (default: --listen, unless a wildcard)");
  group.text("advertise-admin", "URL", options.advertise_admin,
             "Where they send the backend (default: --admin, unless a wildcard)");
  group.text("replays", "DIR", options.replays, "Where recordings and results go")->default_str("replays");
  group.list("packs", "DIR", settings.admin_options.pack_folders,
             "Folders of packs (default: those that ship)");
  group.flag("no-fsync", settings.no_fsync,
             "For development: do not wait for the disk, and lose matches to a power cut");
  group.flag("fsync", settings.fsync, "Keep matches through a power cut, which is the default");
  group.number("threads", options.threads, 0, machine::max_threads,
               "For matches; 0 is one a core, within the container's limit");
  group.flag("no-vectors", settings.no_vectors,
             "Use plain loops in place of vector code; results are the same");
  group.seconds("grace", options.grace, 0, "How long running matches may go on after SIGTERM");
  group.flag("once", options.once, "Exit when the matches are over and their clients are done");
  group.flag("json", settings.json, "Print one JSON object as each match ends");
  group.choice(
      "log-format", {"text", "json"}, [&](std::size_t place) { options.log.json = place == 1; },
      "Default: text");
  group.choice(
      "log-level", {"debug", "info", "warning", "error", "off"},
      [&](std::size_t place) { options.log.level = static_cast<server::LogLevel>(place); }, "Default: info");
}

void add_match_flags(FlagGroup group, server::MatchPolicy& policy) {
  group.number("wait-for", policy.wait_for_clients, 0, 1e6,
               "Start once this many have joined (default: one for each human's seat)");
  group.number("speed", policy.speed, 0.01, 1e9, "Run this many times as fast as the tick rate");
  group.seconds("start-within", policy.start_within, 0,
                "End a match that waits longer; 0 never (a backend's: 600)");
  group.seconds("abandon-after", policy.abandon_after, 0,
                "A seat empty this long forfeits; 0 never (a backend's: 120)");
  group.seconds("stand-in-after", policy.stand_in_after, 0,
                "The computer plays a seat that is empty this long, until it is taken; 0 never");
  group.seconds("turn-time", policy.turn_time, 0,
                "For rules with no turn_time; 0 no limit (a backend's: 120)");
  group.seconds("spectator-delay", policy.spectator_delay, 0,
                "Under fog, keep a spectator who sees everything this far behind");
}

void add_access_flags(FlagGroup group, ServeSettings& settings) {
  group.text("secret-file", "FILE", settings.secret_file,
             "Secrets for join tokens, one a line; or PHALANX_SECRET");
  group.text("admin-token-file", "FILE", settings.admin_token_file,
             "The bearer token; or PHALANX_ADMIN_TOKEN");
  group.seconds("token-lifetime", settings.admin_options.token_lifetime, 1, "Of the tokens that it mints");
  group
      .text("token-audience", "NAME", settings.options.token_audience,
            "What a token's aud must name, if it has one")
      ->default_str("phalanx");
  group.flag("open", settings.options.open, "Let anyone join, also beyond loopback, if there is no secret");
  group.flag("open-views", settings.options.limits.open_views,
             "Under fog, give any team's live view to a spectator with no token");
  group.text("tls-cert", "FILE", settings.tls.certificate_chain,
             "A PEM certificate chain for the game ports, and for an admin port beyond loopback");
  group.text("tls-key", "FILE", settings.tls.private_key, "Its PEM private key");
  group.text("admin-tls-cert", "FILE", settings.admin_tls.certificate_chain,
             "A chain for the admin port alone");
  group.text("admin-tls-key", "FILE", settings.admin_tls.private_key, "Its private key");
  group.flag("admin-plain", settings.admin_options.plain,
             "Speak plain HTTP beyond loopback, behind a mesh or a proxy");
}

void add_websocket_flags(FlagGroup group, ServeSettings& settings) {
  server::WebSocketOptions& websocket = settings.websocket;
  group.text("listen-ws", "HOST:PORT", settings.listen_ws, "For game clients in browsers (default: off)");
  group.text("advertise-ws", "HOST:PORT", websocket.advertise,
             "Where other servers on the folder send those (default: --listen-ws, unless a wildcard)");
  group.list("ws-origins", "ORIGIN", websocket.origins,
             "Sites whose pages may connect, besides loopback (default: all with a secret, else none)");
  group.list("ws-proxies", "NETWORK", websocket.proxies,
             "Addresses or networks whose X-Forwarded-For is believed");
}

void add_limit_flags(FlagGroup group, server::Capacity& capacity, server::Limits& limits) {
  group.number("max-connections", capacity.max_connections, 1, 1e7, "Game connections in all");
  group.number("max-connections-per-address", capacity.max_connections_per_address, 1, 1e7,
               "Default: 64, and no limit for loopback");
  group.number("max-matches", capacity.max_matches, 1, 1e7, "In memory at once");
  group.number("max-match-units", capacity.max_match_units, 1, 1e9, "That one match begins with");
  group.number("max-units", capacity.max_units, 1, 1e12, "That all matches began with");
  group.number("max-busy", capacity.max_busy_share, 0.01, 1, "Share of a thread's time; 1 is no limit");
  group.number("min-free-disk-bytes", capacity.min_free_disk_bytes, 0, 1e18, "For a new match");
  group.seconds("handshake-time", limits.handshake_time, 0.001, "For TLS and the hello");
  group.seconds("idle-time", limits.idle_time, 0.1, "A client that is silent this long is dropped");
  group.seconds("linger-time", limits.linger_time, 0, "A match that is over waits this long for its clients");
  group.seconds("return-time", limits.return_time, 0, "Within that, for a player who was cut off");
  group.seconds("resume-wait", limits.resume_wait, 0, "A resumed match waits this long for its clients");
  group.seconds("stall-time", limits.stall_time, 0.001, "A match that waits this long for the disk says so");
  group.number("max-frame-bytes", limits.max_client_frame_bytes, 1024, 1 << 30, "From a client");
  group.number("max-send-queue-bytes", limits.max_send_queue_bytes, 1024, 1e12,
               "Before a client is skipped ahead");
  group.number("max-commands-per-tick", limits.max_commands_per_tick, 1, 65'536, "Of one seat");
  group.number("command-burst", limits.command_burst, 2, 1e9,
               "Of one seat at once; then one a tick for each unit");
  group.number("max-group-units", limits.max_group_units, 0, 2e6, "In one command, if they fit a frame");
  group.number("max-say-bytes", limits.max_say_bytes, 0, 16'384, "In one message of a seat to the others");
  group.number("say-burst", limits.say_burst, 0, 1e6, "Of one seat at once; then two a second; 0 none");
  group.number("max-unjudged-commands", limits.max_unjudged_commands, 1, 1e6, "Of one seat");
  group.number("max-messages-per-second", limits.max_messages_per_second, 16, 1e9, "Of one client");
  group.number("max-spectators", limits.max_spectators, 0, 1e6, "Of one match");
  group.number("max-spectators-per-token", limits.max_spectators_per_token, 1, 1e6, "Of one match");
  group.number("max-spectator-queue-bytes", limits.max_spectator_queue_bytes, 1024, 1e12,
               "Of one match, before the slowest are dropped");
  group.number("max-snapshot-requests", limits.max_snapshot_requests, 0, 1e6, "Of one client");
  group.number("snapshot-burst", limits.snapshot_burst, 1, 1e6, "Of one seat at once; then one a second");
  group.number("max-placements", limits.max_placements, 0, 1e9, "Of one seat, besides 16 for each unit");
  group.number("max-desync-reports", limits.max_desync_reports, 0, 1e6, "Of one match");
}

void add_retention_flags(FlagGroup group, server::Retention& retention) {
  group.days("keep-days", retention.recordings_for, "Remove finished recordings older than this");
  group.size("keep-bytes", retention.recording_bytes,
             "Remove the oldest past this size in all, such as 20GB");
  group.days("keep-results-days", retention.results_for, "Remove results older than this");
}

void add_webhook_flags(FlagGroup group, server::WebhookOptions& webhook, std::string& secret_file) {
  group.text("webhook-url", "URL", webhook.url, "Post each result there");
  group.text("webhook-secret-file", "FILE", secret_file, "Secrets that sign; or PHALANX_WEBHOOK_SECRET");
  group.text("webhook-ca", "FILE", webhook.ca_file, "PEM authorities to trust in place of the system's");
  group.seconds("webhook-timeout", webhook.timeout, 0.1, "For a post and its answer");
  group.number("webhook-connections", webhook.connections, 1, 256, "Posts at once");
  group.number("webhook-max-units", webhook.max_units, 0, 1e9, "A result with more is posted without them");
  group.flag("webhook-backfill", webhook.backfill, "The first time, also post the results that are there");
}

void add_archive_flags(FlagGroup group, server::ArchiveOptions& archive, std::string& credentials_file) {
  group.text("archive-url", "URL", archive.url, "Copy finished recordings to this S3 bucket and prefix");
  group.text("archive-region", "NAME", archive.region, "The bucket's region")->capture_default_str();
  group.text("archive-credentials-file", "FILE", credentials_file,
             "ACCESS_KEY_ID:SECRET_ACCESS_KEY; or PHALANX_ARCHIVE_CREDENTIALS");
  group.text("archive-ca", "FILE", archive.ca_file, "PEM authorities to trust in place of the system's");
  group.seconds("archive-timeout", archive.timeout, 1, "An upload that stalls this long is tried again");
  group.number("archive-connections", archive.connections, 1, 256, "Uploads at once");
}

void add_upload_flags(FlagGroup group, server::UploadLimits& limits) {
  group.number("max-uploaded-packs", limits.max_packs, 0, 1e6, "In all; 0 refuses new ones");
  group.size("max-uploaded-bytes", limits.max_bytes, "Of all of them (default: 256MiB)");
  group.days("keep-packs-days", limits.keep_unused_for, "Remove those that no match has used for this long");
}

void add_agones_flags(FlagGroup group, ServeSettings& settings) {
  group.number("agones-port", settings.agones_port, 1, 65'535,
               "The sidecar's; with it, the server is in a fleet. Agones sets it as AGONES_SDK_HTTP_PORT");
  group.seconds("agones-booking-time", settings.agones.booking_time, 1,
                "An allocation keeps its room this long");
  group.seconds("agones-idle-time", settings.agones.idle_time, 0,
                "An empty server leaves the fleet after this long");
}

}  // namespace

void add_serve_flags(CLI::App& command, ServeSettings& settings) {
  command
      .add_option("scenarios", settings.scenarios,
                  "Host a match of each scenario or recording, called by its file's stem")
      ->type_name("FILE");
  add_running_flags({command, "Running"}, settings);
  add_match_flags({command, "Matches"}, settings.options.policy);
  add_computer_option(command, settings.computer);
  command.get_option("--computer")->group("Matches");
  add_access_flags({command, "Access"}, settings);
  add_websocket_flags({command, "WebSocket"}, settings);
  add_limit_flags({command, "Limits"}, settings.options.capacity, settings.options.limits);
  add_retention_flags({command, "Retention"}, settings.options.retention);
  add_webhook_flags({command, "Webhook"}, settings.options.delivery.webhook, settings.webhook_secret_file);
  add_archive_flags({command, "Archive"}, settings.options.delivery.archive,
                    settings.archive_credentials_file);
  add_upload_flags({command, "Uploaded packs"}, settings.admin_options.upload_limits);
  add_agones_flags({command, "Agones"}, settings);
  command.footer(
      "Each flag is also a variable and a key of the file: --max-matches is PHALANX_MAX_MATCHES and "
      "max_matches.");
  // Known only to be refused: the error for an unknown flag would repeat the secret.
  for (const std::string_view name : secret_names)
    command.add_option("--" + std::string(name))->take_all()->group("");
}

}  // namespace phalanx::tools
