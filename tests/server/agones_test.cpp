#include "agones/reconciler.hpp"
#include "agones/sidecar.hpp"
#include "agones_sidecar.hpp"
#include "shell_harness.hpp"

namespace phalanx::testing {
namespace {

using server::agones::Request;
using Ask = Request::Kind;

constexpr const char* counter_path = "/v1beta1/counters/rooms";

class Reconciling : public ::testing::Test {
 protected:
  /// Each test begins with a server that has been well for a while.
  Reconciling() { pass(3); }

  /// What it asks for over some seconds. The sidecar accepts each request, and the count follows at once.
  std::vector<Request> pass(int seconds) {
    std::vector<Request> asked;
    for (int i = 0; i < seconds; ++i, now += 1s) {
      const std::optional<Request> request = reconciler.next(status, occupancy, now);
      if (!request) continue;
      asked.push_back(*request);
      reconciler.on_accepted(*request);
      if (is_stuck) continue;
      status.capacity = request->capacity.value_or(status.capacity);
      status.rooms = std::min(status.rooms + request->change, status.capacity);
      if (request->kind == Ask::ready) status.state = "Ready";
      if (request->kind == Ask::allocate) status.state = "Allocated";
      status.is_draining |= request->kind == Ask::drain;
      status.version += "+";
    }
    return asked;
  }

  static std::vector<Request> counts(std::int64_t change) { return {{Ask::count, change}}; }
  static std::vector<Request> resizes(std::int64_t capacity, std::int64_t change = 0) {
    return {{Ask::count, change, capacity}};
  }
  static std::vector<Request> asks(Ask kind) { return {{kind}}; }

  void start_anew(bool is_refusing) {
    reconciler = server::agones::AgonesReconciler({});
    status = {.state = "Scheduled", .capacity = 4};
    occupancy = {.is_refusing = is_refusing};
  }

  server::agones::AgonesReconciler reconciler{{.idle_time = 0s}};
  server::agones::GameServerStatus status{.state = "Allocated", .rooms = 2, .capacity = 4};
  server::agones::Occupancy occupancy{.matches = 2};
  server::agones::Moment now;
  bool is_stuck = false;
};

TEST_F(Reconciling, ARoomIsFreedAsItsMatchLeavesAndABookingOnlyWhenItRunsOut) {
  ++status.rooms;
  EXPECT_THAT(pass(10), ::testing::IsEmpty());
  occupancy = {.matches = 1, .departed = 1};
  EXPECT_EQ(pass(1), counts(-1));
  EXPECT_THAT(pass(19), ::testing::IsEmpty());
  EXPECT_EQ(pass(1), counts(-1));
  EXPECT_THAT(pass(100), ::testing::IsEmpty());
}

TEST_F(Reconciling, MatchesThatWereTakenOverAreCountedUpToTheCapacity) {
  occupancy.matches = 9;
  EXPECT_THAT(pass(6), ::testing::IsEmpty());
  EXPECT_EQ(pass(100), counts(2));
  occupancy = {.matches = 8, .departed = 1};
  EXPECT_THAT(pass(100), ::testing::IsEmpty());
}

TEST_F(Reconciling, ADifferenceThatIsStillQueuedIsNotSentAgain) {
  is_stuck = true;
  occupancy = {.matches = 1, .departed = 1};
  EXPECT_EQ(pass(600), counts(-1));
}

TEST_F(Reconciling, AServerThatRefusesMatchesOffersNoRoomUntilItHasBeenWellForABeat) {
  occupancy.is_refusing = true;
  EXPECT_EQ(pass(1), resizes(2));
  occupancy = {.matches = 1, .departed = 1, .is_refusing = true};
  EXPECT_EQ(pass(100), resizes(1, -1));
  occupancy.is_refusing = false;
  EXPECT_THAT(pass(2), ::testing::IsEmpty());
  EXPECT_EQ(pass(100), resizes(4));
}

TEST_F(Reconciling, TheCapacityFollowsDifferencesThatAreStillQueued) {
  is_stuck = true;
  occupancy = {.matches = 1, .departed = 1, .is_refusing = true};
  EXPECT_EQ(pass(10), resizes(1, -1));
  status.version += "+";
  occupancy = {.matches = 0, .departed = 2, .is_refusing = true};
  EXPECT_EQ(pass(10), resizes(0, -1));
  occupancy.is_refusing = false;
  EXPECT_EQ(pass(10), resizes(4));
}

TEST_F(Reconciling, AServerThatOffersNoRoomStillCountsWhatItTakesOver) {
  occupancy = {.matches = 3, .is_refusing = true};
  EXPECT_EQ(pass(1), resizes(2));
  EXPECT_EQ(pass(100), resizes(3, 1));
}

TEST_F(Reconciling, AStoppingServerHasItsLabelBeforeItLowersItsCapacityAndKeepsItsBookings) {
  occupancy.is_stopping = true;
  EXPECT_EQ(pass(1), asks(Ask::drain));
  ++status.rooms;
  EXPECT_EQ(pass(20), resizes(3));
}

TEST_F(Reconciling, AnOutdatedServerOffersItsRoomsUntilItsHandoverIsOver) {
  status.drain_after = 90s;
  EXPECT_THAT(pass(90), ::testing::IsEmpty());
  EXPECT_EQ(pass(1), asks(Ask::drain));
  EXPECT_EQ(pass(100), resizes(2));
}

TEST_F(Reconciling, AServerIsReadyOnlyOnceItIsWell) {
  start_anew(true);
  EXPECT_THAT(pass(100), ::testing::IsEmpty());
  occupancy.is_refusing = false;
  EXPECT_EQ(pass(1000), asks(Ask::ready));
}

TEST_F(Reconciling, AServerThatIsNeverWellMakesWayForAnother) {
  start_anew(true);
  EXPECT_THAT(pass(120), ::testing::IsEmpty());
  EXPECT_EQ(pass(1), asks(Ask::drain));
  EXPECT_EQ(pass(1), asks(Ask::shutdown));
}

TEST_F(Reconciling, ASpareServerThatStaysUnwellStopsCountingAsSpare) {
  start_anew(false);
  ASSERT_EQ(pass(3), asks(Ask::ready));
  occupancy.is_refusing = true;
  EXPECT_EQ(pass(10), resizes(0));
  EXPECT_EQ(pass(100), asks(Ask::allocate));
}

TEST(AgonesSidecar, ItsAddressIsTheNodesWithTheGamePort) {
  MockSidecar mock;
  mock.start();
  const server::agones::Sidecar sidecar({.port = mock.port()}, [](bool, const std::string&) {});
  wait_until([&] { return sidecar.is_connected(); });
  EXPECT_EQ(sidecar.status().address, std::nullopt);

  const nlohmann::json other{{"name", "other"}, {"port", 7001}};
  mock.place("203.0.113.5", nlohmann::json::array({other, {{"name", "game"}, {"port", 7002}}}));
  wait_until([&] { return sidecar.status().address.has_value(); });
  EXPECT_EQ(sidecar.status().address, "203.0.113.5:7002");

  mock.place("2001:db8::5", nlohmann::json::array({other}));
  wait_until([&] { return sidecar.status().address != "203.0.113.5:7002"; });
  EXPECT_EQ(sidecar.status().address, "[2001:db8::5]:7001");
  EXPECT_EQ(sidecar.status().websocket_address, std::nullopt);
}

class Agones : public InAFolder {
 protected:
  [[nodiscard]] server::ServerOptions in_fleet(std::chrono::milliseconds idle_time = 0s,
                                               std::chrono::milliseconds booking_time = 1h) const {
    server::ServerOptions fleet = options();
    fleet.agones = {sidecar.port(), booking_time, idle_time, 200ms};
    return fleet;
  }

