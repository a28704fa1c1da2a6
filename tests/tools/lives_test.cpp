#include <sstream>

#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using nlohmann::json;

/// The scenario's first lines say what happens on which tick.
class Coven : public WithProgram {
 protected:
  static std::string scenario() { return in_source("tests/client/coven.toml"); }
  static void record(const std::string& flags = "") {
    ASSERT_EQ(phalanx("run " + scenario() + " --record coven.phx " + flags).exit, 0);
  }
  static json first_event(const std::string& flags) {
    std::istringstream lines(phalanx("replay events coven.phx " + flags).out);
    json event;
    lines >> event;
    return event;
  }
  static json row_of(const json& table, const std::string& key, const std::string& name) {
    for (const json& row : table) {
      if (row[key] == name) return row;
    }
    return json::object();
  }
};

TEST_F(Coven, ATraceLineHasFormsSidesPropsChargesChannelsCorpsesAndZones) {
  record();
  json line = phalanx("replay show coven.phx --tick 35").json();
  json& units = line["units"];
  EXPECT_EQ(json::array({units[0]["casting"], units[0]["channelling"], units[0]["charges"]}),
            json::parse(R"(["drain", true, {"blink": 1}])"));
  EXPECT_EQ(json::array({units[1]["type"], units[1]["own_type"]}), json::array({"sheep", "ogre"}));
  EXPECT_EQ(json::array({units[2]["team"], units[2]["seat"], units[2]["own_team"]}), json::array({1, 1, 2}));
  EXPECT_EQ(json::array({units[3]["prop"], units[3]["summoner"], units[3]["ends"]}),
            json::parse(R"([true, 1, {"tick": 66}])"));
  EXPECT_EQ(line["corpses"], json::parse(R"([
    {"id": 2, "type": "hero", "team": 2, "x": 10, "y": 0, "rises": {"tick": 44, "hp": 60, "x": 10, "y": 0, "by": 2}},
    {"id": 5, "type": "imp", "team": 2, "x": 14, "y": 2, "rises": null}])"));
  EXPECT_EQ(line["zones"], json::parse(R"([{"effect": "scorched", "source": 1, "team": 1, "side": "enemies",
    "x": 10, "y": 4, "radius": 2, "ends": {"tick": 64}}])"));
}

TEST_F(Coven, EachNewEventHasItsKeys) {
  record();
  for (const auto& [flags, keys] : std::vector<std::pair<std::string, std::string>>{
           {"--kind cast", R"({"ability": "blink", "target": 0, "x": 2, "y": 2})"},
           {"--kind move", R"({"way": "onto", "source": 0, "x": 2, "y": 2})"},
           {"--kind zone", R"({"effect": "scorched", "side": "enemies", "x": 10, "y": 4, "radius": 2})"},
           {"--kind death", R"({"target": 5, "reason": "killed"})"},
           {"--kind death --unit 6", R"({"tick": 66, "reason": "dismissed"})"},
           {"--kind transform", R"({"target": 3, "type": "sheep", "target_type": "ogre"})"},
           {"--kind convert", R"({"target": 4, "team": 1})"},
           {"--kind copy", R"({"source": 3, "target": 1, "effect": "might", "taken": true})"},
           {"--kind cooldown", R"({"ability": "blink", "amount": 2.2})"},
           {"--kind channel", R"({"tick": 45, "ability": "drain", "target": 3})"},
           {"--kind rise --unit 5", R"({"tick": 64, "source": 1, "amount": 25})"}}) {
    json event = first_event(flags);
    const json expected = json::parse(keys);
    for (const auto& [key, value] : expected.items()) EXPECT_EQ(event[key], value) << flags << ": " << key;
  }
  EXPECT_THAT(phalanx("replay events coven.phx --csv --kind zone").out,
              AllOf(HasSubstr(",side,radius,taken\r\n"), HasSubstr(",\"enemies\",2,\r\n")));
}

TEST_F(Coven, ExplainTellsWhatTheWitchDid) {
  record();
  const std::string story = phalanx("replay explain coven.phx --unit 1 --tick 70").out;
  for (const char* part :
       {"witch 1 casts blink at (2, 2)", "an ability teleports witch 1 to (2, 2)",
        "witch 1 leaves a zone of scorched at (10, 4), with a radius of 2, for its enemies",
        "is transferred from ogre 3 to witch 1", "sets the wait of witch 1 for blink to 2.2 s",
        "witch 1 channels drain on ogre 3", "imp 5 rises with 25 hp, raised by witch 1"})
    EXPECT_THAT(story, HasSubstr(part));
  json facts = phalanx("replay explain coven.phx --unit 1 --tick 70 --json").json();
  EXPECT_EQ(facts["summons"], json::parse(R"([{"unit": "totem 6", "dealt": 6}])"));
  EXPECT_EQ(facts["charges"], json::parse(R"([{"ability": "blink", "charges": 1}])"));
}

