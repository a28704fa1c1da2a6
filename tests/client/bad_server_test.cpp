#include <gmock/gmock.h>

#include <random>

#include "client/script.hpp"
#include "phalanx/proto/compression.hpp"
#include "phalanx/sample/picture.hpp"

namespace phalanx::testing {
namespace {

client::Options wary(client::Mode mode) {
  return {.timing = {.reconnect_for = {}},
          .mode = mode,
          .zstd = false,
          .registry = registry_with_wave(),
          .max_message_bytes = 1U << 20U,
          .max_state_cells = 1U << 20U};
}

Script ten_ticks() {
  content::Scenario scenario = served_scenario("every-table");
  scenario.setup.last_tick = {10};
  return Script(scenario);
}

std::string ending_after(std::string_view stream, client::Mode mode = client::Mode::mirror) {
  Puppet puppet(wary(mode));
  puppet.accept({});
  puppet.session.receive(stream);
  puppet.drop();
  sample::Picture().draw(puppet.session, {});
  return puppet.notices.ending();
}

std::string ending_with(const std::function<void(ServerMessages&)>& change) {
  ServerMessages messages = ten_ticks().whole();
  change(messages);
  return ending_after(stream_of(messages));
}

TEST(BadServer, AMessageOfAnUnknownKindIsSkipped) {
  EXPECT_EQ(ending_with([](ServerMessages& all) { all.emplace(all.begin() + 3); }), "ended");
}

TEST(BadServer, MessagesThatAreMissingOrDoubledAreBadData) {
  for (const std::ptrdiff_t at : {0, 1, 2, 11}) {
    EXPECT_EQ(ending_with([&](ServerMessages& all) { all.erase(all.begin() + at); }), "bad_data") << at;
    EXPECT_EQ(ending_with([&](ServerMessages& all) { all.insert(all.begin() + at, all[at]); }), "bad_data")
        << at;
  }
}

TEST(BadServer, RulesOrASnapshotWithoutTheirHashAreBadData) {
  EXPECT_EQ(ending_with([](ServerMessages& all) { all[0].mutable_welcome()->set_rules("other"); }),
            "bad_data");
  EXPECT_EQ(ending_with([](ServerMessages& all) { all[1].mutable_snapshot()->set_hash(1); }), "bad_data");
}

TEST(BadServer, ADeltaForNoTableOrOfTwoBillionRowsIsBadData) {
  const auto first_table = [](ServerMessages& all) {
    return all[2].mutable_tick()->mutable_delta()->mutable_tables(0);
  };
  EXPECT_EQ(ending_with([&](ServerMessages& all) { first_table(all)->set_table(99); }), "bad_data");
  EXPECT_EQ(ending_with([&](ServerMessages& all) { first_table(all)->add_inserted(-2'000'000'000); }),
            "bad_data");
}

TEST(BadServer, AMessageOverTheLimitIsBadDataHoweverItIsWrapped) {
  v1::ServerMessage message;
  message.set_zstd(proto::compress(std::string(2U << 20U, '\0')));
  EXPECT_EQ(ending_after(stream_of({message})), "bad_data");
  message.mutable_part()->set_total_bytes(std::uint64_t{1} << 40U);
  message.mutable_part()->set_data("x");
  EXPECT_EQ(ending_after(stream_of({message})), "bad_data");
  EXPECT_EQ(ending_after("\xff\xff\xff\xff\x0f"), "bad_data");
}

TEST(BadServer, AStreamThatIsCutIsALostConnection) {
  const std::string stream = stream_of(ten_ticks().whole());
  for (std::size_t size = 0; size < stream.size(); size += 37) {
    EXPECT_EQ(ending_after(stream.substr(0, size)), "no_connection") << size;
  }
}

TEST(BadServer, AnyDamagedStreamComesToAnEnd) {
  const google::protobuf::LogSilencer no_complaints_of_bad_text;
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (const client::Mode mode : {client::Mode::mirror, client::Mode::lockstep}) {
    const std::string honest = stream_of(ten_ticks().whole());
    ASSERT_EQ(ending_after(honest, mode), "ended");
    for (int round = 0; round < 1000; ++round) {
      std::string stream = honest;
      const std::size_t at = random() % stream.size();
      stream[at] = static_cast<char>(random());
      EXPECT_NE(ending_after(stream, mode), "playing") << at;
    }
  }
}

/// Any message that makes sense somewhere, most of them about the tick that the client is on.
v1::ServerMessage any_message(const Script& script, std::int32_t tick, std::mt19937& random) {
  const auto any_tick = static_cast<std::int32_t>(random() % 61);
  const std::uint64_t sequence = random() % 8;
  switch (random() % 12) {
    case 0: return script.snapshot(tick);
    case 1: return script.skip(std::max(tick, any_tick), {{sequence, any_tick, v1::VERDICT_DONE}});
    case 2: return Script::acknowledgement(sequence, any_tick);
    case 3: return Script::pong(random());
    case 4: return Script::deployment(true);
    case 5: return Script::refusal(v1::REASON_IDLE, true);
    case 6: return random() % 4 == 0 ? script.end(tick) : script.snapshot(any_tick);
    default: return script.tick(std::min(tick + 1, 60), {sequence});
  }
}

TEST(BadServer, InWhateverOrderItSpeaksEachCommandHasExactlyOneFate) {
  const Script script;
  std::seed_seq seed{2};
  std::mt19937 random(seed);
  for (int round = 0; round < 300; ++round) {
    Puppet puppet({.faults = {client::one_wrong_cell({2}), client::one_wrong_cell({9})}});
    std::vector<std::uint64_t> sent;
    for (int step = 0; step < 50 && !puppet.status().finished; ++step) {
      if (puppet.status().link != client::Link::online) {
        puppet.accept(
            {script.welcome(random() % 8, {{random() % 8, 3, static_cast<v1::Verdict>(random() % 2)}}),
             script.snapshot(static_cast<std::int32_t>(random() % 10))});
      }
      sent.push_back(*puppet.session.send({}));
      puppet.hear({any_message(script, puppet.status().tick.count, random)});
    }
    puppet.session.leave();
    puppet.run();
    std::vector<std::uint64_t> judged;
    for (const client::Fate& fate : puppet.notices.all<client::Fate>()) judged.push_back(fate.sequence);
    std::ranges::sort(judged);
    EXPECT_EQ(judged, sent) << round;
  }
}

}  // namespace
}  // namespace phalanx::testing
