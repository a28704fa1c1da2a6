#include "neighbours.hpp"

#include <fmt/format.h>

#include <limits>

#include "stage.hpp"

namespace phalanx::bench {
namespace {

using namespace std::chrono_literals;
using tools::load::in_a_frame;

std::function<std::string()> repeated(const std::string& frame, int times) {
  std::string bytes;
  for (int i = 0; i < times; ++i) bytes += frame;
  return [bytes] { return bytes; };
}

std::string nobody(Stage& stage) {
  stage.run();
  return "";
}

/// The bursts are far enough apart to stay within the limit on messages a second.
std::string empty_placements(const std::string& scenario, Stage& stage) {
  v1::ClientMessage message;
  message.mutable_placement();
  const Tally& tally =
      stage.add({stage.create(scenario).front()},
                {.says = repeated(in_a_frame(message.SerializeAsString()), 4000), .every = 1100ms});
  stage.run();
  require(tally.times_said > 0, "no placement was sent");
  stage.match_in_phase("deploying");
  return fmt::format("{} bursts on {} connections", tally.times_said, tally.welcomes);
}

std::string large_roster(Stage& stage) {
  nlohmann::json units = nlohmann::json::array();
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column)
      units.push_back({{"type", column == 0 ? "cleric" : "paladin"}, {"at", {-60 - row, column - 50}}});
  }
  const nlohmann::json rosters = nlohmann::json::array({{{"team", 1}, {"units", units}}});
  stage.add({stage.create("autobattler/champions", rosters).front()}, {});
  stage.run();
  const int ticks = stage.match_in_phase("running").at("tick");
  require(ticks > 0, "the large match ran no tick");
  return fmt::format("it ran {} ticks", ticks);
}

std::string padded_moves(Stage& stage) {
  v1::ClientMessage message;
  v1::Command& move = *message.mutable_command()->mutable_command();
  move.set_kind(v1::COMMAND_KIND_MOVE);
  move.set_unit(1'000'000);
  move.mutable_arguments()->Resize(16, std::numeric_limits<std::int32_t>::max());
  const auto sixty_moves = [message]() mutable {
    std::string bytes;
    for (int i = 0; i < 60; ++i) {
      message.mutable_command()->set_sequence(message.command().sequence() + 1);
      bytes += in_a_frame(message.SerializeAsString());
    }
    return bytes;
  };
  const Tally& tally =
      stage.add({stage.create("bench/skirmish").front()}, {.says = sixty_moves, .every = 33ms});
  const double before = stage.recording_bytes(Stage::match_id);
  const double quiet_before = stage.recording_bytes(small_match_id(1));
  const Time began = Time::clock::now();
  stage.run();
  const double seconds = std::chrono::duration<double>(stage.ended_at() - began).count();
  require(tally.acknowledgements >= 60, "the moves were not answered");
  stage.match_in_phase("running");
  return fmt::format("{} moves; its recording grew {:.1f} KB a second, and a quiet one {:.1f}",
                     tally.acknowledgements,
                     (stage.recording_bytes(Stage::match_id) - before) / seconds / 1000,
                     (stage.recording_bytes(small_match_id(1)) - quiet_before) / seconds / 1000);
}

std::string deaf_spectators(Stage& stage) {
  constexpr int deaf = 250;
  const auto clients = [&] {
    return tools::load::metric(stage.admin().get("/metrics").body, "phalanx_clients");
  };
  const double others = clients();
  stage.create("bench/field-100k");
  // Spectators who join on different ticks cannot share a snapshot.
  stage.add(stage.mint_spectator_tokens(deaf), {.reads = false, .arrive_within = stage.length() * 2 / 3});
  const Tally& late = stage.add(stage.mint_spectator_tokens(4), {.stays = 300ms});
  double most = 0;
  Time looks_at;
  stage.run([&] {
    if (Time::clock::now() < looks_at) return;
    looks_at = Time::clock::now() + 250ms;
    most = std::max(most, clients() - others);
  });
  const double dropped =
      tools::load::metric(stage.admin().get("/metrics").body, R"(phalanx_refusals_total{reason="too_slow"})");
  require(most + dropped >= deaf, fmt::format("only {} spectators got in", most + dropped));
  require(late.welcomes > 0, "no late joiner got in");
  return fmt::format("{} spectators at once, {} dropped, {} late joins; it ran {} ticks", most, dropped,
                     late.welcomes, stage.match_in_phase("running").at("tick").get<int>());
}

/// The names come round again, so that even a server with no limit holds 256 MiB at most.
std::string pack_uploads(Stage& stage) {
  std::string duel =
      R"(spawn = [{ unit = "monk", team = 1, at = [0, 0] }, { unit = "monk", team = 2, at = [2, 0] }])"
      "\n[unit.monk]\n";
  while (duel.size() < (1U << 20U)) duel += "# " + std::string(61, 'x') + "\n";
  const std::string pack = nlohmann::json{{"files", {{"duel.toml", duel}}}}.dump();
  int taken = 0;
  int refused = 0;
  stage.run([&] {
    const http::Response answer =
        stage.admin().put(fmt::format("/v1/packs/pack{}", (taken + refused) % 256), pack);
    const bool is_taken = answer.status / 100 == 2;
    // Each upload is the same, so once one has been taken a refusal can only be for want of room.
    require(is_taken || (taken > 0 && answer.status != 500), "an upload was refused: " + answer.body);
    ++(is_taken ? taken : refused);
  });
  return fmt::format("{} packs of 1 MiB taken, {} refused", taken, refused);
}

std::string ping_flood(Stage& stage) {
  const Tally& tally = stage.add(stage.create("bench/skirmish"),
                                 {.says = repeated(tools::load::heartbeat(), 4000), .every = 10ms});
  stage.run();
  require(tally.pongs > 0, "no ping was answered");
  stage.match_in_phase("running");
  return fmt::format("{} pings answered on {} connections", tally.pongs, tally.welcomes);
}

std::string reconnect_flood(Stage& stage) {
  const Tally& tally = stage.add(stage.create("bench/field-1k"), {.stays = 0ms});
  stage.run();
  require(tally.welcomes > 2, "no player came back");
  stage.match_in_phase("running");
  return fmt::format("{} joins", tally.welcomes);
}

}  // namespace

const std::vector<Neighbour>& neighbours() {
  static const std::vector<Neighbour> all{
      {"none", nobody},
      {"placements-2k", std::bind_front(empty_placements, "bench/deploying-2k")},
      {"placements-100k", std::bind_front(empty_placements, "bench/deploying-100k")},
      {"roster", large_roster},
      {"moves", padded_moves},
      {"spectators", deaf_spectators},
      {"uploads", pack_uploads},
      {"pings", ping_flood},
      {"reconnects", reconnect_flood},
  };
  return all;
}

}  // namespace phalanx::bench
