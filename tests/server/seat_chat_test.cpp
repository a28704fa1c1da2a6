#include "phalanx/proto/seat_messages.hpp"
#include "server/seat_support.hpp"

namespace phalanx::testing {
namespace {

std::string say_frame(const std::string& payload, bool to_all = false) {
  v1::ClientMessage message;
  message.mutable_say()->set_payload(payload);
  message.mutable_say()->set_to_all(to_all);
  return framed(message);
}

/// Gives each message's payload, or the name of its refusal.
std::vector<std::string> talk_heard(const FakeClient& fake) {
  std::vector<std::string> talk;
  for (const Said& message : heard(fake, Said::kSaid)) {
    const v1::Said& said = message.said();
    talk.push_back(said.payload() +
                   (said.refusal() == v1::REASON_UNSPECIFIED ? "" : v1::Reason_Name(said.refusal())));
  }
  return talk;
}

std::vector<proto::SeatMessage> talk_recorded(const std::string& bytes) {
  proto::MemorySource recording(bytes);
  return proto::read_seat_messages(recording);
}

TEST(Chat, ATeamsMessageReachesNoEnemyAndNoSpectatorAndChangesNoHash) {
  TwoAgainstTwo match;
  TwoAgainstTwo silent;
  const FakeClient& spectator = match.network.connect(hello_as(0));
  const std::string bytes("\xff\0!", 3);
  match.network.tick(3);
  match.network.say(match.seat(2), say_frame("flank left"));
  match.network.tick(2);
  match.network.say(match.seat(3), say_frame(bytes, true));
  match.network.tick();
  for (const std::int32_t ally : {1, 2})
    EXPECT_THAT(talk_heard(match.seat(ally)), ElementsAre("flank left", bytes));
  for (const FakeClient* other :
       std::array<const FakeClient*, 3>{&match.seat(3), &match.seat(4), &spectator}) {
    EXPECT_THAT(talk_heard(*other), ElementsAre(bytes));
    EXPECT_THAT(other->stream, Not(HasSubstr("flank")));
  }
  EXPECT_THAT(talk_recorded(match.network.disk.bytes),
              ElementsAre(proto::SeatMessage{sim::SeatId{2}, {3}, "flank left", false},
                          proto::SeatMessage{sim::SeatId{3}, {5}, bytes, true}));
  silent.network.tick(6);
  EXPECT_EQ(last_heard(spectator, Said::kTick).tick().hash(),
            last_heard(silent.seat(1), Said::kTick).tick().hash());
}

TEST(Chat, NobodyHearsAMessageBeforeItIsStoredAndARestartKeepsIt) {
  TwoAgainstTwo match;
  match.network.disk.is_stalled = true;
  match.network.say(match.seat(1), say_frame("ping"));
  EXPECT_THAT(talk_heard(match.seat(2)), IsEmpty());
  match.network.disk.is_stalled = false;
  match.network.settle();
  EXPECT_THAT(talk_heard(match.seat(2)), ElementsAre("ping"));
  match.network.restart();
  control(match.network, server::Control::end);
  EXPECT_EQ(talk_recorded(match.network.disk.bytes).size(), 1);
  proved_ending(match.network);
}

TEST(Chat, ASeatHasABurstAndThenTwoASecondWhichReconnectingDoesNotReset) {
  TwoAgainstTwo match({}, {.say_burst = 2});
  match.network.say(match.seat(1), say_frame("a") + say_frame("b") + say_frame("c"));
  EXPECT_THAT(talk_heard(match.seat(1)), ElementsAre("a", "b", "REASON_SAYING_TOO_MUCH"));
  match.network.hang_up(match.seat(1));
  match.network.pass(499ms);
  match.network.say(match.connect(1), say_frame("d"));
  match.network.say(match.seat(2), say_frame("e"));
  match.network.pass(1ms);
  match.network.say(match.seat(1), say_frame("f") + say_frame("g"));
  EXPECT_THAT(talk_heard(match.seat(2)), ElementsAre("a", "b", "e", "f"));
}

TEST(Chat, WhatIsTooLargeTooLateOrASpectatorsIsRefusedAndNotRecorded) {
  TwoAgainstTwo match;
  const std::string largest(welcome_of(match.seat(1)).max_say_bytes(), 'x');
  ASSERT_EQ(largest.size(), 256);
  match.network.say(match.seat(1), say_frame(largest + "x") + say_frame(largest));
  EXPECT_THAT(talk_heard(match.network.connect(hello_as(0) + say_frame("boo", true))),
              ElementsAre("REASON_NOT_A_PLAYER"));
  control(match.network, server::Control::end);
  match.network.say(match.seat(1), say_frame("gg", true));
  EXPECT_THAT(talk_heard(match.seat(1)), ElementsAre("REASON_TOO_LARGE", largest, "REASON_MATCH_OVER"));
  EXPECT_EQ(talk_recorded(match.network.disk.bytes).size(), 1);
}

TEST(Chat, ACutRecordingGivesTheMessagesBeforeTheCut) {
  TwoAgainstTwo match;
  match.network.say(match.seat(1), say_frame("first") + say_frame("second"));
  const std::string& bytes = match.network.disk.bytes;
  EXPECT_EQ(talk_recorded(bytes.substr(0, bytes.size() - 1)).size(), 1);
  EXPECT_THAT(talk_recorded("no recording at all"), IsEmpty());
}

}  // namespace
}  // namespace phalanx::testing
