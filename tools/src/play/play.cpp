#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <set>

#include "commands.hpp"
#include "computer_seats.hpp"
#include "console.hpp"
#include "open_browser.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/server/server.hpp"
#include "phalanx/server/tokens.hpp"
#include "play/game_site.hpp"
#include "play/links.hpp"
#include "view/static_pages.hpp"

namespace phalanx::tools {

namespace play {
namespace {

constexpr std::chrono::seconds stand_in_after{30};
constexpr std::chrono::hours token_lifetime{24 * 7};

struct PlayOptions {
  std::string file;
  std::string listen = "127.0.0.1:7780";
  bool no_open = false;
  std::vector<std::int32_t> seats;
  std::size_t people = 1;
  std::optional<std::int64_t> seed;
  double speed = 1;
  std::filesystem::path replays = "replays";
};

std::optional<content::Scenario> load(const PlayOptions& options, const sim::Registry& registry,
                                      std::vector<sim::SeatId> for_computer, bool is_quiet) {
  sim::Diagnostics diagnostics;
  std::optional<content::Scenario> scenario = content::load_scenario(
      options.file, registry, diagnostics, {.seed = options.seed, .computer_seats = std::move(for_computer)});
  if (!is_quiet || !scenario) print_diagnostics(diagnostics);
  return scenario;
}

std::vector<sim::SeatId> human_seats(const content::Scenario& scenario) {
  std::vector<sim::SeatId> found;
  for (const sim::SeatSetup& seat : sim::seats_of(scenario.setup)) {
    if (seat.player == sim::Player::human) found.push_back(seat.id);
  }
  return found;
}

/// The host's comes first. There are none if the scenario gives every seat to the computer.
std::vector<sim::SeatId> seats_for_people(const PlayOptions& options, std::vector<sim::SeatId> free) {
  const std::string offer = free.empty() ? "no seat" : "only " + seats_in_words(free);
  if (options.seats.empty()) {
    if (options.people > std::max<std::size_t>(free.size(), 1))
      throw Failure(Exit::bad_input,
                    fmt::format("--wait-for {}: the scenario has {} for people", options.people, offer));
    free.resize(std::min(options.people, free.size()));
    return free;
  }
  std::vector<sim::SeatId> chosen;
  for (const std::int32_t seat : options.seats) {
    if (std::ranges::count(free, sim::SeatId{seat}) == 0)
      throw Failure(Exit::bad_input, fmt::format("--seats {}: the scenario has {} for people", seat, offer));
    if (std::ranges::count(chosen, sim::SeatId{seat}) > 0)
      throw Failure(Exit::bad_input, fmt::format("--seats names seat {} twice", seat));
    chosen.push_back(sim::SeatId{seat});
  }
  return chosen;
}

/// The WebSocket takes the port after the page's, so that an open page finds a server that has been started
/// again.
server::ServerOptions server_options(const PlayOptions& options, const client::Address& address,
                                     const std::string& scenario, std::size_t people) {
  server::ServerOptions server;
  server.websocket = {.host = address.host,
                      .port = static_cast<std::uint16_t>(address.port == 0 ? 0 : address.port + 1)};
  // A server goes on with every unfinished match in its folder, so each scenario has its own.
  server.replays = options.replays / ("play-" + scenario);
  server.secrets = {keep_secret(server.replays)};
  server.policy = {.wait_for_clients = people,
                   .speed = options.speed,
                   .stand_in_after = people > 1 ? stand_in_after : std::chrono::seconds{0}};
  server.grace = {};
  server.stops_on_signals = true;
  server.log.level = server::LogLevel::warning;
  return server;
}

std::string link_to(const std::string& host, std::uint16_t port, const std::string& key) {
  return "http://" + client::to_string({host, port}) + "/" + key + "/";
}

std::vector<Ticket> make_tickets(std::span<const sim::SeatId> seats, const std::string& match,
                                 const std::string& secret, const client::Address& page) {
  const server::Tokens tokens({secret});
  std::vector<Ticket> tickets;
  for (const sim::SeatId seat : seats) {
    const std::string key = key_of(secret, match, seat);
    const std::string own_host = view::is_wildcard(page.host) ? "localhost" : page.host;
    tickets.push_back({seat, key, tokens.mint(match, seat, std::chrono::system_clock::now() + token_lifetime),
                       link_to(tickets.empty() ? own_host : host_for_others(page.host), page.port, key)});
  }
  return tickets;
}

void print_links(std::span<const Ticket> tickets, const client::Address& page, bool resumes) {
  std::cout << tickets.front().link << '\n';
  for (const Ticket& ticket : tickets.subspan(1))
    std::cout << "seat " << number(ticket.seat) << ": " << ticket.link << '\n';
  std::cout.flush();
  if (tickets.size() > 1 && server::is_loopback(page.host))
    std::cerr << "Only this machine can open these links. With --listen 0.0.0.0:" << page.port
              << " others can.\n";
  if (resumes)
    std::cerr << "An unfinished match goes on, at the speed that it had. For a new one, finish it or name "
                 "another folder with --replays.\n";
  std::cerr << "Press Ctrl-C to stop.\n";
}

Exit run(const PlayOptions& options, const sim::Registry& registry) {
  sim::Result<client::Address> page = client::parse_address(options.listen);
  if (!page) throw Failure(Exit::bad_input, "--listen: " + page.error().message);
  if (page->port == std::numeric_limits<std::uint16_t>::max())
    throw Failure(Exit::bad_input, "--listen: the game also takes the next port, and 65535 has none");
  std::optional<content::Scenario> scenario = load(options, registry, {}, false);
  if (!scenario) return Exit::bad_input;
  std::vector<sim::SeatId> others = human_seats(*scenario);
  std::vector<sim::SeatId> seats = seats_for_people(options, others);
  std::erase_if(others, [&](sim::SeatId seat) { return std::ranges::count(seats, seat) > 0; });
  if (!others.empty()) scenario = load(options, registry, others, true);
  if (!scenario) return Exit::bad_input;
  if (seats.empty()) seats = {sim::SeatId::none};

  GameSite site(registry);
  const auto pages = view::open_page_server(*page, [&site](const http::Request& /*request*/) {
    return http::Handler{std::bind_front(&GameSite::answer, &site)};
  });
  if (!pages) throw Failure(Exit::cannot_here, pages.error().message + "; choose another port with --listen");

  const std::string name = scenario->name;
  server::ServerOptions settings = server_options(options, *page, name, seats.size());
  const std::set<std::filesystem::path> earlier(std::filesystem::directory_iterator(settings.replays), {});
  std::string match;
  settings.registry = registry;
  settings.on_result = [&](const server::MatchResult& result, const std::filesystem::path& recording) {
    if (result.id == match) site.offer_replay(recording);
    std::cerr << "The match is over, and recorded in " << content::printable(recording.string()) << ".\n";
  };
  std::signal(SIGPIPE, SIG_IGN);
  sim::Result<server::Server> host = server::Server::open({*std::move(scenario)}, settings);
  if (!host) {
    throw Failure(
        Exit::cannot_here,
        "the game's server, which takes the port after the page's, cannot start: " + host.error().message);
  }

  match = host->match_of(name);
  page->port = (*pages)->port();
  const std::vector<Ticket> tickets = make_tickets(seats, match, settings.secrets.front(), *page);
  site.open({name, host->websocket_port(), tickets});
  print_links(tickets, *page, earlier.contains(settings.replays / (match + ".phx")));
  if (!options.no_open) open_browser(tickets.front().link);
  host->run();
  return Exit::fine;
}

}  // namespace
}  // namespace play

void add_play(Program& program) {
  const auto options = std::make_shared<play::PlayOptions>();
  CLI::App* command = program.app->add_subcommand("play", "Play a scenario in a browser");
  command->add_option("SCENARIO", options->file, "The scenario")->required();
  command->add_option("--listen", options->listen, "HOST:PORT of the page; the game also takes the next port")
      ->capture_default_str();
  command->add_flag("--no-open", options->no_open, "Print the address, and start no browser");
  CLI::Option* people = command
                            ->add_option("--wait-for", options->people,
                                         "Keep the first so many seats for people, yours included")
                            ->capture_default_str()
                            ->transform(whole_number(1, sim::limits::max_seats));
  command
      ->add_option("--seats", options->seats, "Keep these seats for people, such as 1,3; the first is yours")
      ->type_name("SEAT")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(whole_number(1, sim::limits::max_seats))
      ->excludes(people);
  command->add_option("--seed", options->seed, "In place of the scenario's seed")
      ->transform(whole_number(0, std::numeric_limits<std::int64_t>::max()));
  command->add_option("--speed", options->speed, "Run this many times as fast as the tick rate")
      ->check(CLI::Range(0.01, 100.0));
  command->add_option("--replays", options->replays, "The folder for recordings")->capture_default_str();
  command->callback([&program, options] { program.exit = play::run(*options, *program.registry); });
}

}  // namespace phalanx::tools
