#include "agones/sidecar.hpp"

#include <httplib.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

namespace phalanx::server::agones {
namespace {

using nlohmann::json;

/// Agones puts this before the key of a label that a server sets.
constexpr const char* draining_label = "agones.dev/sdk-draining";
constexpr std::size_t longest_line_bytes = std::size_t{4} << 20U;
constexpr int steps_a_beat = 4;
constexpr int beats_until_hung = 5;

/// Throws at a line that shows no GameServer.
Standing standing_in(const std::string& line) {
  const json server = json::parse(line).at("result");
  const json& meta = server.at("object_meta");
  const json rooms = server.at("status").value("counters", json::object()).value("rooms", json::object());
  const auto count = [&](const char* key) { return std::stoll(rooms.value(key, "0")); };
  return {meta.value("resource_version", ""), server.at("status").at("state"),
          meta.value("labels", json::object()).contains(draining_label), count("count"), count("capacity")};
}

httplib::Result send_request(httplib::Client& http, Request request) {
  constexpr const char* type = "application/json";
  switch (request.kind) {
    case Request::Kind::ready: return http.Post("/ready", "{}", type);
    case Request::Kind::allocate: return http.Post("/allocate", "{}", type);
    case Request::Kind::drain:
      return http.Put("/metadata/label", R"({"key":"draining","value":"true"})", type);
    case Request::Kind::count:
      return http.Patch("/v1beta1/counters/rooms", json{{"countDiff", std::to_string(request.change)}}.dump(),
                        type);
    case Request::Kind::shutdown: break;
  }
  return http.Post("/shutdown", "{}", type);
}

}  // namespace

class Sidecar::Link {
 public:
  Link(const AgonesOptions& options, Logger log) : options_(options), log_(std::move(log)) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  ~Link() {
    {
      const std::scoped_lock lock(mutex_);
      is_closing_ = true;
    }
    closing_.notify_all();
    // A stop that comes just before the watch connects is lost.
    while (watching_.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) watch_.stop();
  }

  void report(const Occupancy& occupancy) {
    const std::scoped_lock lock(mutex_);
    occupancy_ = occupancy;
    reported_at_ = Moment::clock::now();
  }

  /// The last that was seen, even if the watch has broken since.
  [[nodiscard]] Standing standing() const {
    const std::scoped_lock lock(mutex_);
    return standing_;
  }
  [[nodiscard]] bool is_connected() const { return is_watching_; }

 private:
  [[nodiscard]] httplib::Client connect(std::chrono::milliseconds patience) const {
    httplib::Client http("localhost", options_.port);
    http.set_connection_timeout(options_.beat / 2);
    http.set_write_timeout(options_.beat / 2);
    http.set_read_timeout(patience);
    return http;
  }

  /// False once it is closing.
  bool rest(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return !closing_.wait_for(lock, time, [this] { return is_closing_; });
  }

  /// Logs a failure once, until that kind of call has worked again.
  bool succeeded(const httplib::Result& result, const std::string& what, bool& was_failing) const {
    const bool fails = !result || result->status != 200;
    if (!std::exchange(was_failing, fails) && fails)
      log_(true, "Agones: " + what + " failed: " +
                     (result ? "status " + std::to_string(result->status) : to_string(result.error())));
    return !fails;
  }

  void ping() {
    httplib::Client http = connect(options_.beat / 2);
    bool was_failing = false;
    do {
      std::unique_lock lock(mutex_);
      const bool is_alive = Moment::clock::now() - reported_at_ < beats_until_hung * options_.beat;
      lock.unlock();
      if (is_alive) succeeded(http.Post("/health", "{}", "application/json"), "a health ping", was_failing);
    } while (rest(options_.beat));
  }

  void watch() {
    do {
      std::string pending;
      watch_.Get("/watch/gameserver", [&](const char* bytes, std::size_t size) {
        pending.append(bytes, size);
        for (std::size_t end = 0; (end = pending.find('\n')) != std::string::npos;
             pending.erase(0, end + 1)) {
          if (!take_line(pending.substr(0, end))) return false;
        }
        return pending.size() < longest_line_bytes;
      });
      is_watching_ = false;
    } while (rest(options_.beat / steps_a_beat));
  }

  bool take_line(const std::string& line) {
    Standing now;
    try {
      now = standing_in(line);
    } catch (const std::exception&) {
      return false;
    }
    std::unique_lock lock(mutex_);
    const Standing before = std::exchange(standing_, now);
    is_watching_ = true;
    lock.unlock();
    if (before.state != now.state || before.is_draining != now.is_draining)
      log_(false, "Agones: " + now.state + (now.is_draining ? ", draining" : ""));
    return true;
  }

  void steer() {
    httplib::Client http = connect(options_.beat / 2);
    Steward steward(options_);
    bool was_failing = false;
    while (rest(options_.beat / steps_a_beat)) {
      std::unique_lock lock(mutex_);
      const auto request =
          is_watching_ ? steward.next(standing_, occupancy_, Moment::clock::now()) : std::nullopt;
      lock.unlock();
      if (request && succeeded(send_request(http, *request), "a request", was_failing))
        steward.on_accepted(*request);
    }
    if (standing().state != "Shutdown") send_request(http, {Request::Kind::shutdown});
  }

  const AgonesOptions options_;
  const Logger log_;
  mutable std::mutex mutex_;
  std::condition_variable closing_;
  bool is_closing_ = false;
  Standing standing_;
  Occupancy occupancy_;
  Moment reported_at_ = Moment::clock::now();
  std::atomic<bool> is_watching_ = false;
  /// A quiet watch is opened again now and then, in case it has died unnoticed.
  httplib::Client watch_ = connect(std::chrono::minutes(5));
  std::future<void> watching_ = std::async(std::launch::async, [this] { watch(); });
  std::jthread pinging_{[this] { ping(); }};
  std::jthread steering_{[this] { steer(); }};
};

Sidecar::Sidecar(const AgonesOptions& options, Logger log)
    : link_(std::make_unique<Link>(options, std::move(log))) {}
Sidecar::~Sidecar() = default;

void Sidecar::report(const Occupancy& occupancy) { link_->report(occupancy); }
bool Sidecar::is_connected() const { return link_->is_connected(); }
bool Sidecar::is_draining() const { return link_->standing().is_draining; }
bool Sidecar::is_dismissed() const { return link_->standing().state == "Shutdown"; }

}  // namespace phalanx::server::agones
