#pragma once

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>

#include <array>
#include <map>
#include <mutex>
#include <set>

#include "admin/admin.hpp"
#include "content/scratch.hpp"
#include "disk/disk.hpp"
#include "disk/files.hpp"
#include "server/admin_openapi.hpp"

namespace phalanx::server {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

/// Keeps what it is asked to create, and runs nothing.
class FakeHost final : public AdminHost {
 public:
  CreateOutcome create(MatchSpec spec) override {
    const std::scoped_lock lock(mutex_);
    if (refusal) return {*refusal, "not now"};
    const auto compare = [&](std::uint64_t known) {
      return CreateOutcome{known == spec.fingerprint ? CreateOutcome::Kind::repeated
                                                     : CreateOutcome::Kind::id_taken};
    };
    if (matches.contains(spec.id)) return compare(matches.at(spec.id).fingerprint);
    if (const std::optional<MatchResult> result = *results.get(spec.id)) return compare(result->fingerprint);
    matches.emplace(spec.id, spec);
    return {CreateOutcome::Kind::created};
  }
  std::vector<MatchView> list() override {
    const std::scoped_lock lock(mutex_);
    std::vector<MatchView> views;
    views.reserve(matches.size());
    for (const auto& [id, spec] : matches) views.push_back(view_of(spec));
    return views;
  }
  std::optional<MatchView> find(const std::string& id) override {
    const std::scoped_lock lock(mutex_);
    return matches.contains(id) ? std::optional(view_of(matches.at(id))) : std::nullopt;
  }
  ControlOutcome control(const std::string& id, Control control) override {
    const std::scoped_lock lock(mutex_);
    if (!matches.contains(id)) return ControlOutcome::no_such_match;
    if (refusal) return ControlOutcome::disk_trouble;
    controls.push_back(control);
    if (control == Control::end) finish(matches.extract(id).mapped());
    return ControlOutcome::done;
  }
  std::optional<std::filesystem::path> recording(const std::string& id) override { return id + ".phx"; }
  bool is_live(const std::string& id) override { return id == "suspended" || find(id); }
  MatchLocation locate(const std::string& /*id*/) override { return location; }
  std::map<std::string, std::string> list_unrunnable() override { return unrunnable; }
  std::vector<std::string> reasons_not_ready() override {
    const std::scoped_lock lock(mutex_);
    return refusal ? std::vector<std::string>{"draining"} : std::vector<std::string>{};
  }
  std::string metrics() override {
    const std::scoped_lock lock(mutex_);
    if (refusal) throw std::logic_error("a bug");
    return "phalanx_matches " + std::to_string(matches.size()) + "\n";
  }
  void log(bool /*is_warning*/, std::string_view text) override {
    const std::scoped_lock lock(mutex_);
    logged += text;
  }

  Disk disk;
  Results results{disk, "."};
  std::map<std::string, MatchSpec> matches;
  std::vector<ClientView> clients;
  std::vector<sim::Team> viewers;
  std::vector<Control> controls;
  std::optional<CreateOutcome::Kind> refusal;
  std::string logged;
  MatchLocation location;
  std::map<std::string, std::string> unrunnable;

 private:
  [[nodiscard]] MatchView view_of(const MatchSpec& spec) const {
    std::vector<SeatStatus> seats;
    for (const sim::SeatSetup& seat : sim::seats_of(spec.scenario.setup))
      seats.push_back({seat.id, seat.team, seat.player});
    return {.id = spec.id,
            .scenario = spec.scenario.name,
            .fingerprint = spec.fingerprint,
            .rules_hash = spec.scenario.rules->hash,
            .seed = spec.scenario.setup.seed,
            .seats = seats,
            .clients = clients,
            .viewers = viewers};
  }

  void finish(const MatchSpec& spec) const {
    MatchResult result{.id = spec.id,
                       .fingerprint = spec.fingerprint,
                       .reason = EndReason::ended_by_backend,
                       .rules_hash = spec.scenario.rules->hash,
                       .seed = spec.scenario.setup.seed};
    for (const sim::Spawn& spawn : spec.scenario.setup.spawns) result.units.push_back({.team = spawn.team});
    EXPECT_TRUE(results.put(result));
  }

  std::mutex mutex_;
};

struct Reply {
  int status = 0;
  std::string head;
  std::string text;

