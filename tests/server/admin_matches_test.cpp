#include "admin/routes.hpp"
#include "server/admin_fixture.hpp"

namespace phalanx::server {
namespace {

using namespace std::chrono_literals;

using Matches = AdminTest;
using OpenApi = AdminTest;

TEST_F(Matches, OneThatIsWithAnotherProcessIsNeverSaidNotToExist) {
  EXPECT_EQ(call("GET", "/v1/matches/suspended").status, 503);
  EXPECT_EQ(call("POST", "/v1/matches/suspended/end", "{}").status, 503);
  EXPECT_EQ(call("POST", "/v1/matches/suspended/pause", "{}").status, 503);
  EXPECT_EQ(call("GET", "/v1/matches/suspended/result").status, 409);
}

TEST_F(Matches, AreListedWithEachClientsLag) {
  EXPECT_EQ(call("GET", "/v1/matches").body(), json::parse(R"({"matches": []})"));
  create("m1");
  host.clients = {{ClientId{4}, sim::Team{2}, sim::SeatId{2}, true, 3, 1500us, 70, 4s}, {ClientId{5}}};
  const json match = call("GET", "/v1/matches/m1").body();
  EXPECT_EQ(match.at("clients").at(0),
            json::parse(R"({"id": 4, "team": 2, "seat": 2, "mode": "lockstep", "lag_ticks": 3,
                                                       "round_trip_ms": 1.5, "queued_bytes": 70, "silent_ms": 4000})"));
  EXPECT_EQ(match.at("clients").at(1).at("team"), nullptr);
  EXPECT_EQ(call("GET", "/v1/matches").body().at("matches"), json::array({match}));
}

TEST_F(Matches, CanBePausedResumedAndEndedAndEndingCanBeRepeated) {
  create("m1");
  EXPECT_THAT(call("GET", "/v1/matches/m1/result").error(), StartsWith("409 match_running"));
  EXPECT_EQ(call("POST", "/v1/matches/m1/pause", "{}").status, 200);
  EXPECT_EQ(call("POST", "/v1/matches/m1/resume").status, 200);
  const json result = call("POST", "/v1/matches/m1/end", "{}").body();
  EXPECT_EQ(result.at("reason"), "ended_by_backend");
  EXPECT_THAT(host.controls, ElementsAre(Control::pause, Control::resume, Control::end));
  EXPECT_EQ(call("POST", "/v1/matches/m1/end").body(), result);
  EXPECT_THAT(call("POST", "/v1/matches/m1/pause").error(), StartsWith("410 match_finished"));
  EXPECT_THAT(call("GET", "/v1/matches/m1").error(), StartsWith("410 match_finished"));
}

TEST_F(Matches, AChangeThatTheDiskHasNotStoredIsNotConfirmed) {
  create("m1");
  host.refusal = CreateOutcome::Kind::disk_trouble;
  EXPECT_THAT(call("POST", "/v1/matches/m1/pause").error(), StartsWith("503 disk_trouble"));
}

TEST_F(Matches, AFreshTokenIsForASeatThatTheMatchHas) {
  create("m1");
  const json token =
      call("POST", "/v1/matches/m1/tokens", R"({"seat": 2, "lifetime_seconds": 600})").body().at("token");
  EXPECT_EQ(opened_by(token), "m1 2");
  EXPECT_EQ(opened_by(token, 602s), "token_expired");
  EXPECT_EQ(opened_by(call("POST", "/v1/matches/m1/tokens", R"({"seat": 0})").body().at("token")), "m1 0");
  EXPECT_THAT(call("POST", "/v1/matches/m1/tokens", R"({"seat": 3})").error(), HasSubstr("'seat' is 3"));
  EXPECT_THAT(call("POST", "/v1/matches/m2/tokens", R"({"seat": 1})").error(),
              StartsWith("404 no_such_match"));
}

TEST_F(Matches, OnlyASpectatorUnderFogGetsATokenForAView) {
  create("m1");
  const auto mint = [&](const char* body) { return call("POST", "/v1/matches/m1/tokens", body); };
  EXPECT_THAT(mint(R"({"seat": 0, "view": 1})").error(), HasSubstr("the match has no fog"));
  host.viewers = {sim::Team{1}, sim::Team{2}};
  EXPECT_THAT(mint(R"({"seat": 0, "view": 3})").error(), HasSubstr("no such team"));
  EXPECT_THAT(mint(R"({"seat": 1, "view": 2})").error(), HasSubstr("only a spectator"));
  Arrival arrival{.token = mint(R"({"seat": 0, "view": 2})").body().at("token").get<std::string>()};
  ASSERT_FALSE(tokens.authorize(arrival, std::chrono::system_clock::now()));
  EXPECT_EQ(arrival.view, sim::Team{2});
}

TEST_F(Matches, AResultHasItsWinnerHashAndUnits) {
  ASSERT_TRUE(host.results.put(
      {.id = "m1",
       .winner = sim::Team{2},
       .last_tick = {90},
       .hash = 0xAB,
       .rules_hash = 1,
       .outcome = {sim::Ending::victory, sim::Team{2}},
       .units = {
           {sim::UnitId{1}, "hero-7", "archer", sim::Team{2}, true, {96'667}, {{-300}, {2000}}, {1}}}}));
  EXPECT_EQ(
      call("GET", "/v1/matches/m1/result").text,
      R"({"id":"m1","reason":"finished","message":"","winner":2,"ending":"victory","ticks":90,)"
      R"("hash":"00000000000000ab","rules_hash":"0000000000000001","seats":[],"units":[{"id":1,"reference":"hero-7",)"
      R"("type":"archer","team":2,"seat":null,"alive":true,"hp":96.667,"x":-0.3,"y":2,"dealt":0.001}]})"
      "\n");
}

TEST_F(Matches, AResultGivesEveryDigitOfDamageThatNoCellHolds) {
  UnitResult unit{.id = sim::UnitId{1}, .team = sim::Team{1}};
  unit.set_total_dealt(123'456'789'012'345);
  ASSERT_TRUE(host.results.put({.id = "m1", .units = {unit}}));
  EXPECT_THAT(call("GET", "/v1/matches/m1/result").text, HasSubstr(R"("dealt":123456789012.345})"));
}

TEST_F(Matches, AResultHasTheTotalsOfTheForgotten) {
  ASSERT_TRUE(
      host.results.put({.id = "m1", .forgotten = {{"wasp", sim::Team{1}, sim::SeatId::none, 5000, 1500}}}));
  EXPECT_THAT(call("GET", "/v1/matches/m1/result").text,
              HasSubstr(R"("forgotten":[{"type":"wasp","team":1,"seat":null,"count":5000,"dealt":1.5}])"));
}

TEST_F(Matches, ResultsArePagedByCursor) {
  for (const char* id : {"c", "a", "b"}) ASSERT_TRUE(host.results.put({.id = id}));
  const json first = call("GET", "/v1/results?limit=2").body();
  EXPECT_EQ(first.at("results").at(1).at("id"), "a");
  EXPECT_EQ(first.at("has_more"), true);
  const json second = call("GET", "/v1/results?cursor=" + first.at("cursor").get<std::string>()).body();
  ASSERT_EQ(second.at("results").size(), 1U);
  EXPECT_EQ(second.at("results").at(0).at("id"), "b");
  EXPECT_EQ(second.at("has_more"), false);
  for (const std::string query :
       {"limit=0", "limit=1001", "limit=2x", "limit=1&limit=2", "cursor=x", "after=1"}) {
    EXPECT_THAT(call("GET", "/v1/results?" + query).error(),
                AllOf(StartsWith("400 invalid_request"), HasSubstr(query.substr(0, query.find('=')))));
  }
}

TEST_F(Matches, ARecordingIsSentAsFarAsItHasBeenWritten) {
  std::string bytes;
  for (const std::size_t size : {0U, 10U, 3'000'001U}) {
    while (bytes.size() < size) bytes += static_cast<char>(bytes.size() % 251);
    write("m1.phx", bytes);
    const Reply reply = call("GET", "/v1/matches/m1/recording");
    EXPECT_THAT(reply.head, HasSubstr("Content-Length: " + std::to_string(size) + "\r\n"));
    EXPECT_TRUE(reply.text == bytes);
  }
}

TEST_F(Matches, AnIdInAPathCannotNameAFileElsewhere) {
  write("private/m.phx", "private");
  write(".phx", "private");
  for (const std::string id :
       {"private%2Fm", "private/m", "..%2Fm", "%2E%2E", "private%5Cm", "m%00", "m%0A", ""}) {
    for (const char* part : {"/recording", "/result", ""}) {
      EXPECT_THAT(call("GET", "/v1/matches/" + id + part).error(),
                  ::testing::AnyOf(StartsWith("400 invalid_request"), StartsWith("404 no_such_route")));
    }
  }
}

TEST_F(Matches, ReadinessAndMetricsComeFromTheServer) {
  EXPECT_EQ(call("GET", "/readyz").body(), json::parse(R"({"ready": true, "reasons": []})"));
  EXPECT_EQ(call("GET", "/metrics").text, "phalanx_matches 0\n");
  host.refusal = CreateOutcome::Kind::draining;
  const Reply reply = call("GET", "/readyz");
  EXPECT_EQ(reply.status, 503);
  EXPECT_EQ(reply.body().at("reasons"), json::array({"draining"}));
  EXPECT_EQ(call("GET", "/healthz").status, 200);
}

TEST_F(Matches, ABugCostsOneRequestAndGoesToTheLog) {
  host.refusal = CreateOutcome::Kind::failed;
  EXPECT_THAT(call("GET", "/metrics").error(), StartsWith("500 internal_error"));
  EXPECT_THAT(host.logged, HasSubstr("a bug"));
}

TEST_F(OpenApi, DescribesExactlyTheRoutesThatAreServed) {
  EXPECT_EQ(call("GET", "/v1/openapi.json").body(), openapi::document());
  std::size_t described = 0;
  for (const json& path : openapi::document().at("paths"))
    described += path.size() - path.count("parameters");
  EXPECT_EQ(described, admin_routes().size());
  for (const AdminRoute& route : admin_routes()) {
    const std::string path(route.path);
    EXPECT_TRUE(openapi::document().at("paths").contains(path)) << path;
    const json* operation = openapi::find_operation(std::string(route.method), path);
    ASSERT_NE(operation, nullptr) << path;
    EXPECT_EQ(operation->contains("security"), route.is_probe) << path;
  }
}

TEST_F(OpenApi, AnAnswerWithAKeyTooManyOrTooFewOrOfAnotherTypeDoesNotFit) {
  const json& schema = openapi::document().at("components").at("schemas").at("Readiness");
  EXPECT_TRUE(openapi::fits(json::parse(R"({"ready": true, "reasons": []})"), schema));
  for (const char* text : {R"({"ready": true})", R"({"ready": true, "reasons": [1]})",
                           R"({"ready": true, "reasons": [], "more": 1})"}) {
    EXPECT_FALSE(openapi::fits(json::parse(text), schema)) << text;
  }
}

}  // namespace
}  // namespace phalanx::server
