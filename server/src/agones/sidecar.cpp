#include "agones/sidecar.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "phalanx/http/http.hpp"

namespace phalanx::server::agones {
namespace {

using nlohmann::json;

/// Agones puts this before the key of a label that a server sets.
constexpr const char* draining_label = "agones.dev/sdk-draining";
constexpr const char* drain_after_label = "agones.dev/sdk-drain-after";
constexpr std::size_t longest_line_bytes = std::size_t{4} << 20U;
constexpr int steps_a_beat = 4;
constexpr int beats_until_hung = 5;

/// With no port called `game`, the first that is not called `websocket` is taken for it.
std::optional<std::string> parse_address(const json& status, const std::string& port_name) {
  const std::string host = status.value("address", "");
  const json::array_t ports = status.value("ports", json::array_t());
  const auto name_of = [](const json& port) { return port.value("name", ""); };
  auto found = std::ranges::find(ports, port_name, name_of);
  if (found == ports.end() && port_name == "game")
    found = std::ranges::find_if(ports, [&](const json& port) { return name_of(port) != "websocket"; });
  if (host.empty() || found == ports.end()) return std::nullopt;
  const int port = found->value("port", 0);
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

/// A label that is no number counts as 0, so that the server still makes way.
std::optional<std::chrono::seconds> parse_drain_after(const json& labels) {
  if (!labels.contains(drain_after_label)) return std::nullopt;
  const std::string text = labels.at(drain_after_label);
  int seconds = 0;
  std::from_chars(text.data(), text.data() + text.size(), seconds);
  return std::chrono::seconds(seconds);
}

/// Throws at a line that shows no GameServer.
GameServerStatus parse_status(const std::string& line) {
  const json server = json::parse(line).at("result");
  const json& meta = server.at("object_meta");
  const json labels = meta.value("labels", json::object());
  const json rooms = server.at("status").value("counters", json::object()).value("rooms", json::object());
  const auto count = [&](const char* key) { return std::stoll(rooms.value(key, "0")); };
  return {meta.value("resource_version", ""),
          server.at("status").at("state"),
          labels.contains(draining_label),
          count("count"),
          count("capacity"),
          parse_address(server.at("status"), "game"),
          parse_drain_after(labels),
          parse_address(server.at("status"), "websocket")};
}

std::string counter_update(Request request) {
  json update{{"countDiff", std::to_string(request.change)}};
  if (request.capacity) update["capacity"] = std::to_string(*request.capacity);
  return update.dump();
}

sim::Result<http::Response> send_request(http::Client& client, Request request) {
  switch (request.kind) {
    case Request::Kind::ready: return client.send("POST", "/ready", "{}");
    case Request::Kind::allocate: return client.send("POST", "/allocate", "{}");
    case Request::Kind::drain:
      return client.send("PUT", "/metadata/label", R"({"key":"draining","value":"true"})");
    case Request::Kind::count:
      return client.send("PATCH", "/v1beta1/counters/rooms", counter_update(request));
    case Request::Kind::shutdown: break;
  }
  return client.send("POST", "/shutdown", "{}");
}

}  // namespace

class Sidecar::Impl {
 public:
  Impl(const AgonesOptions& options, Logger log) : options_(options), log_(std::move(log)) {}
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  ~Impl() {
    {
      const std::scoped_lock lock(mutex_);
      is_closing_ = true;
    }
    closing_.notify_all();
    watch_client_.cancel();
  }

  void report(const Occupancy& occupancy) {
    const std::scoped_lock lock(mutex_);
    occupancy_ = occupancy;
    reported_at_ = Moment::clock::now();
  }

  /// Returns the last status that was seen, even if the watch has broken since.
  [[nodiscard]] GameServerStatus status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
  }
  [[nodiscard]] bool is_connected() const { return is_watching_; }

 private:
  [[nodiscard]] http::Client make_client() const { return {"localhost", options_.port, options_.beat / 2}; }

