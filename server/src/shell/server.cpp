#include "phalanx/server/server.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <mutex>

#include "admin/admin.hpp"
#include "agones/sidecar.hpp"
#include "delivery/delivery.hpp"
#include "disk/files.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/machine/executor.hpp"
#include "phalanx/proto/convert.hpp"
#include "shell/admin_backend.hpp"
#include "shell/advertised.hpp"
#include "shell/client_acceptor.hpp"
#include "shell/options.hpp"
#include "store/retention.hpp"

namespace phalanx::server {

/// Owns the parts, and takes the server from its start to its end, on the acceptor's thread.
class Server::Impl {
 public:
  explicit Impl(ServerOptions options) : options_(fit_to_machine(std::move(options))) {}
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() {
    sidecar_.reset();
    admin_.reset();
    delivery_.reset();
    for (const std::unique_ptr<Worker>& worker : workers_.all()) worker->stop();
    // These threads post to the workers, so they must end before the workers are destroyed.
    for (WorkQueue* queue : {&snapshots_, &endings_, &probes_, &sweeps_, &announcements_}) queue->stop();
    disk_.stop();
  }

  sim::Result<> open(std::vector<content::Scenario> scenarios) {
    if (auto listening = acceptor_.listen(); !listening) return listening;
    if (const auto made = make_private_folder(options_.replays, options_.fsync); !made) return made.error();
    // A full disk is no reason to stop, since retention may be what frees it.
    if (const auto tried = try_writing(options_.replays, options_.fsync); !tried && !tried.error().is_full())
      return tried.error();
    if (auto ready = delivery::prepare(options_.delivery, disk_, options_.replays, store_); !ready)
      return ready;
    if (options_.admin) {
      auto admin = AdminServer::open(
          *options_.admin, {&backend_, &store_.results(), &tokens_, &options_.registry,
                            options_.backend_policy.value_or(options_.policy), acceptor_.certificate(),
                            options_.capacity.min_free_disk_bytes});
      if (!admin) return admin.error();
      admin_ = *std::move(admin);
    }
    advertise({});
    // This follows the ports, so that a port which is taken leaves no match behind.
    auto served = serve_scenarios(std::move(scenarios), options_, store_, matches_, creator_, resumer_);
    if (!served) return served.error();
    names_ = std::move(served->names);
    for (const auto& [id, text] : served->warnings) warn(id, text);
    backend_.open(names_);
    if (options_.stops_on_signals) {
      signals_.add(SIGINT);
      signals_.add(SIGTERM);
      await_signal();
    }
    return {};
  }

  void run() {
    log_info(fmt::format(
        "serving up to {} matches and {} connections; threads: {}; secrets: {}; TLS: {}; fsync: {}",
        options_.capacity.max_matches, options_.capacity.max_connections, options_.threads,
        options_.secrets.size(), options_.tls.has_value(), options_.fsync));
    log_early_warnings();
    sweeps_.add([this] { keep_files_private(); });
    next_sweep_ = real_time() + sweep_interval();
    sweeps_.add([this] { tidy_folder(); });
    for (const std::unique_ptr<Worker>& worker : workers_.all()) worker->start();
    acceptor_.open(names_);
    if (options_.agones) {
      address_due_at_ = real_time() + beats_to_await_address * options_.agones->beat;
      sidecar_.emplace(*options_.agones, [this](bool is_warning, const std::string& text) {
        log_.write(is_warning ? LogLevel::warning : LogLevel::info, {}, content::printable(text));
      });
    }
    delivery_.emplace(
        options_.delivery, disk_, options_.replays, store_, [this](bool is_warning, const std::string& text) {
          log_.write(is_warning ? LogLevel::warning : LogLevel::info, {}, content::printable(text));
        });
    do_housekeeping();
    io_.run();
  }

  void stop() {
    asio::post(io_, [this] { drain(); });
  }

  [[nodiscard]] std::uint16_t port() const { return acceptor_.port(); }
  [[nodiscard]] std::uint16_t websocket_port() const { return acceptor_.websocket_port(); }
  [[nodiscard]] std::uint16_t admin_port() const { return admin_ ? admin_->port() : 0; }

