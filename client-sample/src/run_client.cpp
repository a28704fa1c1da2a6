#include "phalanx/sample/run_client.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>

#include "phalanx/content/printable.hpp"
#include "phalanx/sample/describe.hpp"
#include "phalanx/sample/player.hpp"
#include "phalanx/sample/terminal.hpp"
#include "phalanx/sample/whole_number.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::sample {
namespace {

enum class Exit : int { fine = 0, check_failed = 1, bad_input = 2, cannot_here = 3 };

constexpr std::chrono::milliseconds frame_time{33};
constexpr double most_reconnect_seconds = 86'400;
constexpr std::size_t most_queued_lines = 4096;
constexpr std::int32_t ticks_between_progress = 150;

struct Flags {
  std::vector<std::string> addresses;
  std::string mode = "mirror";
  std::int32_t team = 0;
  std::int32_t seat = 0;
  std::int32_t view = 0;
  std::optional<std::int32_t> corrupt_at_tick;
  bool json = false;
  bool uses_tls = false;
  client::Tls tls;
  double reconnect_seconds = std::chrono::duration<double>(client::Timing{}.reconnect_for).count();
  client::Options options;
};

void declare_flags(CLI::App& app, Flags& flags) {
  app.set_version_flag("--version", PHALANX_VERSION);
  app.add_option("--connect", flags.addresses,
                 "The server; give several that may have the match, with commas or again")
      ->type_name("HOST:PORT")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->required();
  app.add_flag("!--no-redirects", flags.options.follow_redirects, "Go to no address but those of --connect");
  app.add_option("--match", flags.options.match, "Needed if the server has several")->type_name("NAME");
  auto* team = app.add_option("--team", flags.team, "Take the first free seat of this team (default: of any)")
                   ->transform(whole_number(1, sim::limits::max_teams));
  auto* seat = app.add_option("--seat", flags.seat, "Take this seat")
                   ->transform(whole_number(1, sim::limits::max_seats))
                   ->excludes(team);
  app.add_flag("--spectate", flags.options.spectate, "Watch, and take no seat")->excludes(team, seat);
  app.add_option("--view", flags.view, "Watch, and under fog ask for this team's view")
      ->type_name("TEAM")
      ->transform(whole_number(1, sim::limits::max_teams))
      ->excludes(team, seat);
  app.add_option("--token", flags.options.token, "A join token, which names the match and the seat")
      ->type_name("JWT")
      ->envname("PHALANX_TOKEN");
  app.add_flag("--tls", flags.uses_tls, "Use TLS, and verify the server's certificate and name");
  app.add_option("--tls-ca", flags.tls.ca_file, "Use TLS, and trust these authorities and not the system's")
      ->check(CLI::ExistingFile);
  app.add_option("--tls-name", flags.tls.server_name,
                 "Use TLS, and want a certificate for this name, not for HOST")
      ->type_name("NAME");
  app.add_option("--reconnect-for", flags.reconnect_seconds, "How long an outage may last (default: 180)")
      ->type_name("SECONDS");
  app.add_option("--mode", flags.mode, "Apply the server's deltas (default), or run the simulation")
      ->check(CLI::IsMember({"mirror", "lockstep"}));
  app.add_flag("!--no-mirror-fallback", flags.options.mirror_fallback,
               "Lockstep only: fail under fog or at another revision, and do not go on as a mirror");
  app.add_option("--corrupt-at", flags.corrupt_at_tick, "Change one cell just before checking this tick")
      ->type_name("TICK")
      ->transform(whole_number(0, sim::limits::max_ticks));
  app.add_flag("!--no-events", flags.options.events, "Go without combat events");
  app.add_flag("!--no-zstd", flags.options.zstd, "Ask for an uncompressed stream");
  app.add_option("--every", flags.options.every_ticks, "Mirror only: get one message in this many ticks")
      ->type_name("TICKS")
      ->transform(whole_number(1, 10));
  app.add_flag("--json", flags.json, "Print one JSON object at the end");
}

/// Returns true if a line came.
bool take_typing(Keyboard& keyboard, Player& player) {
  const client::Status& status = player.session().status();
  const bool is_watching = status.joined && status.team == sim::Team::none;
  if (is_watching || player.queued_lines() >= most_queued_lines) return false;
  const std::vector<std::string> lines = keyboard.lines();
  for (const std::string& line : lines) player.type(line);
  return !lines.empty();
}

void play_in_pictures(Player& player, Keyboard& keyboard) {
  Picture picture;
  Screen screen;
  while (!player.is_done()) {
    for (LogLine& news : player.play(frame_time)) picture.add(std::move(news));
    if (take_typing(keyboard, player)) screen.prompt_again();
    screen.show(picture, player.session());
  }
  screen.leave();
}

void play_in_lines(Player& player, Keyboard& keyboard, std::ostream& out) {
  const client::Status& status = player.session().status();
  sim::Tick told;
  while (!player.is_done()) {
    for (const LogLine& news : player.play(frame_time)) out << news.text << '\n' << std::flush;
    take_typing(keyboard, player);
    if (status.tick - told < ticks_between_progress || player.is_done()) continue;
    told = status.tick;
    std::cerr << "so far: " << describe(status) << '\n';
  }
}

Exit judge_failure(const client::Failed& failure) {
  using Kind = client::Failed::Kind;
  if (failure.kind == Kind::bad_data || failure.kind == Kind::history_changed) return Exit::check_failed;
  const bool is_mistake =
      failure.reason == "unknown_match" || failure.reason == "bad_seat" || failure.reason == "bad_ca_file";
  return is_mistake ? Exit::bad_input : Exit::cannot_here;
}

bool was_played_out(const client::Ended& ended) {
  constexpr std::array reasons{"finished", "surrender", "abandoned", "ended_by_backend"};
  return std::ranges::count(reasons, ended.reason) > 0;
}

Exit judge(const Player& player, std::optional<std::int32_t> corrupt_at_tick) {
  const auto is_planted = [&](const client::Desync& desync) { return desync.tick.count == corrupt_at_tick; };
  const client::Status& status = player.session().status();
  const auto& failure = player.failure();
  if (failure)
    std::cerr << "error: " << failure->reason << ": " << content::printable(failure->message, "?") << '\n';
  if (status.resyncing || !std::ranges::all_of(player.desyncs(), is_planted)) return Exit::check_failed;
  if (failure) return judge_failure(*failure);
  if (const auto& ended = player.ended(); ended && !(ended->verified && was_played_out(*ended))) {
    const bool has_only_deployed = !status.joined && player.has_deployed() && was_played_out(*ended);
    if (!has_only_deployed) {
      std::cerr << "error: the match is over: " << content::printable(describe(*ended), "?") << '\n';
      return Exit::cannot_here;
    }
  }
  if (corrupt_at_tick && player.desyncs().empty()) {
    std::cerr << "error: --corrupt-at " << *corrupt_at_tick << " planted nothing: this client saw ticks "
              << status.joined_at_tick.count << " to " << status.tick.count << '\n';
    return Exit::bad_input;
  }
  return Exit::fine;
}

Exit run_with(Flags flags) {
  std::vector<client::Address> servers;
  for (const std::string& text : flags.addresses) {
    const sim::Result<client::Address> server = client::parse_address(text);
    if (!server) {
      std::cerr << "error: --connect: " << server.error().message << '\n';
      return Exit::bad_input;
    }
    servers.push_back(*server);
  }
  if (servers.empty()) {
    std::cerr << "error: --connect: give HOST:PORT\n";
    return Exit::bad_input;
  }
  flags.options.other_addresses.assign(flags.addresses.begin() + 1, flags.addresses.end());
  if (std::isnan(flags.reconnect_seconds) || flags.reconnect_seconds < 0 ||
      flags.reconnect_seconds > most_reconnect_seconds) {
    std::cerr << "error: --reconnect-for: give seconds from 0 to " << most_reconnect_seconds << '\n';
    return Exit::bad_input;
  }
  flags.options.timing.reconnect_for =
      std::chrono::milliseconds(std::llround(flags.reconnect_seconds * 1000));
  flags.options.build = "phalanx-client " PHALANX_VERSION;
  flags.options.team = sim::Team{flags.team};
  flags.options.seat = sim::SeatId{flags.seat};
  flags.options.view = sim::Team{flags.view};
  flags.options.spectate = flags.options.spectate || flags.view != 0;
  flags.options.mode = flags.mode == "mirror" ? client::Mode::mirror : client::Mode::lockstep;
  if (flags.corrupt_at_tick) flags.options.faults.push_back(client::one_wrong_cell({*flags.corrupt_at_tick}));

  const bool uses_tls = flags.uses_tls || !flags.tls.ca_file.empty() || !flags.tls.server_name.empty();
  Player player(servers.front(), flags.options, uses_tls ? std::optional(flags.tls) : std::nullopt);
  Keyboard keyboard;
  if (!flags.options.spectate) take_typing(keyboard, player);
  if (stdout_is_terminal() && !flags.json) {
    play_in_pictures(player, keyboard);
  } else {
    play_in_lines(player, keyboard, flags.json ? std::cerr : std::cout);
  }
  if (flags.json) {
    std::cout << json_report(player) << '\n';
  } else if (player.session().status().joined) {
    std::cout << describe(player.session().status()) << '\n';
  }
  return judge(player, flags.corrupt_at_tick);
}

}  // namespace

int run_client(int argc, const char* const* argv, const sim::Registry& registry) {
  CLI::App app("Plays or watches a Phalanx battle, and verifies every tick.", "phalanx-client");
  try {
    Flags flags;
    flags.options.registry = registry;
    declare_flags(app, flags);
    app.parse(argc, argv);
    return static_cast<int>(run_with(std::move(flags)));
  } catch (const CLI::ParseError& error) {
    return static_cast<int>(app.exit(error) == 0 ? Exit::fine : Exit::bad_input);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return static_cast<int>(Exit::cannot_here);
  }
}

}  // namespace phalanx::sample