  /// Sleeps, and returns false once the sidecar client is closing.
  bool sleep_for(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return !closing_.wait_for(lock, time, [this] { return is_closing_; });
  }

  /// Logs a failure once, until that kind of call has worked again.
  bool succeeded(const sim::Result<http::Response>& result, const std::string& what,
                 bool& was_failing) const {
    const bool fails = !result || result->status != 200;
    if (!std::exchange(was_failing, fails) && fails)
      log_(true, "Agones: " + what + " failed: " +
                     (result ? "status " + std::to_string(result->status) : result.error().message));
    return !fails;
  }

  void ping() {
    http::Client client = make_client();
    bool was_failing = false;
    do {
      std::unique_lock lock(mutex_);
      const bool is_alive = Moment::clock::now() - reported_at_ < beats_until_hung * options_.beat;
      lock.unlock();
      if (is_alive) succeeded(client.send("POST", "/health", "{}"), "a health ping", was_failing);
    } while (sleep_for(options_.beat));
  }

  void watch() {
    do {
      // A quiet watch is opened again now and then, in case it has died unnoticed.
      watch_client_.watch("/watch/gameserver", std::chrono::minutes(5), [this](std::string& pending) {
        for (std::size_t end = 0; (end = pending.find('\n')) != std::string::npos;
             pending.erase(0, end + 1)) {
          if (!take_line(pending.substr(0, end))) return false;
        }
        return pending.size() < longest_line_bytes;
      });
      is_watching_ = false;
    } while (sleep_for(options_.beat / steps_a_beat));
  }

  bool take_line(const std::string& line) {
    GameServerStatus now;
    try {
      now = parse_status(line);
    } catch (const std::exception&) {
      return false;
    }
    std::unique_lock lock(mutex_);
    const GameServerStatus before = std::exchange(status_, now);
    is_watching_ = true;
    lock.unlock();
    if (before.state != now.state || before.is_draining != now.is_draining)
      log_(false, "Agones: " + now.state + (now.is_draining ? ", draining" : ""));
    return true;
  }

  void reconcile() {
    http::Client client = make_client();
    AgonesReconciler reconciler(options_);
    bool was_failing = false;
    while (sleep_for(options_.beat / steps_a_beat)) {
      std::unique_lock lock(mutex_);
      const auto request =
          is_watching_ ? reconciler.next(status_, occupancy_, Moment::clock::now()) : std::nullopt;
      lock.unlock();
      if (request && succeeded(send_request(client, *request), "a request", was_failing))
        reconciler.on_accepted(*request);
    }
    if (status().state != "Shutdown") std::ignore = send_request(client, {Request::Kind::shutdown});
  }

  const AgonesOptions options_;
  const Logger log_;
  mutable std::mutex mutex_;
  std::condition_variable closing_;
  bool is_closing_ = false;
  GameServerStatus status_;
  Occupancy occupancy_;
  Moment reported_at_ = Moment::clock::now();
  std::atomic<bool> is_watching_ = false;
  http::Client watch_client_ = make_client();
  std::jthread watching_{[this] { watch(); }};
  std::jthread pinging_{[this] { ping(); }};
  std::jthread reconciling_{[this] { reconcile(); }};
};

Sidecar::Sidecar(const AgonesOptions& options, Logger log)
    : impl_(std::make_unique<Impl>(options, std::move(log))) {}
Sidecar::~Sidecar() = default;

void Sidecar::report(const Occupancy& occupancy) { impl_->report(occupancy); }
bool Sidecar::is_connected() const { return impl_->is_connected(); }
bool Sidecar::is_draining() const { return impl_->status().is_draining; }
bool Sidecar::is_dismissed() const { return impl_->status().state == "Shutdown"; }
GameServerStatus Sidecar::status() const { return impl_->status(); }

}  // namespace phalanx::server::agones
