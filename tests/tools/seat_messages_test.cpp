#include "phalanx/content/scenario.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/recorder.hpp"
#include "phalanx/v1/match.pb.h"
#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

/// Begins with served.phx, a duel with the notes that a server would write.
class ServedRecording : public WithProgram {
 protected:
  void SetUp() override {
    WithProgram::SetUp();
    write_duel("duel.toml");
    sim::Diagnostics diagnostics;
    const content::Scenario scenario =
        content::load_scenario("duel.toml", sim::Registry(), diagnostics).value_or(content::Scenario{});
    ASSERT_EQ(diagnostics.error_text(), "");
    auto sink = proto::FileSink::create("served.phx", proto::IfExists::refuse);
    auto recorder = proto::Recorder::open(*sink);
    ASSERT_TRUE(recorder->note(spec_note()));
    sim::Battle battle(scenario.rules, scenario.setup);
    ASSERT_TRUE(recorder->begin(
        proto::describe_battle("duel", battle, scenario.setup_document, scenario.setup), battle));
    ASSERT_TRUE(recorder->record(battle, {}, battle.step()));
    ASSERT_TRUE(recorder->note(said_note("=hi\x1b[2J\xff")));
    while (!battle.is_over()) ASSERT_TRUE(recorder->record(battle, {}, battle.step()));
    ASSERT_TRUE(recorder->finish(battle.outcome()) && sink->close());
  }

  static std::string spec_note() {
    v1::MatchNote note;
    sim::Node meta;
    meta.set("round", sim::Node::make_integer(3));
    proto::add_metas(meta, *note.mutable_spec()->mutable_meta());
    meta.set("name", sim::Node::make_text("Ada\x1b[2J"));
    v1::SeatMeta& seat = *note.mutable_spec()->add_seat_meta();
    seat.set_seat(2);
    proto::add_metas(meta, *seat.mutable_meta());
    return note.SerializeAsString();
  }

  static std::string said_note(const std::string& payload) {
    v1::MatchNote note;
    note.mutable_said()->set_seat(2);
    note.mutable_said()->set_tick(1);
    note.mutable_said()->set_payload(payload);
    return note.SerializeAsString();
  }
};

TEST_F(ServedRecording, EventsListWhatASeatSaidAsTextAndAsExactBytes) {
  const nlohmann::json said = phalanx("replay events served.phx --kind said").json();
  EXPECT_EQ(said["tick"], 1);
  EXPECT_EQ(said["seat"], 2);
  EXPECT_EQ(said["to_all"], false);
  EXPECT_EQ(said["text"], "=hi\\x1b[2J\xef\xbf\xbd");
  EXPECT_EQ(said["hex"], "3d68691b5b324aff");
  EXPECT_THAT(phalanx("replay events served.phx --csv").out, HasSubstr(",false,\"'=hi\\x1b[2J"));
  for (const char* filter : {"--from 2", "--to 0", "--unit 1", "--kind damage"})
    EXPECT_THAT(phalanx(std::string("replay events served.phx ") + filter).out, Not(HasSubstr("said")))
        << filter;
}

TEST_F(ServedRecording, InfoGivesTheMetaOfTheMatchAndOfItsSeats) {
  const nlohmann::json info = phalanx("replay info served.phx --json").json();
  EXPECT_EQ(info["meta"], (nlohmann::json{{"round", 3}}));
  EXPECT_FALSE(info["seats"][0].contains("meta"));
  EXPECT_EQ(info["seats"][1]["meta"]["name"], "Ada\x1b[2J");
  EXPECT_THAT(phalanx("replay info served.phx").out,
              HasSubstr(R"(Seat 2   {"name":"Ada\u001b[2J","round":3})"));
}

}  // namespace
}  // namespace phalanx::tools