  [[nodiscard]] json body() const { return json::parse(text); }
  /// "404 no_such_match: there is ...".
  [[nodiscard]] std::string error() const {
    if (status < 400) return std::to_string(status) + " " + text;
    const json error = body().at("error");
    return std::to_string(status) + " " + error.at("code").get<std::string>() + ": " +
           error.at("message").get<std::string>();
  }
};

inline constexpr std::string_view duel_rules =
    "[unit.archer]\nattack = 9\n[unit.knight]\nattack = 7\n[effect.ward]\nduration = 'permanent'\n"
    "[item.herb]\nconsume = 'ward'\n";
inline constexpr std::string_view duel_scenario =
    "include = ['rules']\nticks = 20\n"
    "spawn = [{ unit = 'archer', team = 1, at = [-1, 0], count = 2 }, { unit = 'knight', team = 2, at = [1, "
    "0], count = 2 }]\n"
    "command = [{ tick = 1, unit = 1, stop = true }, { tick = 2, unit = 3, apply = 'ward', target = 4 },"
    "{ tick = 3, unit = 4, attack = 2 }, { tick = 4, unit = 9, stop = true }]\n";

/// An admin interface on loopback, with the pack "guild" and the scenario "named".
class AdminTest : public phalanx::testing::InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write("packs/guild/rules/units.toml", duel_rules);
    write("packs/guild/duel.toml", duel_scenario);
    write("named.toml", "spawn = [{ unit = 'dummy', team = 3, at = [0, 0] }]\n[unit.dummy]");
    restart();
  }

  void TearDown() override {
    admin.reset();
    InScratchFolder::TearDown();
  }

  sim::Result<std::unique_ptr<AdminServer>> open(const AdminOptions& with) {
    return AdminServer::open(
        with, {&host, &host.results, &tokens, &registry, {.abandon_after = std::chrono::seconds(9)}});
  }

  void restart() {
    admin.reset();
    admin = *open(options);
  }

  /// Sends bytes as they are, and reads until the server closes.
  [[nodiscard]] Reply exchange(std::string_view bytes) const {
    const Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in address{AF_INET, htons(admin->port()), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    std::string all;
    std::array<char, 4096> chunk{};
    for (ssize_t size = 0; (size = ::recv(socket.get(), chunk.data(), chunk.size(), 0)) > 0;) {
      all.append(chunk.data(), static_cast<std::size_t>(size));
    }
    const std::size_t end = all.find("\r\n\r\n");
    if (end == std::string::npos) return {};
    return {std::stoi(all.substr(all.find(' '))), all.substr(0, end + 2), all.substr(end + 4)};
  }

  /// Every exchange is also held to the OpenAPI file.
  // NOLINTNEXTLINE(modernize-use-nodiscard): many calls only set a test up.
  Reply call(const std::string& method, const std::string& path, const std::string& body = "",
             const std::string& headers = "Host: localhost\r\nContent-Type: application/json\r\n") const {
    Reply reply = exchange(method + " " + path + " HTTP/1.1\r\n" + headers +
                           "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
    openapi::expect_described(method, path, body, reply.status, reply.text);
    return reply;
  }

  /// Creates a match of guild/duel, unless the keys say otherwise.
  // NOLINTNEXTLINE(modernize-use-nodiscard): the same.
  Reply create(const std::string& id, const std::string& keys = "{}") const {
    json request{{"id", id}, {"scenario", "guild/duel"}};
    request.update(json::parse(keys));
    return call("POST", "/v1/matches", request.dump());
  }

  /// The match and the seat that a token opens: "m1 2".
  [[nodiscard]] std::string opened_by(const json& token, std::chrono::seconds later = {}) const {
    Arrival arrival;
    arrival.token = token.get<std::string>();
    const auto rejection = tokens.authorize(arrival, std::chrono::system_clock::now() + later);
    if (arrival.token_has_expired) return "token_expired";
    return rejection
               ? rejection->reason
               : arrival.match + " " + std::to_string(sim::number(arrival.seat.value_or(sim::SeatId::none)));
  }

  AdminOptions options{.pack_folders = {"packs"}, .scenario_files = {"named.toml"}, .uploads = "uploads"};
  sim::Registry registry;
  Tokens tokens{{"a secret that is only for these tests"}};
  FakeHost host;
  std::unique_ptr<AdminServer> admin;
};

}  // namespace phalanx::server
