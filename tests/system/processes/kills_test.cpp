#include "system/processes/kills.hpp"

namespace phalanx::testing {
namespace {

TEST_F(Kills, TwentyAtRandomMomentsLoseNothingAndTheRecordingsVerify) {
  constexpr int kills = 20;
  const std::array short_scenarios{"real-time", "deploying", "turn-based"};
  for (int kill = 0; kill < kills; ++kill) {
    {
      AdminClient admin = start();
      if (kill == 0) {
        create(admin, "long", 1);
        create(admin, "long", 20);
      }
      create(admin, short_scenarios.at(kill % short_scenarios.size()), chance.between(4, 10));
    }
    play(chance.milliseconds(50, 900));
    server.reset();
    // Some more fall on a server that is still starting.
    if (kill % 4 != 0) continue;
    launch();
    play(chance.milliseconds(0, 40));
    server.reset();
  }

  AdminClient admin = start();
  play(500ms);
  for (const std::string id : {"match-0", "match-1"})
    EXPECT_EQ(admin.post("/v1/matches/" + id + "/end", "{}").status, 200);
  play(30s);

  std::size_t acknowledged = 0;
  int reconnects = 0;
  for (const RealMatch& match : matches) {
    EXPECT_THAT(findings(admin, match), ::testing::IsEmpty()) << match.id;
    for (const RealClient& client : match.clients) {
      reconnects += client.connection.session().status().reconnects;
      for (const auto& [sequence, sent] : client.bot.ledger().commands)
        acknowledged += sent.promised_ticks.size();
    }
  }
  server->terminate();
  std::cout << matches.size() << " matches, " << acknowledged << " acknowledged commands, " << reconnects
            << " reconnects\n";
  EXPECT_GE(acknowledged, kills);
  EXPECT_GE(reconnects, kills);
}

}  // namespace
}  // namespace phalanx::testing
