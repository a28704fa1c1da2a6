#include <functional>

#include "phalanx/proto/playback.hpp"
#include "system/processes/kills.hpp"

namespace phalanx::testing {
namespace {

class AlliesThroughKills : public Kills {
 protected:
  void create_two_against_two(AdminClient admin) {
    const http::Response answer =
        admin.post("/v1/matches", R"({"id": "allies", "scenario": "scenarios/allies-long",
        "policy": {"speed": 3, "stand_in_after_seconds": 0.5}, "seats": [{"seat": 4, "meta": {"name": "Ada"}}]})");
    if (answer.status != 201) throw std::runtime_error(answer.body);
    const nlohmann::json created = nlohmann::json::parse(answer.body);
    for (const nlohmann::json& seat : created.at("seats")) {
      const int number = seat.at("seat");
      join(match, "seat " + std::to_string(number), seat.at("token"),
           number % 2 == 0 ? client::Mode::lockstep : client::Mode::mirror);
    }
  }

  /// Gives up after a minute.
  bool play_until(const std::function<bool()>& holds) {
    for (const Clock::time_point end = Clock::now() + 60s; !holds() && Clock::now() < end;) play(10ms);
    return holds();
  }

  /// Says whether each client that is there has verified a tick after this one, with that player in seat 4.
  bool all_see(sim::Tick after, sim::Player player) {
    return std::ranges::all_of(match.clients, [&](RealClient& client) {
      const client::Session& session = client.connection.session();
      return client.is_away || (session.status().tick > after && session.seats().at(3).player == player);
    });
  }

  client::Session& first() { return match.clients.front().connection.session(); }

  [[nodiscard]] int count_recorded(const std::function<bool(const proto::RecordedCommand&)>& holds) const {
    auto recording = proto::FileSource::open(folder.path() / "replays" / "allies.phx");
    proto::Playback playback(*recording);
    int count = 0;
    while (playback.step()) count += static_cast<int>(std::ranges::count_if(playback.commands(), holds));
    return count;
  }

  RealMatch& match = matches.emplace_back(RealMatch{"allies"});
};

TEST_F(AlliesThroughKills, FourClientsPlayOnAndOneIsStoodInForUntilItReturns) {
  create_two_against_two(start());
  ASSERT_TRUE(play_until([&] { return all_see({150}, sim::Player::human); }));

  // The kill takes seat 4's connection, and its client does not come back with the others.
  match.clients.back().is_away = true;
  server.reset();
  start();
  ASSERT_TRUE(play_until([&] { return all_see({150}, sim::Player::stand_in); }));

  // The stand-in must outlast a kill too.
  const sim::Tick stood_in_by = first().status().tick;
  server.reset();
  AdminClient admin = start();
  const nlohmann::json resumed = nlohmann::json::parse(admin.get("/v1/matches/allies").body);
  EXPECT_EQ(resumed.at("players").at(3).at("player"), "stand_in");
  match.clients.back().is_away = false;
  ASSERT_TRUE(play_until([&] { return all_see(stood_in_by + 300, sim::Player::human); }));
  EXPECT_EQ(first().seats().at(3).meta.find("name")->text, "Ada");

  EXPECT_EQ(admin.post("/v1/matches/allies/end", "{}").status, 200);
  play(30s);
  EXPECT_THAT(findings(admin, match), ::testing::IsEmpty());
  EXPECT_GE(count_recorded([](const proto::RecordedCommand& each) {
              return each.command.kind == sim::CommandKind::hand_back && each.command.subject == 4;
            }),
            1);
  // The audit holds that no such order was carried out, so this shows that it had some to judge.
  for (const bool is_group : {false, true}) {
    EXPECT_GE(count_recorded([&](const proto::RecordedCommand& each) {
                return each.verdict == sim::Verdict::not_your_unit && each.command.units.empty() != is_group;
              }),
              1);
  }
  server->terminate();
}

}  // namespace
}  // namespace phalanx::testing