  [[nodiscard]] std::string match_of(const std::string& scenario) const {
    return names_.at(proto::valid_utf8(scenario));
  }

  [[nodiscard]] bool needs_other_build() const {
    const std::map<std::string, Unrunnable> left = matches_.unrunnable();
    if (names_.empty()) return !left.empty();
    return std::ranges::any_of(names_, [&](const auto& name) { return left.contains(name.second); });
  }

 private:
  /// Housekeeping is hurried while the server waits to stop.
  static constexpr std::chrono::milliseconds usual_interval{100};
  static constexpr std::chrono::milliseconds hurried_interval{10};
  static constexpr std::size_t most_unannounced_results = 8192;
  static constexpr int beats_to_await_address = 5;
  /// This is the time for the last writes, and for clients to hear why they are closed.
  static constexpr std::chrono::seconds suspending_time{3};

  void log_info(const std::string& text) { log_.write(LogLevel::info, {}, text); }

  /// Any thread may call it. Nothing is logged before `run`, so a warning waits until then.
  void warn(const std::string& id, const std::string& text) {
    const std::scoped_lock lock(warnings_mutex_);
    if (is_logging_) {
      log_.write(LogLevel::warning, id, text);
    } else {
      early_warnings_.emplace_back(id, text);
    }
  }

  void log_early_warnings() {
    const std::scoped_lock lock(warnings_mutex_);
    is_logging_ = true;
    for (const auto& [id, text] : std::exchange(early_warnings_, {})) log_.write(LogLevel::warning, id, text);
  }

  void await_signal() {
    signals_.async_wait([this](boost::system::error_code error, int signal) {
      if (error) return;
      log_info(signal == SIGINT ? "got SIGINT" : "got SIGTERM");
      drain();
      await_signal();
    });
  }

  void drain() {
    const std::chrono::milliseconds grace = options_.grace;
    if (state_ == ServerState::serving && grace.count() > 0) {
      log_info(fmt::format("draining: running matches have {} s to finish",
                           std::chrono::duration<double>(grace).count()));
      enter(ServerState::draining, grace);
    } else {
      suspend();
    }
  }

  void suspend() {
    if (state_ != ServerState::suspending) enter(ServerState::suspending, suspending_time);
  }

  void enter(ServerState state, Time::duration time) {
    state_ = state;
    state_ends_at_ = real_time() + time;
    for (const std::unique_ptr<Worker>& worker : workers_.all()) worker->review_soon();
  }

  void do_housekeeping() {
    const Time now = real_time();
    if (sidecar_) follow_agones(*sidecar_, now);
    if (options_.resumes) resumer_.poll(now);
    disk_monitor_.review(disk_.health(), now);
    if (now >= next_second_) do_each_second(now);
    if (sidecar_) report_to_agones(*sidecar_);
    if (options_.once && has_served_its_matches()) suspend();
    if (state_ != ServerState::serving) go_on_stopping(now);
    housekeeping_timer_.expires_after(options_.once || state_ != ServerState::serving ? hurried_interval
                                                                                      : usual_interval);
    housekeeping_timer_.async_wait([this](boost::system::error_code error) {
      if (!error) do_housekeeping();
    });
  }

  void advertise(const agones::GameServerStatus& fleet) {
    ServerAddresses addresses =
        advertised_addresses(options_, port(), admin_port(), admin_ && admin_->has_tls(), websocket_port());
    if (fleet.address && options_.advertise.empty()) addresses.game = *fleet.address;
    if (fleet.websocket_address && options_.websocket && options_.websocket->advertise.empty())
      addresses.websocket = *fleet.websocket_address;
    store_.advertise(std::move(addresses));
  }

  // Nobody could be sent to a match that was taken over before the server knew its own address.
  void follow_agones(const agones::Sidecar& sidecar, Time now) {
    const agones::GameServerStatus status = sidecar.status();
    if (status.address) advertise(status);
    resumer_.allow_takeovers(!sidecar.is_draining() && (status.address || now >= address_due_at_));
  }

