#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

v1::Reason answer_to(const v1::ClientMessage& hello) {
  FakeNetwork network(served_scenario("quiet"));
  return network.connect(framed(hello)).refusal();
}

TEST(Handshake, AnotherProtocolVersionIsRefusedByName) {
  v1::ClientMessage hello = mirror_hello();
  hello.mutable_hello()->set_protocol_version(v1::PROTOCOL_VERSION + 1);
  EXPECT_EQ(answer_to(hello), v1::REASON_PROTOCOL_VERSION);
}

TEST(Handshake, AnotherHashSchemeIsRefusedByName) {
  v1::ClientMessage hello = mirror_hello();
  hello.mutable_hello()->set_hash_scheme("crc32");
  EXPECT_EQ(answer_to(hello), v1::REASON_HASH_SCHEME);
}

TEST(Handshake, AnotherRevisionIsRefusedInLockstepAlone) {
  v1::ClientMessage hello = mirror_hello();
  hello.mutable_hello()->set_revision(sim::revision + 1);
  EXPECT_EQ(answer_to(hello), v1::REASON_UNSPECIFIED);
  hello.mutable_hello()->set_mode(v1::MODE_LOCKSTEP);
  EXPECT_EQ(answer_to(hello), v1::REASON_SIMULATION_REVISION);
}

TEST(Handshake, LockstepNeedsTheGamesOwnCodeAndMirrorDoesNot) {
  FakeNetwork network(served_scenario("every-table"));
  const FakeClient& lacking = network.join({.mode = client::Mode::lockstep});
  ASSERT_EQ(lacking.notices.ending(), "missing_components");
  EXPECT_THAT(lacking.notices.all<client::Failed>()[0].message, ::testing::HasSubstr("command wave"));

  EXPECT_TRUE(network.join().status().joined);
  EXPECT_TRUE(
      network.join({.mode = client::Mode::lockstep, .registry = registry_with_wave()}).status().joined);
}

TEST(Handshake, TheWelcomeHasTheRulesAndTheCatalog) {
  const content::Scenario scenario = served_scenario("quiet");
  FakeNetwork network(scenario);
  const v1::Welcome welcome = messages_in(network.connect(framed(mirror_hello())).stream).at(0).welcome();
  EXPECT_EQ(welcome.match(), "quiet");
  EXPECT_EQ(welcome.rules(), scenario.rules->encoded);
  EXPECT_EQ(welcome.catalog().unit_types(0).name(), "post");
}

TEST(Handshake, ASeatMustExistAndBeFree) {
  FakeNetwork network(served_scenario("quiet"));
  EXPECT_EQ(network.join({.team = sim::Team{3}}).notices.ending(), "bad_seat");
  FakeClient& first = network.join({.team = sim::Team{2}});
  EXPECT_EQ(network.join({.team = sim::Team{2}}).notices.ending(), "seat_taken");
  network.hang_up(first);
  EXPECT_EQ(network.join({.team = sim::Team{2}}).status().team, sim::Team{2});
}

TEST(Handshake, ClientsThatNameNoSeatFillThemInOrderAndThenWatch) {
  FakeNetwork network(served_scenario("quiet"));
  EXPECT_EQ(network.join({.spectate = true}).status().team, sim::Team::none);
  EXPECT_EQ(network.join().status().team, sim::Team{1});
  EXPECT_EQ(network.join().status().team, sim::Team{2});
  const FakeClient& last = network.join();
  EXPECT_TRUE(last.status().joined);
  EXPECT_EQ(last.status().team, sim::Team::none);
}

TEST(Handshake, HalfAHelloIsRefusedAfterFiveSeconds) {
  FakeNetwork network(served_scenario("quiet"));
  const FakeClient& slow = network.connect(framed(mirror_hello()).substr(0, 5));
  network.pass(4999ms);
  EXPECT_FALSE(slow.is_closed);
  network.pass(1ms);
  EXPECT_TRUE(slow.is_closed);
  EXPECT_EQ(slow.refusal(), v1::REASON_HANDSHAKE_TIMEOUT);
}

TEST(Handshake, TheServersOwnRefusalsHaveTheirNamesAndSayWhetherToTryAgain) {
  const auto facts = [](const server::Rejection& rejection) {
    return std::pair(rejection.reason, messages_in(*rejection.bytes).at(0).refusal().try_again());
  };
  using Facts = std::pair<std::string, bool>;
  EXPECT_EQ(facts(server::reject_unknown_match("x", {})), Facts("unknown_match", false));
  EXPECT_EQ(facts(server::reject_suspended_match()), Facts("suspended", true));
  EXPECT_EQ(facts(server::reject_too_many_connections(false)), Facts("too_many_connections", true));
  EXPECT_EQ(facts(server::reject_too_many_connections(true)), Facts("too_many_from_address", true));

  const server::Rejection lost =
      server::reject_finished_match({.reason = EndReason::cannot_resume, .message = "/srv/m.phx is damaged"});
  EXPECT_EQ(facts(lost), Facts("match_over", false));
  EXPECT_EQ(messages_in(*lost.bytes).at(0).refusal().end().reason(), v1::END_REASON_CANNOT_RESUME);
  EXPECT_THAT(*lost.bytes, Not(HasSubstr("/srv")));
}

TEST(Frames, AHelloMayHaveLessThanALaterFrame) {
  const std::string length_65537 = "\x81\x80\x04";
  FakeNetwork network(served_scenario("quiet"));
  EXPECT_EQ(network.connect(length_65537).refusal(), v1::REASON_BAD_FRAME);
  EXPECT_FALSE(network.connect(framed(mirror_hello()) + length_65537).is_closed);
}

TEST(Frames, ABadOneClosesItsConnectionAloneBeforeOrAfterTheHello) {
  const std::vector<std::pair<std::string, v1::Reason>> cases{
      {"\x81\x80\x10", v1::REASON_BAD_FRAME},  // The length 262,145, and no body.
      {"\xff\xff\xff\xff\xff\xff\xff\xff\x7f", v1::REASON_BAD_FRAME},
      {std::string(11, '\xff'), v1::REASON_BAD_FRAME},
      {"\x03\xff\xff\xff", v1::REASON_MALFORMED},
      {std::string(1, '\0'), v1::REASON_MALFORMED}};
  FakeNetwork network(served_scenario("quiet"));
  const FakeClient& bystander = network.join();
  for (const auto& [bytes, reason] : cases) {
    for (const std::string& before : {std::string(), framed(mirror_hello())}) {
      const FakeClient& offender = network.connect(before + bytes);
      EXPECT_TRUE(offender.is_closed);
      EXPECT_EQ(offender.refusal(), reason);
      network.tick();
    }
  }
  network.run_to_end();
  EXPECT_EQ(bystander.status().verified_ticks, 60);
}

}  // namespace
}  // namespace phalanx::testing