TEST_F(Coven, ExplainFollowsAUnitThroughEachDeath) {
  record();
  json dead = phalanx("replay explain coven.phx --unit 2 --tick 80 --json").json();
  EXPECT_EQ(json::array({dead["died_tick"], dead["killer"], dead["times_risen"], dead["rises"]}),
            json::parse(R"([70, 1, 1, {"tick": 100}])"));
  EXPECT_THAT(dead["summary"].get<std::string>(), HasSubstr("It is to rise on tick 100"));
  json alive = phalanx("replay explain coven.phx --unit 2 --json").json();
  EXPECT_EQ(json::array({alive["died_tick"], alive["killer"], alive["times_risen"]}),
            json::parse("[null, null, 2]"));
  EXPECT_THAT(phalanx("replay explain coven.phx --unit 6").out,
              HasSubstr("was summoned by witch 1 on tick 6 (0.2 s), and was dismissed on tick 66"));
  EXPECT_THAT(phalanx("replay explain coven.phx --unit 4 --tick 20").out,
              HasSubstr(", fighting for team 1."));
}

TEST_F(Coven, ExplainAccountsForAFormsNumbers) {
  record();
  json facts = phalanx("replay explain coven.phx --unit 3 --tick 15 --json").json();
  EXPECT_EQ(facts["form"], "sheep");
  json armor = row_of(facts["attributes"], "attribute", "armor");
  EXPECT_EQ(json::array({armor["value"], armor["base"]}), json::array({3, 40}));
  EXPECT_THAT(armor["modifiers"].get<std::string>(), HasSubstr("5 in the form of sheep, -2 scorched @"));
  EXPECT_THAT(facts.dump(), Not(HasSubstr("cannot tell")));
}

TEST_F(Coven, ExplainTellsWhereACopyCameFrom) {
  record();
  const json original = first_event("--kind copy")["effect_uid"];
  const json copy = first_event("--kind apply --from 24")["effect_uid"];
  json facts = phalanx("replay explain coven.phx --json --effect " + copy.dump()).json();
  EXPECT_EQ(json::array({facts["holder"], facts["copy_of"], facts["copied_from"]}),
            json::array({1, original, 3}));
  const std::string story = phalanx("replay explain coven.phx --effect " + original.dump()).out;
  EXPECT_THAT(story, AllOf(HasSubstr("is transferred from ogre 3 to witch 1"), Not(HasSubstr("is a copy"))));
}

TEST_F(Coven, InfoCountsTheLivingForTheSideThatTheyFightForAndLeavesOutProps) {
  record("--ticks 35");
  json facts = phalanx("replay info coven.phx --json").json();
  for (const char* table : {"teams", "seats"})
    EXPECT_EQ(json::array({facts[table][0]["alive"], facts[table][1]["alive"]}), json::array({2, 1}))
        << table;
}

TEST_F(Coven, AnExtractWithCommandsOnACorpseAndForAConvertPasses) {
  write("more.toml", "include = [" + scenario() + R"(]
command = [
  { tick = 16, seat = 1, unit = 4, stop = true },
  { tick = 80, seat = 1, unit = 1, cast = "revive", target = 2 },
])");
  EXPECT_EQ(phalanx("run more.toml --record more.phx --json").json()["refused_commands"], 0);
  EXPECT_THAT(phalanx("replay extract more.phx --out again.toml --tick 35,300").out,
              AllOf(HasSubstr("16 commands"), HasSubstr("It passes, on the recorded hash.")));
}

TEST_F(Coven, BalanceCountsEachLifeAndCreditsASummoner) {
  json trial = phalanx("balance " + scenario() + " --runs 2 --json").json()["trials"][0];
  const auto figure = [&](const char* table, const char* unit, const char* key) {
    return row_of(trial[table], "unit", unit).value(key, -1.0);
  };
  // The hero is dead for 60 of 300 ticks, and the totem lives for 60 of the 294 that are left.
  EXPECT_NEAR(figure("units", "team 2 hero", "uptime"), 0.8, 1e-4);
  EXPECT_NEAR(figure("units", "team 1 totem", "uptime"), 60.0 / 294, 1e-4);
  EXPECT_EQ(figure("units", "team 2 hero", "survival"), 1);
  EXPECT_EQ(figure("lives", "team 2 hero", "killed"), 2);
  EXPECT_EQ(figure("lives", "team 2 hero", "risen"), 2);
  EXPECT_EQ(figure("lives", "team 1 totem", "dismissed"), 1);
  EXPECT_EQ(figure("lives", "team 1 witch", "by_summons"), 6);
  EXPECT_NEAR(figure("lives", "team 2 ogre", "converted"), 0.1, 1e-4);
}

}  // namespace
}  // namespace phalanx::tools