  void report_to_agones(agones::Sidecar& sidecar) {
    const MatchRegistry::Totals totals = matches_.totals();
    sidecar.report({static_cast<std::int64_t>(totals.matches), static_cast<std::int64_t>(totals.departed),
                    state_ != ServerState::serving, !creator_.reasons_to_refuse().empty()});
    metrics_.set_agones_lost(!sidecar.is_connected());

    if (sidecar.is_dismissed() && totals.ours == 0) suspend();
  }

  void do_each_second(Time now) {
    next_second_ = now + std::chrono::seconds(1);
    if (now >= next_sweep_ && sweeps_.is_idle()) {
      next_sweep_ = now + sweep_interval();
      sweeps_.add([this] { tidy_folder(); });
    }
    log_.renew_allowances();
    if (delivery_) metrics_.set_delivery(delivery_->webhook(), delivery_->archive());
    if (disk_monitor_.begin_probe(now)) {
      probes_.add([this] { disk_monitor_.probe(options_); });
    }
    if (const bool is_overloaded = workers_.is_overloaded(); is_overloaded != was_overloaded_ && admin_) {
      was_overloaded_ = is_overloaded;
      log_.write(is_overloaded ? LogLevel::warning : LogLevel::info, {},
                 is_overloaded ? "overloaded: new matches are refused" : "no longer overloaded");
    }
  }

  /// With no limit to keep, a sweep finds only what crashes and damage have left.
  [[nodiscard]] std::chrono::minutes sweep_interval() const {
    return std::chrono::minutes(options_.retention.has_limit() ? 1 : 10);
  }

  void keep_files_private() {
    const sim::Result<std::size_t> changed = make_files_private(options_.replays);
    if (!changed) {
      warn({}, changed.error().message);
    } else if (*changed > 0) {
      log_info(fmt::format("files in the replays folder that other users can no longer read: {}", *changed));
    }
  }

  void tidy_folder() {
    const SweepReport swept = sweep(options_.replays, options_.retention, std::chrono::file_clock::now());
    metrics_.count_sweep(swept.recordings, swept.bytes_kept);
    if (const auto mended = store_.results().mend_index(); !mended)
      disk_monitor_.note_failure(mended.error(), real_time());
    if (swept.drafts > 0)
      log_info(fmt::format("removed temporary files that a crash had left: {}", swept.drafts));
    if (!swept.outcome) log_.write(LogLevel::warning, {}, "retention: " + swept.outcome.error().message);
    if (swept.unarchived_recordings + swept.unposted_results > 0) {
      warn({}, fmt::format(
                   "retention keeps recordings that are not archived: {}; results that are not posted: {}",
                   swept.unarchived_recordings, swept.unposted_results));
    }
    if (swept.recordings + swept.results == 0) return;
    log_info(fmt::format("retention removed recordings: {}; results: {}", swept.recordings, swept.results));
  }

  void report_damage(const Damage& damage) {
    metrics_.count_damage(damage.kind);
    warn(damage.id, damage.message);
  }

  /// The store calls this on whichever thread has stored the result.
  void announce(const MatchResult& result) {
    metrics_.count_ending(result.reason);
    const bool is_fault =
        result.reason == EndReason::broken_invariant || result.reason == EndReason::cannot_resume;
    log_.write(is_fault ? LogLevel::error : LogLevel::info, result.id,
               fmt::format("result stored: {} on tick {}{}", end_reason_names.at(sim::index(result.reason)),
                           result.last_tick.count, is_fault ? ": " + result.message : ""));
    const auto call = [this, result] { options_.on_result(result, store_.recording_path(result.id)); };
    if (options_.on_result && !announcements_.add_below(most_unannounced_results, call)) {
      log_.write(LogLevel::warning, result.id,
                 "the result is not printed, since nobody reads the earlier ones");
    }
  }

  [[nodiscard]] bool has_served_its_matches() const {
    if (!names_.empty()) {
      return std::ranges::none_of(names_, [&](const auto& name) {
        const auto entry = matches_.find(name.second);
        return entry && entry->state != MatchRegistry::State::unrunnable;
      });
    }
    const MatchRegistry::Totals totals = matches_.totals();
    return totals.ours + totals.elsewhere == 0 && (totals.has_had_a_match || !admin_);
  }