  void await_state(const std::string& state) {
    wait_until([&] { return sidecar.server().state == state; });
  }
  void await_rooms(int rooms) {
    wait_until([&] { return sidecar.server().rooms == rooms; });
  }
  void await_capacity(int capacity) {
    wait_until([&] { return sidecar.server().capacity == capacity; });
  }
  /// Long enough for the server to have done whatever it was going to.
  void await_beats() {
    wait_until([&, until = sidecar.calls("/health") + 3] { return sidecar.calls("/health") >= until; });
  }

  void book(const LiveServer& host, const std::string& id) {
    wait_until([&] { return sidecar.allocate(); });
    ASSERT_EQ(host.create(id).status, 201);
    await_beats();
  }

  static void finish(const LiveServer& host, const std::string& id) {
    ASSERT_EQ(host.post("/v1/matches/" + id + "/end").status, 200);
  }

  MockSidecar sidecar;
};

TEST_F(Agones, MatchesPlayWhileTheSidecarHangsAndItIsReadyOnceThatComes) {
  const LiveServer host(in_fleet());
  ASSERT_EQ(host.create("early").status, 201);
  EXPECT_TRUE(play(host.address(), {.match = "early"}).get().ended().verified);
  host.wait_for_log("Agones: a health ping failed");
  EXPECT_EQ(host.metric("phalanx_agones_lost"), 1);

  sidecar.fail("/ready", 2, false);
  sidecar.start();
  await_state("Ready");
  sidecar.break_watch();
  book(host, "late");
  EXPECT_EQ(sidecar.calls("/ready"), 3);
  EXPECT_EQ(sidecar.server().state, "Allocated");
  EXPECT_EQ(host.metric("phalanx_agones_lost"), 0);
}

TEST_F(Agones, OtherServersGiveTheBackendTheNodesPortsForBothTransports) {
  sidecar.start();
  sidecar.place("127.0.0.1", nlohmann::json::array({{{"name", "websocket"}, {"port", 7001}},
                                                    {{"name", "default"}, {"port", 7002}}}));
  server::ServerOptions fleet = in_fleet(1h);
  fleet.websocket.emplace();
  const LiveServer owner(fleet);
  await_state("Ready");
  await_beats();
  book(owner, "m");
  const Json error = LiveServer(options()).get("/v1/matches/m").body.at("error");
  EXPECT_EQ(error.at("websocket_address"), "127.0.0.1:7001");
  EXPECT_EQ(error.at("address"), "127.0.0.1:7002");
}

TEST_F(Agones, ADecrementWhoseAnswerIsLostIsNotRepeated) {
  sidecar.start();
  const LiveServer host(in_fleet());
  book(host, "a");
  book(host, "b");
  sidecar.fail(counter_path, 1, true);
  finish(host, "a");
  await_rooms(1);
  await_beats();
  EXPECT_EQ(sidecar.calls(counter_path), 1);
}

TEST_F(Agones, ADecrementThatFailedAndABackendThatNeverCameLeakNoRoom) {
  sidecar.start();
  const LiveServer host(in_fleet(0s, 1s));
  book(host, "a");
  sidecar.fail(counter_path, 1, false);
  ASSERT_TRUE(sidecar.allocate());
  finish(host, "a");
  await_rooms(0);
}

TEST_F(Agones, AnAllocationThatArrivesAsTheLastMatchEndsIsServedBeforeItLeaves) {
  sidecar.start();
  const LiveServer host(in_fleet(100ms));
  book(host, "last");
  sidecar.hold(true);
  finish(host, "last");
  wait_until([&] { return sidecar.calls(counter_path) == 1; });
  sidecar.fail("/metadata/label", 1'000'000, false);
  sidecar.hold(false);
  // It has decided to leave, and its label has not landed.
  wait_until([&] { return sidecar.calls("/metadata/label") > 0; });
  sidecar.hold(true);
  sidecar.fail("/metadata/label", 0, false);
  await_beats();
  ASSERT_TRUE(sidecar.allocate());
  sidecar.hold(false);
  host.wait_for_log("Agones: Allocated, draining");
  await_beats();
  EXPECT_EQ(sidecar.calls("/shutdown"), 0);
  EXPECT_FALSE(sidecar.allocate());

  ASSERT_EQ(host.create("raced").status, 201);
  await_beats();
  finish(host, "raced");
  host.wait();
  EXPECT_EQ(sidecar.server().state, "Shutdown");
  EXPECT_EQ(sidecar.calls("/ready"), 1);
}

TEST_F(Agones, AFleetsUpdateLetsItsMatchesFinishAndThenItLeaves) {
  sidecar.start();
  const LiveServer host(in_fleet());
  book(host, "a");
  sidecar.overflow();
  await_beats();
  EXPECT_EQ(sidecar.calls("/shutdown"), 0);
  await_capacity(1);
  finish(host, "a");
  host.wait();
  EXPECT_EQ(sidecar.server().state, "Shutdown");
}

TEST_F(Agones, AnOutdatedServerTakesMatchesForAsLongAsItsLabelSays) {
  sidecar.start();
  const LiveServer host(in_fleet());
  book(host, "a");
  sidecar.outdate("3600");
  await_beats();
  book(host, "b");
  sidecar.outdate("0");
  host.wait_for_log("Agones: Allocated, draining");
  await_capacity(2);
}

TEST_F(Agones, AServerAtItsLimitOffersNoRoomAndOffersThemAgainAfterwards) {
  sidecar.start();
  server::ServerOptions limited = in_fleet();
  limited.capacity.max_matches = 1;
  const LiveServer host(limited);
  book(host, "a");
  await_capacity(1);
  EXPECT_FALSE(sidecar.allocate());
  finish(host, "a");
  await_capacity(MockSidecar::full_capacity);
  book(host, "b");
}

TEST_F(Agones, AServerWhoseFolderIsGoneOffersNoRoomUntilItIsBack) {
  sidecar.start();
  const server::ServerOptions fleet = in_fleet();
  const LiveServer host(fleet);
  await_state("Ready");
  std::filesystem::remove_all(fleet.replays);
  await_capacity(0);
  EXPECT_FALSE(sidecar.allocate());
  std::filesystem::create_directory(fleet.replays);
  book(host, "a");
  EXPECT_EQ(sidecar.server().capacity, MockSidecar::full_capacity);
}

TEST_F(Agones, OneThatTakesOverASuspendedMatchAllocatesItselfAndCountsIt) {
  ASSERT_EQ(LiveServer(options()).create("suspended").status, 201);
  sidecar.start();
  {
    const LiveServer host(in_fleet());
    await_state("Allocated");
    await_rooms(1);
  }
  EXPECT_EQ(sidecar.calls("/shutdown"), 1);
}

TEST_F(Agones, AMatchThatItTakesOverIsFoundAtItsGameServersAddress) {
  ASSERT_EQ(LiveServer(options()).create("suspended").status, 201);
  sidecar.place("203.0.113.5", {{{"name", "game"}, {"port", 7002}}});
  sidecar.start();
  const LiveServer host(in_fleet());
  await_state("Allocated");
  const LiveServer::Reply reply = LiveServer(options()).get("/v1/matches/suspended");
  EXPECT_EQ(reply.body.at("error").at("address"), "203.0.113.5:7002");
}

}  // namespace
}  // namespace phalanx::testing
