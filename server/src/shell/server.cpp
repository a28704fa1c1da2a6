#include "phalanx/server/server.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "admin/admin.hpp"
#include "agones/sidecar.hpp"
#include "phalanx/content/printable.hpp"
#include "shell/front_desk.hpp"
#include "shell/lobby.hpp"
#include "shell/options.hpp"

namespace phalanx::server {

/// Owns the parts, and takes the server from its start to its end, on the lobby's thread.
class Server::Whole {
 public:
  explicit Whole(ServerOptions options) : services_(fit_to_machine(std::move(options))) {}
  Whole(const Whole&) = delete;
  Whole& operator=(const Whole&) = delete;
  ~Whole() {
    sidecar_.reset();
    admin_.reset();
    for (const std::unique_ptr<Worker>& worker : crew_.workers()) worker->stop();
    services_.stop_background();
  }

  sim::Result<> open(std::vector<content::Scenario> scenarios) {
    const ServerOptions& options = services_.options;
    if (auto listening = lobby_.listen(); !listening) return listening;
    std::error_code error;
    std::filesystem::create_directories(options.replays, error);
    if (error) {
      return sim::Error{"cannot make the folder " + sim::quote(options.replays.string()) + ": " +
                        error.message()};
    }
    if (options.admin) {
      auto admin =
          Admin::open(*options.admin, {&desk_, &services_.results, &services_.tokens, &options.registry,
                                       options.backend_policy.value_or(options.policy)});
      if (!admin) return admin.error();
      admin_ = *std::move(admin);
    }
    // After the ports, so that one which is taken leaves no match behind.
    auto names = host_scenarios(std::move(scenarios), services_, crew_, resumer_);
    if (!names) return names.error();
    names_ = *std::move(names);
    desk_.open(names_);
    if (options.stops_on_signals) {
      signals_.add(SIGINT);
      signals_.add(SIGTERM);
      await_signal();
    }
    return {};
  }

  void run() {
    const ServerOptions& options = services_.options;
    say(fmt::format(
        "serving up to {} matches and {} connections; threads: {}; secrets: {}; TLS: {}; fsync: {}",
        options.capacity.max_matches, options.capacity.max_connections, options.threads,
        options.secrets.size(), options.tls.has_value(), options.fsync));
    for (const std::unique_ptr<Worker>& worker : crew_.workers()) worker->start();
    lobby_.open(names_);
    if (options.agones) {
      sidecar_.emplace(*options.agones, [this](bool is_warning, const std::string& text) {
        services_.log.write(is_warning ? LogLevel::warning : LogLevel::info, {}, content::printable(text));
      });
    }
    keep_house();
    io_.run();
  }

  void stop() {
    asio::post(io_, [this] { wind_down(); });
  }

  [[nodiscard]] std::uint16_t port() const { return lobby_.port(); }
  [[nodiscard]] std::uint16_t admin_port() const { return admin_ ? admin_->port() : 0; }

 private:
  static constexpr std::chrono::milliseconds chore_time{100};
  static constexpr std::chrono::milliseconds chore_time_near_the_end{10};
  static constexpr std::chrono::minutes time_between_sweeps{1};
  /// For the last writes, and for clients to hear why they are closed.
  static constexpr std::chrono::seconds suspending_time{3};

  void say(const std::string& text) { services_.log.write(LogLevel::info, {}, text); }

  void await_signal() {
    signals_.async_wait([this](boost::system::error_code error, int signal) {
      if (error) return;
      say(signal == SIGINT ? "got SIGINT" : "got SIGTERM");
      wind_down();
      await_signal();
    });
  }

  void wind_down() {
    const std::chrono::milliseconds grace = services_.options.grace;
    if (services_.stage == Stage::serving && grace.count() > 0) {
      say(fmt::format("draining: running matches have {} s to finish",
                      std::chrono::duration<double>(grace).count()));
      enter(Stage::draining, grace);
    } else {
      suspend();
    }
  }

  void suspend() {
    if (services_.stage != Stage::suspending) enter(Stage::suspending, suspending_time);
  }

  void enter(Stage stage, Time::duration time) {
    services_.stage = stage;
    stage_ends_at_ = real_time() + time;
    for (const std::unique_ptr<Worker>& worker : crew_.workers()) worker->hurry();
  }

