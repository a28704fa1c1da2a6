#include <gmock/gmock.h>

#include <random>

#include "phalanx/proto/compression.hpp"
#include "phalanx/sample/picture.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

client::Options wary(client::Mode mode) {
  return {.mode = mode,
          .zstd = false,
          .registry = registry_with_wave(),
          .max_message_bytes = 1U << 20U,
          .max_state_cells = 1U << 20U};
}

/// A welcome, a snapshot, ten ticks and the end.
std::string honest_stream(client::Mode mode) {
  content::Scenario scenario = served_scenario("every-table");
  scenario.setup.last_tick = {10};
  FakeNetwork network(scenario);
  const FakeClient& watcher = network.join(wary(mode));
  network.run_to_end();
  return watcher.stream;
}

std::string ending_after(std::string_view stream, client::Mode mode = client::Mode::mirror) {
  client::Session session(wary(mode));
  session.receive(stream);
  session.disconnect("closed");
  Notices notices;
  while (auto notice = session.next()) notices.list.push_back(*std::move(notice));
  sample::Picture().draw(session, {});
  return notices.ending();
}

using Messages = std::vector<v1::ServerMessage>;

std::string ending_with(const std::function<void(Messages&)>& change) {
  Messages messages = messages_in(honest_stream(client::Mode::mirror));
  change(messages);
  std::string stream;
  for (const v1::ServerMessage& message : messages) stream += framed(message);
  return ending_after(stream);
}

TEST(BadServer, AMessageOfAnUnknownKindIsSkipped) {
  EXPECT_EQ(ending_with([](Messages& all) { all.emplace(all.begin() + 3); }), "ended");
}

TEST(BadServer, MessagesThatAreMissingOrDoubledAreBadData) {
  for (const std::ptrdiff_t at : {0, 1, 2, 11}) {
    EXPECT_EQ(ending_with([&](Messages& all) { all.erase(all.begin() + at); }), "bad_data") << at;
    EXPECT_EQ(ending_with([&](Messages& all) { all.insert(all.begin() + at, all[at]); }), "bad_data") << at;
  }
}

TEST(BadServer, RulesOrASnapshotWithoutTheirHashAreBadData) {
  EXPECT_EQ(ending_with([](Messages& all) { all[0].mutable_welcome()->set_rules("other"); }), "bad_data");
  EXPECT_EQ(ending_with([](Messages& all) { all[1].mutable_snapshot()->set_hash(1); }), "bad_data");
}

TEST(BadServer, ADeltaForNoTableOrOfTwoBillionRowsIsBadData) {
  const auto first_table = [](Messages& all) {
    return all[2].mutable_tick()->mutable_delta()->mutable_tables(0);
  };
  EXPECT_EQ(ending_with([&](Messages& all) { first_table(all)->set_table(99); }), "bad_data");
  EXPECT_EQ(ending_with([&](Messages& all) { first_table(all)->add_inserted(-2'000'000'000); }), "bad_data");
}

TEST(BadServer, AMessageOverTheLimitIsBadDataHoweverItIsWrapped) {
  v1::ServerMessage message;
  message.set_zstd(proto::compress(std::string(2U << 20U, '\0')));
  EXPECT_EQ(ending_after(framed(message)), "bad_data");
  message.mutable_part()->set_total_bytes(std::uint64_t{1} << 40U);
  message.mutable_part()->set_data("x");
  EXPECT_EQ(ending_after(framed(message)), "bad_data");
  EXPECT_EQ(ending_after("\xff\xff\xff\xff\x0f"), "bad_data");
}

TEST(BadServer, AStreamThatIsCutIsALostConnection) {
  const std::string stream = honest_stream(client::Mode::mirror);
  for (std::size_t size = 0; size < stream.size(); size += 37) {
    EXPECT_EQ(ending_after(stream.substr(0, size)), "no_connection") << size;
  }
}

TEST(BadServer, AnyDamagedStreamComesToAnEnd) {
  const google::protobuf::LogSilencer no_complaints_of_bad_text;
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (const client::Mode mode : {client::Mode::mirror, client::Mode::lockstep}) {
    const std::string honest = honest_stream(mode);
    ASSERT_EQ(ending_after(honest, mode), "ended");
    for (int round = 0; round < 1000; ++round) {
      std::string stream = honest;
      const std::size_t at = random() % stream.size();
      stream[at] = static_cast<char>(random());
      EXPECT_NE(ending_after(stream, mode), "playing") << at;
    }
  }
}

}  // namespace
}  // namespace phalanx::testing