  void go_on_stopping(Time now) {
    const std::size_t matches = matches_.totals().ours;
    if (matches == 0) acceptor_.close();
    if (matches == 0 || now >= state_ends_at_) suspend();
    const bool is_quiet = matches == 0 && limiter_.connections() == 0 && announcements_.is_idle();
    if (!is_quiet && now < state_ends_at_) return;
    if (matches > 0) {
      log_.write(LogLevel::error, {},
                 fmt::format("matches that will go on from what the disk took earlier: {}", matches));
    }
    acceptor_.close();
    log_info("stopped");
    io_.stop();
  }

  const ServerOptions options_;
  std::atomic<ServerState> state_ = ServerState::serving;
  Log log_{options_.log};
  std::mutex warnings_mutex_;
  std::vector<std::pair<std::string, std::string>> early_warnings_;
  bool is_logging_ = false;
  Metrics metrics_;
  const std::unique_ptr<sim::Executor> executor_ = machine::make_executor(
      static_cast<int>(options_.threads), options_.vectors ? machine::vector_kernels() : sim::plain_kernels);
  ConnectionLimiter limiter_{options_.capacity};
  MatchRegistry matches_;
  const Tokens tokens_{options_.secrets, options_.token_audience};
  DiskMonitor disk_monitor_{log_, metrics_};
  Disk disk_{{.threads = options_.fsync ? 8U : 2U, .fsync = options_.fsync}};
  MatchStore store_{disk_,
                    options_.replays,
                    {[this](const DiskError& error) { disk_monitor_.note_failure(error, real_time()); },
                     [this](const MatchResult& result) { announce(result); },
                     [this](const Damage& damage) { report_damage(damage); }}};
  // The queues are apart, so that what clients can ask for never holds up what the server owes.
  WorkQueue snapshots_{(options_.threads + 3) / 4, log_};
  WorkQueue endings_{options_.fsync ? 8U : 2U, log_};
  WorkQueue probes_{1, log_};
  WorkQueue sweeps_{1, log_};
  WorkQueue announcements_{1, log_};
  WorkerPool workers_{options_.threads,
                      options_.capacity.max_busy_share,
                      {state_, *executor_, log_, metrics_, matches_, store_, snapshots_, endings_}};
  MatchCreator creator_{{options_, state_, disk_monitor_, matches_, store_, workers_}};
  Resumer resumer_{{options_, state_, log_, metrics_, matches_, store_, workers_, creator_}};
  ScenarioMatches names_;
  AdminBackend backend_{
      {log_, metrics_, limiter_, disk_monitor_, matches_, store_, workers_, creator_, resumer_}};
  asio::io_context io_{1};
  ClientAcceptor acceptor_{io_, {options_, tokens_, log_, metrics_, limiter_, matches_, store_}};
  asio::signal_set signals_{io_};
  asio::steady_timer housekeeping_timer_{io_};
  Time next_second_;
  Time address_due_at_;
  Time next_sweep_;
  Time state_ends_at_;
  bool was_overloaded_ = false;
  std::unique_ptr<AdminServer> admin_;
  std::optional<agones::Sidecar> sidecar_;
  std::optional<delivery::Delivery> delivery_;
};

sim::Result<Server> Server::open(std::vector<content::Scenario> scenarios, ServerOptions options) {
  if (const auto checked = check(options); !checked) return checked.error();
  auto impl = std::make_unique<Impl>(std::move(options));
  if (const auto opened = impl->open(std::move(scenarios)); !opened) return opened.error();
  return Server(std::move(impl));
}

Server::Server(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

std::uint16_t Server::port() const { return impl_->port(); }
std::uint16_t Server::websocket_port() const { return impl_->websocket_port(); }
std::uint16_t Server::admin_port() const { return impl_->admin_port(); }
std::string Server::match_of(const std::string& scenario) const { return impl_->match_of(scenario); }
bool Server::needs_other_build() const { return impl_->needs_other_build(); }
void Server::run() { impl_->run(); }
void Server::stop() { impl_->stop(); }

}  // namespace phalanx::server