  void keep_house() {
    const Time now = real_time();
    const ServerOptions& options = services_.options;
    if (options.resumes) resumer_.poll(now);
    services_.disk_watch.review(services_.disk->health(), now);
    if (now >= next_second_) do_each_second(now);
    if (sidecar_) serve_fleet(*sidecar_);
    if (options.once && has_served_its_matches()) suspend();
    if (services_.stage != Stage::serving) go_on_stopping(now);
    chores_.expires_after(options.once || services_.stage != Stage::serving ? chore_time_near_the_end
                                                                            : chore_time);
    chores_.async_wait([this](boost::system::error_code error) {
      if (!error) keep_house();
    });
  }

  void serve_fleet(agones::Sidecar& sidecar) {
    const Directory::Totals totals = services_.directory.totals();
    sidecar.report({static_cast<std::int64_t>(totals.matches), static_cast<std::int64_t>(totals.departed),
                    services_.stage != Stage::serving});
    services_.metrics.set_agones_lost(!sidecar.is_connected());
    services_.takes_matches_over = !sidecar.is_draining();
    if (sidecar.is_dismissed() && totals.ours == 0) suspend();
  }

  void do_each_second(Time now) {
    next_second_ = now + std::chrono::seconds(1);
    if (services_.options.retention.has_limit() && now >= next_sweep_ && services_.sweeps.is_idle()) {
      next_sweep_ = now + time_between_sweeps;
      services_.sweeps.add([this] { services_.sweep_folder(); });
    }
    services_.log.renew_allowances();
    if (services_.disk_watch.begin_probe(now)) {
      services_.probes.add([this] {
        services_.disk_watch.probe(services_.options.replays, services_.options.capacity.min_free_disk_bytes);
      });
    }
    if (const bool is_overloaded = crew_.is_overloaded(); is_overloaded != was_overloaded_ && admin_) {
      was_overloaded_ = is_overloaded;
      services_.log.write(is_overloaded ? LogLevel::warning : LogLevel::info, {},
                          is_overloaded ? "overloaded: new matches are refused" : "no longer overloaded");
    }
  }

  [[nodiscard]] bool has_served_its_matches() const {
    if (!names_.empty()) {
      return std::ranges::none_of(
          names_, [&](const auto& name) { return services_.directory.find(name.second).has_value(); });
    }
    const Directory::Totals totals = services_.directory.totals();
    return totals.ours + totals.elsewhere == 0 && (totals.has_had_a_match || !admin_);
  }

  void go_on_stopping(Time now) {
    const std::size_t matches = services_.directory.totals().ours;
    if (matches == 0) lobby_.close();
    if (matches == 0 || now >= stage_ends_at_) suspend();
    const bool is_quiet =
        matches == 0 && services_.census.connections() == 0 && services_.announcements.is_idle();
    if (!is_quiet && now < stage_ends_at_) return;
    if (matches > 0) {
      services_.log.write(
          LogLevel::error, {},
          fmt::format("matches that will go on from what the disk took earlier: {}", matches));
    }
    lobby_.close();
    say("stopped");
    io_.stop();
  }

  Services services_;
  Crew crew_{services_};
  Resumer resumer_{services_, crew_};
  MatchNames names_;
  FrontDesk desk_{services_, crew_};
  asio::io_context io_{1};
  Lobby lobby_{io_, services_};
  asio::signal_set signals_{io_};
  asio::steady_timer chores_{io_};
  Time next_second_;
  Time next_sweep_;
  Time stage_ends_at_;
  bool was_overloaded_ = false;
  std::unique_ptr<Admin> admin_;
  std::optional<agones::Sidecar> sidecar_;
};

sim::Result<Server> Server::open(std::vector<content::Scenario> scenarios, ServerOptions options) {
  if (const auto checked = check(options); !checked) return checked.error();
  auto whole = std::make_unique<Whole>(std::move(options));
  if (const auto opened = whole->open(std::move(scenarios)); !opened) return opened.error();
  return Server(std::move(whole));
}

Server::Server(std::unique_ptr<Whole> whole) : whole_(std::move(whole)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

std::uint16_t Server::port() const { return whole_->port(); }
std::uint16_t Server::admin_port() const { return whole_->admin_port(); }
void Server::run() { whole_->run(); }
void Server::stop() { whole_->stop(); }

}  // namespace phalanx::server
