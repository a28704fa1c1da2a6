#include "tools/recorded_ambush.hpp"

namespace phalanx::tools {
namespace {

using nlohmann::json;
using ::testing::ContainsRegex;

class Seats : public WithAmbush {
 protected:
  /// Whoever strikes first wins in two blows. The text stands on line 2.
  static void write_turns(const std::string& text = "") {
    write("turns.toml", "ticks = 900\n" + text + R"(
spawn = [{ unit = "knight", team = 1, at = [0, 0] }, { unit = "knight", team = 2, at = [1, 0] }]
[rules]
turns = true
[unit.knight]
max_ap = 1
attack = 60
)");
  }

  /// Seat 2 marches two knights, and a creep of nobody's comes twice. The computer has seat 3, and seat 1 for
  /// a while.
  static void record_allies(const std::string& name = "allies", const std::string& second_cast = "shout") {
    write(name + ".toml", R"(ticks = 150
seat = [{ team = 1 }, { team = 1 }, { team = 2, player = "computer" }]
spawn = [
  { unit = "knight", team = 1, at = [0, 9] },
  { unit = "knight", team = 1, seat = 2, at = [0, 0], count = 2 },
  { unit = "knight", team = 2, at = [16, 0], max_hp = 900 },
  { unit = "creep", team = 1, seat = 0, at = [-40, 0], after = "1s", every = "2s", times = 2, conduct = ["lane"] },
]
command = [
  { tick = 1, seat = 2, units = [2, 3], attack_move = [30, 0] },
  { tick = 1, seat = 2, unit = 2, cast = ")" +
                              second_cast + R"(", queue = true },
  { tick = 2, seat = 2, units = [1, 2], stop = true },
  { tick = 10, stand_in = 1 },
  { tick = 60, hand_back = 1 },
]
[unit.knight]
attack = 5
move_speed = 3
abilities = ["shout", "wave"]
[unit.creep]
move_speed = 3
conduct = [{ if = "holder.hp < 10", retreat = "home" }]
[conduct.lane]
follow = [[-40, 30], [0, 30]]
[ability.shout]
auto = false
[ability.wave]
auto = false
)");
    ASSERT_EQ(phalanx("run " + name + ".toml --record " + name + ".phx").exit, 0);
  }
};

TEST_F(Seats, RunSaysHowToHaveTheComputerPlayAndThenItDoes) {
  write_turns();
  const Finished idle = phalanx("run turns.toml --json");
  EXPECT_THAT(idle.err, HasSubstr("nobody gives any for seats 1 and 2; add --computer 1,2"));
  EXPECT_EQ(idle.json()["ending"], "time_up");
  const Finished played = phalanx("run turns.toml --computer all --record turns.phx");
  EXPECT_EQ(played.err, "");
  EXPECT_THAT(played.out, HasSubstr("The computer played seats 1 and 2.\nTeam 1 won"));
  EXPECT_EQ(phalanx("run turns.toml --computer 2,1").out, played.out);
  EXPECT_EQ(phalanx("run --computer 1 --computer 2 turns.toml").out, played.out);
  EXPECT_EQ(phalanx("replay verify turns.phx").exit, 0);
  EXPECT_EQ(phalanx("run turns.toml --computer none").err, "");
}

TEST_F(Seats, ASeatThatCannotBeGivenIsRefused) {
  write_turns();
  EXPECT_THAT(phalanx("run turns.toml --computer 3").err,
              HasSubstr("no seat 3 to give to the computer; the seats are 1, 2"));
  for (const char* seats : {"3", "0", "both", "1,none", "99999999999"})
    EXPECT_EQ(phalanx(std::string("balance turns.toml --computer ") + seats).exit, 2) << seats;
}

TEST_F(Seats, BalanceGivesTheComputerEachSeatWithNoCommands) {
  write_turns();
  EXPECT_THAT(phalanx("balance turns.toml --runs 20").err, Not(HasSubstr("alike")));
  write_turns("computer = { variety = 0 }");
  const Finished both = phalanx("balance turns.toml --runs 3 --json");
  EXPECT_THAT(both.err,
              AllOf(HasSubstr("no command for seats 1 and 2"),
                    HasSubstr("every run ended alike, so the intervals mean little; with variety = 0")));
  EXPECT_EQ(both.json()["trials"][0]["outcomes"][0]["wins"], 3);
  EXPECT_THAT(phalanx("balance turns.toml --runs 2 --computer none").err,
              HasSubstr("nobody plays seats 1 and 2"));
  write_turns("command = [{ tick = 1, unit = 1, end_turn = true }]");
  EXPECT_THAT(phalanx("balance turns.toml --runs 2").out,
              HasSubstr("2 runs from seed 0, with the computer in seat 2\n"));
  EXPECT_EQ(phalanx("balance ambush.toml --runs 1 --json").json()["computer_seats"], json::array());
}

TEST_F(Seats, RunTestAndBalanceAllDeployTheComputer) {
  write("arena.toml", R"(ticks = 5
seat = [{ team = 1, player = "computer" }, { team = 2 }]
deployment = { time = "1s", zones = [{ team = 1, from = [-20, -5], to = [-4, 5] }] }
spawn = [{ unit = "knight", team = 1, at = [-15, 3], jitter = 1 }, { unit = "knight", team = 2, at = [90, 0], move_speed = 0 }]
expect = [{ tick = 0, unit = 1, x = -4, y = 0 }]
[unit.knight]
move_speed = 3)");
  EXPECT_EQ(phalanx("test arena.toml").exit, 0);
  ASSERT_EQ(phalanx("run arena.toml --record arena.phx").exit, 0);
  EXPECT_EQ(phalanx("replay show arena.phx --tick 0").json()["units"][0]["x"], -4);
  EXPECT_EQ(phalanx("replay verify arena.phx").exit, 0);
  EXPECT_THAT(phalanx("balance arena.toml --runs 2").err,
              HasSubstr("the computer deploys its units without 'jitter'"));
}

TEST_F(Seats, BalanceCountsWavesFromTheirArrivalAndSumsUpSeats) {
  record_allies();
  const json trial = phalanx("balance allies.toml --runs 2 --json").json()["trials"][0];
  EXPECT_EQ(trial["units"][0], (json{{"unit", "team 1 creep"},
                                     {"count", 2},
                                     {"dealt", 0},
                                     {"taken", 0},
                                     {"healing", 0},
                                     {"uptime", 1},
                                     {"survival", 1}}));
  std::vector<std::pair<std::string, double>> owners;
  for (const json& row : trial["seats"]) owners.emplace_back(row["seat"], row["units"]);
  EXPECT_EQ(owners,
            (decltype(owners){
                {"team 1 nobody's", 2}, {"team 1 seat 1", 1}, {"team 1 seat 2", 2}, {"team 2 seat 3", 1}}));
}

TEST_F(Seats, TheTraceHasOwnersQueuesAndOverrides) {
  record_allies();
  const json tick = phalanx("replay show allies.phx --tick 40").json();
  EXPECT_EQ(tick["seats"][0], (json{{"seat", 1}, {"team", 1}, {"player", "stand_in"}, {"conceded", false}}));
  EXPECT_EQ(tick["units"][1]["seat"], 2);
  EXPECT_EQ(tick["units"][1]["orders"][0]["command"], "attack_move");
  EXPECT_EQ(tick["units"][1]["orders"][1],
            (json{{"command", "cast"}, {"ability", "shout"}, {"target", 0}, {"stage", "waiting"}}));
  EXPECT_EQ(tick["units"][4]["seat"], 0);
  EXPECT_EQ(tick["units"][4]["override"], 2);
  const json seats = phalanx("replay info allies.phx --json").json()["seats"];
  EXPECT_EQ(seats, phalanx("run allies.toml --json").json()["seats"]);
  EXPECT_EQ(seats[0],
            (json{{"seat", 0}, {"team", 1}, {"player", "nobody"}, {"units", 2}, {"alive", 2}, {"dealt", 0}}));
}

TEST_F(Seats, ExplainTellsOwnersGroupsQueuesAndOverrides) {
  record_allies();
  EXPECT_THAT(
      phalanx("replay explain allies.phx --unit 2 --tick 20").out,
      AllOf(HasSubstr("seat 2 orders knight 2, knight 3: attack move to (30, 0)"),
            HasSubstr("seat 2 orders knight 2: cast shout, after its other orders"),
            HasSubstr("stop; refused: not your unit"),
            ContainsRegex("Orders on tick 20.*cast shout +waiting"), HasSubstr("It belongs to seat 2.")));
  EXPECT_THAT(
      phalanx("replay explain allies.phx --unit 1").out,
      AllOf(HasSubstr("the computer stands in for seat 1"), HasSubstr("the computer hands seat 1 back")));
  EXPECT_THAT(phalanx("replay explain allies.phx --unit 5").out,
              AllOf(HasSubstr("creep 5 of team 1 arrived on tick 30"), HasSubstr("It belongs to nobody."),
                    HasSubstr("to follow its lane (override 2)"),
                    ContainsRegex("1 +no +\\{ if = \"holder.hp < 10\", retreat"),
                    ContainsRegex("2 +yes +lane +\\{ follow")));
}

TEST_F(Seats, ExplainSaysWhyTheComputerChoseAsItDid) {
  write_turns();
  ASSERT_EQ(phalanx("run turns.toml --computer all --record turns.phx").exit, 0);
  EXPECT_THAT(
      phalanx("replay explain turns.phx --unit 1").out,
      AllOf(ContainsRegex(
                "the computer orders knight 1: attack knight 2, to hurt or hinder knight 2 \\(score [0-9]"),
            HasSubstr("attack knight 2, to kill knight 2"), HasSubstr("the computer ends the turn of team 1"),
            HasSubstr("knight 1 spends 1 ap"), HasSubstr("knight 1 gets 1 ap"),
            Not(HasSubstr("orders knight 2"))));
  const json last = json::parse(lines_in(phalanx("replay events turns.phx --kind motive").out).back());
  EXPECT_EQ(last["motive"], "finish");
  EXPECT_NEAR(last["score"].get<double>(), last["gain"].get<double>() - last["danger"].get<double>(), 1e-6);
}

TEST_F(Seats, DiffNamesTheCellsOfAQueue) {
  record_allies();
  record_allies("other", "wave");
  EXPECT_THAT(phalanx("replay diff allies.phx other.phx").out,
              ContainsRegex("orders +knight 2, [0-9]+ +subject +shout +wave"));
  write("patch.toml", "[conduct.a_first]\nretreat = 'home'\n[ability.a_first]");
  EXPECT_THAT(phalanx("replay verify allies.phx --rules patch.toml").out, HasSubstr("Nothing changes"));
}

TEST_F(Seats, ABattleWithSeatsAndComputersExtractsToACaseThatPasses) {
  record_allies();
  write_turns("computer = { caution = 2 }");
  ASSERT_EQ(phalanx("run turns.toml --computer all --record turns.phx").exit, 0);
  EXPECT_THAT(phalanx("replay extract turns.phx --out a.toml").out,
              HasSubstr("It passes, on the recorded hash."));
  EXPECT_THAT(phalanx("replay extract allies.phx --out b.toml").out,
              HasSubstr("It passes, on the recorded hash."));
  EXPECT_THAT(read("b.toml"),
              AllOf(HasSubstr("{ tick = 1, seat = 2, units = [2, 3], attack_move = [30, 0] }"),
                    HasSubstr("{ tick = 10, stand_in = 1 }")));
}

}  // namespace
}  // namespace phalanx::tools
