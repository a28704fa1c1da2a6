#include <gmock/gmock.h>

#include <array>

#include "client/script.hpp"

namespace phalanx::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Said = v1::ClientMessage;

class Playing : public ::testing::Test {
 public:
  void join() { puppet.accept({script.welcome(), script.snapshot(0)}); }

  void send(int count) {
    for (int i = 0; i < count; ++i) ASSERT_TRUE(puppet.session.send({.unit = sim::UnitId{1}}));
  }

  std::vector<std::uint64_t> written() {
    std::vector<std::uint64_t> sequences;
    for (const Said& message : puppet.said(Said::kCommand)) sequences.push_back(message.command().sequence());
    return sequences;
  }

  /// "3 done 7", with a "+" after each that was acknowledged.
  [[nodiscard]] std::vector<std::string> fates() const {
    std::vector<std::string> lines;
    for (const client::Fate& fate : puppet.notices.all<client::Fate>()) {
      lines.push_back(std::to_string(fate.sequence) + " " + fate.verdict + " " +
                      std::to_string(fate.tick.count) + (fate.acknowledged ? "+" : ""));
    }
    return lines;
  }

  Script script;
  Puppet puppet;
};

TEST_F(Playing, NoMoreCommandsAreOutThanOneTickTakes) {
  join();
  send(6);
  EXPECT_THAT(written(), ElementsAre(1, 2, 3, 4));
  puppet.hear({script.tick(1, {1})});
  EXPECT_THAT(written(), ElementsAre(1, 2, 3, 4, 5));
}

TEST_F(Playing, AThirdOfTheServersMessagesASecondAreUsed) {
  v1::ServerMessage welcome = script.welcome();
  welcome.mutable_welcome()->set_max_messages_per_second(6);
  welcome.mutable_welcome()->set_idle_timeout_ms(2100);
  puppet.accept({welcome, script.snapshot(0)});
  send(3);
  puppet.pass(999ms);
  EXPECT_THAT(written(), ElementsAre(1, 2));
  EXPECT_EQ(puppet.session.wake_at(), puppet.now + 1ms);
  puppet.pass(1ms);
  EXPECT_THAT(written(), ElementsAre(1, 2, 3));
}

TEST_F(Playing, CommandsThatAnEarlierClientLeftWaitingCountAgainstTheLimit) {
  puppet.accept({script.welcome(7, {{6, 1, v1::VERDICT_UNSPECIFIED}, {7, 1, v1::VERDICT_UNSPECIFIED}}),
                 script.snapshot(0)});
  send(4);
  EXPECT_THAT(written(), ElementsAre(8, 9));
  puppet.hear({script.tick(1, {6, 7})});
  EXPECT_THAT(written(), ElementsAre(8, 9, 10, 11));
  EXPECT_THAT(fates(), IsEmpty());
}

TEST_F(Playing, AWelcomeSettlesWhatTheServerHadAndTheRestGoesAgain) {
  join();
  send(5);
  puppet.hear({script.tick(1, {1}), Script::acknowledgement(2, 2)});
  puppet.drop();
  send(1);
  puppet.accept({script.welcome(4, {{2, 2, v1::VERDICT_BLOCKED}, {4, 10, v1::VERDICT_UNSPECIFIED}}),
                 script.snapshot(9)});
  EXPECT_EQ(puppet.said(Said::kHello).at(0).hello().last_judged_sequence(), 1);
  EXPECT_THAT(written(), ElementsAre(5, 6));
  puppet.hear({script.tick(10, {4, 5, 6})});
  EXPECT_THAT(fates(), ElementsAre("1 done 1+", "2 blocked 2+", "3 refused 9", "4 done 10+", "5 done 10+",
                                   "6 done 10+"));
  EXPECT_EQ(puppet.notices.all<client::Acknowledged>().size(), 5);
}

TEST_F(Playing, AnotherClientsCommandOfTheSameNumberIsNotTakenForOurs) {
  join();
  puppet.drop();
  send(1);
  puppet.accept({script.welcome(3, {{1, 2, v1::VERDICT_DONE}}), script.snapshot(9)});
  send(1);
  EXPECT_THAT(fates(), ElementsAre("1 stale_sequence 9"));
  EXPECT_THAT(written(), ElementsAre(4));
}

TEST_F(Playing, ASkipAheadBringsTheFatesOfTheTicksLeftOut) {
  join();
  send(2);
  puppet.hear({Script::acknowledgement(1, 3), Script::acknowledgement(2, 21),
               script.skip(20, {{1, 3, v1::VERDICT_DONE}}), script.tick(21, {2})});
  EXPECT_THAT(fates(), ElementsAre("1 done 3+", "2 done 21+"));
  EXPECT_EQ(puppet.notices.all<client::SkippedAhead>().at(0).to.count, 20);
  EXPECT_EQ(puppet.status().verified_ticks, 1);
}

TEST_F(Playing, CommandsThatTheEndOvertakesDidNotRun) {
  join();
  send(1);
  puppet.hear({Script::acknowledgement(1, 1), script.end(0, v1::END_REASON_ENDED_BY_BACKEND)});
  EXPECT_THAT(fates(), ElementsAre("1 match_over 0+"));
  EXPECT_FALSE(puppet.session.send({}));
}

TEST_F(Playing, AFateThatCannotBeLearntIsNotGuessed) {
  join();
  send(1);
  puppet.drop();
  send(1);
  puppet.accept({script.over(60)});
  EXPECT_THAT(fates(), ElementsAre("1 unknown 0", "2 match_over 0"));
}

