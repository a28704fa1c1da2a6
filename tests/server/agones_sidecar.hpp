#pragma once

#include <httplib.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace phalanx::testing {

/// Agones as a game server meets it: a 200 only queues a change, which shows on the watch later; the watch
/// repeats itself; 64-bit numbers are strings; and an allocator changes the GameServer behind its back.
class MockSidecar {
 public:
  struct GameServer {
    std::string state = "Scheduled";
    bool is_draining = false;
    int rooms = 0;
  };

  static constexpr int capacity = 4;

  /// It has its port at once, and answers nobody before `start`.
  MockSidecar() {
    for (const auto& [path, state] :
         {std::pair("/ready", "Ready"), {"/allocate", "Allocated"}, {"/shutdown", "Shutdown"}})
      http_.Post(path, handler([next = state](const nlohmann::json&) -> Change {
                   return [=](GameServer& server) { server.state = next; };
                 }));
    http_.Post("/health", handler([](const nlohmann::json&) { return Change(); }));
    http_.Put("/metadata/label", handler([](const nlohmann::json& body) -> Change {
                return [key = body.at("key").get<std::string>()](GameServer& server) {
                  server.is_draining |= key == "draining";
                };
              }));
    http_.Patch("/v1beta1/counters/rooms", handler([this](const nlohmann::json& body) -> Change {
                  const int change = std::stoi(body.at("countDiff").get<std::string>());
                  const int count = server_.rooms + queued_rooms_ + change;
                  if (change == 0 || count < 0 || count > capacity) throw std::out_of_range("out of range");
                  queued_rooms_ += change;
                  return [=](GameServer& server) {
                    server.rooms = std::clamp(server.rooms + change, 0, capacity);
                  };
                }));
    http_.Get("/watch/gameserver", [this](const httplib::Request&, httplib::Response& response) {
      response.set_chunked_content_provider(
          "application/json", [this](std::size_t, httplib::DataSink& sink) { return show(sink); });
    });
    port_ = static_cast<std::uint16_t>(http_.bind_to_any_port("127.0.0.1"));
  }
  MockSidecar(const MockSidecar&) = delete;
  MockSidecar& operator=(const MockSidecar&) = delete;
  ~MockSidecar() {
    if (!serving_.joinable()) start();
    http_.stop();
  }

  void start() {
    serving_ = std::jthread([this] { http_.listen_after_bind(); });
    while (!http_.is_running()) std::this_thread::yield();
  }

  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] GameServer server() {
    return locked([&] { return server_; });
  }
  [[nodiscard]] int calls(const std::string& path) {
    return locked([&] { return calls_[path]; });
  }

  /// As the chart's allocation does. False if this server does not match its selectors.
  bool allocate() {
    return locked([&] {
      const bool matches = (server_.state == "Ready" || server_.state == "Allocated") &&
                           !server_.is_draining && server_.rooms < capacity;
      if (matches) server_ = {"Allocated", false, server_.rooms + 1};
      version_ += matches ? 1 : 0;
      return matches;
    });
  }
  /// As a fleet's update does.
  void overflow() {
    locked([&] {
      server_.is_draining = true;
      return ++version_;
    });
  }
  /// While held, as with a slow API server, queued changes do not show.
  void hold(bool is_held) {
    locked([&] { return is_held_ = is_held; });
  }
  /// The next calls to a path are answered with 500: after they took effect, or instead.
  void fail(const std::string& path, int times, bool takes_effect) {
    locked([&] { return faults_[path] = {times, takes_effect}; });
  }
  void break_watch() {
    locked([&] { return breaks_watch_ = true; });
  }

 private:
  using Change = std::function<void(GameServer&)>;

  template <class Work>
  std::invoke_result_t<Work> locked(Work work) {
    const std::scoped_lock lock(mutex_);
    return work();
  }

  httplib::Server::Handler handler(const std::function<Change(const nlohmann::json&)>& read) {
    return [this, read](const httplib::Request& request, httplib::Response& response) {
      const std::scoped_lock lock(mutex_);
      ++calls_[request.path];
      auto& [failures, takes_effect] = faults_[request.path];
      response.status = failures > 0 ? 500 : 200;
      response.set_content("{}", "application/json");
      if (failures-- > 0 && !takes_effect) return;
      if (Change change = read(nlohmann::json::parse(request.body))) queued_.push_back(std::move(change));
    };
  }

  bool show(httplib::DataSink& sink) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const std::scoped_lock lock(mutex_);
    if (!is_held_ && !queued_.empty()) {
      for (const Change& change : std::exchange(queued_, {})) {
        if (server_.state != "Shutdown") change(server_);
      }
      queued_rooms_ = 0;
      ++version_;
    }
    nlohmann::json labels{{"agones.dev/fleet", "phalanx"}};
    if (server_.is_draining) labels["agones.dev/sdk-draining"] = "true";
    const nlohmann::json rooms{{"count", std::to_string(server_.rooms)},
                               {"capacity", std::to_string(capacity)}};
    const nlohmann::json result{
        {"object_meta", {{"resource_version", std::to_string(version_)}, {"labels", labels}}},
        {"status", {{"state", server_.state}, {"counters", {{"rooms", rooms}}}}}};
    const std::string line = std::exchange(breaks_watch_, false)
                                 ? R"({"error":{"code":14,"message":"unavailable"}})"
                                   "\n"
                                 : nlohmann::json{{"result", result}}.dump() + "\n";
    return sink.write(line.data(), 9) && sink.write(line.data() + 9, line.size() - 9);
  }

  std::mutex mutex_;
  GameServer server_;
  int version_ = 1;
  std::vector<Change> queued_;
  int queued_rooms_ = 0;
  bool is_held_ = false;
  bool breaks_watch_ = false;
  std::map<std::string, int> calls_;
  std::map<std::string, std::pair<int, bool>> faults_;
  httplib::Server http_;
  std::uint16_t port_ = 0;
  std::jthread serving_;
};

}  // namespace phalanx::testing