TEST_F(Playing, LeavingSaysGoodbyeAndGivesEachCommandItsFate) {
  join();
  send(5);
  puppet.session.leave();
  EXPECT_EQ(puppet.said(Said::kGoodbye).size(), 1);
  EXPECT_THAT(fates(),
              ElementsAre("1 unknown 0", "2 unknown 0", "3 unknown 0", "4 unknown 0", "5 not_sent 0"));
  EXPECT_EQ(puppet.notices.ending(), "left");
  EXPECT_EQ(puppet.request, client::Request::hang_up);
  EXPECT_EQ(puppet.session.wake_at(), std::nullopt);
}

TEST_F(Playing, OnlySoManyCommandsAreKept) {
  puppet = Puppet({.max_open_commands = 2});
  EXPECT_FALSE(puppet.session.send({}));
  join();
  send(2);
  EXPECT_FALSE(puppet.session.send({}));
}

TEST_F(Playing, ASurrenderFollowsTheCommandsBeforeItAndGoesAgainAfterAnOutage) {
  join();
  send(5);
  ASSERT_TRUE(puppet.session.surrender());
  EXPECT_THAT(puppet.said(Said::kSurrender), IsEmpty());
  puppet.hear({script.tick(1, {1, 2, 3, 4})});
  EXPECT_EQ(puppet.said(Said::kSurrender).size(), 1);
  puppet.drop();
  puppet.accept({script.welcome(4), script.snapshot(1)});
  EXPECT_EQ(puppet.said(Said::kSurrender).size(), 1);
}

TEST_F(Playing, EveryWayOfEndingIsAnEndWithItsReasonAndAGoodbye) {
  const std::array names{"finished",      "surrender",        "broken_invariant", "abandoned",
                         "never_started", "ended_by_backend", "cannot_resume",    "unspecified"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    puppet = Puppet();
    join();
    v1::ServerMessage end = script.end(1, static_cast<v1::EndReason>(i + 1));
    end.mutable_end()->set_winner(2);
    puppet.hear({script.tick(1), end});
    const client::Ended ended = puppet.notices.all<client::Ended>().at(0);
    EXPECT_EQ(ended.reason, names.at(i));
    EXPECT_EQ(ended.winner, sim::Team{2});
    EXPECT_EQ(ended.hash, script.hash(1));
    EXPECT_TRUE(ended.verified);
    EXPECT_EQ(puppet.said(Said::kGoodbye).size(), 1);
  }
}

TEST_F(Playing, EachChangeOfPhaseIsToldOnce) {
  join();
  puppet.hear({Script::standing(v1::PHASE_PAUSED), Script::standing(v1::PHASE_PAUSED),
               Script::standing(static_cast<v1::Phase>(99))});
  EXPECT_EQ(puppet.notices.all<client::PhaseChanged>().size(), 1);
  EXPECT_EQ(puppet.status().phase, client::Phase::paused);
}

class Deployment : public Playing {
 protected:
  void SetUp() override {
    puppet.accept({script.welcome(), Script::deployment(), Script::standing(v1::PHASE_DEPLOYING)});
  }
};

TEST_F(Deployment, ItTellsTheUnitsAndTheZoneAndCountsDown) {
  const client::Deploying deploying = puppet.notices.all<client::Deploying>().at(0);
  EXPECT_EQ(deploying.units.at(0).at, (sim::Point{{-3000}, {500}}));
  EXPECT_EQ(deploying.zone_min, (sim::Point{{-10'000}, {-5000}}));
  EXPECT_EQ(deploying.zone_max, (sim::Point{{-2000}, {5000}}));
  puppet.pass(4s);
  EXPECT_EQ(puppet.session.deployment()->time_left, 26s);
}

TEST_F(Deployment, WhatHadNoAnswerGoesAgainInItsOrder) {
  ASSERT_TRUE(puppet.session.place(std::array{client::PlacedUnit{sim::UnitId{1}, {{-4000}, {}}}}));
  ASSERT_TRUE(puppet.session.ready());
  puppet.drop();
  puppet.accept({script.welcome(), Script::deployment()});
  EXPECT_EQ(puppet.status().reconnects, 1);
  EXPECT_EQ(puppet.said(Said::kPlacement).size(), 1);
  puppet.hear({Script::deployment(true)});
  const auto placements = puppet.said(Said::kPlacement);
  EXPECT_EQ(placements.at(0).placement().units(0).x(), -4000);
  EXPECT_TRUE(placements.at(1).placement().ready());
}

TEST_F(Deployment, ATeamThatIsFoundReadyHasItsAnswer) {
  ASSERT_TRUE(puppet.session.ready());
  puppet.drop();
  v1::ServerMessage ready = Script::deployment();
  ready.mutable_deployment()->add_ready_teams(1);
  puppet.accept({script.welcome(), ready});
  EXPECT_TRUE(puppet.notices.all<client::Deploying>().back().is_answer);
  EXPECT_THAT(puppet.said(Said::kPlacement), IsEmpty());
}

TEST_F(Deployment, CommandsWaitForTickZeroWhichEndsIt) {
  send(1);
  EXPECT_THAT(written(), IsEmpty());
  puppet.hear({script.snapshot(0)});
  EXPECT_THAT(written(), ElementsAre(1));
  EXPECT_EQ(puppet.session.deployment(), nullptr);
  EXPECT_FALSE(puppet.session.ready());
}

TEST_F(Deployment, AMatchMayEndWithoutAState) {
  puppet.hear({script.end(0, v1::END_REASON_NEVER_STARTED)});
  EXPECT_FALSE(puppet.notices.all<client::Ended>().at(0).verified);
}

}  // namespace
}  // namespace phalanx::testing
